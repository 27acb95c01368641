// SIMD over a register's worth of untyped bytes: masking, and moving elements about.
// No pointer needs alignment. Unless a function says otherwise, its result overlaps no source.
#pragma once

#include <hwy/highway.h>

#include <cstdint>

#include "asctwin/ascendc/language/number_types.h"
#include "asctwin/device/mode.h"
#include "asctwin/device/vector/byte_mask.h"

// For what is too rare or too large to inline, and must still bypass the raw-pointer hooks.
#define ASCTWIN_OUT_OF_LINE inline __attribute__((noinline, no_sanitize("thread")))

namespace asctwin::vec::inline ASCTWIN_ABI {

static_assert(HWY_TARGET != HWY_SCALAR && !HWY_HAVE_SCALABLE,
              "kernels need fixed-width SIMD: build with `asctwin cc`, which picks the CPU flags");

namespace hn = hwy::HWY_NAMESPACE;

template <class Lane>
using Tag = hn::ScalableTag<Lane>;
template <int kWidth>
using UnsignedTag = Tag<UnsignedOfSize<kWidth>>;

// A register is handled in chunks of one CPU vector.
inline constexpr int kChunkBytes = hn::MaxLanes(Tag<uint8_t>());

template <class T>
ASCTWIN_INLINE T Read(const uint8_t* bytes, int64_t index = 0) {
  T value;
  __builtin_memcpy(&value, bytes + index * static_cast<int64_t>(sizeof(T)), sizeof(T));
  return value;
}

template <class T>
ASCTWIN_INLINE void Write(uint8_t* bytes, int64_t index, T value) {
  __builtin_memcpy(bytes + index * static_cast<int64_t>(sizeof(T)), &value, sizeof(T));
}

template <class D>
ASCTWIN_INLINE hn::Vec<D> LoadChunk(D d, const uint8_t* bytes) {
  return hn::BitCast(d, hn::LoadU(hn::Repartition<uint8_t, D>(), bytes));
}

template <class V>
ASCTWIN_INLINE void StoreChunk(V chunk, uint8_t* bytes) {
  const hn::Repartition<uint8_t, hn::DFromV<V>> d8;
  hn::StoreU(hn::BitCast(d8, chunk), d8, bytes);
}

// Calls body(offset) for each chunk.
template <class Body>
ASCTWIN_INLINE void ForChunks(int64_t bytes, Body body) {
#if !ASCTWIN_CHECKED && !defined(__clang__)
#pragma GCC unroll 8
#endif
  for (int64_t at = 0; at < bytes; at += kChunkBytes) body(at);
}

// `dst` may be `src`.
ASCTWIN_INLINE void CopyChunks(uint8_t* dst, const uint8_t* src, int bytes = kRegisterBytes) {
  ForChunks(bytes, [&](int64_t at) ASCTWIN_LAMBDA {
    StoreChunk(LoadChunk(Tag<uint8_t>(), src + at), dst + at);
  });
}

template <class T>
ASCTWIN_INLINE void Fill(uint8_t* dst, T value, int bytes = kRegisterBytes) {
  const auto chunk = hn::Set(UnsignedTag<sizeof(T)>(), CodeOf(value));
  ForChunks(bytes, [&](int64_t at) ASCTWIN_LAMBDA { StoreChunk(chunk, dst + at); });
}

ASCTWIN_INLINE auto ChunkOfMask(const ByteMask& mask, int64_t at) {
  // Highway may read eight bytes whatever the vector's width.
  const uint64_t bits = mask.words[at / 64] >> at % 64;
  return hn::LoadMaskBits(Tag<uint8_t>(), reinterpret_cast<const uint8_t*>(&bits));
}

// 0xFF for each set bit, else 0.
ASCTWIN_OUT_OF_LINE void BytesFromMask(uint8_t* dst, ByteMask mask) {
  ForChunks(kRegisterBytes, [&](int64_t at) ASCTWIN_LAMBDA {
    StoreChunk(hn::VecFromMask(Tag<uint8_t>(), ChunkOfMask(mask, at)), dst + at);
  });
}

// A set bit for each byte that is not 0.
ASCTWIN_INLINE ByteMask MaskFromBytes(const uint8_t* src) {
  const Tag<uint8_t> d;
  ByteMask zeros = {};
  ForChunks(kRegisterBytes, [&](int64_t at) ASCTWIN_LAMBDA {
    uint64_t bits = 0;
    hn::StoreMaskBits(d, hn::Eq(LoadChunk(d, src + at), hn::Zero(d)),
                      reinterpret_cast<uint8_t*>(&bits));
    zeros.words[at / 64] |= bits << at % 64;
  });
  return ~zeros;
}

ASCTWIN_INLINE bool IsAllZero(const uint8_t* src) {
  const Tag<uint8_t> d;
  auto any = hn::Zero(d);
  ForChunks(kRegisterBytes,
            [&](int64_t at) ASCTWIN_LAMBDA { any = hn::Or(any, LoadChunk(d, src + at)); });
  return hn::AllTrue(d, hn::Eq(any, hn::Zero(d)));
}

ASCTWIN_OUT_OF_LINE void ZeroOtherBytes(uint8_t* dst, ByteMask kept) {
  ForChunks(kRegisterBytes, [&](int64_t at) ASCTWIN_LAMBDA {
    StoreChunk(hn::IfThenElseZero(ChunkOfMask(kept, at), LoadChunk(Tag<uint8_t>(), dst + at)),
               dst + at);
  });
}

// `dst` may be either source.
ASCTWIN_INLINE void SelectBytes(uint8_t* dst, const ByteMask& mask, const uint8_t* if_set,
                                const uint8_t* if_clear) {
  const Tag<uint8_t> d;
  ForChunks(kRegisterBytes, [&](int64_t at) ASCTWIN_LAMBDA {
    StoreChunk(hn::IfThenElse(ChunkOfMask(mask, at), LoadChunk(d, if_set + at),
                              LoadChunk(d, if_clear + at)),
               dst + at);
  });
}

// Does not touch a 32-byte block of `dst` that has no chosen byte.
ASCTWIN_OUT_OF_LINE void CopyChosenBytes(uint8_t* dst, const uint8_t* src, ByteMask chosen) {
  const hn::CappedTag<uint8_t, kBlockBytes> d;
  constexpr int kStep = hn::MaxLanes(d);
  for (int at = 0; at < kRegisterBytes; at += kStep) {
    const uint64_t bits = chosen.words[at / 64] >> at % 64 & ((uint64_t{1} << kStep) - 1);
    if (bits == 0) continue;
    const auto mask = hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&bits));
    StoreChunk(hn::IfThenElse(mask, LoadChunk(d, src + at), LoadChunk(d, dst + at)), dst + at);
  }
}

