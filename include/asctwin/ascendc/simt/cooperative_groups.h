// Named sets of threads: the block, a tile of a warp, and the lanes that are active together.
#pragma once

#include <bit>

#include "asctwin/ascendc/simt/sync.h"
#include "asctwin/ascendc/simt/warp.h"

namespace asctwin::simt::groups {
inline namespace ASCTWIN_ABI {

// The whole block, or some lanes of the caller's warp.
class thread_group {
 public:
  thread_group() = default;
  explicit thread_group(uint32_t lanes) : lanes_(lanes) {}

  unsigned num_threads() const { return lanes_ == 0 ? thread_count : std::popcount(lanes_); }
  unsigned size() const { return num_threads(); }
  unsigned thread_rank() const {
    return lanes_ == 0 ? ThreadRank() : std::popcount(lanes_ & lanemask_lt());
  }
  void sync(Line line = ASCTWIN_CALLER) const {
    if (lanes_ == 0) return asc_syncthreads(line);
    Ballot({line, lanes_}, true);
  }

  // asctwin's own: the caller's warp's share of the group. Zero stands for the block.
  uint32_t lanes() const { return lanes_; }

 private:
  uint32_t lanes_ = 0;
};

class thread_block : public thread_group {
 public:
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
  static unsigned num_threads() { return thread_count; }
  static unsigned size() { return thread_count; }
  static unsigned thread_rank() { return ThreadRank(); }
  static void sync(Line line = ASCTWIN_CALLER) { asc_syncthreads(line); }
};

// Ranks count the group's lanes from the lowest.
class coalesced_group : public thread_group {
 public:
  coalesced_group(uint32_t lanes, unsigned meta_rank, unsigned meta_size)
      : thread_group(lanes), meta_rank_(meta_rank), meta_size_(meta_size) {}

  unsigned meta_group_rank() const { return meta_rank_; }
  unsigned meta_group_size() const { return meta_size_; }

  int any(int predicate, Line line = ASCTWIN_CALLER) const {
    return Ballot({line, lanes()}, predicate != 0) != 0;
  }
  int all(int predicate, Line line = ASCTWIN_CALLER) const { return !any(!predicate, line); }
  unsigned ballot(int predicate, Line line = ASCTWIN_CALLER) const {
    const uint32_t by_lane = Ballot({line, lanes()}, predicate != 0);
    unsigned by_rank = 0;
    for (unsigned rank = 0; rank < size(); ++rank) by_rank |= (by_lane >> LaneOf(rank) & 1) << rank;
    return by_rank;
  }

  template <class T>
  T shfl(T value, int rank, Line line = ASCTWIN_CALLER) const {
    return ReadRank(value, static_cast<unsigned>(rank) % size(), line);
  }
  template <class T>
  T shfl_up(T value, unsigned delta, Line line = ASCTWIN_CALLER) const {
    return ReadRank(value, int64_t{thread_rank()} - delta, line);
  }
  template <class T>
  T shfl_down(T value, unsigned delta, Line line = ASCTWIN_CALLER) const {
    return ReadRank(value, int64_t{thread_rank()} + delta, line);
  }

  int LaneOf(unsigned rank) const {
    uint32_t rest = lanes();
    for (; rank > 0; --rank) rest &= rest - 1;
    return std::countr_zero(rest);
  }

 protected:
  // A rank outside the group is the caller's own.
  template <class T>
  T ReadRank(T value, int64_t rank, Line line) const {
    return Shuffle({line, lanes()}, value, rank >= 0 && rank < size() ? LaneOf(rank) : Lane());
  }

 private:
  unsigned meta_rank_;
  unsigned meta_size_;
};

template <unsigned kSize, class Parent = void>
class thread_block_tile : public coalesced_group {
  static_assert(std::has_single_bit(kSize) && kSize <= warpSize,
                "a tile has 1, 2, 4, 8, 16 or 32 threads");

 public:
  explicit thread_block_tile(const coalesced_group& group) : coalesced_group(group) {}
  template <class OtherParent>
  thread_block_tile(const thread_block_tile<kSize, OtherParent>& tile) : coalesced_group(tile) {}

  static constexpr unsigned num_threads() { return kSize; }
  static constexpr unsigned size() { return kSize; }

  template <class T>
  T shfl_xor(T value, unsigned mask, Line line = ASCTWIN_CALLER) const {
    return ReadRank(value, thread_rank() ^ mask, line);
  }
};

inline thread_block this_thread_block() { return {}; }

inline coalesced_group coalesced_threads(Line line = ASCTWIN_CALLER) {
  return {asc_activemask(line), 0, 1};
}

// The last tile may be short.
inline coalesced_group tiled_partition(const thread_group& parent, unsigned tile_size) {
  const int first_lane = GroupStart(static_cast<int>(tile_size));
  const unsigned tile = parent.thread_rank() / tile_size;
  const unsigned first = tile * tile_size;
  const coalesced_group whole(parent.lanes(), 0, 1);
  uint32_t lanes = 0;
  for (unsigned rank = first; rank < first + tile_size && rank < parent.size(); ++rank) {
    lanes |= 1U << (parent.lanes() == 0 ? first_lane + rank - first : whole.LaneOf(rank));
  }
  return {lanes, tile, (parent.size() + tile_size - 1) / tile_size};
}

template <unsigned kSize, class Parent>
thread_block_tile<kSize, Parent> tiled_partition(const Parent& parent) {
  if (parent.size() % kSize != 0) {
    device::Fail(device::Fault::kInvalidArgument,
                 "thread %u cuts a group of %u threads into tiles of %u, which do not divide it",
                 ThreadRank(), parent.size(), kSize);
  }
  return thread_block_tile<kSize, Parent>(tiled_partition(parent, kSize));
}

inline coalesced_group binary_partition(const coalesced_group& parent, bool predicate,
                                        Line line = ASCTWIN_CALLER) {
  const uint32_t holding = Ballot({line, parent.lanes()}, predicate);
  return {predicate ? holding : parent.lanes() & ~holding, predicate, 2};
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::simt::groups

namespace cooperative_groups {
using asctwin::simt::groups::binary_partition;
using asctwin::simt::groups::coalesced_group;
using asctwin::simt::groups::coalesced_threads;
using asctwin::simt::groups::this_thread_block;
using asctwin::simt::groups::thread_block;
using asctwin::simt::groups::thread_block_tile;
using asctwin::simt::groups::thread_group;
using asctwin::simt::groups::tiled_partition;
}  // namespace cooperative_groups
