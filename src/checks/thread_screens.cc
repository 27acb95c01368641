#include "checks/thread_screens.h"

#include <cstring>

#include "checks/bounds.h"

namespace asctwin::checks {
namespace {

// For an allocation that the launch has not written. Its first write closes the window.
class InputScreen final : public device::Screen {
 public:
  InputScreen(const ScreenedChecks& checks, Core& core, const Access& access)
      : threads_(checks.thread_races, core, access), bytes_(access.bytes) {}

  bool Passes(int64_t offset) override { return threads_.TryToListRead(offset, bytes_); }

 private:
  ThreadRaces::Shortcut threads_;
  int64_t bytes_;
};

template <AccessKind kKind, int kBytes>
class GmScreen final : public device::Screen {
 public:
  GmScreen(const ScreenedChecks& checks, Core& core, const Access& access)
      : core_(core),
        region_(*access.region),
        stores_(checks.stores),
        cache_(ThreadCaches::IsCachedRead(access) ? &checks.thread_caches : nullptr),
        cores_(checks.gm_races, core, *access.region),
        threads_(checks.thread_races, core, access) {}

  bool Passes(int64_t offset) override {
    const bool is_plain =
        kKind == AccessKind::kWrite
            ? stores_.lets_stores_pass()
            : cache_ == nullptr || cache_->IsFresh(core_, region_, offset, offset + kBytes);
    return is_plain && cores_.IsClear<kKind>(offset, offset + kBytes) &&
           threads_.TryToRecord<Space::kGm, kKind, kBytes>(offset);
  }

 private:
  const Core& core_;
  const GmRegion& region_;
  const StoreWatch& stores_;
  const ThreadCaches* cache_;
  GmRaces::Shortcut cores_;
  ThreadRaces::Shortcut threads_;
};

template <AccessKind kKind, int kBytes>
class UbScreen final : public device::Screen {
 public:
  UbScreen(const ScreenedChecks& checks, Core& core, const Access& access)
      : shadow_(core.ub().shadow()),
        stores_(checks.stores),
        threads_(checks.thread_races, core, access) {}

  bool Passes(int64_t offset) override {
    constexpr uint8_t kDefined[kBytes] = {};
    uint8_t* const shadow = shadow_ + offset;
    if (kKind != AccessKind::kWrite && std::memcmp(shadow, kDefined, kBytes) != 0) return false;
    if (kKind != AccessKind::kRead && !stores_.lets_stores_pass()) return false;
    if (!threads_.TryToRecord<Space::kUb, kKind, kBytes>(offset)) return false;
    // The next thread may read it before the batch is told.
    if (kKind == AccessKind::kWrite) std::memcpy(shadow, kDefined, kBytes);
    return true;
  }

 private:
  uint8_t* shadow_;
  const StoreWatch& stores_;
  ThreadRaces::Shortcut threads_;
};

template <template <AccessKind, int> class Sized, AccessKind kKind, int kBytes = 1>
std::unique_ptr<device::Screen> MakeScreen(const ScreenedChecks& checks, Core& core,
                                           const Access& access) {
  if constexpr (kBytes < device::BatchObserver::kLargestValue) {
    if (access.bytes > kBytes) return MakeScreen<Sized, kKind, 2 * kBytes>(checks, core, access);
  }
  return std::make_unique<Sized<kKind, kBytes>>(checks, core, access);
}

device::WindowOffer OfferGmWindow(const ScreenedChecks& checks, Core& core, const Access& access) {
  const GmRegion& region = *access.region;
  // An atomic orders cores, so what came before it must be on record.
  if (access.kind == AccessKind::kAtomic || access.offset < 0 || access.end() > region.bytes) {
    return {};
  }
  if (access.writes()) {
    return {0, region.bytes, MakeScreen<GmScreen, AccessKind::kWrite>(checks, core, access)};
  }
  if (region.contents != device::GmContents::kInitialized) return {};
  return {0, region.bytes,
          region.written ? MakeScreen<GmScreen, AccessKind::kRead>(checks, core, access)
                         : std::make_unique<InputScreen>(checks, core, access)};
}

device::WindowOffer OfferUbWindow(const ScreenedChecks& checks, Core& core, const Access& access) {
  const auto [begin, end] = FreelyUsableAround(checks.memory, core, access);
  if (access.end() > end) return {};
  return {begin, end,
          access.kind == AccessKind::kRead
              ? MakeScreen<UbScreen, AccessKind::kRead>(checks, core, access)
          : access.kind == AccessKind::kWrite
              ? MakeScreen<UbScreen, AccessKind::kWrite>(checks, core, access)
              : MakeScreen<UbScreen, AccessKind::kAtomic>(checks, core, access)};
}

}  // namespace

device::WindowOffer OfferWindow(const ScreenedChecks& checks, Core& core, const Access& access) {
  if (access.in_gm()) return OfferGmWindow(checks, core, access);
  return access.space == Space::kUb ? OfferUbWindow(checks, core, access) : device::WindowOffer{};
}

}  // namespace asctwin::checks