template <int kWidth>
ASCTWIN_INLINE void ZeroInactive(uint8_t* dst, const ByteMask& mask) {
  if (mask.AllActive(kWidth)) [[likely]]
    return;
  if constexpr (kChecked) return ZeroOtherBytes(dst, mask.ActiveBytes(kWidth));
  // While no call sees its address, the compiler can keep a register's bytes out of memory.
  alignas(kChunkBytes) uint8_t copy[kRegisterBytes];
  CopyChunks(copy, dst);
  ZeroOtherBytes(copy, mask.ActiveBytes(kWidth));
  CopyChunks(dst, copy);
}

template <int kWidth>
ASCTWIN_INLINE void CopyActive(uint8_t* dst, const uint8_t* src, const ByteMask& mask) {
  if (mask.AllActive(kWidth)) [[likely]] {
    CopyChunks(dst, src);
  } else {
    SelectBytes(dst, mask.ActiveBytes(kWidth), src, dst);
  }
}

// One chunk of every kStride-th element, from kStride chunks.
template <int kWidth, int kStride, int kPhase>
ASCTWIN_INLINE hn::Vec<UnsignedTag<kWidth>> EveryNth(const uint8_t* src) {
  const UnsignedTag<kWidth> d;
  if constexpr (kStride == 1) {
    return LoadChunk(d, src);
  } else {
    constexpr int kHalf = kStride / 2;
    const auto low = EveryNth<kWidth, kHalf, kPhase % kHalf>(src);
    const auto high = EveryNth<kWidth, kHalf, kPhase % kHalf>(src + kHalf * kChunkBytes);
    if constexpr (kPhase < kHalf) {
      return hn::ConcatEven(d, high, low);
    } else {
      return hn::ConcatOdd(d, high, low);
    }
  }
}

