// A set of byte offsets, with a bit for each only in those pages that it holds in part.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "asctwin/device/access.h"

namespace asctwin::device {

// Offsets are 0 or more.
class ByteSet {
 public:
  void Insert(int64_t begin, int64_t end) {
    // Most calls are for one number, in a page that is under way or complete.
    const uint64_t page = static_cast<uint64_t>(begin) / kPageBytes;
    const uint64_t bit = static_cast<uint64_t>(begin) % kWordBits;
    const auto count = static_cast<uint64_t>(end - begin);
    if (page < pages_.size() && count - 1 < kWordBits - bit && pages_[page] != kEmpty) {
      if (pages_[page] == kFull) return;
      uint64_t& word = Bits(page).words[static_cast<uint64_t>(begin) % kPageBytes / kWordBits];
      const uint64_t more = word | kAllBits >> (kWordBits - count) << bit;
      if (more != kAllBits || more == word) {
        word = more;
        return;
      }
    }
    Assign({begin, end}, kFull);
  }
  void Erase(int64_t begin, int64_t end) { Assign({begin, end}, kEmpty); }

  // The first such offset in [begin, end), or `end`.
  int64_t FirstPresent(int64_t begin, int64_t end) const { return FirstUnlike(kEmpty, begin, end); }
  int64_t FirstAbsent(int64_t begin, int64_t end) const { return FirstUnlike(kFull, begin, end); }

  // Its longest stretches within [begin, end), in order.
  std::vector<ByteSpan> Spans(int64_t begin, int64_t end) const;

 private:
  static constexpr int64_t kWordBits = 64;
  static constexpr int64_t kPageBytes = 4096;
  static constexpr uint64_t kAllBits = ~uint64_t{0};

  // Either of these two, or kFirstPartial plus an index into `partial_`.
  using PageState = uint32_t;
  static constexpr PageState kEmpty = 0, kFull = 1, kFirstPartial = 2;

  struct PageBits {
    std::array<uint64_t, kPageBytes / kWordBits> words;
    size_t full_words;
  };

  PageBits& Bits(size_t page) { return partial_[pages_[page] - kFirstPartial]; }
  void Assign(ByteSpan span, PageState state);
  void AssignInPage(size_t page, ByteSpan span, PageState state);
  void AssignPage(size_t page, PageState state);
  int64_t FirstUnlike(PageState state, int64_t begin, int64_t end) const;

  std::vector<PageState> pages_;  // Later ones are empty.
  std::vector<PageBits> partial_;
  std::vector<PageState> unused_;
};

}  // namespace asctwin::device
