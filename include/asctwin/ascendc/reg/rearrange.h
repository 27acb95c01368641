// Moving elements within and between registers. Any source may be a result too.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/reg/execute.h"
#include "asctwin/ascendc/reg/masks.h"

namespace asctwin::vec::inline ASCTWIN_ABI {

// MoveBytes, where `to` may be a source.
template <class Move, class... From>
ASCTWIN_INLINE void Shuffle(Move move, Register& to, const From&... from) {
  Register result;
  MoveBytes(move, result, from...);
  Assign(to, result);
}

template <int kWidth>
ASCTWIN_INLINE void InterleaveRegisters(Register& low, Register& high, const Register& a,
                                        const Register& b) {
  const Contents<2> both = Interleaved<kWidth>(a, b);
  MoveBytes([](uint8_t* to, const uint8_t* from) ASCTWIN_LAMBDA { CopyChunks(to, from); }, low,
            both);
  MoveBytes([](uint8_t* to, const uint8_t* from)
                ASCTWIN_LAMBDA { CopyChunks(to, from + kRegisterBytes); },
            high, both);
}

template <int kWidth>
ASCTWIN_INLINE void DeinterleaveRegisters(Register& even, Register& odd, const Register& low,
                                          const Register& high) {
  Contents<2> both;
  MoveBytes(
      [](uint8_t* to, const uint8_t* x, const uint8_t* y) ASCTWIN_LAMBDA {
        CopyChunks(to, x);
        CopyChunks(to + kRegisterBytes, y);
      },
      both, low, high);
  Deinterleave<kWidth>(even, odd, both);
}

ASCTWIN_INLINE void RequireDistinct(const char* function, const void* result, const void* other) {
  if (!kChecked || result != other) [[likely]]
    return;
  const ApiCall call(__builtin_return_address(0), function);
  device::Complain(device::Severity::kError, device::Fault::kOverlap,
                   "%s has one register as both of its results", function);
}

// All that follows an uninitialized mask bit, from element `first` on, may be anything.
ASCTWIN_INLINE void TaintFrom(Register& value, int first, int width) {
  MaskReg rest = KnownMask({});
  if constexpr (kChecked) rest.poison = ~ByteMask::First(first, width);
  TaintByMask(value, rest, width);
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::Reg::inline ASCTWIN_ABI {

// The low half of each element, into one half of `dst`. The other half becomes zero.
template <class T = DefaultType, class U = DefaultType, HighLowPart kPart = HighLowPart::LOWEST,
          twin::SingleRegister S, twin::AnyRegister V>
ASCTWIN_API_INLINE void Pack(S& dst, const V& src) {
  constexpr int kWidth = twin::kWidthOf<S>;
  ASCTWIN_REQUIRE_TYPE(Pack, sizeof(twin::ElementOf<V>) == 2 * kWidth);
  ASCTWIN_ACCEPTED(Reg::Pack, "", twin::ElementOf<S>, twin::ElementOf<V>);
  ASCTWIN_ISSUE(twin::Unmasked<V>(twin::Opcode::kInterleave), dst, src);
  if constexpr (V::REG_NUM == 2) {
    static_assert(kPart == HighLowPart::LOWEST, "RegTraitNumTwo packs only to LOWEST");
    twin::Assign(dst.reg[0], src.reg[0]);
  } else {
    constexpr int kHalf = twin::kRegisterBytes / 2;
    constexpr int kStart = kPart == HighLowPart::LOWEST ? 0 : kHalf;
    twin::Shuffle(
        [](uint8_t* to, const uint8_t* from) ASCTWIN_LAMBDA {
          twin::TakeEvery<kWidth, 2>(to + kStart, from, kHalf);
          twin::Fill<uint8_t>(to + kHalf - kStart, 0, kHalf);
        },
        dst.reg[0], src.reg[0]);
  }
}

// One half of `src`, each element extended by its own signedness.
template <class T = DefaultType, class U = DefaultType, HighLowPart kPart = HighLowPart::LOWEST,
          twin::AnyRegister S, twin::SingleRegister V>
ASCTWIN_API_INLINE void UnPack(S& dst, const V& src) {
  using Narrow = twin::LaneOf<twin::ElementOf<V>>;
  ASCTWIN_REQUIRE_TYPE(UnPack, twin::Integer<twin::ElementOf<V>> &&
                                   sizeof(twin::ElementOf<S>) == 2 * sizeof(Narrow));
  ASCTWIN_ACCEPTED(Reg::UnPack, "", twin::ElementOf<S>, twin::ElementOf<V>);
  static_assert(S::REG_NUM == 1 || kPart == HighLowPart::LOWEST,
                "RegTraitNumTwo unpacks only from LOWEST");
  using Unsigned = asctwin::UnsignedOfSize<2 * sizeof(Narrow)>;
  using Wide = std::conditional_t<std::is_signed_v<Narrow>, std::make_signed_t<Unsigned>, Unsigned>;
  constexpr int kHalf = twin::kRegisterBytes / 2;
  ASCTWIN_ISSUE(twin::Unmasked<S>(twin::Opcode::kInterleave), dst, src);
  twin::Register copy;
  twin::Assign(copy, src.reg[0]);
  twin::WriteFlat(dst, [&](auto& flat) ASCTWIN_LAMBDA {
    twin::MoveBytes(
        [](uint8_t* to, const uint8_t* from) ASCTWIN_LAMBDA {
          twin::Widen<Wide, Narrow>(to, from + (kPart == HighLowPart::LOWEST ? 0 : kHalf));
          if (S::REG_NUM == 2) twin::Widen<Wide, Narrow>(to + twin::kRegisterBytes, from + kHalf);
        },
        flat, copy);
  });
}

template <class T = DefaultType, twin::AnyRegister U>
ASCTWIN_API_INLINE void Interleave(U& low, U& high, const U& a, const U& b) {
  twin::RequireDistinct(__func__, &low, &high);
  ASCTWIN_ISSUE(twin::Unmasked<U>(twin::Opcode::kInterleave, 2), low, high, a, b);
  for (int i = 0; i < U::REG_NUM; ++i) {
    twin::InterleaveRegisters<twin::kWidthOf<U>>(low.reg[i], high.reg[i], a.reg[i], b.reg[i]);
  }
}

template <class T = DefaultType, twin::AnyRegister U>
ASCTWIN_API_INLINE void DeInterleave(U& even, U& odd, const U& low, const U& high) {
  twin::RequireDistinct(__func__, &even, &odd);
  ASCTWIN_ISSUE(twin::Unmasked<U>(twin::Opcode::kInterleave, 2), even, odd, low, high);
  for (int i = 0; i < U::REG_NUM; ++i) {
    twin::DeinterleaveRegisters<twin::kWidthOf<U>>(even.reg[i], odd.reg[i], low.reg[i],
                                                   high.reg[i]);
  }
}

template <class T>
ASCTWIN_API void Interleave(MaskReg& low, MaskReg& high, const MaskReg& a, const MaskReg& b) {
  ASCTWIN_ACCEPTED(Reg::Interleave, "MaskReg", T);
  ASCTWIN_ISSUE(twin::Untyped(twin::Opcode::kMask, 2), low, high, a, b);
  twin::Register results[2];
  twin::InterleaveRegisters<sizeof(T)>(results[0], results[1], twin::Expand(a), twin::Expand(b));
  low = twin::Contract(results[0]);
  high = twin::Contract(results[1]);
}

template <class T>
ASCTWIN_API void DeInterleave(MaskReg& even, MaskReg& odd, const MaskReg& low,
                              const MaskReg& high) {
  ASCTWIN_ACCEPTED(Reg::DeInterleave, "MaskReg", T);
  ASCTWIN_ISSUE(twin::Untyped(twin::Opcode::kMask, 2), even, odd, low, high);
  twin::Register results[2];
  twin::DeinterleaveRegisters<sizeof(T)>(results[0], results[1], twin::Expand(low),
                                         twin::Expand(high));
  even = twin::Contract(results[0]);
  odd = twin::Contract(results[1]);
}

// dst[i] = src[indices[i] modulo the number of lanes].
template <class T = DefaultType, class U = DefaultType, twin::SingleRegister S,
          twin::SingleRegister V>
ASCTWIN_API void Gather(S& dst, const S& src, const V& indices) {
  constexpr int kWidth = twin::kWidthOf<S>;
  ASCTWIN_REQUIRE_TYPE(Gather, twin::Integer<twin::ElementOf<V>> && twin::kWidthOf<V> == kWidth);
  ASCTWIN_ACCEPTED(Reg::Gather, "register", twin::ElementOf<S>, twin::ElementOf<V>);
  using Code = asctwin::UnsignedOfSize<kWidth>;
  ASCTWIN_ISSUE(twin::Unmasked<S>(twin::Opcode::kPermute), dst, src, indices);
  twin::Register result;
  twin::MoveBytes(
      [&](uint8_t* to, const uint8_t* from) ASCTWIN_LAMBDA {
        for (int i = 0; i < twin::kLanesOf<S>; ++i) {
          const Code index = twin::Read<Code>(indices.reg[0].bytes, i);
          twin::Write(to, i, twin::Read<Code>(from, index % twin::kLanesOf<S>));
        }
      },
      result, src.reg[0]);
  twin::Taint<kWidth>(result, result, indices.reg[0]);
  twin::Assign(dst.reg[0], result);
}

// The active elements, moved to the start. The rest becomes zero. STORE_REG adds their bytes to AR.
template <class T = DefaultType, GatherMaskMode kMode = GatherMaskMode::NO_STORE_REG,
          twin::SingleRegister U>
ASCTWIN_API void Squeeze(U& dst, const U& src, const MaskReg& mask) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Reg::Squeeze, "", twin::ElementOf<U>);
  constexpr int kWidth = twin::kWidthOf<U>;
  using Code = asctwin::UnsignedOfSize<kWidth>;
  ASCTWIN_ISSUE(twin::Masked<U>(twin::Opcode::kSqueeze), dst, src, mask);
  twin::Shuffle(
      [&](uint8_t* to, const uint8_t* from) ASCTWIN_LAMBDA {
        twin::Fill<uint8_t>(to, 0);
        int kept = 0;
        mask.bits.ForActive(kWidth, [&](int lane) ASCTWIN_LAMBDA {
          twin::Write(to, kept++, twin::Read<Code>(from, lane));
        });
      },
      dst.reg[0], src.reg[0]);
  if constexpr (asctwin::kChecked) {
    const twin::ByteMask known = twin::ByteMask::First(mask.poison.FirstActive(kWidth), kWidth);
    if (mask.poison.AnyActive(kWidth)) {
      twin::TaintFrom(dst.reg[0], (mask.bits & known).CountActive(kWidth), kWidth);
    }
  }
  if constexpr (kMode == GatherMaskMode::STORE_REG) {
    if constexpr (asctwin::kChecked) twin::NoteSqueeze();
    asctwin::device::VectorState& state = asctwin::device::CurrentCore().vector;
    state.squeezed_bytes = mask.bits.CountActive(kWidth) * kWidth;
    state.address_register += state.squeezed_bytes;
  }
}

// Each lane gets the number of active elements before it.
template <class T = DefaultType, twin::SingleRegister U>
ASCTWIN_API void Unsqueeze(U& dst, const MaskReg& mask) {
  using Element = twin::ElementOf<U>;
  ASCTWIN_REQUIRE_TYPE(Unsqueeze, twin::Integer<Element> && sizeof(Element) <= 4);
  ASCTWIN_ISSUE(twin::Masked<U>(twin::Opcode::kPermute), dst, mask);
  int count = 0;
  for (int i = 0; i < twin::kLanesOf<U>; ++i) {
    twin::Write(dst.reg[0].bytes, i, static_cast<Element>(count));
    count += mask.bits.Test(i * sizeof(Element));
  }
  if constexpr (asctwin::kChecked) {
    twin::Taint<1>(dst.reg[0], twin::ScalarFor<U>(0));
    twin::TaintFrom(dst.reg[0], mask.poison.FirstActive(sizeof(Element)) + 1, sizeof(Element));
  }
}

}  // namespace AscendC::Reg::inline ASCTWIN_ABI
