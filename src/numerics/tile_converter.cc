#include "numerics/tile_converter.h"

#include <array>
#include <utility>

#include "numerics/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/tile_converter.cc"
#include <hwy/foreach_target.h>

#if ASCTWIN_IS_SIMD_TARGET
#include "numerics/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace asctwin::HWY_NAMESPACE {
namespace {

// Two vectors without NaN as one of 16-bit floats: ties go to even, and nothing saturates.
template <Dtype kTo>
HWY_INLINE auto NarrowNumbers(F32Lanes first, F32Lanes second) {
  const hn::RebindToUnsigned<F32Tag> du;
  if constexpr (kTo == Dtype::kF16) {
    const auto narrow = [](F32Lanes values) HWY_ATTR {
      return hn::BitCast(hn::Rebind<uint16_t, F32Tag>(),
                         hn::DemoteTo(hn::Rebind<hwy::float16_t, F32Tag>(), values));
    };
    return hn::Combine(hn::Repartition<uint16_t, F32Tag>(), narrow(second), narrow(first));
  } else {
    const auto codes_at = [&](int64_t i) HWY_ATTR {
      const auto bits = hn::BitCast(du, i == 0 ? first : second);
      const auto odd = hn::And(hn::ShiftRight<16>(bits), Splat(du, 1));
      return hn::ShiftRight<16>(hn::Add(hn::Add(bits, Splat(du, 0x7FFF)), odd));
    };
    return PackCodes<2>(codes_at, 0);
  }
}

template <Dtype kFrom, Dtype kTo, Rounding kRounding>
HWY_FLATTEN void ConvertTile(TileInput in, TileOutput out, int64_t count, Saturation saturation) {
  const hn::ScalableTag<CodeLane<kFrom, kTo>> du;
  if constexpr (kFrom == Dtype::kF32 && kRounding == Rounding::kRint &&
                (kTo == Dtype::kBf16 || (kTo == Dtype::kF16 && kCpuConvertsF16))) {
    const auto narrow = [](F32Lanes a, F32Lanes b) HWY_ATTR { return NarrowNumbers<kTo>(a, b); };
    const int64_t done =
        Saturates(kTo, saturation) ? 0 : MapPlainGrains<2>(in, out, count, AllPlain(), narrow);
    in = in.From(done, kFrom);
    out = out.From(done, kTo);
    count -= done;
  }
  FillTile<ItemBytes(kTo)>(out, count, [&](int64_t i) HWY_ATTR {
    if constexpr (kTo == Dtype::kHif8) {
      const auto pairs = EncodeHif8Pair<kRounding, kFrom>(
          LoadAsF32<kFrom>(in, i), LoadAsF32<kFrom>(in, i + hn::Lanes(du)), saturation);
      return Unzip(pairs);
    } else if constexpr (kFrom == Dtype::kF32 && kTo == Dtype::kF16 &&
                         kRounding == Rounding::kRint && kCpuConvertsF16) {
      return NearestHalves(LoadAsF32<kFrom>(in, i), LoadAsF32<kFrom>(in, i + hn::Lanes(du)),
                           saturation);
    } else if constexpr (kFrom == Dtype::kF16) {
      return Encode<kTo, kRounding, kFrom>(LoadAsF32<kFrom>(in, i), saturation);
    } else {
      PrefetchAhead(in, i * ItemBytes(kFrom));
      return ConvertLanes<kFrom, kTo, kRounding>(LoadCodes<kFrom>(du, in, i), saturation);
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

[[gnu::noinline]] void ConvertEach(TileInput in, Dtype from, TileOutput out, Dtype to,
                                   int64_t count, Rounding rounding, Saturation saturation) {
  for (int64_t i = 0; i < count; ++i) {
    StoreCode(out, to, i, Convert(LoadCode(in, from, i), from, to, rounding, saturation));
  }
}

template <Dtype kFrom, Dtype kTo, Rounding kRounding>
void ConvertTile(TileInput in, TileOutput out, int64_t count, Saturation saturation) {
  ConvertEach(in, kFrom, out, kTo, count, kRounding, saturation);
}

}  // namespace
}  // namespace scalar

namespace {

// Every other pair goes through f32, rounded to odd. That changes no result, since f32 then holds
// the source exactly or has at least two more bits than the destination.
constexpr bool HasKernel(Dtype from, Dtype to, Rounding rounding) {
  if (from == Dtype::kF32 || to == Dtype::kF32) return true;
  if (Bits(from) >= 32) return IsInteger(to) || to == Dtype::kF64;
  return (from == Dtype::kE8m0 && to == Dtype::kBf16) ||
         (from == Dtype::kF16 && rounding == Rounding::kHybrid);
}

// Where this holds, one kernel serves all roundings.
constexpr bool NeverRounds(Dtype from, Dtype to) {
  if (from == to || (IsInteger(from) && IsInteger(to))) return true;
  return (to == Dtype::kF64 && Bits(from) <= 32) || (to == Dtype::kF32 && Bits(from) <= 16) ||
         from == Dtype::kE8m0;
}

using Forms = KernelForms<TileConverter::Kernel>;

template <Dtype kFrom, Dtype kTo, Rounding kRounding>
constexpr Forms FormsFor() {
  if constexpr (HasKernel(kFrom, kTo, kRounding) && IsValidRounding(kFrom, kTo, kRounding)) {
    constexpr Rounding kNeeded = NeverRounds(kFrom, kTo) ? Rounding::kRint : kRounding;
    return ASCTWIN_FORMS_OF(ConvertTile<kFrom, kTo, kNeeded>);
  } else {
    return {};
  }
}

template <int kFrom, int... kIndex>
constexpr auto FormsFrom(std::integer_sequence<int, kIndex...>) {
  return std::array{
      FormsFor<Dtype{kFrom}, Dtype{kIndex / kNumRoundings}, Rounding{kIndex % kNumRoundings}>()...};
}

constexpr auto kForms = []<int... kFrom>(std::integer_sequence<int, kFrom...>) {
  return std::array{
      FormsFrom<kFrom>(std::make_integer_sequence<int, kNumDtypes * kNumRoundings>())...};
}
(std::make_integer_sequence<int, kNumDtypes>());

TileConverter::Kernel KernelFor(Dtype from, Dtype to, Rounding rounding) {
  const int index = static_cast<int>(to) * kNumRoundings + static_cast<int>(rounding);
  return kForms[static_cast<int>(from)][index].Active();
}

}  // namespace

TileConverter::TileConverter(Dtype from, Dtype to, Rounding rounding, Saturation saturation)
    : saturation_(saturation) {
  if (!HasKernel(from, to, rounding)) {
    to_f32_ = KernelFor(from, Dtype::kF32, Rounding::kOdd);
    from = Dtype::kF32;
  }
  finish_ = KernelFor(from, to, rounding);
}

}  // namespace asctwin
#endif
