// Hands SIMT threads' accesses to an observer in batches, since there are too many to tell singly.
//
// A site's first access to a buffer is told as usual. The observer may then open a window on that
// buffer, with a screen: a quick test that one more such access is no finding. What passes the
// screen only sets a bit. What does not is told as usual, so a finding keeps its thread and stack.
// Before any access is told singly, and before the threads end or pause, the bits are told as runs.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "asctwin/device/core.h"

namespace asctwin::device {

class Screen {
 public:
  virtual ~Screen() = default;

  // Whether the running thread's access at this offset may wait for the batch. It must neither
  // allocate nor report.
  virtual bool Passes(int64_t offset) = 0;
};

// The offsets [begin, end) of an access's memory or region. With no screen it is declined, unless
// it is unwatched.
struct WindowOffer {
  int64_t begin = 0;
  int64_t end = 0;
  std::unique_ptr<Screen> screen{};
  bool is_unwatched = false;  // Every access passes, and no run is told.
};

// What an Observer also is, if it takes batches. They are made only when it is the first observer,
// and each of the others is a BatchListener.
class BatchObserver {
 public:
  // The largest access that may have a window. Its size is a power of two.
  static constexpr int64_t kLargestValue = 16;

  // Follows the OnAccess of a thread's value.
  virtual WindowOffer OfferWindow(Core& core, const Access& access) = 0;
  // Adjacent values that passed a screen, from any of the threads. `core.site` is theirs.
  virtual void OnThreadRun(Core& core, const Access& run) = 0;

 protected:
  ~BatchObserver() = default;
};

// A window's values are all like the one that opened it, but for their offsets.
struct ValueSource {
  Site site;
  Access first;
  int64_t count = 0;  // Of the values that are being told.
};

struct BatchedValue {
  uint64_t source : 8;
  uint64_t thread : 12;
  uint64_t offset : 44;
};

// What an Observer also is, if a word of each value that joins a batch is all it needs.
class BatchListener {
 public:
  // In place of the values' instructions and accesses, and in their order.
  virtual void OnBatchedValues(Core& core, std::span<const ValueSource> sources,
                               std::span<const BatchedValue> values) = 0;

 protected:
  ~BatchListener() = default;
};

class ThreadBatch {
 public:
  static constexpr int kMostWindows = 64;

  explicit ThreadBatch(std::span<Observer* const> observers);

  // Whether the access has joined the batch, and so needs nothing more.
  ASCTWIN_LAMBDA bool Take(Core& core, const void* site, AccessKind kind, const void* address,
                           int64_t bytes) {
    Window* const window = Find(site, kind, address, bytes);
    if (window == nullptr || mark_count_ == kMostMarks) return false;
    const uint64_t distance = window->DistanceTo(address);
    const bool is_watched = window->screen != nullptr;
    if (is_watched && !window->screen->Passes(window->offset + distance)) return false;
    const bool is_scattered = is_watched
                                  ? Mark(*window, distance >> std::countr_zero<uint64_t>(bytes))
                                  : NoteUnwatched(*window, distance);
    if (is_scattered) PrefetchAsIfIndexed(*window, distance);
    last_window_ = window;
    last_distance_ = distance;
    if (!listeners_.empty()) List(core, *window, distance);
    return true;
  }

  // These two go before and after a thread's access that is told singly.
  void MakeWayFor(Core& core, const Access& access) {
    Flush(core);
    // Screens may count on a region's being unwritten.
    if (access.writes() && access.region != nullptr && !access.region->written) Close(core);
  }
  void TryToOpen(Core& core, const Access& access);

  void Flush(Core& core) {
    if (mark_count_ != 0 || has_unwatched_values_) TellRuns(core);
    TellListeners(core);
  }
  // Listeners also need to know which side of a barrier a value is on.
  void TellListeners(Core& core) {
    if (value_count_ != 0) TellValues(core);
  }
  // Flushes, and closes every window.
  void Close(Core& core);

 private:
  static constexpr uint32_t kMostMarks = 1 << 14;
  static constexpr int kMarkValues = 64;
  static constexpr uint32_t kMostValues = 1024;

  struct Window {
    uint64_t DistanceTo(const void* other) const {
      return reinterpret_cast<uintptr_t>(other) - reinterpret_cast<uintptr_t>(address);
    }
    void Cover(int64_t begin, int64_t end) {
      lowest = std::min(lowest, begin);
      highest = std::max(highest, end);
    }

    const void* return_address;
    AccessKind kind;
    uint8_t bytes;  // Of each value.
    const uint8_t* address;
    uint64_t values;
    std::unique_ptr<Screen> screen;
    uint64_t number;
    Window* next;  // In the same bucket.
    const char* function;
    int64_t offset;  // Of `address`.
    Access run;      // The last that was told.
    // The distances from `address` that this batch's runs lie between.
    int64_t lowest = INT64_MAX;
    int64_t highest = 0;
    uint64_t latest = 0;  // Kept only if it is unwatched.
  };

