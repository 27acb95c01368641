// Reductions in the device's order: neighbours first, then neighbouring results.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "asctwin/ascendc/lanes/operations.h"

namespace asctwin::vec::inline ASCTWIN_ABI {

template <AscendC::ReduceType kType>
using ReduceOp = std::conditional_t<kType == AscendC::ReduceType::SUM, AddOp,
                                    ExtremeOp<kType == AscendC::ReduceType::MAX>>;

// A sum of 16-bit integers has 32 bits.
template <AscendC::ReduceType kType, class T>
using ReduceResult =
    std::conditional_t<kType == AscendC::ReduceType::SUM && Integer<T> && sizeof(T) == 2,
                       std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>, T>;

// What an inactive element counts as.
template <AscendC::ReduceType kType, class T>
constexpr T Identity() {
  if constexpr (kType == AscendC::ReduceType::SUM) {
    return T(0);
  } else if constexpr (Integer<T>) {
    return kType == AscendC::ReduceType::MAX ? std::numeric_limits<T>::min()
                                             : std::numeric_limits<T>::max();
  } else {
    return T(kType == AscendC::ReduceType::MAX ? -kF32Infinity : kF32Infinity);
  }
}

template <class Op>
struct UnsaturatedOp : Op {
  static constexpr bool kSaturatesHalf = false;
};

// Folds `bytes` of elements, in place, until `result_bytes` are left. Both are powers of two, and
// `data` holds at least a register.
template <class Op, class T>
ASCTWIN_OUT_OF_LINE void FoldNeighbours(uint8_t* data, int64_t bytes, int result_bytes) {
  // Only the extreme saturates, so a NaN among the elements makes it 0.
  constexpr bool kSaturatesLast = std::is_same_v<T, half> && OneOf<Op, MaxOp, MinOp>;
  using Step = std::conditional_t<kSaturatesLast, UnsaturatedOp<Op>, Op>;
  while (bytes > result_bytes) {
    bytes /= 2;
    ForChunks(bytes, [&](int64_t at) ASCTWIN_LAMBDA {
      uint8_t even[kChunkBytes];
      uint8_t odd[kChunkBytes];
      TakeEvery<sizeof(T), 2, 0>(even, data + 2 * at, kChunkBytes);
      TakeEvery<sizeof(T), 2, 1>(odd, data + 2 * at, kChunkBytes);
      Elementwise<Step, T>(data + at, kChunkBytes, static_cast<const uint8_t*>(even),
                           static_cast<const uint8_t*>(odd));
    });
  }
  if (kSaturatesLast && HalfArithmeticSaturates(device::CurrentCore().control))
    SaturateHalves(data, result_bytes);
}

template <AscendC::ReduceType kType, class T>
ASCTWIN_INLINE void ReplaceInactive(uint8_t* dst, const uint8_t* src, const ByteMask& mask) {
  constexpr T kIdentity = Identity<kType, T>();
  if (!mask.AllActive(sizeof(T))) Fill(dst, kIdentity);
  CopyActive<sizeof(T)>(dst, src, mask);
}

// Reduces a register to `results` values, each from one stretch of it, at the start of `dst`. The
// rest of `dst` becomes zero. `dst` may be `src`.
template <AscendC::ReduceType kType, class T>
ASCTWIN_OUT_OF_LINE void ReduceRegister(uint8_t* dst, const uint8_t* src, ByteMask mask,
                                        int results) {
  using Result = ReduceResult<kType, T>;
  constexpr int kBytes = kRegisterBytes * sizeof(Result) / sizeof(T);
  alignas(kChunkBytes) uint8_t data[kBytes];
  if constexpr (kBytes == kRegisterBytes) {
    ReplaceInactive<kType, T>(data, src, mask);
  } else {
    alignas(kChunkBytes) uint8_t narrow[kRegisterBytes];
    ReplaceInactive<kType, T>(narrow, src, mask);
    Widen<Result, T>(data, narrow);
    Widen<Result, T>(data + kRegisterBytes, narrow + kRegisterBytes / 2);
  }
  FoldNeighbours<ReduceOp<kType>, Result>(data, kBytes, results * sizeof(Result));
  CopyChunks(dst, data);
  ZeroOtherBytes(dst, ByteMask::First(results * sizeof(Result)));
}

// The first active element that is `extreme`, where any NaN matches NaN. 0 if there is none.
template <class T>
ASCTWIN_OUT_OF_LINE int IndexOfExtreme(const uint8_t* src, ByteMask mask, T extreme) {
  using Code = UnsignedOfSize<sizeof(T)>;
  using enum AscendC::CMPMODE;
  alignas(kChunkBytes) uint8_t matches[kRegisterBytes];
  if (Float<T> && CodeOf(extreme) == CanonicalNan(kDtypeOf<T>)) {
    Elementwise<CompareOp<NE>, T>(matches, kRegisterBytes, src, src);
  } else {
    Elementwise<CompareOp<EQ>, Code>(matches, kRegisterBytes, src, Scalar<Code>{CodeOf(extreme)});
  }
  const int first = (MaskFromBytes(matches) & mask).FirstActive(sizeof(T));
  return first % (kRegisterBytes / sizeof(T));
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI
