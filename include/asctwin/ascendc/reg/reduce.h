// Reductions of a register, and histograms.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/lanes/reductions.h"
#include "asctwin/ascendc/reg/execute.h"

namespace AscendC::Reg {
enum class PairReduce { SUM = 0 };
enum class HistogramsBinType { BIN0 = 0, BIN1 };
enum class HistogramsType { FREQUENCY = 0, ACCUMULATE };
}  // namespace AscendC::Reg

namespace asctwin::vec::inline ASCTWIN_ABI {

// The bytes of the active elements that are uninitialized, or that may or may not be active.
ASCTWIN_INLINE ByteMask TaintedBytes(const Register& src, const MaskReg& mask, int width) {
  return (MaskFromBytes(src.poison) & mask.bits.ActiveBytes(width)) |
         mask.poison.ActiveBytes(width);
}

// Reduces each of kResults stretches of `src`. With kIndexed the position of the one result
// follows.
template <AscendC::ReduceType kType, int kResults, bool kIndexed, class To, class From>
ASCTWIN_INLINE void Reduce(const char* function, To& dst, const From& src, const MaskReg& mask) {
  using T = ElementOf<From>;
  using Result = ReduceResult<kType, T>;
  ASCTWIN_REQUIRE_TYPE(Reduce, WideInteger<T> || HalfOrFloat<T>);
  [[maybe_unused]] constexpr Opcode kOpcode =
      ReductionOpcode(kType != AscendC::ReduceType::SUM, kResults);
  ASCTWIN_ISSUE_AS(function, Masked<From>(kOpcode), dst, src, mask);
  Register result;
  int index = 0;
  if constexpr (From::REG_NUM == 1) {
    ReduceRegister<kType, T>(result.bytes, src.reg[0].bytes, mask.bits, kResults);
    if constexpr (kIndexed)
      index = IndexOfExtreme(src.reg[0].bytes, mask.bits, Read<T>(result.bytes));
  } else {
    static_assert(kResults == 1, "only Reduce takes RegTraitNumTwo");
    const Contents<2> flat = Flatten(src);
    T total = Identity<kType, T>();
    mask.bits.ForActive(kWidthOf<From>, [&](int lane) ASCTWIN_LAMBDA {
      const T value = Read<T>(flat.bytes, lane);
      if constexpr (kType == AscendC::ReduceType::SUM) {
        total = static_cast<uint64_t>(total) + value;
      } else if (kType == AscendC::ReduceType::MAX ? value > total : value < total) {
        total = value;
        index = lane;
      }
    });
    Fill<uint8_t>(result.bytes, 0);
    Write(result.bytes, 0, total);
  }
  if constexpr (kIndexed) Write<UnsignedOfSize<sizeof(T)>>(result.bytes, 1, index);
  if constexpr (kChecked) {
    Fill<uint8_t>(result.poison, 0);
    result.loads = mask.loads;
    for (const Register& part : src.reg) {
      result.loads |= part.loads;
      TaintedBytes(part, mask, kWidthOf<From>).ForActive(1, [&](int byte) ASCTWIN_LAMBDA {
        __builtin_memset(result.poison + byte / (kRegisterBytes / kResults) * sizeof(Result), 0xFF,
                         sizeof(Result) * (kIndexed ? 2 : 1));
      });
    }
  }
  WriteFlat(dst, [&](auto& flat) ASCTWIN_LAMBDA {
    MoveBytes(
        [](uint8_t* to, const uint8_t* from) ASCTWIN_LAMBDA {
          CopyChunks(to, from);
          if (To::REG_NUM == 2) Fill<uint8_t>(to + kRegisterBytes, 0);
        },
        flat, result);
  });
  if constexpr (kType == AscendC::ReduceType::SUM) Computed<T>();
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::Reg::inline ASCTWIN_ABI {

// The result is in lane 0. For MAX and MIN, lane 1 has the bits of its first position.
template <ReduceType kType = ReduceType::SUM, class T = DefaultType, class U = DefaultType,
          MaskMergeMode kMode = MaskMergeMode::ZEROING, twin::AnyRegister S, twin::AnyRegister V>
ASCTWIN_API void Reduce(S& dst, const V& src, const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE(
      Reduce, std::is_same_v<twin::ElementOf<S>, twin::ReduceResult<kType, twin::ElementOf<V>>>);
  ASCTWIN_ACCEPTED_IN_MODE(Reg::Reduce, kMode, twin::ElementOf<V>);
  twin::Reduce<kType, 1, kType != ReduceType::SUM>(__func__, dst, src, mask);
}

// One result for each 32-byte block. Sums of 16-bit integers have 32 bits.
template <ReduceType kType = ReduceType::SUM, class T = DefaultType,
          MaskMergeMode kMode = MaskMergeMode::ZEROING, twin::SingleRegister S,
          twin::SingleRegister V>
ASCTWIN_API void ReduceDataBlock(S& dst, const V& src, const MaskReg& mask) {
  ASCTWIN_ACCEPTED_IN_MODE(Reg::ReduceDataBlock, kMode, twin::ElementOf<V>);
  twin::Reduce<kType, twin::kBlocksPerRegister, /*kIndexed=*/false>(__func__, dst, src, mask);
}

template <PairReduce kType = PairReduce::SUM, class T = DefaultType,
          MaskMergeMode kMode = MaskMergeMode::ZEROING, twin::SingleRegister U>
ASCTWIN_API void PairReduceElem(U& dst, const U& src, const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE(PairReduceElem, twin::HalfOrFloat<twin::ElementOf<U>>);
  ASCTWIN_ACCEPTED_IN_MODE(Reg::PairReduceElem, kMode, twin::ElementOf<U>);
  twin::Reduce<ReduceType::SUM, twin::kLanesOf<U> / 2, /*kIndexed=*/false>(__func__, dst, src,
                                                                           mask);
}

// Adds to 128 counters, one for each byte value of the bin. ACCUMULATE counts smaller values too.
template <class T = DefaultType, class U = DefaultType, HistogramsBinType kBin,
          HistogramsType kType, twin::SingleRegister S, twin::SingleRegister V>
ASCTWIN_API void Histograms(V& dst, const S& src, const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE(Histograms, std::is_same_v<twin::ElementOf<S>, uint8_t> &&
                                       std::is_same_v<twin::ElementOf<V>, uint16_t>);
  ASCTWIN_ISSUE(twin::Masked<S>(twin::Opcode::kHistogram), dst, src, dst, mask);
  constexpr int kCounters = twin::kLanesOf<V>;
  uint16_t counts[2 * kCounters] = {};
  mask.bits.ForActive(1, [&](int lane) ASCTWIN_LAMBDA { ++counts[src.reg[0].bytes[lane]]; });
  if constexpr (kType == HistogramsType::ACCUMULATE) {
    for (int i = 1; i < 2 * kCounters; ++i) counts[i] += counts[i - 1];
  }
  twin::Register& totals = dst.reg[0];
  twin::Elementwise<twin::WrappingAddOp, uint16_t>(
      totals.bytes, twin::kRegisterBytes, twin::BytesOf(totals),
      reinterpret_cast<const uint8_t*>(counts + static_cast<int>(kBin) * kCounters));
  if constexpr (asctwin::kChecked) {
    if (twin::TaintedBytes(src.reg[0], mask, 1).AnyActive())
      twin::Fill<uint8_t>(totals.poison, 0xFF);
    totals.loads |= src.reg[0].loads | mask.loads;
  }
}

}  // namespace AscendC::Reg::inline ASCTWIN_ABI
