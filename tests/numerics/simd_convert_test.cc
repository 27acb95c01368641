// Every SIMD conversion, on every target of this machine, against the scalar definition.
#include <gtest/gtest.h>

#include "asctwin/numerics/names.h"
#include "numerics/tile_converter.h"
#include "support/tensors.h"

namespace asctwin::test {
namespace {

// Every f32 whose top 16 bits are anything, with low bits on and beside 0 and a half. That is each
// rounding boundary of bf16 and of all narrower types.
Codes BoundariesOfBf16() {
  Codes codes;
  for (uint64_t top = 0; top <= 0xFFFF; ++top) {
    for (const uint64_t low : {0x0000, 0x0001, 0x7FFF, 0x8000, 0x8001, 0xFFFF}) {
      codes.push_back(top << 16 | low);
    }
  }
  return codes;
}

// The f32 on and beside each value of `dtype` and each midpoint.
Codes BoundariesOf(Dtype dtype) {
  Codes codes;
  for (uint64_t code = 0; code <= CodeMask(dtype); ++code) {
    const auto value = [&](uint64_t c) {
      return F32FromBits(Convert(c, dtype, Dtype::kF32, {}, {}));
    };
    const float midpoint = (value(code) + value((code + 1) & CodeMask(dtype))) / 2;
    for (const float centre : {value(code), midpoint}) {
      for (const int step : {-1, 0, 1}) codes.push_back(BitsOf(centre) + step);
    }
  }
  return codes;
}

// Runs of trailing zeros of every length, give or take one, which is where any rounding turns.
Codes SampledCodes(Dtype dtype, int count) {
  Random random(2);
  Codes codes;
  for (int i = 0; i < count; ++i) {
    const int zeros = static_cast<int>(random() % Bits(dtype));
    uint64_t code = random() & CodeMask(dtype);
    if (IsInteger(dtype)) code >>= random() % Bits(dtype);
    code = (code >> zeros << zeros) + Between(random, -1, 1);
    if (IsInteger(dtype) && random() % 2 == 0) code = -code;
    if (IsFloat(dtype) && random() % 4 != 0) {
      const FloatLayout layout = LayoutOf(dtype);
      const int reach = OneOf(random, {25, 66, std::min(layout.bias, 155)});
      const uint64_t field = layout.bias + Between(random, -reach, reach);
      const uint64_t infinity = layout.max_code + 1;
      code = (code & ~infinity) | field << layout.mantissa_bits;
    }
    codes.push_back(code);
  }
  if (IsFloat(dtype)) {
    for (const double value : {0.0, 1.0 / 0.0, 0.5, 0.49999999999999994, 0.49999997, 65520.0}) {
      codes.insert(codes.end(), {CodeOf(value, dtype), CodeOf(-value, dtype)});
    }
  }
  return codes;
}

Codes InputsFor(Dtype from, Dtype to) {
  Codes codes;
  if (Bits(from) <= 16) {
    codes.resize(CodeMask(from) + 1);
    std::iota(codes.begin(), codes.end(), 0);
    return codes;
  }
  codes = SampledCodes(from, 20'000);
  if (from == Dtype::kF32 && Bits(to) <= 16) {
    const Codes more = IsInteger(to) || to == Dtype::kF16 ? BoundariesOf(to) : BoundariesOfBf16();
    codes.insert(codes.end(), more.begin(), more.end());
  }
  if (from == Dtype::kF32 && to == Dtype::kHif8) {
    // Hybrid rounding turns where the discarded bits meet the low 14.
    Random random(3);
    for (int i = 0; i < 200'000; ++i) {
      const uint64_t bits = (random() & 0x807FFFFF) | Between(random, 102, 143) << 23;
      const uint64_t discarded = (bits | (i % 4 == 3 ? 0x800000 : 0)) >> (7 + i % 4);
      const uint64_t threshold = (discarded + Between(random, -1, 1)) & 0x3FFF;
      codes.push_back((bits & ~uint64_t{0x3FFF}) | threshold);
    }
  }
  return codes;
}

void ExpectEqualToDefinition(const Codes& inputs, Dtype from, Dtype to, Rounding rounding,
                             Saturation saturation) {
  std::vector<std::pair<SimdTarget, TileConverter>> converters;
  for (const SimdTarget target : SupportedSimdTargets()) {
    const ScopedHost host(target);
    // The fallback calls the definition, so a small input is enough to check its wiring.
    if (target == SimdTarget::kScalar && inputs.size() > 30'000 && rounding != Rounding::kHybrid) {
      continue;
    }
    converters.emplace_back(target, TileConverter(from, to, rounding, saturation));
  }
  TileBuffer<> in{};
  TileBuffer<> want{};
  TileBuffer<> got{};
  for (size_t first = 0; first < inputs.size(); first += kTileElements) {
    for (int64_t i = 0; i < kTileElements; ++i) {
      const uint64_t code = inputs[std::min(first + i, inputs.size() - 1)] & CodeMask(from);
      StoreCode({in.data}, from, i, code);
      StoreCode({want.data}, to, i, Convert(code, from, to, rounding, saturation));
    }
    for (const auto& [target, convert] : converters) {
      convert(in.data, {got.data}, kTileElements);
      if (std::memcmp(got.data, want.data, kTileElements * ItemBytes(to)) == 0) continue;
      const int64_t i = (std::ranges::mismatch(got.data, want.data).in1 - got.data) / ItemBytes(to);
      FAIL() << Name(target) << ": " << Name(from) << " to " << Name(to) << ", " << Name(rounding)
             << ", saturation " << static_cast<int>(saturation) << std::hex << ": "
             << LoadCode(in.data, from, i) << " gave " << LoadCode(got.data, to, i) << ", not "
             << LoadCode(want.data, to, i);
    }
  }
}

class SimdConvert : public testing::TestWithParam<Dtype> {};

TEST_P(SimdConvert, EqualsTheDefinition) {
  const Dtype from = GetParam();
  for (const Dtype to : DtypeSet::All().Members()) {
    const Codes inputs = InputsFor(from, to);
    for (const Rounding rounding : RoundingSet::All().Members()) {
      if (!IsValidRounding(from, to, rounding)) continue;
      ExpectEqualToDefinition(inputs, from, to, rounding, Saturation::kOff);
      ExpectEqualToDefinition(inputs, from, to, rounding, Saturation::kOn);
      if (IsFloat(to) && Bits(to) == 8 && rounding == Rounding::kRint) {
        ExpectEqualToDefinition(inputs, from, to, rounding, Saturation::kOnKeepNan);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(From, SimdConvert, testing::ValuesIn(DtypeSet::All().Members()),
                         [](const auto& info) { return Name(info.param); });

}  // namespace
}  // namespace asctwin::test
