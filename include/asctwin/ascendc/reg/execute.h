// The few templates that every register instruction goes through. They apply the mask and, in a
// checked build, carry the shadows along and emit the events.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/lanes/operations.h"
#include "asctwin/ascendc/reg/issue.h"
#include "asctwin/ascendc/reg/types.h"
#include "asctwin/device/events.h"
#include "asctwin/device/read_ahead.h"
#include "asctwin/device/vector/lane_rules.h"

// ASCTWIN_ACCEPTED, for a function that has a MaskMergeMode.
#define ASCTWIN_ACCEPTED_IN_MODE(function, mode, ...)             \
  if constexpr (mode == ::AscendC::Reg::MaskMergeMode::MERGING) { \
    ASCTWIN_ACCEPTED(function, "MERGING", __VA_ARGS__);           \
  } else                                                          \
    ASCTWIN_ACCEPTED(function, "", __VA_ARGS__)

namespace asctwin::vec::inline ASCTWIN_ABI {

using AscendC::Reg::MaskMergeMode;
using AscendC::Reg::MaskReg;

ASCTWIN_INLINE MaskReg KnownMask(const ByteMask& bits) {
  MaskReg mask;
  mask.bits = bits;
  if constexpr (kChecked) mask.poison = {};
  return mask;
}

// Calls move(to, from...) on the bytes, then on their shadows.
template <class Move, class To, class... From>
ASCTWIN_INLINE void MoveBytes(Move move, To& to, const From&... from) {
  move(to.bytes, from.bytes...);
  if constexpr (kChecked) {
    move(to.poison, from.poison...);
    to.loads = (from.loads | ... | 0);
  }
}

ASCTWIN_INLINE void Assign(Register& to, const Register& from) {
  MoveBytes([](uint8_t* dst, const uint8_t* src) ASCTWIN_LAMBDA { CopyChunks(dst, src); }, to,
            from);
}

template <int kWidth>
ASCTWIN_INLINE Contents<2> Interleaved(const Register& even, const Register& odd) {
  Contents<2> both;
  MoveBytes([](uint8_t* dst, const uint8_t* a, const uint8_t* b)
                ASCTWIN_LAMBDA { Interleave<kWidth>(dst, a, b); },
            both, even, odd);
  return both;
}

// The elements as they lie in memory: RegTraitNumTwo's halves are joined.
template <AnyRegister R>
ASCTWIN_INLINE decltype(auto) Flatten(const R& value) {
  if constexpr (R::REG_NUM == 1) {
    return (value.reg[0]);
  } else {
    return Interleaved<kWidthOf<R>>(value.reg[0], value.reg[1]);
  }
}
template <class T>
ASCTWIN_INLINE Scalar<T> Flatten(Scalar<T> scalar) {
  return scalar;
}

template <int kWidth>
ASCTWIN_INLINE void Deinterleave(Register& even, Register& odd, const Contents<2>& flat) {
  MoveBytes([](uint8_t* dst, const uint8_t* src)
                ASCTWIN_LAMBDA { TakeEvery<kWidth, 2, 0>(dst, src, kRegisterBytes); },
            even, flat);
  MoveBytes([](uint8_t* dst, const uint8_t* src)
                ASCTWIN_LAMBDA { TakeEvery<kWidth, 2, 1>(dst, src, kRegisterBytes); },
            odd, flat);
}

// Calls write(contents), and makes those the register's elements.
template <AnyRegister R, class Write>
ASCTWIN_INLINE void WriteFlat(R& dst, Write write) {
  if constexpr (R::REG_NUM == 1) {
    write(dst.reg[0]);
  } else {
    Contents<2> flat;
    write(flat);
    Deinterleave<kWidthOf<R>>(dst.reg[0], dst.reg[1], flat);
  }
}

// An element that an uninitialized mask bit governs is uninitialized.
ASCTWIN_INLINE void TaintByMask(Register& value, const MaskReg& mask, int width) {
  if constexpr (kChecked) {
    value.loads |= mask.loads;
    if (!mask.poison.AnyActive(width)) return;
    uint8_t all[kRegisterBytes];
    Fill<uint8_t>(all, 0xFF);
    CopyChosenBytes(value.poison, all, mask.poison.ActiveBytes(width));
  }
}

template <int kWidth>
ASCTWIN_INLINE void Merge(Register& dst, const Register& src, const MaskReg& mask) {
  CopyActive<kWidth>(dst.bytes, src.bytes, mask.bits);
  if constexpr (kChecked) {
    CopyActive<kWidth>(dst.poison, src.poison, mask.bits);
    dst.loads |= src.loads;
    TaintByMask(dst, mask, kWidth);
  }
}

template <int kWidth>
ASCTWIN_INLINE void ZeroInactive(Register& dst, const MaskReg& mask) {
  ZeroInactive<kWidth>(dst.bytes, mask.bits);
  if constexpr (kChecked) {
    ZeroInactive<kWidth>(dst.poison, mask.bits);
    TaintByMask(dst, mask, kWidth);
  }
}

// WriteFlat, for the active elements only.
template <MaskMergeMode kMode, AnyRegister R, class Write>
ASCTWIN_INLINE void WriteMasked(R& dst, const MaskReg& mask, Write write) {
  if constexpr (kMode == MaskMergeMode::MERGING) {
    R result;
    WriteFlat(result, write);
    for (int i = 0; i < R::REG_NUM; ++i) Merge<kWidthOf<R>>(dst.reg[i], result.reg[i], mask);
  } else {
    WriteFlat(dst, write);
    for (Register& part : dst.reg) ZeroInactive<kWidthOf<R>>(part, mask);
  }
}

template <int kCount>
ASCTWIN_INLINE const uint8_t* BytesOf(const Contents<kCount>& value) {
  return value.bytes;
}
template <int kCount>
ASCTWIN_INLINE const uint8_t* PoisonOf(const Contents<kCount>& value) {
  return value.poison;
}
template <int kCount>
ASCTWIN_INLINE uint64_t LoadsOf(const Contents<kCount>& value) {
  return value.loads;
}
template <class T>
ASCTWIN_INLINE Scalar<T> BytesOf(Scalar<T> scalar) {
  return scalar;
}
template <class T>
ASCTWIN_INLINE Scalar<uint8_t> PoisonOf(Scalar<T> /*scalar*/) {
  return {0};
}
template <class T>
ASCTWIN_INLINE uint64_t LoadsOf(Scalar<T> /*scalar*/) {
  return 0;
}

// Each element of kWidth bytes is uninitialized if that of any source is. 0 stands for each bit.
template <int kWidth, class To, class... From>
ASCTWIN_INLINE void Taint(To& to, const From&... from) {
  if constexpr (kChecked) {
    using Op = std::conditional_t<kWidth == 0, UnionOp, TaintOp>;
    Elementwise<Op, UnsignedOfSize<std::max(kWidth, 1)>>(to.poison, sizeof(to.poison),
                                                         PoisonOf(from)...);
    to.loads = (LoadsOf(from) | ... | 0);
  }
}

template <class Op, class T, class To, class... From>
ASCTWIN_INLINE void ComputeFlat(To& to, const From&... from) {
  // The shadow comes first, since it may depend on an operand that the result replaces.
  if constexpr (kChecked && DependsOnValues(Op::kSpread)) {
    Elementwise<ShadowOp<Op>, T>(to.poison, sizeof(to.poison), BytesOf(from)..., PoisonOf(from)...);
    to.loads = (LoadsOf(from) | ...);
  } else {
    Taint<Op::kSpread == Spread::kBits ? 0 : sizeof(T)>(to, from...);
  }
  Elementwise<Op, T>(to.bytes, sizeof(to.bytes), BytesOf(from)...);
}

// dst = Op(sources...), where a source is a register or a Scalar.
template <class Op, MaskMergeMode kMode, AnyRegister R, class... Source>
ASCTWIN_INLINE void Apply(R& dst, const MaskReg& mask, const Source&... sources) {
  WriteMasked<kMode>(dst, mask, [&](auto& flat) ASCTWIN_LAMBDA {
    ComputeFlat<Op, ElementOf<R>>(flat, Flatten(sources)...);
  });
}

// Apply, as a whole instruction of the named function.
template <class Op, MaskMergeMode kMode, AnyRegister R, class... Source>
ASCTWIN_INLINE void Compute(const char* function, R& dst, const MaskReg& mask,
                            const Source&... sources) {
  ASCTWIN_ISSUE_AS(function, Masked<R>(Op::kFormula.steps[0]), dst, sources..., mask);
  Apply<Op, kMode>(dst, mask, sources...);
  if constexpr (Op::kSpread == Spread::kElements) Computed<ElementOf<R>>();
}

template <AnyRegister R, class Value>
ASCTWIN_INLINE Scalar<ElementOf<R>> ScalarFor(Value value) {
  return {static_cast<ElementOf<R>>(value)};
}

// Reads kBytes of UB, and calls place(to, from) on them and on their shadow. The load
// may run past its data.
template <int kBytes, class To, class Place>
ASCTWIN_INLINE void LoadBytes(To& to, const void* reg, const void* address, int alignment,
                              Place place) {
  if constexpr (kChecked) {
    device::Core& core = device::CurrentCore();
    uint8_t traced[kBytes];
    const uint8_t* shadow = traced;
    if (const auto* batch =
            device::AddToBatch<device::AccessKind::kRead, kBytes>(core, reg, address)) {
      to.loads = batch->loads;
      shadow = device::LocalShadow(address);
    } else {
      to.loads =
          device::TraceRegisterLoad(core, {address, kBytes, alignment, nullptr, reg, 0, traced});
    }
    place(to.poison, shadow);
  } else {
    device::ReadAhead<kBytes>();
  }
  place(to.bytes, static_cast<const uint8_t*>(address));
}

// Announces a store of `bytes` bytes of `from`, starting at `offset`.
template <class From>
ASCTWIN_INLINE void TraceStore(const void* reg, void* address, const From& from, int offset,
                               int bytes, int alignment, const ByteMask* active = nullptr) {
  if constexpr (kChecked) {
    const device::RegisterAccess access = {
        address, bytes, alignment, active != nullptr ? active->words : nullptr, reg, from.loads};
    ASCTWIN_TRACE(RegisterStore, access, from.poison + offset);
  }
}

template <class From>
ASCTWIN_INLINE void StoreBytes(const void* reg, void* address, const From& from, int offset,
                               int bytes, int alignment) {
  TraceStore(reg, address, from, offset, bytes, alignment);
  __builtin_memcpy(address, from.bytes + offset, bytes);
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI
