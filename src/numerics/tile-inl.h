// SIMD loads from a tile and stores to one.

// Highway includes this once per target, so the guard toggles.
#if defined(ASCTWIN_NUMERICS_TILE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCTWIN_NUMERICS_TILE_INL_H
#undef ASCTWIN_NUMERICS_TILE_INL_H
#else
#define ASCTWIN_NUMERICS_TILE_INL_H
#endif

#include <hwy/highway.h>

#include "asctwin/numerics/convert-inl.h"
#include "numerics/tile.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {

using F32Tag = hn::ScalableTag<float>;
using F32Lanes = hn::Vec<F32Tag>;

// One prefetch for each line will do, where the compiler can tell without a branch.
HWY_INLINE bool IsKnownWithinLine(int64_t offset) {
  const bool within_line = (offset & (kCacheLineBytes - 1)) != 0;
  return __builtin_constant_p(within_line) && within_line;
}

// Keeps memory busy while a tile's later stages, which read nothing from it, run. It fetches into
// L2: waiting for memory in L1's few miss buffers would hold up the loads of per-channel scales.
// Reading one group of pages fetches the next but one, kBytes from each page in turn: hardware
// follows a stream per page, and one stream does not fill a server core's path to memory.
template <uintptr_t kBytes = kCacheLineBytes>
HWY_INLINE void PrefetchAhead(TileInput tile, int64_t offset) {
  constexpr uintptr_t kPageBytes = 4096;
  constexpr uintptr_t kPages = 8;
  constexpr uintptr_t kGroupBytes = kPages * kPageBytes;
  constexpr int kIntoL2 = 2;
  if (IsKnownWithinLine(offset) || !tile.prefetch) return;
  const uintptr_t address = reinterpret_cast<uintptr_t>(tile.data) + offset;
  const uintptr_t group = (address & -kGroupBytes) + 2 * kGroupBytes;
  const uintptr_t page = address / kBytes % kPages;
  const uintptr_t in_page = address / kPages % kPageBytes & -kBytes;
  const uintptr_t ahead = group + page * kPageBytes + in_page;
#pragma GCC unroll 4
  for (uintptr_t line = 0; line < kBytes; line += kCacheLineBytes) {
    __builtin_prefetch(reinterpret_cast<const void*>(ahead + line), 0, kIntoL2);
  }
}

// For kCount elements at once. Apart from their loads, its branch does not keep the compiler from
// interleaving their work.
template <Dtype kDtype, int64_t kCount>
HWY_INLINE void PrefetchLines(TileInput tile, int64_t first) {
  PrefetchAhead<std::max(kCount * ItemBytes(kDtype), kCacheLineBytes)>(tile,
                                                                       first * ItemBytes(kDtype));
}

// Goes through bytes, which have no alignment to violate.
template <class D>
HWY_INLINE hn::Vec<D> LoadLanes(D d, TileInput tile, int64_t index) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(tile.data) + index * sizeof(hn::TFromD<D>);
  return hn::BitCast(d, hn::LoadU(hn::Repartition<uint8_t, D>(), bytes));
}

template <class D>
HWY_INLINE hn::Vec<D> LoadLanes(D d, OperandTile tile, int64_t index) {
  return LoadLanes(d, tile.data, index & tile.index_mask);
}

template <class V>
HWY_INLINE void StoreBytes(V v, std::byte* address) {
  const hn::Repartition<uint8_t, hn::DFromV<V>> d8;
  hn::StoreU(hn::BitCast(d8, v), d8, reinterpret_cast<uint8_t*>(address));
}

template <class V>
HWY_INLINE void StoreLanes(V v, TileOutput out, int64_t byte_offset) {
  if (!out.bypass_cache) {
    // A store that misses holds up those after it, where a prefetch does not.
    constexpr int64_t kBytesAhead = 1024;
    const uintptr_t ahead = reinterpret_cast<uintptr_t>(out.data) + byte_offset + kBytesAhead;
    if (!IsKnownWithinLine(byte_offset)) __builtin_prefetch(reinterpret_cast<const void*>(ahead));
    return StoreBytes(v, out.data + byte_offset);
  }
  const hn::Repartition<uint32_t, hn::DFromV<V>> d;
  hn::Stream(hn::BitCast(d, v), d, reinterpret_cast<uint32_t*>(out.data + byte_offset));
}

