#include "device/thread_batch.h"

#include <algorithm>
#include <span>
#include <utility>

#include "asctwin/base/arithmetic.h"
#include "device/tracer.h"

namespace asctwin::device {
namespace {

// Tells the listeners of what passes another screen. A launch with none pays nothing for it.
class ReportingScreen final : public Screen {
 public:
  ReportingScreen(std::unique_ptr<Screen> screen, std::span<BatchListener* const> listeners,
                  Core& core, const Access& first)
      : screen_(std::move(screen)),
        listeners_(listeners),
        core_(core),
        site_(core.site),
        value_(first) {}

  bool Passes(int64_t offset) override {
    if (!screen_->Passes(offset)) return false;
    const ScopedApiDepth busy(core_, kLibraryDepth);
    value_.address = static_cast<const uint8_t*>(value_.address) + (offset - value_.offset);
    value_.offset = offset;
    for (BatchListener* listener : listeners_) listener->OnBatchedValue(core_, site_, value_);
    return true;
  }

 private:
  std::unique_ptr<Screen> screen_;
  std::span<BatchListener* const> listeners_;
  Core& core_;
  Site site_;
  Access value_;
};

}  // namespace

ThreadBatch::ThreadBatch(std::span<Observer* const> observers)
    : observer_(dynamic_cast<BatchObserver*>(observers.front())) {
  for (Observer* other : observers.subspan(1)) {
    listeners_.push_back(dynamic_cast<BatchListener*>(other));
    if (listeners_.back() == nullptr) observer_ = nullptr;
  }
}

void ThreadBatch::TryToOpen(Core& core, const Access& access) {
  const int64_t bytes = access.bytes;
  const void* const site = core.site.return_address;
  if (observer_ == nullptr || window_count_ == kMostWindows || access.signals ||
      access.origin.base != nullptr || bytes > BatchObserver::kLargestValue ||
      !std::has_single_bit<uint64_t>(bytes) ||
      (reinterpret_cast<uintptr_t>(access.address) & (bytes - 1)) != 0 ||
      Find(site, access.kind, access.address, bytes) != nullptr) {
    return;
  }
  WindowOffer offer = observer_->OfferWindow(core, access);
  if (!offer.screen) return;

  Access whole = access;
  const int64_t before = RoundDown(access.offset - offer.begin, bytes);
  whole.address = static_cast<const uint8_t*>(access.address) - before;
  whole.offset -= before;
  whole.bytes = offer.end - whole.offset;
  Tracer& tracer = *core.tracer;
  if (tracer.auto_sync && tracer.resident(core).auto_sync.Prerequisites(whole).Has(Pipe::kScalar)) {
    return;
  }

  if (!listeners_.empty()) {
    offer.screen =
        std::make_unique<ReportingScreen>(std::move(offer.screen), listeners_, core, access);
  }
  if (!storage_) {
    storage_ = std::make_unique_for_overwrite<Storage>();
    storage_->places.fill(0);
  }
  Window& window = storage_->windows[window_count_];
  window = {.return_address = site,
            .kind = access.kind,
            .bytes = static_cast<uint8_t>(bytes),
            .address = static_cast<const uint8_t*>(whole.address),
            .values = static_cast<uint64_t>(whole.bytes / bytes),
            .screen = std::move(offer.screen),
            .number = static_cast<uint64_t>(window_count_++),
            .next = std::exchange(Bucket(site), &window),
            .function = core.site.function,
            .offset = whole.offset,
            .run = whole};
}

// Makes the window's run the bytes between these two distances, and its site the core's.
void ThreadBatch::Aim(Core& core, Window& window, int64_t begin, int64_t end) {
  core.site = {window.return_address, window.function};
  window.run.address = window.address + begin;
  window.run.offset = window.offset + begin;
  window.run.bytes = end - begin;
}

void ThreadBatch::TellRuns(Core& core) {
  const ScopedApiDepth busy(core, kLibraryDepth);
  const Site own_site = core.site;
  for (auto [key, bits] : std::span(storage_->marks).first(std::exchange(mark_count_, 0))) {
    Window& window = storage_->windows[key % kMostWindows];
    while (bits != 0) {
      const int first = std::countr_zero(bits);
      const int64_t begin = (key / kMostWindows * kMarkValues + first) * window.bytes;
      const int64_t end = begin + std::countr_one(bits >> first) * window.bytes;
      bits &= bits + (uint64_t{1} << first);
      window.lowest = std::min(window.lowest, begin);
      window.highest = std::max(window.highest, end);
      Aim(core, window, begin, end);
      observer_->OnThreadRun(core, window.run);
      if (window.run.region != nullptr) window.run.region->activity->Record(window.run);
    }
  }
  // Auto-sync keeps just one range for a site.
  for (Window& window : std::span(storage_->windows).first(window_count_)) {
    if (window.highest == 0 || !core.tracer->auto_sync) continue;
    Aim(core, window, std::exchange(window.lowest, INT64_MAX), std::exchange(window.highest, 0));
    core.tracer->resident(core).auto_sync.Record(window.run, core.site);
  }
  core.site = own_site;
}

void ThreadBatch::Close(Core& core) {
  Flush(core);
  last_window_ = nullptr;
  for (; window_count_ > 0; --window_count_) {
    Bucket(storage_->windows[window_count_ - 1].return_address) = nullptr;
  }
}

}  // namespace asctwin::device
