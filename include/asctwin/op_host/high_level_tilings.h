// Fills in the tilings that a kernel passes to the high-level functions.
//
// Each function takes either spelling of its tiling: optiling's, which is a field of
// BEGIN_TILING_DATA_DEF, or the kernel's plain struct. asctwin's high-level functions take all rows
// in one step, so the scratch size and the device's faster variants change nothing.
#pragma once

#include <cstddef>
#include <cstdint>

#include "asctwin/ascendc/high_level/shared_structs.h"
#include "asctwin/base/arithmetic.h"
#include "asctwin/op_host/platform.h"
#include "asctwin/op_host/tiling_data.h"
#include "asctwin/op_host/types.h"

namespace optiling {

#define ASCTWIN_DECLARE_FIELD(name) TILING_DATA_FIELD_DEF(uint32_t, name)
#define ASCTWIN_DECLARE_FLOAT(name) TILING_DATA_FIELD_DEF(float, name)
#define ASCTWIN_COPY_FIELD(name) set_##name(plain.name);
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a class's name.
#define ASCTWIN_HOST_TILING(Name, FIELDS)                 \
  class Name : public TilingDef {                         \
   public:                                                \
    Name() : TilingDef("AscendC::tiling::" #Name) {}      \
    Name& operator=(const AscendC::tiling::Name& plain) { \
      FIELDS(ASCTWIN_COPY_FIELD, ASCTWIN_COPY_FIELD)      \
      return *this;                                       \
    }                                                     \
    FIELDS(ASCTWIN_DECLARE_FIELD, ASCTWIN_DECLARE_FLOAT)  \
  };
// NOLINTEND(bugprone-macro-parentheses)
ASCTWIN_HIGH_LEVEL_TILINGS(ASCTWIN_HOST_TILING)
#undef ASCTWIN_HOST_TILING
#undef ASCTWIN_COPY_FIELD
#undef ASCTWIN_DECLARE_FLOAT
#undef ASCTWIN_DECLARE_FIELD

}  // namespace optiling

namespace asctwin::op_host {

inline uint32_t Extent(const ge::Shape& shape, size_t axis) {
  return static_cast<uint32_t>(shape.GetDim(axis));
}
inline uint32_t ColumnsOf(const ge::Shape& shape) { return Extent(shape, shape.GetDimNum() - 1); }
inline uint32_t RowsOf(const ge::Shape& shape) {
  uint32_t rows = 1;
  for (size_t axis = 0; axis + 1 < shape.GetDimNum(); ++axis) rows *= Extent(shape, axis);
  return rows;
}

template <class Plain = AscendC::tiling::SoftMaxTiling>
Plain SoftmaxTiling(const ge::Shape& shape, uint32_t sum_bytes) {
  return vec::SoftmaxTilingOf<Plain>(RowsOf(shape), ColumnsOf(shape), sum_bytes);
}

// The shape is {B, S, the padded H, H}, where the last may be left out.
template <class Plain>
Plain PaddedRowsTiling(const ge::Shape& shape) {
  return {Extent(shape, 0), Extent(shape, 1), Extent(shape, 2), ColumnsOf(shape)};
}

// Whether both shapes are {B, S, H}, and differ at most by padding on that axis.
inline bool IsPaddedAlong(size_t padded_axis, const ge::Shape& padded, const ge::Shape& shape) {
  if (padded.GetDimNum() != 3 || shape.GetDimNum() != 3) return false;
  for (size_t axis = 0; axis < 3; ++axis) {
    const int64_t padding = padded.GetDim(axis) - shape.GetDim(axis);
    if (axis == padded_axis ? padding < 0 : padding != 0) return false;
  }
  return true;
}

template <class Plain>
bool SetPaddedRows(const ge::Shape& padded, const ge::Shape& shape, bool is_basic_block,
                   auto& result) {
  if (!IsPaddedAlong(2, padded, shape) || (is_basic_block && padded.GetDim(2) != shape.GetDim(2))) {
    return false;
  }
  result = Plain{Extent(shape, 0), Extent(shape, 1), Extent(padded, 2), Extent(shape, 2)};
  return true;
}

}  // namespace asctwin::op_host

namespace AscendC {

void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t type_bytes, uint32_t /*scratch_bytes*/,
                       auto& result) {
  result = asctwin::op_host::SoftmaxTiling(shape, type_bytes);
}

// Whether the shape allows a kernel to set isBasicBlock.
template <class Tiling>
bool IsBasicBlockInSoftMax(Tiling& tiling, uint32_t type_bytes = 2) {
  const auto fits = [&](uint32_t rows, uint32_t columns) {
    return rows % 8 == 0 && columns % 64 == 0 && columns * type_bytes >= 256 && columns < 2048;
  };
  if constexpr (requires { tiling.get_srcM(); }) {
    return fits(tiling.get_srcM(), tiling.get_srcK());
  } else {
    return fits(tiling.srcM, tiling.srcK);
  }
}

void LogSoftMaxTilingFunc(const ge::Shape& shape, uint32_t type_bytes, uint32_t /*scratch_bytes*/,
                          auto& result) {
  result = asctwin::op_host::SoftmaxTiling<tiling::LogSoftMaxTiling>(shape, type_bytes);
}

void SoftMaxGradTilingFunc(const ge::Shape& shape, uint32_t type_bytes, uint32_t /*scratch_bytes*/,
                           auto& result, bool /*sums_only*/ = false) {
  result = asctwin::op_host::SoftmaxTiling(shape, type_bytes);
}

void SoftMaxFlashTilingFunc(const ge::Shape& shape, uint32_t type_bytes, uint32_t /*scratch_bytes*/,
                            auto& result, bool /*is_update*/ = false) {
  result = asctwin::op_host::SoftmaxTiling(shape, type_bytes);
}

void SoftMaxFlashV2TilingFunc(const ge::Shape& shape, uint32_t /*value_bytes*/, uint32_t sum_bytes,
                              uint32_t /*scratch_bytes*/, auto& result, bool /*is_update*/,
                              bool /*is_basic_block*/ = false, bool /*broadcasts_sums*/ = false) {
  result = asctwin::op_host::SoftmaxTiling(shape, sum_bytes);
}

void SoftMaxFlashV3TilingFunc(const ge::Shape& shape, uint32_t /*value_bytes*/, uint32_t sum_bytes,
                              uint32_t /*scratch_bytes*/, auto& result, bool /*is_update*/,
                              bool /*is_basic_block*/ = false) {
  result = asctwin::op_host::SoftmaxTiling(shape, sum_bytes);
}

// The shape is {B, S, the padded H, H}.
void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t /*scratch_bytes*/,
                              uint32_t /*type_bytes*/, bool /*reuse_source*/, auto& result) {
  result = asctwin::op_host::PaddedRowsTiling<tiling::LayerNormTiling>(shape);
}

