// CastDequant, and the scale register that it reads.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/tensor_ops/cast.h"

namespace AscendC {

inline constexpr int VDEQ_TENSOR_SIZE = asctwin::vec::kDequantLanes;

struct VdeqInfo {
  VdeqInfo() = default;
  VdeqInfo(const float* scales, const int16_t* offsets, const bool* are_signed) {
    for (int i = 0; i < VDEQ_TENSOR_SIZE; ++i) {
      vdeqScale[i] = scales[i];
      vdeqOffset[i] = offsets[i];
      vdeqSignMode[i] = are_signed[i];
    }
  }

  float vdeqScale[VDEQ_TENSOR_SIZE] = {};
  int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
  bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

}  // namespace AscendC

namespace asctwin::vec::inline ASCTWIN_ABI {

template <bool kByLane, bool kHighHalf, class To, class From>
ASCTWIN_INLINE void CastDequant(const Extent& extent, const Typed<To, false>& dst,
                                const Typed<From, false>& src) {
  if constexpr (std::is_same_v<From, int32_t> && std::is_same_v<To, half>) {
    Cast(extent, dst, src, AscendC::RoundMode::CAST_RINT);
  } else {
    static_assert(std::is_same_v<From, int16_t> && OneOf<To, int8_t, uint8_t>,
                  "CastDequant does not convert this pair of types");
    ScaleToBytes(dst.operand, src.operand, extent, kByLane, kHighHalf);
  }
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::inline ASCTWIN_ABI {

ASCTWIN_API_INLINE void SetDeqScale(float scale, int16_t offset, bool is_signed) {
  asctwin::device::VectorState& state = asctwin::device::CurrentCore().vector;
  state.dequant_scale = twin::PackDequantScale(scale, offset, is_signed);
  state.scale_kind = asctwin::device::ScaleKind::kPacked;
}

// Fills `table`, and leaves its address in the register.
template <class T>
ASCTWIN_API void SetDeqScale(const LocalTensor<T>& table, const VdeqInfo& info) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(SetDeqScale, std::is_same_v<T, uint64_t>);
  twin::SetDequantTable(table.endpoint(), info.vdeqScale, info.vdeqOffset, info.vdeqSignMode);
}

// A block of int16_t gives half a block of bytes, and the other half keeps its value.
#define ASCTWIN_CAST_DEQUANT(name)                                                              \
  template <class T, class U, bool kByLane = true, bool kHighHalf = true>                       \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<U>& src, int64_t count) {  \
    ASCTWIN_ENTER();                                                                            \
    ASCTWIN_ACCEPTED(name, "count", T, U);                                                      \
    twin::CastDequant<kByLane, kHighHalf>(twin::Extent::Count(count), twin::Elements(dst),      \
                                          twin::Elements(src));                                 \
  }                                                                                             \
  template <class T, class U, bool kSetMask = true, bool kByLane = true, bool kHighHalf = true> \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<U>& src,                   \
                        twin::MaskArgument mask, int64_t repeats,                               \
                        const UnaryRepeatParams& params) {                                      \
    ASCTWIN_ENTER();                                                                            \
    ASCTWIN_ACCEPTED(name, "mask", T, U);                                                       \
    twin::CastDequant<kByLane, kHighHalf>(twin::Extent::Repeats(mask, repeats, kSetMask),       \
                                          twin::Elements(dst, twin::DstStrides(params)),        \
                                          twin::Elements(src, twin::SrcStrides(params)));       \
  }
ASCTWIN_CAST_DEQUANT(CastDequant)
ASCTWIN_CAST_DEQUANT(CastDeq)
#undef ASCTWIN_CAST_DEQUANT

}  // namespace AscendC::inline ASCTWIN_ABI
