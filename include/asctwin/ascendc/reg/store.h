// Aligned stores from registers and masks to UB, and the barrier that orders them with loads.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/reg/execute.h"
#include "asctwin/ascendc/reg/load.h"
#include "asctwin/ascendc/reg/masks.h"
#include "asctwin/ascendc/reg/rearrange.h"

namespace AscendC::Reg {

enum class StoreDist {
  DIST_NORM,
  DIST_NORM_B8,
  DIST_NORM_B16,
  DIST_NORM_B32,
  DIST_FIRST_ELEMENT_B8,
  DIST_FIRST_ELEMENT_B16,
  DIST_FIRST_ELEMENT_B32,
  DIST_PACK_B16,
  DIST_PACK_B32,
  DIST_PACK_B64,
  DIST_PACK4_B32,
  DIST_INTLV_B8,
  DIST_INTLV_B16,
  DIST_INTLV_B32,
};

enum class MemType : unsigned {
  VEC_STORE = asctwin::device::kVectorStores,
  VEC_LOAD = asctwin::device::kVectorLoads,
  SCALAR_STORE = asctwin::device::kScalarStores,
  SCALAR_LOAD = asctwin::device::kScalarLoads,
  VEC_ALL = VEC_STORE | VEC_LOAD,
  SCALAR_ALL = SCALAR_STORE | SCALAR_LOAD,
};

}  // namespace AscendC::Reg

namespace asctwin::vec::inline ASCTWIN_ABI {

using AscendC::Reg::StoreDist;

struct StoreShape {
  enum Kind { kMasked, kFirst, kJoined };

