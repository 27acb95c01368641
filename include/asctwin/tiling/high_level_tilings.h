// Fills in the tilings that a kernel passes to softmax, the normalizations and TopK.
//
// Each function takes either spelling of its tiling: optiling's, which is a field of
// BEGIN_TILING_DATA_DEF, or the kernel's plain struct. asctwin's high-level functions take all rows
// in one step, so the scratch size and the device's faster variants change nothing.
#pragma once

#include <cstddef>
#include <cstdint>

#include "asctwin/ascendc/high_level/tilings.h"
#include "asctwin/tiling/platform.h"
#include "asctwin/tiling/tiling_data.h"
#include "asctwin/tiling/types.h"

namespace optiling {

#define ASCTWIN_DECLARE_FIELD(name) TILING_DATA_FIELD_DEF(uint32_t, name)
#define ASCTWIN_COPY_FIELD(name) set_##name(plain.name);
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a class's name.
#define ASCTWIN_HOST_TILING(Name, FIELDS)                 \
  class Name : public TilingDef {                         \
   public:                                                \
    Name() : TilingDef("AscendC::tiling::" #Name) {}      \
    Name& operator=(const AscendC::tiling::Name& plain) { \
      FIELDS(ASCTWIN_COPY_FIELD)                          \
      return *this;                                       \
    }                                                     \
    FIELDS(ASCTWIN_DECLARE_FIELD)                         \
  };
// NOLINTEND(bugprone-macro-parentheses)
ASCTWIN_HIGH_LEVEL_TILINGS(ASCTWIN_HOST_TILING)
#undef ASCTWIN_HOST_TILING
#undef ASCTWIN_COPY_FIELD
#undef ASCTWIN_DECLARE_FIELD

}  // namespace optiling

namespace asctwin::tiling {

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

}  // namespace asctwin::tiling

namespace AscendC {

void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t type_bytes, uint32_t /*scratch_bytes*/,
                       auto& result) {
  result = asctwin::tiling::SoftmaxTiling(shape, type_bytes);
}

void LogSoftMaxTilingFunc(const ge::Shape& shape, uint32_t type_bytes, uint32_t /*scratch_bytes*/,
                          auto& result) {
  result = asctwin::tiling::SoftmaxTiling<tiling::LogSoftMaxTiling>(shape, type_bytes);
}

void SoftMaxGradTilingFunc(const ge::Shape& shape, uint32_t type_bytes, uint32_t /*scratch_bytes*/,
                           auto& result, bool /*sums_only*/ = false) {
  result = asctwin::tiling::SoftmaxTiling(shape, type_bytes);
}

void SoftMaxFlashTilingFunc(const ge::Shape& shape, uint32_t type_bytes, uint32_t /*scratch_bytes*/,
                            auto& result, bool /*is_update*/ = false) {
  result = asctwin::tiling::SoftmaxTiling(shape, type_bytes);
}

void SoftMaxFlashV2TilingFunc(const ge::Shape& shape, uint32_t /*value_bytes*/, uint32_t sum_bytes,
                              uint32_t /*scratch_bytes*/, auto& result, bool /*is_update*/,
                              bool /*is_basic_block*/ = false, bool /*broadcasts_sums*/ = false) {
  result = asctwin::tiling::SoftmaxTiling(shape, sum_bytes);
}

void SoftMaxFlashV3TilingFunc(const ge::Shape& shape, uint32_t /*value_bytes*/, uint32_t sum_bytes,
                              uint32_t /*scratch_bytes*/, auto& result, bool /*is_update*/,
                              bool /*is_basic_block*/ = false) {
  result = asctwin::tiling::SoftmaxTiling(shape, sum_bytes);
}

// The shape is {B, S, the padded H, H}.
void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t /*scratch_bytes*/,
                              uint32_t /*type_bytes*/, bool /*reuse_source*/, auto& result) {
  using asctwin::tiling::Extent;
  result = tiling::LayerNormTiling{.bLength = Extent(shape, 0),
                                   .sLength = Extent(shape, 1),
                                   .hLength = Extent(shape, 2),
                                   .originalHLength = asctwin::tiling::ColumnsOf(shape)};
}

// The shape is {A, R}.
void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t /*scratch_bytes*/,
                              uint32_t /*type_bytes*/, bool /*reuse_source*/, bool /*gives_rstd*/,
                              auto& result) {
  result = tiling::LayerNormSeparateTiling{.aLength = asctwin::tiling::RowsOf(shape),
                                           .rLength = asctwin::tiling::ColumnsOf(shape)};
}

// Both shapes are {B, S, H}. False if they differ by more than padding, or a basic block has any.
bool GetRmsNormTilingInfo(const ge::Shape& padded, const ge::Shape& shape,
                          uint32_t /*scratch_bytes*/, uint32_t /*type_bytes*/, auto& result,
                          bool is_basic_block = false) {
  using asctwin::tiling::Extent;
  const int64_t padding = padded.GetDim(2) - shape.GetDim(2);
  if (padded.GetDimNum() != 3 || shape.GetDimNum() != 3 || padded.GetDim(0) != shape.GetDim(0) ||
      padded.GetDim(1) != shape.GetDim(1) || padding < 0 || (is_basic_block && padding > 0)) {
    return false;
  }
  result = tiling::RmsNormTiling{.bLength = Extent(shape, 0),
                                 .sLength = Extent(shape, 1),
                                 .hLength = Extent(padded, 2),
                                 .originalHLength = Extent(shape, 2)};
  return true;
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
