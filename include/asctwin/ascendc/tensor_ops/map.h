// Turns a typed element operation on LocalTensors into a job for the engine.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "asctwin/ascendc/lanes/operations.h"
#include "asctwin/ascendc/lanes/variants.h"
#include "asctwin/ascendc/memory/tensors.h"
#include "asctwin/ascendc/tensor_ops/params.h"
#include "asctwin/device/vector/engine.h"

namespace asctwin::vec::inline ASCTWIN_ABI {

using AscendC::BinaryRepeatParams;
using AscendC::LocalTensor;
using AscendC::UnaryRepeatParams;

template <class T>
inline constexpr bool kIsTensor = false;
template <class T>
inline constexpr bool kIsTensor<LocalTensor<T>> = true;

template <class A, class B>
using TensorElement = typename std::conditional_t<kIsTensor<A>, A, B>::PrimType;

// An operand whose type says what the kernel is to read: elements of T, or one T for all.
template <class T, bool kIsScalar>
struct Typed {
  using Element = T;
  static constexpr bool kScalar = kIsScalar;

  ASCTWIN_INLINE static auto From(const uint8_t* source, int64_t first = 0) {
    if constexpr (kScalar) {
      return Scalar<T>{Read<T>(source)};
    } else {
      return source + first * kElementBits<T> / 8;
    }
  }

  Operand operand;
};

template <class T>
ASCTWIN_INLINE Typed<T, false> Elements(const LocalTensor<T>& tensor, Strides strides = {}) {
  return {{Operand::kTensor, kElementBits<T>, tensor.endpoint(), strides, 0, kOperandDtype<T>}};
}

template <class T>
ASCTWIN_INLINE Operand PackedMask(const LocalTensor<T>& tensor, Strides strides = {}) {
  return {Operand::kTensor, 1, tensor.endpoint(), strides};
}

template <class T>
ASCTWIN_INLINE Array ArrayOf(const LocalTensor<T>& tensor) {
  return {tensor.endpoint(), kDtypeOf<T>, true};
}

// A number, or the first element of a tensor.
template <class T, class Value>
ASCTWIN_INLINE Typed<T, true> OneValue(const Value& value) {
  if constexpr (kIsTensor<Value>) {
    return {{Operand::kFirstElement, 8 * sizeof(T), value.endpoint(), {}, 0, kOperandDtype<T>}};
  } else {
    return {{.kind = Operand::kValue,
             .value = CodeOf(static_cast<T>(value)),
             .dtype = kOperandDtype<T>}};
  }
}

template <class T, class Value>
ASCTWIN_INLINE auto ElementsOrValue(const Value& value, Strides strides = {}) {
  if constexpr (kIsTensor<Value>) {
    return Elements(value, strides);
  } else {
    return OneValue<T>(value);
  }
}

// Side kSide, 0 or 1, of an instruction that takes its scalar on either side.
template <int kSide, class T, AscendC::BinaryConfig kConfig, class Value, class Other>
ASCTWIN_INLINE auto Side(const Value& value, const Other& /*other*/, Strides strides = {}) {
  static_assert(kIsTensor<Value> || kIsTensor<Other>, "one operand must be a LocalTensor");
  if constexpr (kIsTensor<Other> &&
                (kIsTensor<Value> ? kConfig.scalarTensorIndex == kSide : kSide == 0)) {
    ASCTWIN_NEEDS("A scalar that comes first or is a tensor's element");
  }
  if constexpr (kIsTensor<Other> && kConfig.scalarTensorIndex == kSide) {
    return OneValue<T>(value);
  } else {
    return ElementsOrValue<T>(value, strides);
  }
}

ASCTWIN_INLINE Strides DstStrides(const auto& p) { return {p.dstBlkStride, p.dstRepStride}; }
ASCTWIN_INLINE Strides SrcStrides(const UnaryRepeatParams& p) {
  return {p.srcBlkStride, p.srcRepStride};
}
ASCTWIN_INLINE Strides Src0Strides(const BinaryRepeatParams& p) {
  return {p.src0BlkStride, p.src0RepStride};
}
ASCTWIN_INLINE Strides Src1Strides(const BinaryRepeatParams& p) {
  return {p.src1BlkStride, p.src1RepStride};
}

// Calls body(operands...), each starting at element `first`.
template <class... Source, class Body>
ASCTWIN_INLINE void WithSources(const uint8_t* const* sources, int64_t first, Body body) {
  [&]<size_t... kIndex>(std::index_sequence<kIndex...>) ASCTWIN_LAMBDA {
    body(Source::From(sources[kIndex], first)...);
  }
  (std::index_sequence_for<Source...>());
}

template <class Op, class T, class... Source>
ASCTWIN_OUT_OF_LINE void ElementwiseKernel(uint8_t* dst, const uint8_t* const* sources,
                                           int64_t count) {
  WithSources<Source...>(sources, 0, [&](auto... operands) ASCTWIN_LAMBDA {
    Elementwise<Op, T>(dst, count * sizeof(T), operands...);
  });
}

template <class Op, class T, class... Source>
ASCTWIN_INLINE void Map(const Extent& extent, const Typed<T, false>& dst,
                        const Source&... sources) {
  const Kernel kernel = ForThisChip<Op, T>(
      []<class Chosen>() ASCTWIN_LAMBDA { return &ElementwiseKernel<Chosen, T, Source...>; });
  Run(Op::kFormula, {kernel, Op::kSpread, dst.operand, {sources.operand...}}, extent);
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI
