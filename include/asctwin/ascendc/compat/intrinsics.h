// Compiler intrinsics and helpers that published kernels mix with the vector interface. The
// reference does not describe them, so each acts as the documented function that it stands for.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/reg/cast.h"
#include "asctwin/ascendc/reg/masks.h"
#include "asctwin/ascendc/reg/select.h"
#include "asctwin/ascendc/reg/store.h"
#include "asctwin/ascendc/reg/unaligned.h"
#include "asctwin/ascendc/system/registers.h"
#include "asctwin/ascendc/tensor_ops/rearrange.h"

namespace asctwin::vec {

template <auto kValue>
using ModeTag = std::integral_constant<decltype(kValue), kValue>;

template <AscendC::Reg::MemType kEarlier, AscendC::Reg::MemType kLater>
struct Barrier {};

struct PostUpdateTag {};

}  // namespace asctwin::vec

namespace AscendC {

// Published kernels take these from the vendor's headers.
inline constexpr uint32_t TWO = 2;
inline constexpr uint32_t THREE = 3;
inline constexpr uint32_t FOUR = 4;
inline constexpr uint32_t F32_NEG_INF = 0xFF800000;

// The letters abbreviate the fields: Z for zero, S for saturation, and R for CAST_RINT.
inline constexpr Reg::CastTrait layoutZMrgZ = {Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN,
                                               Reg::MaskMergeMode::ZEROING, RoundMode::UNKNOWN};
inline constexpr Reg::CastTrait layoutZMrgZRndR = {
    Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN, Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
inline constexpr Reg::CastTrait layoutZSatSMrgZRndR = {
    Reg::RegLayout::ZERO, Reg::SatMode::SAT, Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};

namespace Reg::inline ASCTWIN_ABI {
template <class Element>
struct TypeGet {
  using T = RegTensor<Element>;
};
}  // namespace Reg::inline ASCTWIN_ABI

inline namespace ASCTWIN_ABI {

struct AscendCUtils {
  template <class T>
  ASCTWIN_API_INLINE static void SetMask(int32_t count) {
    if (asctwin::device::CurrentCore().vector.counter_mode) {
      SetVectorMask<T, MaskMode::COUNTER>(count);
    } else {
      SetVectorMask<T>(count);
    }
  }
  ASCTWIN_API_INLINE static uint64_t GetRsvdCnt() {
    return asctwin::device::CurrentCore().vector.kept_elements;
  }
  // 1 keeps infinities and NaN, and 0 saturates.
  ASCTWIN_API_INLINE static void SetOverflow(uint64_t mode) {
    asctwin::WriteControlBits(48, 48, mode == 1);
  }
  static constexpr int32_t GetBitSize(int32_t bytes) { return 8 * bytes; }
  static constexpr int32_t GetC0Count(int32_t type_bytes) { return twin::kBlockBytes / type_bytes; }
};

template <class T>
ASCTWIN_API void TransDataTo5HDImpl(T* const* dst, T* const* src,
                                    const TransDataTo5HDParams& params) {
  ASCTWIN_ENTER();
  twin::TransposeBlocks<T>(params, [&](int i, auto& to, auto& from) ASCTWIN_LAMBDA {
    to.address = reinterpret_cast<uint8_t*>(dst[i]);
    from.address = reinterpret_cast<uint8_t*>(src[i]);
  });
}
}  // namespace ASCTWIN_ABI

}  // namespace AscendC

using vector_bool = AscendC::Reg::MaskReg;
using vector_s8 = AscendC::Reg::RegTensor<int8_t>;
using vector_u8 = AscendC::Reg::RegTensor<uint8_t>;
using vector_s16 = AscendC::Reg::RegTensor<int16_t>;
using vector_u16 = AscendC::Reg::RegTensor<uint16_t>;
using vector_s32 = AscendC::Reg::RegTensor<int32_t>;
using vector_u32 = AscendC::Reg::RegTensor<uint32_t>;
using vector_f16 = AscendC::Reg::RegTensor<half>;
using vector_bf16 = AscendC::Reg::RegTensor<bfloat16_t>;
using vector_f32 = AscendC::Reg::RegTensor<float>;

inline constexpr asctwin::vec::PostUpdateTag POST_UPDATE;
inline constexpr asctwin::vec::ModeTag<AscendC::Reg::MaskMergeMode::ZEROING> MODE_ZEROING;
inline constexpr asctwin::vec::ModeTag<AscendC::Reg::MaskMergeMode::MERGING> MODE_MERGING;
inline constexpr asctwin::vec::ModeTag<AscendC::Reg::MaskPattern::ALL> PAT_ALL;
inline constexpr asctwin::vec::ModeTag<AscendC::Reg::MaskPattern::ALLF> PAT_ALLF;
inline constexpr asctwin::vec::ModeTag<AscendC::Reg::MaskPattern::VL1> PAT_VL1;

#define ASCTWIN_BARRIER(name, earlier, later)                            \
  inline constexpr asctwin::vec::Barrier<AscendC::Reg::MemType::earlier, \
                                         AscendC::Reg::MemType::later>   \
      name;
ASCTWIN_BARRIER(VV_ALL, VEC_ALL, VEC_ALL)
ASCTWIN_BARRIER(VST_VLD, VEC_STORE, VEC_LOAD)
ASCTWIN_BARRIER(VLD_VST, VEC_LOAD, VEC_STORE)
ASCTWIN_BARRIER(VST_VST, VEC_STORE, VEC_STORE)

inline namespace ASCTWIN_ABI {

#define ASCTWIN_MASK_INTRINSICS(bits)                                                        \
  ASCTWIN_API_INLINE vector_bool plt_b##bits(uint32_t& count, asctwin::vec::PostUpdateTag) { \
    ASCTWIN_ENTER();                                                                         \
    return AscendC::Reg::UpdateMask<uint##bits##_t>(count);                                  \
  }                                                                                          \
  template <AscendC::Reg::MaskPattern kPattern>                                              \
  ASCTWIN_API_INLINE vector_bool pset_b##bits(                                               \
      std::integral_constant<AscendC::Reg::MaskPattern, kPattern>) {                         \
    ASCTWIN_ENTER();                                                                         \
    return AscendC::Reg::CreateMask<uint##bits##_t, kPattern>();                             \
  }
ASCTWIN_MASK_INTRINSICS(8)
ASCTWIN_MASK_INTRINSICS(16)
ASCTWIN_MASK_INTRINSICS(32)
#undef ASCTWIN_MASK_INTRINSICS

template <class T, class Value, class Mode>
ASCTWIN_API_INLINE void vdup(AscendC::Reg::RegTensor<T>& dst, Value value, const vector_bool& mask,
                             Mode /*mode*/) {
  ASCTWIN_ENTER();
  AscendC::Reg::Duplicate<T, Mode::value>(dst, value, mask);
}

template <class T>
ASCTWIN_API_INLINE void vstas(AscendC::Reg::UnalignReg& held, T*& dst, int32_t stride,
                              asctwin::vec::PostUpdateTag) {
  ASCTWIN_ENTER();
  AscendC::Reg::StoreUnAlignPost(dst, held, stride);
}

template <AscendC::Reg::MemType kEarlier, AscendC::Reg::MemType kLater>
ASCTWIN_API_INLINE void mem_bar(asctwin::vec::Barrier<kEarlier, kLater> /*barrier*/) {
  ASCTWIN_ENTER();
  AscendC::Reg::LocalMemBar<kEarlier, kLater>();
}

ASCTWIN_API_INLINE int64_t get_block_idx() { return asctwin::device::CurrentCore().id.block; }
ASCTWIN_API_INLINE int64_t get_block_num() { return asctwin::device::CurrentCore().block_count; }

ASCTWIN_API_INLINE int64_t get_ctrl() {
  return static_cast<int64_t>(asctwin::device::CurrentCore().control);
}
ASCTWIN_API_INLINE void set_ctrl(uint64_t bits) { asctwin::device::CurrentCore().control = bits; }

}  // namespace ASCTWIN_ABI

constexpr int64_t bcnt1(uint64_t value) { return std::popcount(value); }
constexpr int64_t clz(uint64_t value) { return std::countl_zero(value); }
constexpr uint64_t sbitset0(uint64_t value, int64_t bit) { return value & ~(uint64_t{1} << bit); }
constexpr uint64_t sbitset1(uint64_t value, int64_t bit) { return value | uint64_t{1} << bit; }
