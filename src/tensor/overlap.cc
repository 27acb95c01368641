#include "tensor/overlap.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>
#include <span>
#include <vector>

#include "asctwin/base/arithmetic.h"

namespace asctwin {
namespace {

struct ByteRange {
  int64_t first;
  int64_t last;
};

ByteRange RangeOf(const ConstView& items) {
  const auto start = reinterpret_cast<intptr_t>(items.data);
  ByteRange range{start, start + ItemBytes(items.dtype) - 1};
  for (int axis = 0; axis < items.rank(); ++axis) {
    const int64_t reach = items.strides[axis] * (items.shape[axis] - 1);
    (reach < 0 ? range.first : range.last) += reach;
  }
  return range;
}

// From 0 to `most` steps of `stride` bytes.
struct Term {
  int64_t stride;
  int64_t most;
};

// Whether the terms, largest stride first, can add up to `distance`. True once `budget` is spent.
bool CanReach(std::span<const Term> terms, int64_t distance, int64_t& budget) {
  if (terms.empty()) return distance == 0;
  int64_t rest = 0;
  int64_t unit = terms[0].stride;
  for (const Term& term : terms.subspan(1)) {
    rest += term.stride * term.most;
    unit = std::gcd(unit, term.stride);
  }
  if (distance % unit != 0) return false;
  const auto [stride, most] = terms[0];
  const int64_t fewest = CeilDiv(std::max<int64_t>(distance - rest, 0), stride);
  for (int64_t steps = fewest; steps <= std::min(most, distance / stride); ++steps) {
    if (--budget < 0 || CanReach(terms.subspan(1), distance - steps * stride, budget)) return true;
  }
  return false;
}

}  // namespace

bool Overlap(const ConstView& a, const ConstView& b) {
  if (a.packed || b.packed) return Overlap(a.Storage(), b.Storage());
  const ByteRange range_a = RangeOf(a);
  const ByteRange range_b = RangeOf(b);
  if (range_a.last < range_b.first || range_b.last < range_a.first) return false;
  if (a.Count() == 0 || b.Count() == 0) return false;

  // They meet if steps up from a's first byte and down from b's last cover the distance between.
  std::map<int64_t, int64_t, std::greater<>> steps_by_stride;
  for (const ConstView& items : {a, b}) {
    steps_by_stride[1] += ItemBytes(items.dtype) - 1;
    for (int axis = 0; axis < items.rank(); ++axis) {
      steps_by_stride[std::abs(items.strides[axis])] += items.shape[axis] - 1;
    }
  }
  std::vector<Term> terms;
  for (const auto& [stride, most] : steps_by_stride) {
    if (stride > 0 && most > 0) terms.push_back({stride, most});
  }
  int64_t budget = 1 << 20;
  return CanReach(terms, range_b.last - range_a.first, budget);
}

bool MayOverlapItself(const ConstView& view) {
  if (view.Count() == 0 || IsDense(view)) return false;
  const ConstView items = view.Storage();
  std::vector<Term> terms;
  for (int axis = 0; axis < items.rank(); ++axis) {
    if (items.shape[axis] > 1) {
      terms.push_back({std::abs(items.strides[axis]), items.shape[axis] - 1});
    }
  }
  std::ranges::sort(terms, {}, &Term::stride);
  int64_t span = ItemBytes(items.dtype);
  for (const Term& term : terms) {
    if (term.stride < span) return true;
    span += term.stride * term.most;
  }
  return false;
}

bool SameElements(const ConstView& a, const ConstView& b) {
  if (a.data != b.data || a.shape != b.shape || a.packed != b.packed ||
      ItemBytes(a.dtype) != ItemBytes(b.dtype)) {
    return false;
  }
  for (int axis = 0; axis < a.rank(); ++axis) {
    if (a.shape[axis] > 1 && a.strides[axis] != b.strides[axis]) return false;
  }
  return true;
}

}  // namespace asctwin
