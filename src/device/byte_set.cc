#include "device/byte_set.h"

#include <algorithm>
#include <bit>

namespace asctwin::device {

void ByteSet::Assign(ByteSpan span, PageState state) {
  if (span.empty()) return;
  const size_t last = (span.end - 1) / kPageBytes;
  if (last >= pages_.size()) pages_.resize(last + 1, kEmpty);
  for (size_t page = span.begin / kPageBytes; page <= last; ++page) {
    if (pages_[page] == state) continue;
    const int64_t start = static_cast<int64_t>(page) * kPageBytes;
    const ByteSpan part{std::max<int64_t>(span.begin - start, 0),
                        std::min(span.end - start, kPageBytes)};
    part == ByteSpan{0, kPageBytes} ? AssignPage(page, state) : AssignInPage(page, part, state);
  }
}

void ByteSet::AssignPage(size_t page, PageState state) {
  if (pages_[page] >= kFirstPartial) unused_.push_back(pages_[page]);
  pages_[page] = state;
}

void ByteSet::AssignInPage(size_t page, ByteSpan span, PageState state) {
  if (pages_[page] < kFirstPartial) {
    const bool was_full = pages_[page] == kFull;
    if (unused_.empty()) {
      unused_.push_back(kFirstPartial + partial_.size());
      partial_.emplace_back();
    }
    pages_[page] = unused_.back();
    unused_.pop_back();
    Bits(page).words.fill(was_full ? kAllBits : 0);
    Bits(page).full_words = was_full ? Bits(page).words.size() : 0;
  }
  PageBits& bits = Bits(page);
  for (int64_t at = span.begin; at < span.end;) {
    const int64_t count = std::min(span.end - at, kWordBits - at % kWordBits);
    const uint64_t mask = kAllBits >> (kWordBits - count) << at % kWordBits;
    uint64_t& word = bits.words[at / kWordBits];
    bits.full_words -= word == kAllBits;
    word = state == kFull ? word | mask : word & ~mask;
    bits.full_words += word == kAllBits;
    at += count;
  }
  if (bits.full_words == bits.words.size()) AssignPage(page, kFull);
}

int64_t ByteSet::FirstUnlike(PageState state, int64_t begin, int64_t end) const {
  for (int64_t at = begin; at < end;) {
    const size_t page = at / kPageBytes;
    if (page >= pages_.size()) return state == kEmpty ? end : at;
    if (pages_[page] == state) {
      at += kPageBytes - at % kPageBytes;
      continue;
    }
    if (pages_[page] < kFirstPartial) return at;
    const uint64_t word = partial_[pages_[page] - kFirstPartial].words[at % kPageBytes / kWordBits];
    const uint64_t unlike = (state == kFull ? ~word : word) >> at % kWordBits;
    if (unlike != 0) return std::min(at + std::countr_zero(unlike), end);
    at += kWordBits - at % kWordBits;
  }
  return end;
}

std::vector<ByteSpan> ByteSet::Spans(int64_t begin, int64_t end) const {
  std::vector<ByteSpan> spans;
  for (int64_t at = FirstPresent(begin, end); at < end; at = FirstPresent(spans.back().end, end)) {
    spans.push_back({at, FirstAbsent(at, end)});
  }
  return spans;
}

}  // namespace asctwin::device
