// When one pipe of one core was busy. To stay small, it joins neighbouring spans as they pile up.
#pragma once

#include <cstdint>
#include <vector>

#include "profile/lines.h"

namespace asctwin::profile {

struct Span {
  double begin;
  double end;
  double busy;     // Less than its length, if it joins spans that had gaps between them.
  LineIndex line;  // That took most of it.
  int64_t count = 1;
};

class Timeline {
 public:
  // In the order of time. With `most` 0, nothing is kept.
  void Add(const Span& span, int64_t most);
  const std::vector<Span>& spans() const { return spans_; }

 private:
  std::vector<Span> spans_;
  double resolution_ = 0;  // Spans that together are no longer than this become one.
};

}  // namespace asctwin::profile
