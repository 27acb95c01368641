// Aligned loads from UB into registers and masks. A contiguous load has no mask.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/reg/execute.h"
#include "asctwin/ascendc/reg/masks.h"

namespace AscendC::Reg {

enum class LoadDist {
  DIST_NORM,
  DIST_BRC_B8,
  DIST_BRC_B16,
  DIST_BRC_B32,
  DIST_US_B8,
  DIST_US_B16,
  DIST_DS_B8,
  DIST_DS_B16,
  DIST_UNPACK_B8,
  DIST_UNPACK_B16,
  DIST_UNPACK_B32,
  DIST_UNPACK4_B8,
  DIST_BLK,
  DIST_E2B_B16,
  DIST_E2B_B32,
  DIST_DINTLV_B8,
  DIST_DINTLV_B16,
  DIST_DINTLV_B32,
};

}  // namespace AscendC::Reg

namespace asctwin::vec::inline ASCTWIN_ABI {

using AscendC::Reg::LoadDist;

struct LoadShape {
  enum Kind { kPlain, kBroadcast, kTwice, kEveryOther, kWiden, kBlock, kToBlocks, kSplit };

  Kind kind;
  int width;  // Of an element in UB.
  int bytes;  // Read from UB.
};

// In LoadDist's order.
inline constexpr LoadShape kLoadShapes[] = {
    {LoadShape::kPlain, 1, 256},      {LoadShape::kBroadcast, 1, 1},
    {LoadShape::kBroadcast, 2, 2},    {LoadShape::kBroadcast, 4, 4},
    {LoadShape::kTwice, 1, 128},      {LoadShape::kTwice, 2, 128},
    {LoadShape::kEveryOther, 1, 512}, {LoadShape::kEveryOther, 2, 512},
    {LoadShape::kWiden, 1, 128},      {LoadShape::kWiden, 2, 128},
    {LoadShape::kWiden, 4, 128},      {LoadShape::kWiden, 1, 64},
    {LoadShape::kBlock, 1, 32},       {LoadShape::kToBlocks, 2, 16},
    {LoadShape::kToBlocks, 4, 32},    {LoadShape::kSplit, 1, 512},
    {LoadShape::kSplit, 2, 512},      {LoadShape::kSplit, 4, 512},
};
template <LoadDist kDist>
inline constexpr LoadShape kLoadShape = kLoadShapes[static_cast<int>(kDist)];

constexpr int AlignmentOf(int bytes) { return bytes < kBlockBytes ? bytes : kBlockBytes; }

template <LoadDist kDist>
ASCTWIN_INLINE void Distribute(uint8_t* dst, const uint8_t* src) {
  constexpr LoadShape kShape = kLoadShape<kDist>;
  using Code = UnsignedOfSize<kShape.width>;
  if constexpr (kShape.kind == LoadShape::kPlain) {
    CopyChunks(dst, src);
  } else if constexpr (kShape.kind == LoadShape::kBroadcast) {
    Fill(dst, Read<Code>(src));
  } else if constexpr (kShape.kind == LoadShape::kTwice) {
    Interleave<kShape.width>(dst, src, src, kShape.bytes);
  } else if constexpr (kShape.kind == LoadShape::kEveryOther) {
    TakeEvery<kShape.width, 2>(dst, src, kRegisterBytes);
  } else if constexpr (kShape.kind == LoadShape::kWiden) {
    Widen<UnsignedOfSize<kShape.width * kRegisterBytes / kShape.bytes>, Code>(dst, src);
  } else if constexpr (kShape.kind == LoadShape::kBlock) {
    for (int at = 0; at < kRegisterBytes; at += kBlockBytes) {
      __builtin_memcpy(dst + at, src, kBlockBytes);
    }
  } else {
    static_assert(kShape.kind == LoadShape::kToBlocks, "DIST_DINTLV loads two registers");
    const hn::CappedTag<Code, kBlockBytes / sizeof(Code)> d;
    for (int at = 0; at < kRegisterBytes; at += hn::MaxLanes(d) * sizeof(Code)) {
      StoreChunk(hn::Set(d, Read<Code>(src, at / kBlockBytes)), dst + at);
    }
  }
}

// As many bytes as `to` holds.
template <class To>
ASCTWIN_INLINE void LoadPlain(To& to, const void* reg, const void* address, int alignment) {
  LoadBytes<sizeof(to.bytes)>(to, reg, address, alignment,
                              [](uint8_t* dst, const uint8_t* src)
                                  ASCTWIN_LAMBDA { CopyChunks(dst, src, sizeof(To::bytes)); });
}

template <class R>
ASCTWIN_INLINE void LoadWhole(R& dst, const void* address, int alignment) {
  WriteFlat(dst, [&](auto& flat) ASCTWIN_LAMBDA { LoadPlain(flat, &dst, address, alignment); });
}

// `address`, which then moves on by `stride` elements.
template <AscendC::Reg::PostLiteral kPost, class T>
ASCTWIN_INLINE T* PostUpdate(T*& address, int64_t stride) {
  static_assert(kPost == AscendC::Reg::PostLiteral::POST_MODE_UPDATE,
                "this form takes only POST_MODE_UPDATE");
  T* const before = address;
  address += stride;
  return before;
}

// POST_MODE_NORMAL adds the blocks first, and leaves `address` alone.
template <AscendC::Reg::PostLiteral kPost, class T>
ASCTWIN_INLINE T* StepBlocks(T*& address, uint32_t blocks) {
  const int64_t stride =
      static_cast<int32_t>(blocks) * static_cast<int64_t>(kBlockBytes / sizeof(T));
  if constexpr (kPost == AscendC::Reg::PostLiteral::POST_MODE_NORMAL) {
    return address + stride;
  } else {
    return PostUpdate<kPost>(address, stride);
  }
}

template <class T>
ASCTWIN_INLINE T* Offset(T* address, AscendC::Reg::AddrReg offset) {
  return reinterpret_cast<T*>(reinterpret_cast<intptr_t>(address) + offset.bytes);
}

// Reads kBytes, none of which may be past the data, into `to` at `offset`.
template <int kBytes, class To>
ASCTWIN_INLINE void LoadPiece(To& to, int offset, const void* reg, const void* address) {
  if constexpr (kChecked) {
    constexpr ByteMask kActive = ByteMask::First(kBytes);
    to.loads |= device::TraceRegisterLoad(
        device::CurrentCore(),
        {address, kBytes, kBytes, kActive.words, reg, 0, to.poison + offset});
  }
  __builtin_memcpy(to.bytes + offset, address, kBytes);
}

template <class To>
ASCTWIN_INLINE void Clear(To& to) {
  MoveBytes([](uint8_t* dst) ASCTWIN_LAMBDA { Fill<uint8_t>(dst, 0, sizeof(To::bytes)); }, to);
}

// Reads the blocks that have an active byte from address_of(block). The others become zero.
template <class AddressOf>
ASCTWIN_INLINE void LoadBlocks(Register& to, const void* reg, const ByteMask& active,
                               AddressOf address_of) {
  Clear(to);
  for (int block = 0; block < kBlocksPerRegister; ++block) {
    if (active.Block(block) != 0)
      LoadPiece<kBlockBytes>(to, block * kBlockBytes, reg, address_of(block));
  }
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::Reg::inline ASCTWIN_ABI {

template <class T>
ASCTWIN_INLINE AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0,
                                     uint32_t stride1 = 0, uint16_t index2 = 0,
                                     uint32_t stride2 = 0, uint16_t index3 = 0,
                                     uint32_t stride3 = 0) {
  const uint32_t elements =
      index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3;
  return {static_cast<int32_t>(elements * sizeof(T))};
}

template <class T = DefaultType, LoadDist kDist = LoadDist::DIST_NORM, twin::AnyRegister U, class E>
ASCTWIN_API_INLINE void LoadAlign(U& dst, E* src) {
  ASCTWIN_ENTER();
  constexpr int kBytes = twin::kLoadShape<kDist>.bytes;
  ASCTWIN_ISSUE(twin::Unmasked<U>(twin::Opcode::kLoad), dst, twin::UbAt(src, U::REG_NUM * kBytes));
  if constexpr (U::REG_NUM == 2) {
    static_assert(kDist == LoadDist::DIST_NORM, "RegTraitNumTwo loads only by DIST_NORM");
    twin::LoadWhole(dst, src, twin::kBlockBytes);
  } else {
    twin::LoadBytes<kBytes>(dst.reg[0], &dst, src, twin::AlignmentOf(kBytes),
                            [](uint8_t* to, const uint8_t* from)
                                ASCTWIN_LAMBDA { twin::Distribute<kDist>(to, from); });
  }
}

template <class T = DefaultType, PostLiteral kPost, LoadDist kDist = LoadDist::DIST_NORM,
          twin::AnyRegister U, class E>
ASCTWIN_API_INLINE void LoadAlign(U& dst, E*& src, int32_t stride) {
  ASCTWIN_ENTER();
  LoadAlign<T, kDist>(dst, twin::PostUpdate<kPost>(src, stride));
}

template <class T = DefaultType, LoadDist kDist = LoadDist::DIST_NORM, twin::AnyRegister U, class E>
ASCTWIN_API_INLINE void LoadAlign(U& dst, E* src, AddrReg offset) {
  ASCTWIN_ENTER();
  LoadAlign<T, kDist>(dst, twin::Offset(src, offset));
}

template <class T = DefaultType, LoadDist kDist, twin::SingleRegister U, class E>
ASCTWIN_API_INLINE void LoadAlign(U& even, U& odd, E* src) {
  ASCTWIN_ENTER();
  constexpr twin::LoadShape kShape = twin::kLoadShape<kDist>;
  static_assert(kShape.kind == twin::LoadShape::kSplit, "two registers load only by DIST_DINTLV");
  ASCTWIN_ISSUE(twin::Unmasked<U>(twin::Opcode::kLoad, 2), even, odd,
                twin::UbAt(src, kShape.bytes));
  twin::Contents<2> both;
  twin::LoadPlain(both, &even, src, twin::kBlockBytes);
  twin::Deinterleave<kShape.width>(even.reg[0], odd.reg[0], both);
}

template <class T = DefaultType, PostLiteral kPost, LoadDist kDist, twin::SingleRegister U, class E>
ASCTWIN_API_INLINE void LoadAlign(U& even, U& odd, E*& src, int32_t stride) {
  ASCTWIN_ENTER();
  LoadAlign<T, kDist>(even, odd, twin::PostUpdate<kPost>(src, stride));
}

template <class T = DefaultType, LoadDist kDist, twin::SingleRegister U, class E>
ASCTWIN_API_INLINE void LoadAlign(U& even, U& odd, E* src, AddrReg offset) {
  ASCTWIN_ENTER();
  LoadAlign<T, kDist>(even, odd, twin::Offset(src, offset));
}

// A block is read whole if any of its elements is active, and is zero otherwise.
template <class T = DefaultType, DataCopyMode kMode, twin::SingleRegister U, class E>
ASCTWIN_API void LoadAlign(U& dst, E* src, uint32_t block_stride, const MaskReg& mask) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Reg::LoadAlign, "DATA_BLOCK_COPY", twin::ElementOf<U>);
  ASCTWIN_ISSUE(twin::Masked<U>(twin::Opcode::kStridedLoad), dst,
                twin::UbAt(src, twin::kRegisterBytes, block_stride), mask);
  if (asctwin::kChecked && !mask.bits.AnyActive(twin::kWidthOf<U>))
    twin::CheckIdleAddress(src, twin::kBlockBytes);
  twin::LoadBlocks(
      dst.reg[0], &dst, mask.bits.ActiveBytes(twin::kWidthOf<U>), [&](int block) ASCTWIN_LAMBDA {
        return twin::StepBlocks<PostLiteral::POST_MODE_NORMAL>(src, block * block_stride);
      });
}