  Kind kind;
  int width;      // Of an element in the register. 0 leaves that to its type.
  int ratio = 1;  // Only this fraction of each element is kept.
};

// In StoreDist's order.
inline constexpr StoreShape kStoreShapes[] = {
    {StoreShape::kMasked, 0},    {StoreShape::kMasked, 1},    {StoreShape::kMasked, 2},
    {StoreShape::kMasked, 4},    {StoreShape::kFirst, 1},     {StoreShape::kFirst, 2},
    {StoreShape::kFirst, 4},     {StoreShape::kMasked, 2, 2}, {StoreShape::kMasked, 4, 2},
    {StoreShape::kMasked, 8, 2}, {StoreShape::kMasked, 4, 4}, {StoreShape::kJoined, 1},
    {StoreShape::kJoined, 2},    {StoreShape::kJoined, 4},
};
template <StoreDist kDist>
inline constexpr StoreShape kStoreShape = kStoreShapes[static_cast<int>(kDist)];

// Stores the low 1/kRatio of each active element, densely. It packs them in place first.
template <int kWidth, int kRatio>
ASCTWIN_OUT_OF_LINE void StorePartly(const void* reg, uint8_t* address, Register& packed,
                                     MaskReg mask) {
  constexpr int kBytes = kRegisterBytes / kRatio;
  TaintByMask(packed, mask, kWidth);
  MoveBytes([](uint8_t* to, const uint8_t* from)
                ASCTWIN_LAMBDA { TakeEvery<kWidth / kRatio, kRatio>(to, from, kBytes); },
            packed, packed);
  const ByteMask active = PackBits<kRatio>(mask.bits.ActiveBytes(kWidth));
  if (kChecked && !active.AnyActive()) CheckIdleAddress(address, kBlockBytes);
  TraceStore(reg, address, packed, 0, kBytes, kBlockBytes, &active);
  CopyChosenBytes(address, packed.bytes, active);
}

template <int kWidth, int kRatio>
ASCTWIN_INLINE void StoreActive(const void* reg, void* address, const Register& src,
                                const MaskReg& mask) {
  auto* const to = static_cast<uint8_t*>(address);
  constexpr int kBytes = kRegisterBytes / kRatio;
  if (mask.bits.AllActive(kWidth) && !(kChecked && mask.poison.AnyActive(kWidth))) [[likely]] {
    if constexpr (kChecked) {
      device::Core& core = device::CurrentCore();
      const uint64_t loads = src.loads | mask.loads;
      auto* const batch = device::AddToBatch<device::AccessKind::kWrite, kBytes>(core, reg, to);
      uint8_t traced[kRegisterBytes];
      TakeEvery<kWidth / kRatio, kRatio>(batch != nullptr ? device::LocalShadow(to) : traced,
                                         src.poison, kBytes);
      if (batch != nullptr) {
        batch->loads |= loads;
      } else {
        device::TraceRegisterStore(core, {to, kBytes, kBlockBytes, nullptr, reg, loads}, traced);
      }
    }
    TakeEvery<kWidth / kRatio, kRatio>(to, src.bytes, kBytes);
  } else {
    // As in ZeroInactive, the call gets a copy.
    Register copy;
    Assign(copy, src);
    StorePartly<kWidth, kRatio>(kChecked ? reg : nullptr, to, copy, mask);
  }
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::Reg::inline ASCTWIN_ABI {

// DIST_FIRST_ELEMENT ignores the mask.
template <class T = DefaultType, StoreDist kDist = StoreDist::DIST_NORM, twin::AnyRegister U,
          class E>
ASCTWIN_API_INLINE void StoreAlign(E* dst, const U& src, const MaskReg& mask) {
  ASCTWIN_ENTER();
  constexpr twin::StoreShape kShape = twin::kStoreShape<kDist>;
  static_assert(kShape.kind != twin::StoreShape::kJoined, "DIST_INTLV stores two registers");
  if constexpr (U::REG_NUM == 2) {
    static_assert(kDist == StoreDist::DIST_NORM, "RegTraitNumTwo stores only by DIST_NORM");
    constexpr int kWidth = sizeof(twin::ElementOf<U>);
    ASCTWIN_ISSUE(twin::Masked<U>(twin::Opcode::kStore), twin::UbAt(dst, 2 * twin::kRegisterBytes),
                  src, mask);
    twin::Register halves[2];
    twin::InterleaveRegisters<kWidth / 2>(halves[0], halves[1], src.reg[0], src.reg[1]);
    const MaskReg masks[] = {twin::Unpacked<HighLowPart::LOWEST>(mask),
                             twin::Unpacked<HighLowPart::HIGHEST>(mask)};
    twin::StoreActive<kWidth, 1>(&src, dst, halves[0], masks[0]);
    twin::StoreActive<kWidth, 1>(&src, twin::Offset(dst, {twin::kRegisterBytes}), halves[1],
                                 masks[1]);
  } else if constexpr (kShape.kind == twin::StoreShape::kFirst) {
    ASCTWIN_ISSUE(twin::Unmasked<U>(twin::Opcode::kStore), twin::UbAt(dst, kShape.width), src);
    twin::StoreBytes(&src, dst, src.reg[0], 0, kShape.width, kShape.width);
  } else {
    constexpr int kWidth = kShape.width == 0 ? twin::kWidthOf<U> : kShape.width;
    ASCTWIN_ISSUE(twin::Masked<U, kWidth>(twin::Opcode::kStore),
                  twin::UbAt(dst, twin::kRegisterBytes / kShape.ratio), src, mask);
    twin::StoreActive<kWidth, kShape.ratio>(&src, dst, src.reg[0], mask);
  }
}

template <class T = DefaultType, PostLiteral kPost, StoreDist kDist = StoreDist::DIST_NORM,
          twin::AnyRegister U, class E>
ASCTWIN_API_INLINE void StoreAlign(E*& dst, const U& src, int32_t stride, const MaskReg& mask) {
  ASCTWIN_ENTER();
  StoreAlign<T, kDist>(twin::PostUpdate<kPost>(dst, stride), src, mask);
}

template <class T = DefaultType, StoreDist kDist = StoreDist::DIST_NORM, twin::AnyRegister U,
          class E>
ASCTWIN_API_INLINE void StoreAlign(E* dst, const U& src, AddrReg offset, const MaskReg& mask) {
  ASCTWIN_ENTER();
  StoreAlign<T, kDist>(twin::Offset(dst, offset), src, mask);
}

// Writes 512 bytes whatever the mask is.
template <class T = DefaultType, StoreDist kDist, twin::SingleRegister U, class E>
ASCTWIN_API_INLINE void StoreAlign(E* dst, const U& even, const U& odd, const MaskReg& /*mask*/) {
  ASCTWIN_ENTER();
  constexpr twin::StoreShape kShape = twin::kStoreShape<kDist>;
  static_assert(kShape.kind == twin::StoreShape::kJoined, "two registers store only by DIST_INTLV");
  ASCTWIN_ISSUE(twin::Unmasked<U>(twin::Opcode::kStore), twin::UbAt(dst, 2 * twin::kRegisterBytes),
                even, odd);
  const twin::Contents<2> both = twin::Interleaved<kShape.width>(even.reg[0], odd.reg[0]);
  twin::StoreBytes(&even, dst, both, 0, sizeof(both.bytes), twin::kBlockBytes);
}

template <class T = DefaultType, StoreDist kDist, twin::SingleRegister U, class E>
ASCTWIN_API_INLINE void StoreAlign(E* dst, const U& even, const U& odd, AddrReg offset,
                                   const MaskReg& mask) {
  ASCTWIN_ENTER();
  StoreAlign<T, kDist>(twin::Offset(dst, offset), even, odd, mask);
}

template <class T = DefaultType, DataCopyMode kMode, twin::SingleRegister U, class E>
ASCTWIN_API void StoreAlign(E* dst, const U& src, uint32_t block_stride, const MaskReg& mask) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Reg::StoreAlign, "DATA_BLOCK_COPY", twin::ElementOf<U>);
  ASCTWIN_ISSUE(twin::Masked<U>(twin::Opcode::kStridedStore),
                twin::UbAt(dst, twin::kRegisterBytes, block_stride), src, mask);
  const twin::ByteMask active = mask.bits.ActiveBytes(twin::kWidthOf<U>);
  if (asctwin::kChecked && !active.AnyActive()) twin::CheckIdleAddress(dst, twin::kBlockBytes);
  for (int block = 0; block < twin::kBlocksPerRegister; ++block) {
    const twin::ByteMask chosen = {{active.Block(block)}};
    if (!chosen.AnyActive()) continue;
    void* const address =
        twin::StepBlocks<PostLiteral::POST_MODE_NORMAL>(dst, block * block_stride);
    const int offset = block * twin::kBlockBytes;
    twin::TraceStore(&src, address, src.reg[0], offset, twin::kBlockBytes, twin::kBlockBytes,
                     &chosen);
    twin::CopyChosenBytes(static_cast<uint8_t*>(address), src.reg[0].bytes + offset, chosen);
  }
}

template <class T = DefaultType, DataCopyMode kMode, PostLiteral kPost, twin::SingleRegister U,
          class E>
ASCTWIN_API_INLINE void StoreAlign(E*& dst, const U& src, uint32_t block_stride,
                                   uint32_t repeat_stride, const MaskReg& mask) {
  ASCTWIN_ENTER();
  StoreAlign<T, kMode>(twin::StepBlocks<kPost>(dst, repeat_stride), src, block_stride, mask);
}

template <class T = DefaultType, MaskDist kDist = MaskDist::DIST_NORM, class E>
ASCTWIN_API void StoreAlign(E* dst, const MaskReg& src) {
  ASCTWIN_ENTER();
  static_assert(kDist == MaskDist::DIST_NORM || kDist == MaskDist::DIST_PACK,
                "a mask stores only by DIST_NORM or DIST_PACK");
  constexpr int kRatio = kDist == MaskDist::DIST_PACK ? 2 : 1;
  constexpr int kBytes = sizeof(twin::ByteMask) / kRatio;
  ASCTWIN_ISSUE(twin::Untyped(twin::Opcode::kStore), twin::UbAt(dst, kBytes), src);
  twin::StoreBytes(&src, dst, twin::StoredBits<kRatio>(src), 0, kBytes, kBytes);
}

// A mask's stride counts bytes.
template <class T = DefaultType, PostLiteral kPost, MaskDist kDist = MaskDist::DIST_NORM, class E>
ASCTWIN_API_INLINE void StoreAlign(E*& dst, const MaskReg& src, int32_t stride) {
  ASCTWIN_ENTER();
  StoreAlign<T, kDist>(twin::PostUpdate<kPost>(dst, stride / static_cast<int32_t>(sizeof(E))), src);
}

template <class T = DefaultType, MaskDist kDist = MaskDist::DIST_NORM, class E>
ASCTWIN_API_INLINE void StoreAlign(E* dst, const MaskReg& src, AddrReg offset) {
  ASCTWIN_ENTER();
  StoreAlign<T, kDist>(twin::Offset(dst, offset), src);
}

// A CPU runs the accesses in order anyway, so only the checker has a use for this.
template <MemType kEarlier, MemType kLater>
ASCTWIN_API_INLINE void LocalMemBar() {
  ASCTWIN_ENTER();
  ASCTWIN_EMIT(OnMemoryBarrier, static_cast<unsigned>(kEarlier), static_cast<unsigned>(kLater));
}

}  // namespace AscendC::Reg::inline ASCTWIN_ABI
