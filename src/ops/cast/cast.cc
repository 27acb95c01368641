#include "asctwin/ops/cast.h"

#include "asctwin/base/error.h"
#include "numerics/tile_converter.h"
#include "ops/common/validate.h"
#include "tensor/traversal.h"

namespace asctwin {
namespace {

Rounding RequireRounding(Dtype from, Dtype to, std::optional<Rounding> rounding) {
  if (!rounding) {
    return to == Dtype::kHif8   ? Rounding::kRound
           : to == Dtype::kE8m0 ? Rounding::kTrunc
                                : Rounding::kRint;
  }
  if (IsValidRounding(from, to, *rounding)) return *rounding;
  const char* needs = *rounding == Rounding::kOdd
                          ? "a float result"
                          : "a hifloat8 result and a float32, float16 or bfloat16 input";
  throw InvalidArgument(Concat("cast: rounding '", Name(*rounding), "' needs ", needs, "; got ",
                               Name(from), " to ", Name(to)));
}

}  // namespace

void Cast(const ConstView& x, const View& out, const CastOptions& options) {
  const Rounding rounding = RequireRounding(x.dtype, out.dtype, options.rounding);
  RequireOutput("cast", "out", out, x.shape, {{"x", &x}});

  // A 4-bit type has no NaN to keep, and converting it clears the spare half of each byte.
  if (x.dtype == out.dtype && Bits(x.dtype) > 4) {
    const auto copy = [item = ItemBytes(x.dtype)](TileInput in, TileOutput tile, int64_t count) {
      std::memmove(tile.data, in.data, count * item);
    };
    return ForEachTile(Work::kLight, copy, out, x);
  }
  const bool saturate = options.saturate.value_or(IsInteger(out.dtype));
  const TileConverter convert(x.dtype, out.dtype, rounding,
                              saturate ? Saturation::kOn : Saturation::kOff);
  ForEachTile(WorkOf(convert), convert, out, x);
}

}  // namespace asctwin
