// Takes the checker's place, and lets every thread's access join a batch.
#include "checks/checker.h"
#include "device/thread_batch.h"

namespace asctwin::checks {
namespace {

class IdleChecker final : public Checker, public device::BatchObserver {
 public:
  std::vector<RawFinding> Finish(const std::optional<device::Failure>& failure) override {
    if (!failure) return {};
    return {FindingOf(*failure)};
  }

  device::WindowOffer OfferWindow(device::Core& core, const device::Access& access) override {
    const int64_t end = access.in_gm() ? access.region->bytes : core.ub().bytes;
    if (access.offset < 0 || access.end() > end) return {};
    return {.end = end, .is_unwatched = true};
  }
  void OnThreadRun(device::Core& /*core*/, const device::Access& /*run*/) override {}
};

}  // namespace

std::unique_ptr<Checker> Checker::MakeIdle() { return std::make_unique<IdleChecker>(); }

}  // namespace asctwin::checks