template <class T = DefaultType, DataCopyMode kMode, PostLiteral kPost, twin::SingleRegister U,
          class E>
ASCTWIN_API_INLINE void LoadAlign(U& dst, E*& src, uint32_t block_stride, uint32_t repeat_stride,
                                  const MaskReg& mask) {
  ASCTWIN_ENTER();
  LoadAlign<T, kMode>(dst, twin::StepBlocks<kPost>(src, repeat_stride), block_stride, mask);
}

template <class T = DefaultType, MaskDist kDist = MaskDist::DIST_NORM, class E>
ASCTWIN_API void LoadAlign(MaskReg& dst, E* src) {
  ASCTWIN_ENTER();
  static_assert(kDist != MaskDist::DIST_PACK, "DIST_PACK is for stores");
  constexpr int kBytes = kDist == MaskDist::DIST_US ? 16 : kDist == MaskDist::DIST_DS ? 64 : 32;
  ASCTWIN_ISSUE(twin::Untyped(twin::Opcode::kLoad), dst, twin::UbAt(src, kBytes));
  twin::Register stored;
  twin::LoadBytes<kBytes>(stored, &dst, src, twin::AlignmentOf(kBytes),
                          [](uint8_t* to, const uint8_t* from)
                              ASCTWIN_LAMBDA { __builtin_memcpy(to, from, kBytes); });
  dst = twin::MaskFromStoredBits < kDist == MaskDist::DIST_US ? 2 : 1 > (stored);
  if constexpr (kDist == MaskDist::DIST_DS) {
    const MaskReg high = twin::MaskFromStoredBits<1>(stored, kBytes / 2);
    dst = twin::Either(twin::Packed<HighLowPart::LOWEST>(dst),
                       twin::Packed<HighLowPart::HIGHEST>(high));
  }
}

// A mask's stride counts bytes.
template <class T = DefaultType, PostLiteral kPost, MaskDist kDist = MaskDist::DIST_NORM, class E>
ASCTWIN_API_INLINE void LoadAlign(MaskReg& dst, E*& src, int32_t stride) {
  ASCTWIN_ENTER();
  LoadAlign<T, kDist>(dst, twin::PostUpdate<kPost>(src, stride / static_cast<int32_t>(sizeof(E))));
}

template <class T = DefaultType, MaskDist kDist = MaskDist::DIST_NORM, class E>
ASCTWIN_API_INLINE void LoadAlign(MaskReg& dst, E* src, AddrReg offset) {
  ASCTWIN_ENTER();
  LoadAlign<T, kDist>(dst, twin::Offset(src, offset));
}

}  // namespace AscendC::Reg::inline ASCTWIN_ABI
