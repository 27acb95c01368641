// Comparing LocalTensors into packed masks, and choosing between them by such masks.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/tensor_ops/map.h"
#include "asctwin/device/argument_limits.h"

namespace AscendC {
enum class SELMODE : uint8_t {
  VSEL_CMPMASK_SPR = 0,  // Every repeat uses the first one's bits.
  VSEL_TENSOR_SCALAR_MODE,
  VSEL_TENSOR_TENSOR_MODE,
};
}

namespace asctwin::vec::inline ASCTWIN_ABI {

using AscendC::CMPMODE;
using AscendC::SELMODE;

template <class Op, class T, class A, class B>
ASCTWIN_OUT_OF_LINE void CompareKernel(uint8_t* dst, const uint8_t* const* sources, int64_t count) {
  constexpr int kLanes = kRegisterBytes / sizeof(T);
  for (int64_t first = 0; first < count; first += kLanes) {
    uint8_t outcomes[kRegisterBytes];
    Elementwise<Op, T>(outcomes, kRegisterBytes, A::From(sources[0], first),
                       B::From(sources[1], first));
    TakeEvery<1, sizeof(T)>(outcomes, outcomes, kLanes);
    __builtin_memcpy(dst + first / 8, MaskFromBytes(outcomes).words, kLanes / 8);
  }
}

template <class A, class B>
ASCTWIN_INLINE void Compare(const Extent& extent, CMPMODE mode, const Operand& dst, const A& a,
                            const B& b) {
  using T = typename A::Element;
  using enum CMPMODE;
  ASCTWIN_REQUIRE_TYPE(Compare, CompareOp<EQ>::kTakes<T>);
  const auto of = []<class Op>() ASCTWIN_LAMBDA { return &CompareKernel<Op, T, A, B>; };
  const Kernel kernels[] = {ForThisChip<CompareOp<LT>, T>(of), ForThisChip<CompareOp<GT>, T>(of),
                            ForThisChip<CompareOp<EQ>, T>(of), ForThisChip<CompareOp<LE>, T>(of),
                            ForThisChip<CompareOp<GE>, T>(of), ForThisChip<CompareOp<NE>, T>(of)};
  RequireInRange("cmpMode", static_cast<int>(mode), 0, static_cast<int>(NE));
  if (mode != EQ) ASCTWIN_ACCEPTED(Compare, "ordering", T);
  Run(Opcode::kCompare,
      {kernels[static_cast<int>(mode)], Spread::kElements, dst, {a.operand, b.operand}}, extent);
}

template <class T, class A, class B>
ASCTWIN_OUT_OF_LINE void SelectKernel(uint8_t* dst, const uint8_t* const* sources, int64_t count) {
  constexpr int kLanes = kRegisterBytes / sizeof(T);
  const Tag<uint8_t> d;
  for (int64_t first = 0; first < count; first += kLanes) {
    const ByteMask chosen = RepeatBits<sizeof(T)>(sources[0] + first / 8);
    const auto if_set = A::From(sources[1], first);
    const auto if_clear = B::From(sources[2], first);
    ForChunks(kRegisterBytes, [&](int64_t at) ASCTWIN_LAMBDA {
      StoreChunk(
          hn::IfThenElse(ChunkOfMask(chosen, at), Fetch(d, if_set, at), Fetch(d, if_clear, at)),
          dst + first * sizeof(T) + at);
    });
  }
}

template <class T, class A, class B>
ASCTWIN_INLINE void Select(const Extent& extent, SELMODE mode, const Typed<T, false>& dst,
                           const device::Endpoint& bits, const A& if_set, const B& if_clear) {
  const Strides strides = {1, mode == SELMODE::VSEL_CMPMASK_SPR ? 0 : kDense};
  const Operand chooser = {Operand::kTensor, 1, bits, strides};
  Run(Opcode::kSelect,
      {SelectKernel<T, A, B>,
       Spread::kChosen,
       dst.operand,
       {chooser, if_set.operand, if_clear.operand}},
      extent);
}

// Between two tensors the mode says whether one of them stands for a scalar.
template <AscendC::BinaryConfig kConfig, class T, class A, class B>
ASCTWIN_INLINE void SelectByMode(const Extent& extent, SELMODE mode, const Typed<T, false>& dst,
                                 const device::Endpoint& bits, const A& a, Strides a_strides,
                                 const B& b, Strides b_strides) {
  if (kIsTensor<A> && kIsTensor<B> && mode != SELMODE::VSEL_TENSOR_SCALAR_MODE) {
    Select(extent, mode, dst, bits, ElementsOrValue<T>(a, a_strides),
           ElementsOrValue<T>(b, b_strides));
  } else {
    Select(extent, SELMODE::VSEL_TENSOR_SCALAR_MODE, dst, bits,
           Side<0, T, kConfig>(a, b, a_strides), Side<1, T, kConfig>(b, a, b_strides));
  }
  if (kChecked && mode != SELMODE::VSEL_CMPMASK_SPR) UseReservedUb();
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

#define ASCTWIN_TENSOR_COMPARES(name)                                                           \
  template <class = BinaryDefaultType, class = BinaryDefaultType, bool kSetMask = true,         \
            BinaryConfig kConfig = DEFAULT_BINARY_CONFIG, class U, class A, class B>            \
  ASCTWIN_API_INLINE void name(const LocalTensor<U>& dst, const A& a, const B& b, CMPMODE mode, \
                               int64_t count) {                                                 \
    ASCTWIN_ENTER();                                                                            \
    ASCTWIN_ACCEPTED(name, "count", U, twin::TensorElement<A, B>);                              \
    using T = twin::TensorElement<A, B>;                                                        \
    twin::Compare(twin::Extent::Count(count), mode, twin::PackedMask(dst),                      \
                  twin::Side<0, T, kConfig>(a, b), twin::Side<1, T, kConfig>(b, a));            \
  }                                                                                             \
  template <class = BinaryDefaultType, class = BinaryDefaultType, bool kSetMask = true,         \
            BinaryConfig kConfig = DEFAULT_BINARY_CONFIG, class U, class A, class B>            \
  ASCTWIN_API_INLINE void name(const LocalTensor<U>& dst, const A& a, const B& b, CMPMODE mode, \
                               twin::MaskArgument mask, int64_t repeats,                        \
                               const UnaryRepeatParams& params) {                               \
    ASCTWIN_ENTER();                                                                            \
    ASCTWIN_ACCEPTED(name, "mask", U, twin::TensorElement<A, B>);                               \
    using T = twin::TensorElement<A, B>;                                                        \
    twin::Compare(twin::Extent::Repeats(mask, repeats, kSetMask), mode, twin::PackedMask(dst),  \
                  twin::Side<0, T, kConfig>(a, b, twin::SrcStrides(params)),                    \
                  twin::Side<1, T, kConfig>(b, a, twin::SrcStrides(params)));                   \
  }

namespace AscendC::inline ASCTWIN_ABI {

// One bit for each element, lowest first.
template <class T, class U>
ASCTWIN_API_INLINE void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& a,
                                const LocalTensor<T>& b, CMPMODE mode, int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Compare, "count", U, T);
  twin::Compare(twin::Extent::Count(count), mode, twin::PackedMask(dst), twin::Elements(a),
                twin::Elements(b));
}

template <class T, class U, bool kSetMask = true>
ASCTWIN_API_INLINE void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& a,
                                const LocalTensor<T>& b, CMPMODE mode, twin::MaskArgument mask,
                                int64_t repeats, const BinaryRepeatParams& params) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Compare, "mask", U, T);
  twin::Compare(twin::Extent::Repeats(mask, repeats, kSetMask), mode, twin::PackedMask(dst),
                twin::Elements(a, twin::Src0Strides(params)),
                twin::Elements(b, twin::Src1Strides(params)));
}

// One repeat, into the core's compare register.
template <class T, bool kSetMask = true>
ASCTWIN_API_INLINE void Compare(const LocalTensor<T>& a, const LocalTensor<T>& b, CMPMODE mode,
                                twin::MaskArgument mask, const BinaryRepeatParams& params) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Compare, "register", T);
  ASCTWIN_REQUIRE_TYPE(Compare, twin::HalfOrFloat<T>);
  const twin::Operand dst = {twin::Operand::kTensor, 1, twin::CompareMask(), {1, 0}};
  twin::Compare(twin::Extent::Repeats(mask, 1, kSetMask), mode, dst,
                twin::Elements(a, twin::Src0Strides(params)),
                twin::Elements(b, twin::Src1Strides(params)));
}

ASCTWIN_TENSOR_COMPARES(Compares)
ASCTWIN_TENSOR_COMPARES(CompareScalar)

template <class T>
ASCTWIN_API void GetCmpMask(const LocalTensor<T>& dst) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(GetCmpMask, "", T);
  twin::StoreCompareMask(dst.endpoint(), int64_t{dst.GetSize()} * sizeof(T));
}

template <class T>
ASCTWIN_API void SetCmpMask(const LocalTensor<T>& src) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(SetCmpMask, "", T);
  twin::LoadCompareMask(src.endpoint());
}

