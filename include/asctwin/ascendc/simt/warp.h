// Shuffles, votes and reductions among a warp's active lanes: those that reach the call together.
#pragma once

#include <bit>

#include "asctwin/ascendc/simt/arithmetic.h"

namespace asctwin::simt {

// Who takes part in an operation: the lanes of `members` or, with none, the active ones.
struct Party {
  Line line;
  uint32_t members = 0;
};

inline namespace ASCTWIN_ABI {

ASCTWIN_INLINE int Lane() { return ThreadRank() % warpSize; }

ASCTWIN_API_INLINE uint64_t Meet(Party party, uint64_t value, device::WarpFold fold, int source) {
  ASCTWIN_ENTER();
  return device::MeetWarp({static_cast<int>(party.line), party.members, value, fold, source});
}

ASCTWIN_API uint64_t FoldBallot(const uint64_t* values, uint32_t lanes) {
  uint32_t votes = 0;
  for (int lane = 0; lane < warpSize; ++lane)
    votes |= static_cast<uint32_t>(values[lane] & 1) << lane;
  return votes & lanes;
}

ASCTWIN_INLINE uint32_t Ballot(Party party, bool predicate) {
  return Meet(party, predicate, FoldBallot, 0);
}

template <class T>
ASCTWIN_INLINE T Shuffle(Party party, T value, int source_lane) {
  static_assert(std::is_trivially_copyable_v<T>, "a shuffle moves plain data");
  if constexpr (sizeof(T) <= 8 && std::has_single_bit(sizeof(T))) {
    return FromCode<T>(Meet(party, CodeOf(value), nullptr, source_lane));
  } else {
    uint64_t words[(sizeof(T) + 7) / 8] = {};
    __builtin_memcpy(words, &value, sizeof(T));
    for (uint64_t& word : words) word = Meet(party, word, nullptr, source_lane);
    __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
    return value;
  }
}

// Pairs of neighbours, then pairs of their results. Absent lanes are left out.
template <class T, T (*kCombine)(T, T)>
__attribute__((no_sanitize("thread"))) uint64_t FoldTree(const uint64_t* values, uint32_t lanes) {
  T partial[warpSize];
  for (int lane = 0; lane < warpSize; ++lane) partial[lane] = FromCode<T>(values[lane]);
  for (int step = 1; step < warpSize; step *= 2) {
    for (int left = 0; left < warpSize; left += 2 * step) {
      if ((lanes >> (left + step) & 1) == 0) continue;
      const T right = partial[left + step];
      partial[left] = (lanes >> left & 1) != 0 ? kCombine(partial[left], right) : right;
      lanes |= 1U << left;
    }
  }
  return CodeOf(partial[0]);
}

template <class T, T (*kCombine)(T, T)>
ASCTWIN_INLINE T Reduce(Line line, T value) {
  static_assert(OneOf<T, int32_t, uint32_t, float, half>,
                "a warp reduction takes int32_t, uint32_t, float or half");
  return FromCode<T>(Meet({line}, CodeOf(value), FoldTree<T, kCombine>, 0));
}

// The first lane of the caller's group, when the warp is cut into groups of `width`.
ASCTWIN_INLINE int GroupStart(int width) {
  if (width < 1 || width > warpSize || (width & (width - 1)) != 0) {
    device::Fail(device::Fault::kInvalidArgument,
                 "thread %u gives a group of %d lanes; expected 1, 2, 4, 8, 16 or 32", ThreadRank(),
                 width);
  }
  return Lane() & -width;
}

// Each gives the lane to read. Past the edge of its group, a lane reads itself.
ASCTWIN_INLINE int LaneAt(int rank, int width) { return GroupStart(width) + (rank & (width - 1)); }
ASCTWIN_INLINE int LaneBelow(uint32_t delta, int width) {
  return Lane() - int64_t{delta} >= GroupStart(width) ? Lane() - delta : Lane();
}
ASCTWIN_INLINE int LaneAbove(uint32_t delta, int width) {
  return Lane() + int64_t{delta} < GroupStart(width) + int64_t{width} ? Lane() + delta : Lane();
}
ASCTWIN_INLINE int LaneAcross(uint32_t mask, int width) {
  return (Lane() ^ mask) < GroupStart(width) + int64_t{width} ? Lane() ^ mask : Lane();
}

// A type below int is promoted, as it is by the vendor's overloads.
template <class T>
using Promoted = std::conditional_t<std::is_integral_v<T> && sizeof(T) < 4, int32_t, T>;

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::simt

namespace asctwin::intrinsics {
inline namespace ASCTWIN_ABI {

ASCTWIN_INLINE int32_t laneid() { return simt::Lane(); }
ASCTWIN_INLINE int32_t lanemask_eq() { return 1U << laneid(); }
ASCTWIN_INLINE int32_t lanemask_lt() { return (1U << laneid()) - 1; }
ASCTWIN_INLINE int32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
ASCTWIN_INLINE int32_t lanemask_gt() { return ~lanemask_le(); }
ASCTWIN_INLINE int32_t lanemask_ge() { return ~lanemask_lt(); }

ASCTWIN_INLINE uint32_t asc_ballot(int32_t predicate, simt::Line line = ASCTWIN_CALLER) {
  return simt::Ballot({line}, predicate != 0);
}
ASCTWIN_INLINE uint32_t asc_activemask(simt::Line line = ASCTWIN_CALLER) {
  return simt::Ballot({line}, true);
}
ASCTWIN_INLINE int32_t asc_any(int32_t predicate, simt::Line line = ASCTWIN_CALLER) {
  return simt::Ballot({line}, predicate != 0) != 0;
}
ASCTWIN_INLINE int32_t asc_all(int32_t predicate, simt::Line line = ASCTWIN_CALLER) {
  return simt::Ballot({line}, predicate == 0) == 0;
}

#define ASCTWIN_SHUFFLE(name, Offset, Source)                                             \
  template <class T>                                                                      \
  ASCTWIN_INLINE simt::Promoted<T> name(T value, Offset offset, int32_t width = warpSize, \
                                        simt::Line line = ASCTWIN_CALLER) {               \
    return simt::Shuffle({line}, value, simt::Source(offset, width));                     \
  }
ASCTWIN_SHUFFLE(asc_shfl, int32_t, LaneAt)
ASCTWIN_SHUFFLE(asc_shfl_up, uint32_t, LaneBelow)
ASCTWIN_SHUFFLE(asc_shfl_down, uint32_t, LaneAbove)
ASCTWIN_SHUFFLE(asc_shfl_xor, int32_t, LaneAcross)
ASCTWIN_SHUFFLE(__shfl, int32_t, LaneAt)
ASCTWIN_SHUFFLE(__shfl_up, uint32_t, LaneBelow)
ASCTWIN_SHUFFLE(__shfl_down, uint32_t, LaneAbove)
ASCTWIN_SHUFFLE(__shfl_xor, int32_t, LaneAcross)
#undef ASCTWIN_SHUFFLE

template <class T, class Value = simt::Promoted<T>>
ASCTWIN_INLINE Value asc_reduce_add(T value, simt::Line line = ASCTWIN_CALLER) {
  return simt::Reduce<Value, simt::Sum<Value>>(line, value);
}
template <class T, class Value = simt::Promoted<T>>
ASCTWIN_INLINE Value asc_reduce_max(T value, simt::Line line = ASCTWIN_CALLER) {
  return simt::Reduce<Value, simt::Extreme<true, Value>>(line, value);
}
template <class T, class Value = simt::Promoted<T>>
ASCTWIN_INLINE Value asc_reduce_min(T value, simt::Line line = ASCTWIN_CALLER) {
  return simt::Reduce<Value, simt::Extreme<false, Value>>(line, value);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::intrinsics