void GetLayerNormGradNDTilingInfo(const ge::Shape& shape, uint32_t /*scratch_bytes*/,
                                  uint32_t /*type_bytes*/, bool /*reuse_source*/, auto& result) {
  result = asctwin::op_host::PaddedRowsTiling<tiling::LayerNormGradTiling>(shape);
}

void GetLayerNormGradBetaNDTilingInfo(const ge::Shape& shape, uint32_t /*scratch_bytes*/,
                                      uint32_t /*type_bytes*/, bool /*reuse_source*/,
                                      auto& result) {
  result = asctwin::op_host::PaddedRowsTiling<tiling::LayerNormGradBetaTiling>(shape);
}

// The shape is {A, R}.
void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t /*scratch_bytes*/,
                              uint32_t /*type_bytes*/, bool /*reuse_source*/, bool /*gives_rstd*/,
                              auto& result) {
  result = tiling::LayerNormSeparateTiling{.aLength = asctwin::op_host::RowsOf(shape),
                                           .rLength = asctwin::op_host::ColumnsOf(shape)};
}

// Both shapes are {B, S, H}. False if they differ by more than padding, or a basic block has any.
bool GetRmsNormTilingInfo(const ge::Shape& padded, const ge::Shape& shape,
                          uint32_t /*scratch_bytes*/, uint32_t /*type_bytes*/, auto& result,
                          bool is_basic_block = false) {
  return asctwin::op_host::SetPaddedRows<tiling::RmsNormTiling>(padded, shape, is_basic_block,
                                                                result);
}

