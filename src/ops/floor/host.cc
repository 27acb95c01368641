#include "numerics/dispatch.h"
#include "ops/floor/problem.h"
#include "tensor/traversal.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/floor/host.cc"
#include <hwy/foreach_target.h>

#if ASCTWIN_IS_SIMD_TARGET
#include "numerics/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {
namespace {

// Filling a NaN's mantissa makes it canonical and leaves its sign.
HWY_INLINE F32Lanes FloorLanes(F32Lanes x) {
  const F32Tag df;
  const F32Lanes mantissa = hn::BitCast(df, Splat(UnsignedTag<F32Lanes>(), 0x7FFFFF));
  return hn::Or(hn::Floor(x), hn::IfThenElseZero(hn::IsNaN(x), mantissa));
}

// The floor of a 16-bit float fits its type, so narrowing is exact.
template <Dtype kDtype>
void FloorTile(TileInput in, TileOutput out, int64_t count) {
  const F32Tag df;
  const hn::RebindToUnsigned<F32Tag> du;
  const hn::Repartition<uint16_t, F32Tag> d16;
  if constexpr (kDtype == Dtype::kF32) {
    const int64_t done = MapPlainGrains<sizeof(float)>(
        in, out, count, AllPlain(), [](F32Lanes x, int64_t) HWY_ATTR { return hn::Floor(x); });
    in = in.From(done, kDtype);
    out = out.From(done, kDtype);
    count -= done;
  }
  FillTile<ItemBytes(kDtype), 2>(out, count, [&](int64_t i) HWY_ATTR {
    if constexpr (kDtype == Dtype::kF32) {
      return FloorLanes(LoadAsF32<kDtype>(in, i));
    } else if constexpr (kDtype == Dtype::kBf16) {
      // Even and odd elements in turn, which needs no shuffle.
      PrefetchAhead(in, i * 2);
      const auto pairs = hn::BitCast(du, LoadLanes(d16, in, i));
      const auto upper = Splat(du, 0xFFFF0000);
      const auto even = hn::BitCast(du, FloorLanes(hn::BitCast(df, hn::ShiftLeft<16>(pairs))));
      const auto odd = hn::BitCast(du, FloorLanes(hn::BitCast(df, hn::And(pairs, upper))));
      return hn::BitCast(d16, hn::Or(hn::ShiftRight<16>(even), hn::And(odd, upper)));
    } else {
      const auto half_at = [&](int64_t at) HWY_ATTR {
        const auto halves = hn::DemoteTo(hn::Rebind<hwy::float16_t, F32Tag>(),
                                         FloorLanes(LoadAsF32<kDtype>(in, at)));
        return hn::BitCast(hn::Rebind<uint16_t, F32Tag>(), halves);
      };
      return hn::Combine(d16, half_at(i + hn::Lanes(df)), half_at(i));
    }
  });
}

}  // namespace
}  // namespace asctwin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace asctwin {
namespace scalar {
namespace {

template <Dtype kDtype>
void FloorTile(TileInput in, TileOutput out, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    const uint64_t code = LoadCode(in, kDtype, i);
    const uint64_t whole = RoundToIntegral(code, kDtype, Rounding::kFloor);
    StoreCode(out, kDtype, i, whole | (code & SignBit(kDtype)));
  }
}

}  // namespace
}  // namespace scalar

void FloorOnHost(const ConstView& x, const View& out) {
  const auto floor_tile = WithConstant<Dtype::kF32, Dtype::kF16, Dtype::kBf16>(
      x.dtype, []<Dtype kDtype>() { return ASCTWIN_FORMS_OF(FloorTile<kDtype>); });
  ForEachTile(Work::kUnbuffered, floor_tile.Active(), out, x);
}

}  // namespace asctwin
#endif