  // One bit for each of 64 adjacent values.
  struct Marks {
    uint64_t key;  // Which 64, and in which window.
    uint64_t bits;
  };

  // Few launches have threads, so this is made for the first window.
  struct Storage {
    std::array<Window, kMostWindows> windows;
    std::array<Marks, kMostMarks> marks;
    // By a key's hash, where its marks may be. A wrong guess only splits them in two.
    std::array<uint16_t, kMostMarks> places;
    // For listeners.
    std::array<ValueSource, kMostWindows> sources;
    std::array<BatchedValue, kMostValues> values;
  };

  // Calls are at least four bytes apart, so those of one loop have buckets of their own.
  Window*& Bucket(const void* site) {
    return buckets_[reinterpret_cast<uintptr_t>(site) / 4 % buckets_.size()];
  }

  ASCTWIN_LAMBDA Window* Find(const void* site, AccessKind kind, const void* address,
                              int64_t bytes) {
    for (Window* window = Bucket(site); window != nullptr; window = window->next) {
      // The rotation turns a misaligned address into a large number.
      const uint64_t value =
          std::rotr(window->DistanceTo(address), std::countr_zero<uint64_t>(bytes));
      if (window->return_address == site && window->kind == kind && window->bytes == bytes &&
          value < window->values) [[likely]] {
        return window;
      }
    }
    return nullptr;
  }

  // Returns whether it is the first of its 64.
  ASCTWIN_LAMBDA bool Mark(const Window& window, uint64_t value) {
    const uint64_t key = value / kMarkValues * kMostWindows + window.number;
    const uint64_t bit = uint64_t{1} << value % kMarkValues;
    uint16_t& place =
        storage_->places[key * 0x9E3779B97F4A7C15 >> std::countl_zero(kMostMarks - 1UL)];
    if (place < mark_count_ && storage_->marks[place].key == key) {
      storage_->marks[place].bits |= bit;
      return false;
    }
    place = mark_count_++;
    storage_->marks[place] = {key, bit};
    return true;
  }

  // Returns whether it does not follow the last closely.
  ASCTWIN_LAMBDA bool NoteUnwatched(Window& window, uint64_t distance) {
    has_unwatched_values_ = true;
    window.Cover(distance, distance + window.bytes);
    return distance - std::exchange(window.latest, distance) > kMarkValues;
  }

  // In fast mode the CPU overlaps the cache misses of many threads' table[indices[i]]. The checks
  // put them too far apart for that. So this supposes that the last access read the index, and
  // fetches what a later thread will want. A wrong guess costs only time. Unless it is inlined, g++
  // drops the call as having no effect.
  [[gnu::always_inline]] void PrefetchAsIfIndexed(const Window& table, uint64_t distance) const {
    constexpr uint64_t kThreadsAhead = 8;
    const Window* const indices = last_window_;
    if (indices == nullptr || indices->bytes < sizeof(uint32_t)) return;
    const uint64_t later_distance = last_distance_ + kThreadsAhead * indices->bytes;
    if (later_distance >= indices->values * indices->bytes) return;
    uint32_t index = 0, later_index = 0;
    std::memcpy(&index, indices->address + last_distance_, sizeof index);
    std::memcpy(&later_index, indices->address + later_distance, sizeof later_index);
    const uint64_t wanted = distance + (uint64_t{later_index} - index) * table.bytes;
    if (wanted < table.values * table.bytes) __builtin_prefetch(table.address + wanted);
  }

  ASCTWIN_LAMBDA void List(Core& core, const Window& window, uint64_t distance) {
    ++storage_->sources[window.number].count;
    storage_->values[value_count_] = {window.number, static_cast<uint64_t>(core.simt_thread),
                                      window.offset + distance};
    if (++value_count_ == kMostValues) TellValues(core);
  }

  void TellValues(Core& core);
  void TellRuns(Core& core);
  static void Aim(Core& core, Window& window, int64_t begin, int64_t end);

  BatchObserver* observer_;  // With none, no window opens.
  std::vector<BatchListener*> listeners_;
  std::unique_ptr<Storage> storage_;
  uint32_t mark_count_ = 0;
  uint32_t value_count_ = 0;
  bool has_unwatched_values_ = false;
  int window_count_ = 0;
  const Window* last_window_ = nullptr;  // Of the last access that was taken.
  uint64_t last_distance_ = 0;
  std::array<Window*, 256> buckets_{};
};

}  // namespace asctwin::device
