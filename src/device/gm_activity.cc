#include "device/gm_activity.h"

#include <utility>

namespace asctwin::device {

ByteSpan GmActivity::FirstUnwritten(int64_t begin, int64_t end) const {
  if (allocation_.contents == GmContents::kInitialized) {
    return {std::max(begin, allocation_.bytes), end};
  }
  const std::array sets = {earlier_data_.get(), &touched_[static_cast<int>(AccessKind::kWrite)],
                           &touched_[static_cast<int>(AccessKind::kAtomic)]};
  ByteSpan gap{begin, end};
  for (int64_t before = -1; before != gap.begin;) {
    before = gap.begin;
    for (const ByteSet* set : sets) {
      if (set != nullptr) gap.begin = set->FirstAbsent(gap.begin, end);
      if (gap.empty()) return gap;
    }
  }
  for (const ByteSet* set : sets) {
    if (set != nullptr) gap.end = set->FirstPresent(gap.begin, gap.end);
  }
  return gap;
}

void GmActivity::Finish(std::vector<GmUse>* uses) {
  earlier_data_.reset();  // Or marking would copy it.
  for (const AccessKind kind : {AccessKind::kRead, AccessKind::kWrite, AccessKind::kAtomic}) {
    GmUse use{allocation_, kind, touched_[static_cast<int>(kind)].Spans(0, allocation_.bytes)};
    if (use.spans.empty()) continue;
    if (kind != AccessKind::kRead) MarkGmWritten(use);
    if (uses != nullptr) uses->push_back(std::move(use));
  }
}

}  // namespace asctwin::device