bool GetDeepNormTilingInfo(const ge::Shape& padded, const ge::Shape& shape,
                           uint32_t /*scratch_bytes*/, uint32_t /*type_bytes*/,
                           bool /*reuse_source*/, bool is_basic_block, auto& result) {
  return asctwin::op_host::SetPaddedRows<tiling::DeepNormTiling>(padded, shape, is_basic_block,
                                                                 result);
}

// Here B is the padded axis.
bool GetBatchNormNDTilingInfo(const ge::Shape& padded, const ge::Shape& shape,
                              uint32_t /*scratch_bytes*/, uint32_t /*type_bytes*/,
                              bool /*reuse_source*/, auto& result,
                              bool /*is_basic_block*/ = false) {
  using asctwin::op_host::Extent;
  if (!asctwin::op_host::IsPaddedAlong(0, padded, shape)) return false;
  result = tiling::BatchNormTiling{Extent(shape, 0), Extent(shape, 1) * Extent(shape, 2)};
  return true;
}

// The shape is {N, C, H, W}.
void GetGroupNormNDTilingInfo(const ge::Shape& shape, uint32_t /*scratch_bytes*/,
                              uint32_t type_bytes, bool /*reuse_source*/, uint32_t groups,
                              auto& result) {
  using asctwin::op_host::Extent;
  const uint32_t plane = Extent(shape, 2) * Extent(shape, 3);
  result = tiling::GroupNormTiling{
      .n = Extent(shape, 0),
      .c = Extent(shape, 1),
      .hw = plane,
      .g = groups,
      .d = groups == 0 ? 0 : Extent(shape, 1) / groups,
      .hwAlignSize = static_cast<uint32_t>(asctwin::RoundUp(plane, 32 / type_bytes))};
}

void PadTilingFunc(const ge::Shape& stored, const ge::Shape& valid, uint32_t /*scratch_bytes*/,
                   uint32_t /*type_bytes*/, auto& result) {
  using asctwin::op_host::ColumnsOf;
  result = tiling::PadTiling{asctwin::op_host::RowsOf(stored), ColumnsOf(stored), ColumnsOf(valid)};
}

void UnPadTilingFunc(const ge::Shape& shape, uint32_t /*scratch_bytes*/, uint32_t /*type_bytes*/,
                     auto& result) {
  result = tiling::UnPadTiling{asctwin::op_host::RowsOf(shape), asctwin::op_host::ColumnsOf(shape)};
}

// The tiling has the shape, filled up to four axes with leading ones.
void GetTransposeTilingInfo(const ge::Shape& shape, uint32_t /*scratch_bytes*/,
                            uint32_t /*type_bytes*/, uint32_t /*transpose_type*/, auto& result) {
  const auto from_end = [&](size_t axes) {
    return axes > shape.GetDimNum() ? 1 : asctwin::op_host::Extent(shape, shape.GetDimNum() - axes);
  };
  result = tiling::ConfusionTransposeTiling{from_end(4), from_end(3), from_end(2), from_end(1)};
}

// False unless a row is a multiple of 32 elements, and holds k.
bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& /*platform*/, int32_t columns,
                    int32_t rows, int32_t k, uint32_t /*type_bytes*/, bool /*has_indices*/,
                    TopKMode /*mode*/, bool /*largest*/, auto& result) {
  if (columns % 32 != 0 || rows < 0 || k < 0 || k > columns) return false;
  result = tiling::TopkTiling{.allDataSize = static_cast<uint32_t>(rows * columns)};
  return true;
}

}  // namespace AscendC
