#include "profile/lines.h"

#include <utility>

namespace asctwin::profile {

LineIndex Lines::FindSlowly(const device::Site& site, Pipe pipe, CoreKind kind) {
  const auto [entry, is_new] =
      indices_.try_emplace({site.return_address, pipe, kind}, lines_.size());
  if (is_new) lines_.push_back({site, pipe, kind});
  return entry->second;
}

LineIndex Shares::Divide(double nanoseconds, Lines& lines) {
  double total = 0;
  LineIndex largest = kNoLine;
  for (const LineIndex line : lines_) {
    total += weights_[line];
    if (largest == kNoLine || weights_[line] > weights_[largest]) largest = line;
  }
  for (const LineIndex line : lines_) {
    lines[line].busy_ns += nanoseconds * std::exchange(weights_[line], 0) / total;
  }
  lines_.clear();
  return largest;
}

}  // namespace asctwin::profile
