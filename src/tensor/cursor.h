// A position in a view's row-major order, and copies between the view and contiguous memory.
#pragma once

#include "asctwin/tensor/view.h"

namespace asctwin {

// Gather() may write this far past the end of its destination.
inline constexpr int64_t kGatherSlackBytes = 16;

// Works on whole items, so a packed view counts in bytes. Needs at least one element.
class Cursor {
 public:
  explicit Cursor(const ConstView& view);

  int64_t item_bytes() const { return item_bytes_; }
  // A number of items after which the addresses repeat.
  int64_t Period() const;

  // A run is a stretch of evenly spaced items, after merging all axes that allow it.
  int64_t run_left() const { return run_left_; }
  int64_t run_stride() const { return run_stride_; }
  std::byte* address() const { return address_; }

  void Seek(int64_t index);

  // Needs count <= run_left().
  void Advance(int64_t count) {
    run_left_ -= count;
    if (run_left_ == 0) return NextRuns(1);
    address_ += count * run_stride();
  }

  // All three advance by `count`.
  void Skip(int64_t count);
  void Gather(std::byte* destination, int64_t count);
  void Scatter(const std::byte* source, int64_t count);

 private:
  // Needs runs <= RunsLeftInPlane().
  void NextRuns(int64_t runs);
  int64_t RunsLeftInPlane() const;
  template <bool kGather>
  void Copy(std::byte* flat, int64_t count);

  std::byte* origin_;
  int64_t item_bytes_;
  // Axes 1 to last_ are the merged ones. Axis 0 has extent 1, so that a run always has a plane.
  int last_ = 1;
  int64_t extents_[kMaxRank + 1];
  int64_t strides_[kMaxRank + 1];
  int64_t position_[kMaxRank] = {};  // Of the current run.
  int64_t run_stride_;
  std::byte* run_start_ = nullptr;
  std::byte* address_ = nullptr;
  int64_t run_left_ = 0;
};

}  // namespace asctwin
