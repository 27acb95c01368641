#include "device/thread_batch.h"

#include <algorithm>
#include <span>
#include <utility>

#include "asctwin/base/arithmetic.h"
#include "device/tracer.h"

namespace asctwin::device {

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
  if (!offer.screen && !offer.is_unwatched) return;

  Access whole = access;
  const int64_t before = RoundDown(access.offset - offer.begin, bytes);
  whole.address = static_cast<const uint8_t*>(access.address) - before;
  whole.offset -= before;
  whole.bytes = offer.end - whole.offset;
  Tracer& tracer = *core.tracer;
  if (tracer.auto_sync && tracer.resident(core).auto_sync.Prerequisites(whole).Has(Pipe::kScalar)) {
    return;
  }

  if (!storage_) {
    storage_ = std::make_unique_for_overwrite<Storage>();
    storage_->places.fill(0);
  }
  storage_->sources[window_count_] = {core.site, access};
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

void ThreadBatch::TellValues(Core& core) {
  const ScopedApiDepth busy(core, kLibraryDepth);
  const auto sources = std::span(storage_->sources).first(window_count_);
  const auto values = std::span(storage_->values).first(std::exchange(value_count_, 0));
  for (BatchListener* listener : listeners_) listener->OnBatchedValues(core, sources, values);
  for (ValueSource& source : sources) source.count = 0;
}

void ThreadBatch::TellRuns(Core& core) {
  const ScopedApiDepth busy(core, kLibraryDepth);
  const Site own_site = core.site;
  has_unwatched_values_ = false;
  for (auto [key, bits] : std::span(storage_->marks).first(std::exchange(mark_count_, 0))) {
    Window& window = storage_->windows[key % kMostWindows];
    while (bits != 0) {
      const int first = std::countr_zero(bits);
      const int64_t begin = (key / kMostWindows * kMarkValues + first) * window.bytes;
      const int64_t end = begin + std::countr_one(bits >> first) * window.bytes;
      bits &= bits + (uint64_t{1} << first);
      window.Cover(begin, end);
      Aim(core, window, begin, end);
      observer_->OnThreadRun(core, window.run);
      if (window.run.region != nullptr) window.run.region->activity->Record(window.run);
    }
  }
  // Auto-sync keeps just one range for a site, and of an unwatched window no more is known.
  for (Window& window : std::span(storage_->windows).first(window_count_)) {
    if (window.highest == 0) continue;
    Aim(core, window, std::exchange(window.lowest, INT64_MAX), std::exchange(window.highest, 0));
    if (core.tracer->auto_sync) core.tracer->resident(core).auto_sync.Record(window.run, core.site);
    if (window.screen == nullptr && window.run.region != nullptr)
      window.run.region->activity->Record(window.run);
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
