#include "tensor/cursor.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace asctwin {
namespace {

// `runs` runs of `length` items each.
struct Block {
  std::byte* first;
  int64_t runs;
  int64_t run_pitch;
  int64_t length;
  int64_t stride;
};

template <bool kGather, class Item>
void CopyBlock(const Block block, std::byte* flat) {
  constexpr int64_t kItem = sizeof(Item);
  constexpr int64_t kShortRun = 16;
  const auto copy = [](std::byte* strided, std::byte* dense, int64_t bytes) {
    std::memcpy(kGather ? dense : strided, kGather ? strided : dense, bytes);
  };
  const auto each_run = [&](const auto& fn) {
    for (int64_t run = 0; run < block.runs; ++run) {
      fn(block.first + run * block.run_pitch, flat + run * block.length * kItem);
    }
  };
  if (kGather && block.stride == 0 && block.length * kItem <= kGatherSlackBytes) {
    // One wide store per run. The next run overwrites the excess.
    each_run([&](std::byte* run, std::byte* dense) {
      Item items[kGatherSlackBytes / kItem];
      std::memcpy(items, run, kItem);
      std::ranges::fill(items, Item{items[0]});
      std::memcpy(dense, items, sizeof items);
    });
  } else if (block.length < kShortRun && block.runs > block.length) {
    for (int64_t i = 0; i < block.length; ++i) {
      each_run([&](std::byte* run, std::byte* dense) {
        copy(run + i * block.stride, dense + i * kItem, kItem);
      });
    }
  } else if (block.stride == kItem) {
    each_run([&](std::byte* run, std::byte* dense) { copy(run, dense, block.length * kItem); });
  } else if (kGather && block.stride == 0) {
    each_run([&](std::byte* run, std::byte* dense) {
      Item item;
      std::memcpy(&item, run, kItem);
      for (int64_t i = 0; i < block.length; ++i) std::memcpy(dense + i * kItem, &item, kItem);
    });
  } else {
    each_run([&](std::byte* run, std::byte* dense) {
      for (int64_t i = 0; i < block.length; ++i) {
        copy(run + i * block.stride, dense + i * kItem, kItem);
      }
    });
  }
}

}  // namespace

Cursor::Cursor(const ConstView& view)
    : origin_(const_cast<std::byte*>(view.data)), item_bytes_(ItemBytes(view.dtype)) {
  extents_[0] = extents_[1] = 1;
  strides_[0] = strides_[1] = 0;
  for (int axis = 0; axis < view.rank(); ++axis) {
    const int64_t extent = view.shape[axis] >> (view.packed && axis == view.rank() - 1 ? 1 : 0);
    const int64_t stride = view.strides[axis];
    if (extent == 1) continue;
    if (extents_[last_] > 1 && strides_[last_] != extent * stride) extents_[++last_] = 1;
    extents_[last_] *= extent;
    strides_[last_] = stride;
  }
  address_ = run_start_ = origin_;
  run_left_ = extents_[last_];
  run_stride_ = strides_[last_];
}

int64_t Cursor::Period() const {
  const int first = last_ > 1 && strides_[1] == 0 ? 2 : 1;
  return std::reduce(extents_ + first, extents_ + last_ + 1, int64_t{1}, std::multiplies());
}

void Cursor::Seek(int64_t index) {
  const int64_t in_run = index % extents_[last_];
  index /= extents_[last_];
  run_start_ = origin_;
  for (int axis = last_ - 1; axis >= 0; --axis) {
    position_[axis] = index % extents_[axis];
    index /= extents_[axis];
    run_start_ += position_[axis] * strides_[axis];
  }
  address_ = run_start_ + in_run * run_stride();
  run_left_ = extents_[last_] - in_run;
}

int64_t Cursor::RunsLeftInPlane() const { return extents_[last_ - 1] - position_[last_ - 1]; }

// After the last run it wraps around to the first.
void Cursor::NextRuns(int64_t runs) {
  for (int axis = last_ - 1; axis >= 0; --axis, runs = 1) {
    if (position_[axis] + runs < extents_[axis]) {
      position_[axis] += runs;
      run_start_ += runs * strides_[axis];
      break;
    }
    run_start_ -= position_[axis] * strides_[axis];
    position_[axis] = 0;
  }
  address_ = run_start_;
  run_left_ = extents_[last_];
}

template <bool kGather>
void Cursor::Copy(std::byte* flat, int64_t count) {
  const auto copy_block = item_bytes_ == 1   ? CopyBlock<kGather, uint8_t>
                          : item_bytes_ == 2 ? CopyBlock<kGather, uint16_t>
                          : item_bytes_ == 4 ? CopyBlock<kGather, uint32_t>
                                             : CopyBlock<kGather, uint64_t>;
  while (count > 0) {
    Block block{address_, 1, strides_[last_ - 1], std::min(count, run_left_), run_stride()};
    if (block.length == extents_[last_]) {
      block.runs = std::min(count / block.length, RunsLeftInPlane());
      NextRuns(block.runs);
    } else {
      Advance(block.length);
    }
    copy_block(block, flat);
    flat += block.runs * block.length * item_bytes_;
    count -= block.runs * block.length;
  }
}

void Cursor::Skip(int64_t count) {
  while (count > 0) {
    const int64_t step = std::min(count, run_left_);
    Advance(step);
    count -= step;
  }
}

void Cursor::Gather(std::byte* destination, int64_t count) { Copy<true>(destination, count); }

void Cursor::Scatter(const std::byte* source, int64_t count) {
  Copy<false>(const_cast<std::byte*>(source), count);
}

}  // namespace asctwin
