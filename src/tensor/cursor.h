// A position in a view's row-major order, and copies between the view and contiguous memory.
#pragma once

#include "asctwin/tensor/view.h"

namespace asctwin {

// Works on whole items, so a packed view counts in bytes. Needs at least one element.
class Cursor {
 public:
  explicit Cursor(const ConstView& view);

  int64_t item_bytes() const { return item_bytes_; }
  // After how many items the addresses repeat.
  int64_t Period() const { return strides_[0] == 0 ? shape_.Count(1) : shape_.Count(); }

  // A run is a stretch of evenly spaced items, after merging all axes that allow it.
  int64_t run_left() const { return run_left_; }
  int64_t run_stride() const { return strides_.back(); }
  std::byte* address() const { return address_; }

  void Seek(int64_t index);

  // Needs count <= run_left().
  void Advance(int64_t count) {
    run_left_ -= count;
    if (run_left_ == 0) return NextRuns(1);
    address_ += count * run_stride();
  }

  // Both advance by `count`.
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
  Dims shape_;  // Merged, with at least two axes.
  Dims strides_;
  Dims position_;  // Of the current run, without the last axis.
  std::byte* run_start_ = nullptr;
  std::byte* address_ = nullptr;
  int64_t run_left_ = 0;
};

}  // namespace asctwin
