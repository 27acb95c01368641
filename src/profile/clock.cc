#include "profile/clock.h"

#include <atomic>
#include <cstdio>

#include "asctwin/device/observer.h"

namespace asctwin::profile {
namespace {

std::atomic<double> card_nanoseconds{0};

void SayOnce(std::atomic<bool>& has_said, const char* function) {
  if (has_said.exchange(true)) return;
  std::fprintf(stderr,
               "asctwin: note: %s gives this CPU's time here; under `asctwin profile` it gives "
               "the predicted time of kernels on the card\n",
               function);
}

}  // namespace

double CardNanoseconds() { return card_nanoseconds; }

void AdvanceCardClock(double nanoseconds) { card_nanoseconds += nanoseconds; }

Instant Now() { return {std::chrono::steady_clock::now(), CardNanoseconds()}; }

float MillisecondsBetween(const Instant& start, const Instant& end) {
  using Milliseconds = std::chrono::duration<float, std::milli>;
  // With no profiled launch between them, there is nothing to predict from.
  if (end.on_card != start.on_card) {
    return Milliseconds(std::chrono::duration<double, std::nano>(end.on_card - start.on_card))
        .count();
  }
  static std::atomic<bool> has_said{false};
  SayOnce(has_said, "aclrtEventElapsedTime");
  return Milliseconds(end.on_cpu - start.on_cpu).count();
}

int64_t ReadCycleCounter() {
  if (device::Core* core = device::current_core; core != nullptr && core->observed()) {
    const device::ScopedApiDepth busy(*core, device::kLibraryDepth);
    for (device::Observer* const* next = core->observers; *next != nullptr; ++next) {
      if (const std::optional<double> time = (*next)->PredictedNanoseconds(*core)) return *time;
    }
  }
  static std::atomic<bool> has_said{false};
  SayOnce(has_said, "GetSystemCycle");
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace asctwin::profile
