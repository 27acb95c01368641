#include "profile/timeline.h"

#include <algorithm>
#include <utility>

namespace asctwin::profile {

void Timeline::Add(const Span& span, int64_t most) {
  if (most == 0 || span.busy <= 0) return;
  if (!spans_.empty() && span.end - spans_.back().begin <= resolution_) {
    Span& last = spans_.back();
    last = {last.begin, span.end, last.busy + span.busy,
            span.busy / span.count > last.busy / last.count ? span.line : last.line,
            last.count + span.count};
    return;
  }
  spans_.push_back(span);
  if (std::ssize(spans_) <= most) return;
  // Any two neighbours then cover more than the resolution, which leaves at most `most`.
  resolution_ = std::max(2 * resolution_, 3 * (span.end - spans_.front().begin) / most);
  for (const Span& old : std::exchange(spans_, {})) Add(old, INT64_MAX);
}

}  // namespace asctwin::profile
