// Conversions between registers, and the instructions that include one.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/lanes/conversions.h"
#include "asctwin/ascendc/reg/execute.h"
#include "asctwin/ascendc/reg/masks.h"

namespace AscendC::Reg {

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};
inline constexpr CastTrait kUnspecifiedCast = {};

}  // namespace AscendC::Reg

namespace asctwin::vec::inline ASCTWIN_ABI {

// The shadow of ConvertRegister's result.
template <class Layout>
ASCTWIN_INLINE void TaintGroups(Register& dst, const Register& src, const MaskReg& groups) {
  if constexpr (kChecked) {
    dst.loads = src.loads | groups.loads;
    if (IsAllZero(src.poison) && !groups.poison.AnyActive(Layout::kGroupBytes)) [[likely]] {
      return Fill<uint8_t>(dst.poison, 0);
    }
    constexpr ByteMask kStarts = ByteMask::All(Layout::kGroupBytes);
    const ByteMask source = MaskFromBytes(src.poison);
    ByteMask tainted = {};
    for (int i = 0; i < Layout::kFromBytes; ++i) {
      tainted = tainted | source.FromByte(Layout::kFromOffset + i);
    }
    tainted = ((tainted & groups.bits) | groups.poison) & kStarts;
    constexpr uint64_t kSlotBits = ((uint64_t{1} << Layout::kToBytes) - 1) << Layout::kToOffset;
    BytesFromMask(dst.poison, tainted.ActiveBytes(Layout::kGroupBytes) &
                                  ByteMask::Repeat(kStarts.words[0] * kSlotBits));
  }
}

// The mask is read at the source's elements.
template <class From, class To, Rounding kRounding, int kSlot, MaskMergeMode kMode>
ASCTWIN_INLINE void CastRegister(Register& dst, const Register& src, const MaskReg& mask,
                                 Saturation saturation) {
  using Layout = CastLayout<kDtypeOf<From>, kDtypeOf<To>, kSlot>;
  static_assert(
      Layout::kFromOffset < Layout::kGroupBytes && Layout::kToOffset < Layout::kGroupBytes,
      "RegLayout::TWO and THREE need types whose widths differ fourfold");
  const MaskReg groups = MoveBits(
      mask, [](const ByteMask& bits) ASCTWIN_LAMBDA { return bits.FromByte(Layout::kFromOffset); });
  if constexpr (kMode == MaskMergeMode::MERGING) {
    Register result;
    CastRegister<From, To, kRounding, kSlot, MaskMergeMode::ZEROING>(result, src, mask, saturation);
    Merge<Layout::kGroupBytes>(dst, result, groups);
  } else {
    ConvertRegister<kDtypeOf<From>, kDtypeOf<To>, kRounding, kSlot>(dst.bytes, src.bytes,
                                                                    groups.bits, saturation);
    TaintGroups<Layout>(dst, src, groups);
  }
}

// Between 64 values in two registers and 64 in one, so there are no slots.
template <Rounding kRounding, MaskMergeMode kMode, class To, class From>
ASCTWIN_INLINE void CastPair(To& dst, const From& src, const MaskReg& mask, Saturation saturation) {
  static_assert(kLanesOf<To> == kLanesOf<From>, "RegTraitNumTwo converts only to and from 32 bits");
  To result;
  WriteFlat(result, [&](auto& flat) ASCTWIN_LAMBDA {
    ConvertDense<kDtypeOf<ElementOf<From>>, kDtypeOf<ElementOf<To>>, kRounding>(
        flat.bytes, Flatten(src).bytes, kLanesOf<To>, saturation);
  });
  for (Register& part : result.reg) Taint<4>(part, src.reg[0], src.reg[From::REG_NUM - 1]);
  Apply<CopyOp, kMode>(dst, mask, result);
}

template <class To, class From>
constexpr arch::Usage UsageOfCast(AscendC::Reg::CastTrait trait) {
  return {.first = kElementOf<ElementOf<To>>,
          .second = kElementOf<ElementOf<From>>,
          .rounding = CastRoundingOf(trait.roundMode),
          .slot = To::REG_NUM == 2 || From::REG_NUM == 2
                      ? arch::CastSlot::kImplied
                      : static_cast<arch::CastSlot>(static_cast<int>(trait.layoutMode) + 1),
          .merging = static_cast<arch::CastMerging>(trait.mrgMode),
          .names_saturation = trait.satMode != AscendC::Reg::SatMode::UNKNOWN};
}

// The form of an instruction that converts, whose lanes are the wider type's.
template <class To, class From, int kSlot>
ASCTWIN_INLINE constexpr RegisterForm Converting(Opcode opcode) {
  using Layout = CastLayout<kDtypeOf<ElementOf<From>>, kDtypeOf<ElementOf<To>>, kSlot>;
  using Wider = std::conditional_t<(Layout::kToBytes > Layout::kFromBytes), To, From>;
  if constexpr (Wider::REG_NUM == 2) return Masked<Wider>(opcode);
  return Masked<Wider, Layout::kGroupBytes, Layout::kFromOffset>(opcode);
}

constexpr int SlotOf(AscendC::Reg::RegLayout layout) {
  return layout == AscendC::Reg::RegLayout::UNKNOWN ? 0 : static_cast<int>(layout);
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::Reg::inline ASCTWIN_ABI {

// The trait's SatMode counts only while bit 60 of the control register is clear. Traits and
// configs go by value: a reference to a template's local static crashes g++ 12 and clang 14.
template <class T = DefaultType, class U = DefaultType, CastTrait kTrait = kUnspecifiedCast,
          twin::AnyRegister S, twin::AnyRegister V>
ASCTWIN_API_INLINE void Cast(S& dst, const V& src, const MaskReg& mask) {
  using To = twin::ElementOf<S>;
  using From = twin::ElementOf<V>;
  constexpr asctwin::Dtype kTo = asctwin::kDtypeOf<To>;
  constexpr asctwin::Dtype kFrom = asctwin::kDtypeOf<From>;
  constexpr asctwin::Rounding kAsked = asctwin::RoundingOf(kTrait.roundMode);
  ASCTWIN_ACCEPTED_USAGE(Reg::Cast, "register", twin::UsageOfCast<S, V>(kTrait));
  // The card's compiler makes no instruction of any other pair.
  if constexpr (twin::RegistersConvert(kFrom, kTo)) {
    static_assert(twin::TakesRounding(kFrom, kTo, kAsked),
                  "Reg::Cast does not take this RoundMode for this pair of types");
    constexpr asctwin::Rounding kRounding = twin::EffectiveRounding(kFrom, kTo, kAsked);
    const auto saturation = twin::CurrentSaturation<From, To>(kTrait.satMode == SatMode::SAT);
    ASCTWIN_ISSUE(twin::Converting<S, V, twin::SlotOf(kTrait.layoutMode)>(twin::Opcode::kCast), dst,
                  src, mask);
    if constexpr (S::REG_NUM == 1 && V::REG_NUM == 1) {
      twin::CastRegister<From, To, kRounding, twin::SlotOf(kTrait.layoutMode), kTrait.mrgMode>(
          dst.reg[0], src.reg[0], mask, saturation);
    } else {
      twin::CastPair<kRounding, kTrait.mrgMode>(dst, src, mask, saturation);
    }
    twin::Computed<To>();
  }
}

// Rounds to a whole number of the same type. A zero result is +0.
template <class T = DefaultType, RoundMode kRound = RoundMode::CAST_NONE,
          MaskMergeMode kMode = MaskMergeMode::ZEROING, twin::SingleRegister S>
ASCTWIN_API_INLINE void Truncate(S& dst, const S& src, const MaskReg& mask) {
  using Element = twin::ElementOf<S>;
  ASCTWIN_REQUIRE_TYPE(Truncate, twin::Float<Element>);
  ASCTWIN_ACCEPTED_IN_MODE(Reg::Truncate, kMode, Element);
  ASCTWIN_ISSUE(twin::Masked<S>(twin::Opcode::kCast), dst, src, mask);
  twin::CastRegister<Element, Element, asctwin::RoundingOf(kRound), 0, kMode>(
      dst.reg[0], src.reg[0], mask, twin::CurrentSaturation<Element, Element>(/*requested=*/false));
}

// e^(a - b) in float. Of half operands it reads the slot that kLayout names.
template <class T = DefaultType, class U = DefaultType, RegLayout kLayout = RegLayout::ZERO,
          MaskMergeMode kMode = MaskMergeMode::ZEROING, twin::SingleRegister S,
          twin::SingleRegister V>
ASCTWIN_API_INLINE void ExpSub(S& dst, const V& a, const V& b, const MaskReg& mask) {
  using From = twin::ElementOf<V>;
  ASCTWIN_REQUIRE_TYPE(ExpSub,
                       std::is_same_v<twin::ElementOf<S>, float> && twin::HalfOrFloat<From>);
  ASCTWIN_ACCEPTED_IN_MODE(Reg::ExpSub, kMode, From);
  ASCTWIN_ISSUE(twin::Converting<S, V, twin::SlotOf(kLayout)>(twin::Opcode::kExp), dst, a, b, mask);
  if constexpr (std::is_same_v<From, float>) {
    twin::Apply<twin::ExpSubOp, kMode>(dst, mask, a, b);
  } else {
    constexpr int kSlot = twin::SlotOf(kLayout);
    const auto widen = [&](const V& narrow) ASCTWIN_LAMBDA {
      S wide;
      twin::CastRegister<half, float, asctwin::Rounding::kRint, kSlot, MaskMergeMode::ZEROING>(
          wide.reg[0], narrow.reg[0], mask, asctwin::Saturation::kOff);
      return wide;
    };
    const MaskReg groups = twin::MoveBits(
        mask, [](const twin::ByteMask& bits) ASCTWIN_LAMBDA { return bits.FromByte(2 * kSlot); });
    twin::Apply<twin::ExpSubOp, kMode>(dst, groups, widen(a), widen(b));
  }
  twin::Computed<float>();
}

// src * scalar in float, then to half with ties away from zero.
template <class T0 = DefaultType, class T1 = DefaultType, class T2,
          RegLayout kLayout = RegLayout::ZERO, twin::SingleRegister T3, twin::SingleRegister T4>
ASCTWIN_API_INLINE void MulsCast(T3& dst, const T4& src, T2 scalar, const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE(MulsCast, std::is_same_v<twin::ElementOf<T3>, half> &&
                                     std::is_same_v<twin::ElementOf<T4>, float>);
  ASCTWIN_ACCEPTED(Reg::MulsCast, "", float, T2);
  ASCTWIN_ISSUE(twin::Masked<T4>(twin::Opcode::kCast), dst, src, twin::ScalarFor<T4>(scalar), mask);
  twin::Register product;
  twin::ComputeFlat<twin::MulOp, float>(product, src.reg[0], twin::ScalarFor<T4>(scalar));
  twin::CastRegister<float, half, asctwin::Rounding::kRound, twin::SlotOf(kLayout),
                     MaskMergeMode::ZEROING>(
      dst.reg[0], product, mask, twin::CurrentSaturation<float, half>(/*requested=*/true));
  twin::Computed<half>();
}

}  // namespace AscendC::Reg::inline ASCTWIN_ABI
