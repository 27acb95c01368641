// Padding, and the changes of format that are more than a strided move.
#include <algorithm>
#include <cstring>

#include "asctwin/ascendc/high_level/routines.h"
#include "asctwin/base/arithmetic.h"
#include "asctwin/device/argument_limits.h"
#include "device/vector/walk.h"

namespace asctwin::vec {
namespace {

using AscendC::TransposeType;
using device::AccessKind;

// Moves elements one by one from a copy of the source, so the two tensors may overlap.
class ElementMover {
 public:
  ElementMover(const Array& dst, int64_t dst_count, const Array& src, int64_t src_count)
      : width_(ItemBytes(src.dtype)), src_bytes_(src_count * width_) {
    const uint8_t* const from = Touch(AccessKind::kRead, src.start, 0, src_bytes_);
    to_ = Touch(AccessKind::kWrite, dst.start, 0, dst_count * width_);
    copy_ = Scratch(2 * src_bytes_);
    std::copy_n(from, src_bytes_, copy_);
    if (IsChecked()) std::copy_n(ShadowOf(from), src_bytes_, copy_ + src_bytes_);
  }

  void Move(int64_t to, int64_t from) const {
    const uint8_t* const element = copy_ + from * width_;
    std::memcpy(to_ + to * width_, element, width_);
    if (IsChecked()) std::memcpy(ShadowOf(to_ + to * width_), element + src_bytes_, width_);
  }

  void Fill(int64_t first, int64_t count, uint64_t code) const {
    for (int64_t i = first; i < first + count; ++i) std::memcpy(to_ + i * width_, &code, width_);
    SetPoisoned(to_ + first * width_, count * width_, false);
  }

 private:
  int width_;
  int64_t src_bytes_;
  uint8_t* to_;
  uint8_t* copy_;
};

constexpr int64_t kFractal = 16;

constexpr int64_t Padded(int64_t extent) { return RoundUp(extent, kFractal); }

// Matrices in the NZ format: strips of 16 columns, with both extents padded.
struct Fractals {
  int64_t rows;
  int64_t columns;

  int64_t At(int64_t matrix, int64_t row, int64_t column) const {
    return (matrix * Padded(columns) + column / kFractal * kFractal) * Padded(rows) +
           row * kFractal + column % kFractal;
  }
};

template <class Visit>
void ForEachIndex(const Extents& extents, Visit visit) {
  for (int64_t i = 0; i < extents[0]; ++i) {
    for (int64_t j = 0; j < extents[1]; ++j) {
      for (int64_t k = 0; k < extents[2]; ++k) {
        for (int64_t l = 0; l < extents[3]; ++l) visit(i, j, k, l);
      }
    }
  }
}

// Both maps give the position of an element, and are largest at the last one.
template <class To, class From>
void MoveEach(const Array& dst, const Array& src, const Extents& extents, To to, From from) {
  if (std::ranges::count(extents, 0) != 0) return;
  const auto end = [&](auto map) {
    return map(extents[0] - 1, extents[1] - 1, extents[2] - 1, extents[3] - 1) + 1;
  };
  const ElementMover mover(dst, end(to), src, end(from));
  ForEachIndex(extents, [&](auto... index) { mover.Move(to(index...), from(index...)); });
}

}  // namespace

void RequireModest(const Extents& extents) {
  int64_t count = 1;
  for (const int64_t extent : extents) {
    RequireInRange("an extent", extent, 0, INT32_MAX);
    RequireInRange("the number of elements", count *= extent, 0, INT32_MAX);
  }
}

void PadRows(const Array& dst, const Array& src, const Rows& shape, int64_t left, int64_t right,
             uint64_t code) {
  RequireModest({shape.count, shape.pitch, 1, 1});
  const int64_t pitch = RoundUp(shape.pitch, kBlockBytes / ItemBytes(src.dtype));
  RequireInRange("the width after Pad", left + shape.length + right, 0, pitch);
  RequireInRange("Pad's original width", shape.length, 0, shape.pitch);
  const ElementMover mover(dst, shape.count * pitch, src, shape.count * shape.pitch);
  for (int64_t row = 0; row < shape.count; ++row) {
    const int64_t first = row * pitch + left;
    mover.Fill(row * pitch, left, code);
    for (int64_t i = 0; i < shape.length; ++i) mover.Move(first + i, row * shape.pitch + i);
    mover.Fill(first + shape.length, right, code);
  }
}

void ChangeFormat(const Array& dst, const Array& src, const Extents& plain, bool splits_batch,
                  bool from_plain) {
  const int64_t batch = plain[0], channels = plain[1], depth = plain[2], plane = plain[3];
  const int64_t strips = Padded(channels) / kFractal;
  const int64_t plain_count = batch * channels * depth * Padded(plane);
  const int64_t split_count =
      (splits_batch ? Padded(batch) : batch) * Padded(channels) * depth * plane;
  const ElementMover mover(dst, from_plain ? split_count : plain_count, src,
                           from_plain ? plain_count : split_count);
  if (from_plain) mover.Fill(0, split_count, 0);
  ForEachIndex(plain, [&](int64_t n, int64_t c, int64_t d, int64_t i) {
    const int64_t in_plain = ((n * channels + c) * depth + d) * Padded(plane) + i;
    const int64_t place = (d * strips + c / kFractal) * plane + i;
    const int64_t row =
        splits_batch ? place * Padded(batch) + n : n * depth * strips * plane + place;
    const int64_t in_split = row * kFractal + c % kFractal;
    mover.Move(from_plain ? in_split : in_plain, from_plain ? in_plain : in_split);
  });
}

void Reorder(const Array& dst, const Array& src, TransposeType type, const Extents& extents) {
  const int64_t heads = extents[1], rows = extents[2], columns = extents[3];
  const auto move = [&](auto to, auto from) { MoveEach(dst, src, extents, to, from); };
#define AT(...)                                                                       \
  [&]([[maybe_unused]] int64_t b, [[maybe_unused]] int64_t n, int64_t r, int64_t c) { \
    return __VA_ARGS__;                                                               \
  }
  const auto dense = AT(((b * heads + n) * rows + r) * columns + c);
  const auto apart = AT(Fractals{rows, columns}.At(b * heads + n, r, c));
  const auto joined = AT(Fractals{rows, heads * columns}.At(b, r, n * columns + c));
  switch (type) {
    case TransposeType::TRANSPOSE_NZ2ND_0213:
      return move(AT(((b * rows + r) * heads + n) * Padded(columns) + c), apart);
    case TransposeType::TRANSPOSE_NZ2NZ_0213:
      return move(AT(Fractals{heads, columns}.At(b * rows + r, n, c)), apart);
    case TransposeType::TRANSPOSE_NZ2NZ_012_WITH_N:
      return move(apart, joined);
    case TransposeType::TRANSPOSE_NZ2ND_012_WITH_N:
      return move(AT(((b * heads + n) * rows + r) * Padded(columns) + c), joined);
    case TransposeType::TRANSPOSE_NZ2ND_012_WITHOUT_N:
      return move(AT((b * rows + r) * Padded(heads * columns) + n * columns + c), apart);
    case TransposeType::TRANSPOSE_NZ2NZ_012_WITHOUT_N:
      return move(joined, apart);
    case TransposeType::TRANSPOSE_ND2ND_ONLY:
    case TransposeType::TRANSPOSE_ND2ND_021:
      return move(AT(((b * heads + n) * columns + c) * rows + r), dense);
    case TransposeType::TRANSPOSE_ND2ND_102:
      return move(AT(((b * rows + r) * heads + n) * columns + c), dense);
    case TransposeType::TRANSPOSE_ND2ND_210:
      return move(AT(((b * columns + c) * rows + r) * heads + n), dense);
    case TransposeType::TRANSPOSE_ND2NZ_WITH_INTLV:
      return move(AT((c / 2 * Padded(rows) + r) * 2 + c % 2), dense);
    default:
      device::Fail(device::Fault::kInvalidArgument,
                   "Transpose with a tiling does not take TransposeType %d",
                   static_cast<int>(type));
  }
#undef AT
}

}  // namespace asctwin::vec