// One code per unsigned lane.
template <Dtype kDtype, class DU>
HWY_INLINE hn::Vec<DU> LoadCodes(DU du, TileInput tile, int64_t index) {
  using Item = hwy::UnsignedFromSize<ItemBytes(kDtype)>;
  const auto items = LoadLanes(hn::Rebind<Item, DU>(), tile, index);
  if constexpr (sizeof(Item) == sizeof(hn::TFromD<DU>)) {
    return items;
  } else if constexpr (Bits(kDtype) == 4) {
    return hn::And(hn::PromoteTo(du, items), Splat(du, CodeMask(kDtype)));
  } else {
    return hn::PromoteTo(du, items);
  }
}

// Exact. A NaN gives any NaN.
template <Dtype kDtype>
HWY_INLINE F32Lanes WidenLanes(TileInput tile, int64_t index) {
  if constexpr (kDtype == Dtype::kF16) {
    const auto codes = LoadLanes(hn::Rebind<uint16_t, F32Tag>(), tile, index);
    return hn::PromoteTo(F32Tag(), hn::BitCast(hn::Rebind<hwy::float16_t, F32Tag>(), codes));
  } else {
    return Decode<kDtype>(LoadCodes<kDtype>(hn::RebindToUnsigned<F32Tag>(), tile, index));
  }
}

// The same, and it prefetches.
template <Dtype kDtype>
HWY_INLINE F32Lanes LoadAsF32(TileInput tile, int64_t index) {
  PrefetchAhead(tile, index * ItemBytes(kDtype));
  return WidenLanes<kDtype>(tile, index);
}

// The lower halves of all 32-bit lanes, then the upper halves.
template <class VU>
HWY_INLINE auto Unzip(VU pairs) {
  const hn::Repartition<uint16_t, hn::DFromV<VU>> d16;
  const auto halves = hn::BitCast(d16, pairs);
#if HWY_TARGET == HWY_AVX2
  const __m256i order = _mm256_broadcastsi128_si256(
      _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15));
  return decltype(halves){_mm256_permute4x64_epi64(_mm256_shuffle_epi8(halves.raw, order), 0xD8)};
#else
  return hn::ConcatEven(d16, hn::BitCast(d16, hn::ShiftRight<16>(pairs)), halves);
#endif
}

// One vector of kBytes-wide items from consecutive vectors of codes, starting at `index`.
template <size_t kBytes, class CodesAt>
HWY_INLINE auto PackCodes(const CodesAt& codes_at, int64_t index) {
  using Codes = decltype(codes_at(index));
  const hn::ScalableTag<hwy::UnsignedFromSize<kBytes>> d;
  [[maybe_unused]] constexpr int64_t kLanes = hn::MaxLanes(decltype(d)());
  if constexpr (kBytes == sizeof(hn::TFromV<Codes>)) {
    return hn::BitCast(d, codes_at(index));
#if HWY_TARGET == HWY_AVX2
    // Highway 1.0.3 has no two-vector pack, and its ConcatEven takes three times the instructions.
  } else if constexpr (sizeof(hn::TFromV<Codes>) == 2) {
    const __m256i bytes = _mm256_packus_epi16(codes_at(index).raw, codes_at(index + 16).raw);
    return hn::Vec<decltype(d)>{_mm256_permute4x64_epi64(bytes, 0xD8)};
  } else if constexpr (sizeof(hn::TFromV<Codes>) == 4) {
    const auto pack_two = [&](int64_t at) HWY_ATTR {
      return _mm256_packus_epi32(codes_at(at).raw, codes_at(at + 8).raw);
    };
    if constexpr (kBytes == 2) {
      return hn::Vec<decltype(d)>{_mm256_permute4x64_epi64(pack_two(index), 0xD8)};
    } else {
      const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
      const __m256i bytes = _mm256_packus_epi16(pack_two(index), pack_two(index + 16));
      return hn::Vec<decltype(d)>{_mm256_permutevar8x32_epi32(bytes, order)};
    }
#elif HWY_TARGET == HWY_AVX3
  } else if constexpr (kBytes == 1 && sizeof(hn::TFromV<Codes>) == 4) {
    const auto pack_two = [&](int64_t at) HWY_ATTR {
      return _mm512_packus_epi32(codes_at(at).raw, codes_at(at + 16).raw);
    };
    const __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    const __m512i bytes = _mm512_packus_epi16(pack_two(index), pack_two(index + 32));
    return hn::Vec<decltype(d)>{_mm512_permutexvar_epi32(order, bytes)};
#endif
  } else {
    const auto low = hn::BitCast(d, PackCodes<2 * kBytes>(codes_at, index));
    const auto high = hn::BitCast(d, PackCodes<2 * kBytes>(codes_at, index + kLanes / 2));
    return hn::ConcatEven(d, high, low);
  }
}

// Fills a tile of kBytes-wide items. codes_at(i) returns a whole vector for the elements from i on:
// lanes of that width, or wider ones that hold zero-extended codes.
// A light kernel asks for kVectors per turn of the loop.
template <size_t kBytes, int kVectors = 1, class CodesAt>
HWY_INLINE void FillTile(TileOutput out, int64_t count, const CodesAt& codes_at) {
  const hn::ScalableTag<uint32_t> d;
  constexpr int64_t kStep = hn::MaxLanes(decltype(d)()) * sizeof(uint32_t) / kBytes;
  static_assert(kTileGrain % (kVectors * kStep) == 0);
  for (int64_t first = 0; first < count; first += kVectors * kStep) {
    hn::Vec<decltype(d)> items[kVectors];
#pragma GCC unroll 4
    for (int k = 0; k < kVectors; ++k) {
      items[k] = hn::BitCast(d, PackCodes<kBytes>(codes_at, first + k * kStep));
    }
#pragma GCC unroll 4
    for (int k = 0; k < kVectors; ++k) StoreLanes(items[k], out, (first + k * kStep) * kBytes);
  }
}

HWY_INLINE auto NeitherIsNaN(F32Lanes a, F32Lanes b) {
#if HWY_TARGET == HWY_AVX3
  return hn::Mask<F32Tag>{_mm512_cmp_ps_mask(a.raw, b.raw, _CMP_ORD_Q)};
#elif HWY_TARGET == HWY_AVX2
  return hn::MaskFromVec(F32Lanes{_mm256_cmp_ps(a.raw, b.raw, _CMP_ORD_Q)});
#else
  return hn::And(hn::Eq(a, a), hn::Eq(b, b));
#endif
}

// Keeps every lane, for MapPlainGrains().
struct AllPlain {
  template <class Mask>
  HWY_INLINE Mask operator()(Mask lanes, int64_t) const {
    return lanes;
  }
};

// Maps an f32 tile to kBytes-wide items, up to the first grain that has a NaN or a lane that
// keep_plain(lanes, i) drops. A vector of results is result_of(x, i) for f32, and result_of(x, next
// x) for 16 bits. Returns how many elements it did.
template <int kBytes, class KeepPlain, class ResultOf>
HWY_INLINE int64_t MapPlainGrains(TileInput in, TileOutput out, int64_t count,
                                  const KeepPlain& keep_plain, const ResultOf& result_of) {
  const F32Tag df;
  constexpr int64_t kLanes = hn::MaxLanes(F32Tag());
  constexpr int kVectors = kTileGrain * kBytes / sizeof(F32Lanes);
  for (int64_t first = 0; first < count; first += kTileGrain) {
    PrefetchLines<Dtype::kF32, kTileGrain>(in, first);
    F32Lanes results[kVectors];
    auto plain = hn::FirstN(df, kLanes);
#pragma GCC unroll 8
    for (int k = 0; k < kTileGrain / kLanes; k += 2) {
      const int64_t i = first + k * kLanes;
      const F32Lanes a = LoadLanes(df, in, i);
      const F32Lanes b = LoadLanes(df, in, i + kLanes);
      plain = keep_plain(keep_plain(hn::And(plain, NeitherIsNaN(a, b)), i), i + kLanes);
      if constexpr (kBytes == sizeof(float)) {
        results[k] = result_of(a, i);
        results[k + 1] = result_of(b, i + kLanes);
      } else {
        results[k / 2] = hn::BitCast(df, result_of(a, b));
      }
    }
    if (!hn::AllTrue(df, plain)) return first;
    const TileOutput grain{out.data + first * kBytes, out.bypass_cache};
#pragma GCC unroll 16
    for (int k = 0; k < kVectors; ++k) StoreLanes(results[k], grain, k * sizeof(F32Lanes));
  }
  return count;
}

// For results that the next stage reads at once.
template <class ValuesAt>
HWY_INLINE void FillF32Tile(std::byte* out, int64_t count, const ValuesAt& values_at) {
#pragma GCC unroll 2
  for (int64_t i = 0; i < count; i += hn::Lanes(F32Tag())) {
    StoreBytes(values_at(i), out + i * sizeof(float));
  }
}

}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