template <class = BinaryDefaultType, class = BinaryDefaultType,
          BinaryConfig kConfig = DEFAULT_BINARY_CONFIG, class T, class U, class A, class B>
ASCTWIN_API_INLINE void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits,
                               const A& if_set, const B& if_clear, SELMODE mode, int64_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Select, "count", T, U);
  twin::SelectByMode<kConfig>(twin::Extent::Count(count), mode, twin::Elements(dst),
                              bits.endpoint(), if_set, {}, if_clear, {});
}

template <class = BinaryDefaultType, class = BinaryDefaultType, bool kSetMask = true,
          BinaryConfig kConfig = DEFAULT_BINARY_CONFIG, class T, class U, class A, class B>
ASCTWIN_API_INLINE void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits,
                               const A& if_set, const B& if_clear, SELMODE mode,
                               twin::MaskArgument mask, int64_t repeats,
                               const BinaryRepeatParams& params) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Select, "mask", T, U);
  twin::SelectByMode<kConfig>(twin::Extent::Repeats(mask, repeats, kSetMask), mode,
                              twin::Elements(dst, twin::DstStrides(params)), bits.endpoint(),
                              if_set, twin::Src0Strides(params), if_clear,
                              twin::Src1Strides(params));
}

// The scalar is in the compare register, and the mask in the mask register.
template <class T, class U>
ASCTWIN_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits,
                        const LocalTensor<T>& if_set, int64_t repeats,
                        const BinaryRepeatParams& params) {
  ASCTWIN_ENTER();
  const T scalar = asctwin::FromCode<T>(asctwin::device::CurrentCore().vector.compare_mask[0]);
  Select<T, U, false>(dst, bits, if_set, scalar, SELMODE::VSEL_TENSOR_SCALAR_MODE, 0, repeats,
                      params);
}

// The compare register holds the bits, or in VSEL_TENSOR_TENSOR_MODE their address.
template <class T, SELMODE kMode>
ASCTWIN_API void Select(const LocalTensor<T>& dst, const LocalTensor<T>& if_set,
                        const LocalTensor<T>& if_clear, int64_t repeats,
                        const BinaryRepeatParams& params) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Select, "mask", T, uint8_t);
  static_assert(kMode != SELMODE::VSEL_TENSOR_SCALAR_MODE, "this form chooses between two tensors");
  twin::Select(
      twin::Extent::Repeats(0, repeats, false), kMode,
      twin::Elements(dst, twin::DstStrides(params)),
      kMode == SELMODE::VSEL_CMPMASK_SPR ? twin::CompareMask() : twin::AddressInCompareMask(),
      twin::Elements(if_set, twin::Src0Strides(params)),
      twin::Elements(if_clear, twin::Src1Strides(params)));
}

}  // namespace AscendC::inline ASCTWIN_ABI

#undef ASCTWIN_TENSOR_COMPARES
