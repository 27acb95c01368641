// The LocalTensor instructions as the C API and the compiler's built-ins take them: on pointers
// into UB, and with either a count or a repeat and its strides. The latter obey the mask register.
// A function that starts with `call` passes its operands on to that tensor function.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/high_level/sort.h"
#include "asctwin/ascendc/tensor_ops/arithmetic.h"
#include "asctwin/ascendc/tensor_ops/dequantize.h"
#include "asctwin/ascendc/tensor_ops/rearrange.h"
#include "asctwin/ascendc/tensor_ops/reduce.h"
#include "asctwin/ascendc/tensor_ops/select.h"

// A tensor function as a first argument, with its comma.
#define ASCTWIN_BY(...) \
  [](const auto&... operands) ASCTWIN_LAMBDA { ::AscendC::__VA_ARGS__(operands...); },

namespace asctwin::on_pointers::inline ASCTWIN_ABI {

using AscendC::CMPMODE, AscendC::ReduceOrder, AscendC::ReduceType, AscendC::RoundMode,
    AscendC::SELMODE;

inline constexpr vec::MaskArgument kMask = vec::MaskArgument::Current();

// As with any pointer, the buffer that it points into bounds it.
template <class T>
ASCTWIN_INLINE auto Tensor(T* address) {
  using Element = std::remove_cv_t<T>;
  return AscendC::LocalTensor<Element>({reinterpret_cast<uint8_t*>(const_cast<Element*>(address))},
                                       device::kMaxLocalBytes, AscendC::TPosition::VECCALC);
}

ASCTWIN_INLINE uint8_t RepeatStride(uint16_t stride) {
  RequireInRange("a repeat stride, of which asctwin models 8 bits,", stride, 0, UINT8_MAX);
  return stride;
}

// For an instruction whose tensor function has no form with a count.
template <class Body>
ASCTWIN_INLINE void WithCount(uint32_t count, Body body) {
  AscendC::SetMaskCount();
  AscendC::SetVectorMask<void>(0, count);
  body();
  AscendC::SetMaskNorm();
  AscendC::ResetMask();
}

template <class Call, class T, class U>
ASCTWIN_INLINE void Unary(Call call, T* dst, U* src, uint32_t count) {
  call(Tensor(dst), Tensor(src), count);
}
template <class Call, class T, class U>
ASCTWIN_INLINE void Unary(Call call, T* dst, U* src, uint8_t repeats, uint16_t dst_block,
                          uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat) {
  call(Tensor(dst), Tensor(src), kMask, repeats,
       AscendC::UnaryRepeatParams(dst_block, src_block, RepeatStride(dst_repeat),
                                  RepeatStride(src_repeat)));
}

// `value` is a scalar or a mode, and comes between the operands and the extent.
template <class Call, class T, class U, class Value, class... Extent>
ASCTWIN_INLINE void WithValue(Call call, T* dst, U* src, Value value, Extent... extent) {
  Unary([&](const auto& to, const auto& from, const auto&... rest)
            ASCTWIN_LAMBDA { call(to, from, value, rest...); },
        dst, src, extent...);
}

template <class Call, class T, class U>
ASCTWIN_INLINE void Binary(Call call, T* dst, U* a, std::add_const_t<U>* b, uint32_t count) {
  call(Tensor(dst), Tensor(a), Tensor(b), count);
}
template <class Call, class T, class U, std::convertible_to<uint8_t>... Strides>
requires(sizeof...(Strides) == 6) ASCTWIN_INLINE
    void Binary(Call call, T* dst, U* a, std::add_const_t<U>* b, uint8_t repeats,
                Strides... strides) {
  call(Tensor(dst), Tensor(a), Tensor(b), kMask, repeats, AscendC::BinaryRepeatParams(strides...));
}

template <class T, class Value, class... Extent>
ASCTWIN_INLINE void SubtractScalar(T* dst, const T* src, Value value, Extent... extent) {
  WithValue(ASCTWIN_BY(Adds) dst, src, static_cast<T>(-static_cast<T>(value)), extent...);
}

template <class T>
ASCTWIN_INLINE void ShiftRight(T* dst, const T* src, uint64_t bits, uint8_t repeats,
                               uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat,
                               uint16_t src_repeat, bool round) {
  WithValue([&](const auto&... operands)
                ASCTWIN_LAMBDA { AscendC::ShiftRight(operands..., round); },
            dst, src, bits, repeats, dst_block, src_block, dst_repeat, src_repeat);
}
template <class T, class... Extent>
ASCTWIN_INLINE void ShiftRightRounding(T* dst, const T* src, uint64_t bits, Extent... extent) {
  if constexpr (sizeof...(extent) == 1) {
    WithCount(extent...,
              [&]() ASCTWIN_LAMBDA { ShiftRight(dst, src, bits, 1, 1, 1, 8, 8, /*round=*/true); });
  } else {
    ShiftRight(dst, src, bits, extent..., /*round=*/true);
  }
}

// The name says the types, so that a pointer to 4-bit values may be of any.
template <class To, class From, RoundMode kMode, class T, class U, class... Extent>
ASCTWIN_INLINE void Convert(T* dst, U* src, Extent... extent) {
  static_assert((std::is_same_v<T, To> || kElementBits<To> == 4) &&
                    (std::is_same_v<const U, const From> || kElementBits<From> == 4),
                "this conversion does not take these element types");
  WithValue(ASCTWIN_BY(Cast) reinterpret_cast<To*>(dst), reinterpret_cast<const From*>(src), kMode,
            extent...);
}

template <bool kByLane, bool kHighHalf, class T, class... Extent>
ASCTWIN_INLINE void Dequantize(T* dst, const int16_t* src, Extent... extent) {
  if constexpr (sizeof...(extent) == 1) {
    Unary(ASCTWIN_BY(CastDequant<T, int16_t, kByLane, kHighHalf>) dst, src, extent...);
  } else {
    Unary(ASCTWIN_BY(CastDequant<T, int16_t, true, kByLane, kHighHalf>) dst, src, extent...);
  }
}

template <class T>
ASCTWIN_INLINE void Copy(T* dst, const T* src, uint8_t repeats, uint16_t dst_block,
                         uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat) {
  AscendC::Copy(Tensor(dst), Tensor(src), kMask, repeats,
                {dst_block, src_block, dst_repeat, src_repeat});
}
template <class T>
ASCTWIN_INLINE void Copy(T* dst, const T* src, uint32_t count) {
  WithCount(count, [&]() ASCTWIN_LAMBDA { Copy(dst, src, 1, 1, 1, 8, 8); });
}

template <class T, class Value>
ASCTWIN_INLINE void Duplicate(T* dst, Value value, uint32_t count) {
  AscendC::Duplicate(Tensor(dst), value, count);
}
template <class T, class Value>
ASCTWIN_INLINE void Duplicate(T* dst, Value value, uint8_t repeats, uint16_t block,
                              uint16_t repeat) {
  AscendC::Duplicate(Tensor(dst), value, kMask, repeats, block, RepeatStride(repeat));
}

template <class T>
ASCTWIN_INLINE void FillBlocks(T* dst, const T* src, uint16_t block, uint16_t repeat,
                               uint8_t repeats) {
  AscendC::Brcb(Tensor(dst), Tensor(src), repeats, {block, repeat});
}

// Into UB, or with one pointer fewer into the compare register.
template <CMPMODE kMode, class T, class Second, class... Rest>
ASCTWIN_INLINE void Compare(T* first, Second* second, Rest... rest) {
  const auto with_mode = [](const auto& dst, const auto& a, const auto& b, const auto&... extent)
                             ASCTWIN_LAMBDA { AscendC::Compare(dst, a, b, kMode, extent...); };
  if constexpr (sizeof...(rest) == 8) {
    Binary(with_mode, first, second, rest...);
  } else {
    [&](uint8_t repeats, auto... strides) ASCTWIN_LAMBDA {
      RequireInRange("the repeat of a comparison into the register", repeats, 1, 1);
      AscendC::Compare(Tensor(first), Tensor(second), kMode, kMask,
                       AscendC::BinaryRepeatParams(strides...));
    }(rest...);
  }
}
template <CMPMODE kMode, class T, class U, class Value, class... Extent>
ASCTWIN_INLINE void CompareWithScalar(T* dst, U* src, Value value, Extent... extent) {
  Unary([&](const auto& to, const auto& from, const auto&... rest)
            ASCTWIN_LAMBDA { AscendC::Compares(to, from, value, kMode, rest...); },
        dst, src, extent...);
}

// The compare register holds the bits, the scalar, or the bits' address, as `mode` says.
template <class T, class U>
ASCTWIN_INLINE void Select(T* dst, const T* a, U* b, uint8_t repeats, uint8_t dst_block,
                           uint8_t a_block, uint8_t b_block, uint8_t dst_repeat, uint8_t a_repeat,
                           uint8_t b_repeat, uint8_t mode = 0) {
  const AscendC::BinaryRepeatParams params(dst_block, a_block, b_block, dst_repeat, a_repeat,
                                           b_repeat);
  const auto other = Tensor(reinterpret_cast<const T*>(b));
  RequireInRange("the mode of a selection", mode, 0, 2);
  if (mode == 0) {
    AscendC::Select<T, SELMODE::VSEL_CMPMASK_SPR>(Tensor(dst), Tensor(a), other, repeats, params);
  } else if (mode == 1) {
    AscendC::Select(Tensor(dst), Tensor(reinterpret_cast<const uint8_t*>(b)), Tensor(a), repeats,
                    params);
  } else {
    AscendC::Select<T, SELMODE::VSEL_TENSOR_TENSOR_MODE>(Tensor(dst), Tensor(a), other, repeats,
                                                         params);
  }
}
template <class T>
ASCTWIN_INLINE void Select(T* dst, const T* a, const T* b, uint32_t count) {
  WithCount(count, [&]() ASCTWIN_LAMBDA { Select(dst, a, b, 1, 1, 1, 1, 8, 8, 8); });
}

// `order` is for ReduceRepeat.
template <class Call, class T, class... Order>
ASCTWIN_INLINE void Reduce(Call call, T* dst, const T* src, uint8_t repeats, uint16_t dst_repeat,
                           uint16_t src_block, uint16_t src_repeat, Order... order) {
  call(Tensor(dst), Tensor(src), kMask, repeats, dst_repeat, src_block, src_repeat,
       static_cast<ReduceOrder>(order)...);
}
template <class Call, class T, std::same_as<ReduceOrder>... Order>
ASCTWIN_INLINE void Reduce(Call call, T* dst, const T* src, uint32_t count, Order... order) {
  WithCount(count, [&]() ASCTWIN_LAMBDA { Reduce(call, dst, src, 1, 1, 1, 8, order...); });
}
template <ReduceType kType, ReduceOrder kOrder, class T, class... Extent>
ASCTWIN_INLINE void FindExtremes(T* dst, const T* src, Extent... extent) {
  Reduce(ASCTWIN_BY(ReduceRepeat<kType>) dst, src, extent..., kOrder);
}

template <class T>
ASCTWIN_INLINE void Gather(T* dst, const T* src, const uint32_t* offsets, uint32_t count) {
  AscendC::Gather(Tensor(dst), Tensor(src), Tensor(offsets), 0, count);
}
template <class T>
ASCTWIN_INLINE void Gather(T* dst, const T* src, const uint32_t* offsets, uint16_t dst_repeat,
                           uint8_t repeats) {
  AscendC::Gather(Tensor(dst), Tensor(src), Tensor(offsets), 0, kMask, repeats, dst_repeat);
}
template <class T>
ASCTWIN_INLINE void GatherBlocks(T* dst, const T* src, const uint32_t* offsets, uint16_t dst_repeat,
                                 uint8_t dst_block, uint8_t repeats) {
  AscendC::Gatherb(Tensor(dst), Tensor(src), Tensor(offsets), repeats, {dst_block, dst_repeat});
}

// Pattern 0 stands for the bits. In counter mode each repeat has the mask register's count.
template <class T, class U>
ASCTWIN_INLINE void KeepChosen(T* dst, const T* src, U* bits, uint16_t repeats, uint8_t src_block,
                               uint8_t pattern, uint16_t src_repeat, uint8_t bits_repeat) {
  device::VectorState& state = device::CurrentCore().vector;
  const bool counted = state.counter_mode;
  const AscendC::GatherMaskParams params(src_block, repeats, src_repeat, bits_repeat);
  uint64_t kept = 0;
  if (pattern == 0) {
    AscendC::GatherMask(Tensor(dst), Tensor(src),
                        Tensor(reinterpret_cast<const UnsignedOfSize<sizeof(T)>*>(bits)), counted,
                        state.mask[0], params, kept);
  } else {
    AscendC::GatherMask(Tensor(dst), Tensor(src), pattern, counted, state.mask[0], params, kept);
  }
  state.counter_mode = counted;
}
template <class T, class U>
ASCTWIN_INLINE void KeepChosen(T* dst, const T* src, U* bits, uint32_t count) {
  WithCount(count, [&]() ASCTWIN_LAMBDA { KeepChosen(dst, src, bits, 1, 1, 0, 8, 8); });
}

template <class T>
ASCTWIN_INLINE void Transpose(T* dst, const T* src) {
  AscendC::Transpose(Tensor(dst), Tensor(src));
}

template <class T>
ASCTWIN_INLINE void Sort32(T* dst, const T* scores, const uint32_t* indices, int32_t repeats) {
  AscendC::Sort32(Tensor(dst), Tensor(scores), Tensor(indices), repeats);
}

template <class T>
ASCTWIN_INLINE void LoadCompareMask(T* src) {
  vec::LoadCompareMask(Tensor(src).endpoint());
}
template <class T>
ASCTWIN_INLINE void StoreCompareMask(T* dst) {
  vec::StoreCompareMask(Tensor(dst).endpoint(), device::kMaxLocalBytes);
}

}  // namespace asctwin::on_pointers::inline ASCTWIN_ABI