// dst[i] = src[i * kStride + kPhase], for `bytes` of dst, in whole chunks. `dst` may be `src`.
template <int kWidth, int kStride, int kPhase = 0>
ASCTWIN_INLINE void TakeEvery(uint8_t* dst, const uint8_t* src, int bytes) {
  ForChunks(bytes, [&](int64_t at) ASCTWIN_LAMBDA {
    StoreChunk(EveryNth<kWidth, kStride, kPhase>(src + at * kStride), dst + at);
  });
}

// dst = a[0], b[0], a[1], b[1] and so on, from `bytes` of each source.
template <int kWidth>
ASCTWIN_INLINE void Interleave(uint8_t* dst, const uint8_t* a, const uint8_t* b,
                               int bytes = kRegisterBytes) {
  const UnsignedTag<kWidth> d;
  ForChunks(bytes, [&](int64_t at) ASCTWIN_LAMBDA {
    alignas(kChunkBytes) UnsignedOfSize<kWidth> pair[2 * kChunkBytes / kWidth];
    hn::StoreInterleaved2(LoadChunk(d, a + at), LoadChunk(d, b + at), d, pair);
    CopyChunks(dst + 2 * at, reinterpret_cast<const uint8_t*>(pair), 2 * kChunkBytes);
  });
}

// One chunk of `Wide` lanes from as many narrower integers, extended by their own signedness.
template <class Wide, class Narrow>
ASCTWIN_INLINE hn::Vec<Tag<Wide>> LoadWidened(const uint8_t* src) {
  const Tag<Wide> d;
  const auto narrow = LoadChunk(hn::Rebind<Narrow, Tag<Wide>>(), src);
  if constexpr (sizeof(Wide) == sizeof(Narrow)) {
    return narrow;
  } else if constexpr (sizeof(Wide) == 8 && sizeof(Narrow) < 4) {
    return hn::PromoteTo(d, hn::PromoteTo(hn::Rebind<uint32_t, Tag<Wide>>(), narrow));
  } else {
    return hn::PromoteTo(d, narrow);
  }
}

// Fills a register.
template <class Wide, class Narrow>
ASCTWIN_INLINE void Widen(uint8_t* dst, const uint8_t* src) {
  ForChunks(kRegisterBytes, [&](int64_t at) ASCTWIN_LAMBDA {
    StoreChunk(LoadWidened<Wide, Narrow>(src + at / (sizeof(Wide) / sizeof(Narrow))), dst + at);
  });
}

// Fills a mask with the first bits of `src`, each kTimes over.
template <int kTimes>
ASCTWIN_INLINE ByteMask RepeatBits(const uint8_t* src) {
  ByteMask packed = {};
  __builtin_memcpy(packed.words, src, sizeof(packed) / kTimes);
  if constexpr (kTimes == 1) {
    return packed;
  } else {
    uint8_t narrow[kRegisterBytes];
    uint8_t wide[kRegisterBytes];
    BytesFromMask(narrow, packed);
    Widen<UnsignedOfSize<kTimes>, uint8_t>(wide, narrow);
    return MaskFromBytes(wide).ActiveBytes(kTimes);
  }
}

// The first bit of each element, packed into the low end. The rest is clear.
template <int kWidth>
ASCTWIN_INLINE ByteMask PackBits(const ByteMask& mask) {
  if constexpr (kWidth == 1) {
    return mask;
  } else {
    uint8_t bytes[kRegisterBytes];
    BytesFromMask(bytes, mask);
    TakeEvery<1, kWidth>(bytes, bytes, kRegisterBytes / kWidth);
    return MaskFromBytes(bytes) & ByteMask::First(kRegisterBytes / kWidth);
  }
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI
