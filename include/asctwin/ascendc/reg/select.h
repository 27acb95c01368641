// Comparing registers, choosing between them, and filling them.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/reg/execute.h"
#include "asctwin/ascendc/reg/masks.h"

namespace AscendC::Reg {
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
}

namespace asctwin::vec::inline ASCTWIN_ABI {

template <AscendC::CMPMODE kMode, class R, class Other>
ASCTWIN_INLINE void Compare(const char* function, MaskReg& dst, const R& a, const Other& b,
                            const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE(Compare, CompareOp<kMode>::template kTakes<ElementOf<R>>);
  ASCTWIN_ISSUE_AS(function, Masked<R>(Opcode::kCompare), dst, a, b, mask);
  R outcomes;
  WriteFlat(outcomes, [&](auto& flat) ASCTWIN_LAMBDA {
    ComputeFlat<CompareOp<kMode>, ElementOf<R>>(flat, Flatten(a), Flatten(b));
  });
  dst = Both(Both(Contract(outcomes.reg[0]), mask), KnownMask(ByteMask::All(kWidthOf<R>)));
}

template <class T, int kCount>
struct Steps {
  constexpr explicit Steps(bool down) {
    for (int i = 0; i < kCount; ++i) values[i] = static_cast<T>(down ? kCount - 1 - i : i);
  }
  T values[kCount] = {};
};
template <class T, int kCount, bool kDown>
inline constexpr Steps<T, kCount> kSteps(kDown);

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::Reg::inline ASCTWIN_ABI {

template <class T = DefaultType, CMPMODE kMode = CMPMODE::EQ, twin::AnyRegister U>
ASCTWIN_API_INLINE void Compare(MaskReg& dst, const U& a, const U& b, const MaskReg& mask) {
  ASCTWIN_ACCEPTED(Reg::Compare, "", twin::ElementOf<U>);
  twin::Compare<kMode>(__func__, dst, a, b, mask);
}

template <class T = DefaultType, CMPMODE kMode = CMPMODE::EQ, twin::AnyRegister U, class S>
ASCTWIN_API_INLINE void Compares(MaskReg& dst, const U& src, S scalar, const MaskReg& mask) {
  ASCTWIN_ACCEPTED(Reg::Compares, "", twin::ElementOf<U>);
  twin::Compare<kMode>(__func__, dst, src, twin::ScalarFor<U>(scalar), mask);
}

template <class T = DefaultType, twin::AnyRegister U>
ASCTWIN_API_INLINE void Select(U& dst, const U& if_set, const U& if_clear, const MaskReg& mask) {
  ASCTWIN_ISSUE(twin::Unmasked<U>(twin::Opcode::kSelect), dst, if_set, if_clear, mask);
  const twin::ByteMask chosen = mask.bits.ActiveBytes(twin::kWidthOf<U>);
  for (int i = 0; i < U::REG_NUM; ++i) {
    twin::MoveBytes([&](uint8_t* to, const uint8_t* a, const uint8_t* b)
                        ASCTWIN_LAMBDA { twin::SelectBytes(to, chosen, a, b); },
                    dst.reg[i], if_set.reg[i], if_clear.reg[i]);
    twin::TaintByMask(dst.reg[i], mask, twin::kWidthOf<U>);
  }
}

template <class T = DefaultType, MaskMergeMode kMode = MaskMergeMode::MERGING, twin::AnyRegister U>
ASCTWIN_API_INLINE void Move(U& dst, const U& src, const MaskReg& mask) {
  if constexpr (kMode == MaskMergeMode::MERGING) {
    ASCTWIN_ACCEPTED(Reg::Move, "MERGING", twin::ElementOf<U>);
  } else {
    ASCTWIN_ACCEPTED(Reg::Move, "ZEROING", twin::ElementOf<U>);
  }
  twin::Compute<twin::CopyOp, kMode>(__func__, dst, mask, src);
}

template <class T = DefaultType, twin::AnyRegister U>
ASCTWIN_API_INLINE void Move(U& dst, const U& src) {
  ASCTWIN_ACCEPTED(Reg::Move, "", twin::ElementOf<U>);
  ASCTWIN_ISSUE(twin::Unmasked<U>(twin::Opcode::kMove), dst, src);
  twin::Apply<twin::CopyOp, MaskMergeMode::ZEROING>(dst, twin::KnownMask(twin::ByteMask::All()),
                                                    src);
}

template <class T = DefaultType, MaskMergeMode kMode = MaskMergeMode::ZEROING, class U,
          twin::AnyRegister S>
requires(!twin::AnyRegister<U>) ASCTWIN_API_INLINE
    void Duplicate(S& dst, U scalar, const MaskReg& mask) {
  ASCTWIN_ACCEPTED_IN_MODE(Reg::Duplicate, kMode, twin::ElementOf<S>);
  twin::Compute<twin::DuplicateOp, kMode>(__func__, dst, mask, twin::ScalarFor<S>(scalar));
}

template <class T = DefaultType, class U, twin::AnyRegister S>
ASCTWIN_API_INLINE void Duplicate(S& dst, U scalar) {
  if constexpr (twin::AnyRegister<U>) {
    ASCTWIN_ENTER();
    Duplicate(dst, scalar, twin::KnownMask(twin::ByteMask::All()));
  } else {
    ASCTWIN_ACCEPTED(Reg::Duplicate, "", twin::ElementOf<S>);
    ASCTWIN_ISSUE(twin::Unmasked<S>(twin::Opcode::kDuplicate), dst, twin::ScalarFor<S>(scalar));
    twin::Apply<twin::CopyOp, MaskMergeMode::ZEROING>(dst, twin::KnownMask(twin::ByteMask::All()),
                                                      twin::ScalarFor<S>(scalar));
  }
}

// The first, or last, element of `src` in every active lane.
template <class T = DefaultType, HighLowPart kPart = HighLowPart::LOWEST,
          MaskMergeMode kMode = MaskMergeMode::ZEROING, twin::AnyRegister S>
ASCTWIN_API_INLINE void Duplicate(S& dst, const S& src, const MaskReg& mask) {
  using Code = asctwin::UnsignedOfSize<sizeof(twin::ElementOf<S>)>;
  ASCTWIN_ACCEPTED_IN_MODE(Reg::Duplicate, kMode, twin::ElementOf<S>);
  ASCTWIN_ISSUE(twin::Masked<S>(twin::Opcode::kDuplicate), dst, src, mask);
  twin::WriteMasked<kMode>(dst, mask, [&](auto& flat) ASCTWIN_LAMBDA {
    twin::MoveBytes(
        [](uint8_t* to, const uint8_t* from) ASCTWIN_LAMBDA {
          constexpr int kLane = kPart == HighLowPart::LOWEST ? 0 : twin::kLanesOf<S> - 1;
          twin::Fill(to, twin::Read<Code>(from, kLane), S::REG_NUM * twin::kRegisterBytes);
        },
        flat, twin::Flatten(src));
  });
}

// `lowest` is in the first lane, or in decreasing order the last. Integers wrap.
template <class T = DefaultType, IndexOrder kOrder = IndexOrder::INCREASE_ORDER, class U,
          twin::AnyRegister S>
ASCTWIN_API_INLINE void Arange(S& dst, U lowest) {
  using Element = twin::ElementOf<S>;
  ASCTWIN_REQUIRE_TYPE(Arange, twin::Integer<Element> || twin::HalfOrFloat<Element>);
  ASCTWIN_ACCEPTED(Reg::Arange, "", Element);
  ASCTWIN_ISSUE(twin::Unmasked<S>(twin::Opcode::kArange), dst, twin::ScalarFor<S>(lowest));
  const auto& steps =
      twin::kSteps<Element, twin::kLanesOf<S>, kOrder == IndexOrder::DECREASE_ORDER>;
  twin::WriteFlat(dst, [&](auto& flat) ASCTWIN_LAMBDA {
    twin::Elementwise<twin::WrappingAddOp, Element>(flat.bytes, sizeof(flat.bytes),
                                                    reinterpret_cast<const uint8_t*>(steps.values),
                                                    twin::ScalarFor<S>(lowest));
    twin::Taint<1>(flat, twin::ScalarFor<S>(lowest));
  });
}

}  // namespace AscendC::Reg::inline ASCTWIN_ABI
