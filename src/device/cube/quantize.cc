#include "device/cube/quantize.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>

#include "asctwin/base/arithmetic.h"
#include "device/cube/transfer.h"
#include "numerics/tile_converter.h"

namespace asctwin::device::cube {
namespace {

using arch::Quantization;

struct QuantizationInfo {
  const char* name;  // The vendor's, without the V of its form with a scale for each column.
  Dtype from;
  Dtype to;
  Rounding rounding = Rounding::kRint;
};

// In the order of Quantization. int8 stands for uint8 too.
constexpr QuantizationInfo kQuantizations[] = {
    {"NoQuant", Dtype::kF32, Dtype::kF32},
    {"F322F16", Dtype::kF32, Dtype::kF16},
    {"F322BF16", Dtype::kF32, Dtype::kBf16},
    {"DEQF16", Dtype::kI32, Dtype::kF16},
    {"REQ8", Dtype::kI32, Dtype::kI8},
    {"QF322B8_PRE", Dtype::kF32, Dtype::kI8},
    {"QS322BF16_PRE", Dtype::kI32, Dtype::kBf16},
    {"QF322F16_PRE", Dtype::kF32, Dtype::kF16},
    {"QF322BF16_PRE", Dtype::kF32, Dtype::kBf16},
    {"QF322F32_PRE", Dtype::kF32, Dtype::kF32},
    {"QF322FP8_PRE", Dtype::kF32, Dtype::kE4m3},
    {"QF322HIF8_PRE", Dtype::kF32, Dtype::kHif8, Rounding::kRound},
    {"QF322HIF8_PRE_HYBRID", Dtype::kF32, Dtype::kHif8, Rounding::kHybrid},
};

const QuantizationInfo& InfoOf(const Conversion& conversion) {
  return kQuantizations[static_cast<int>(conversion.quantization)];
}

bool IsScaled(const Conversion& conversion) {
  return conversion.quantization > Quantization::kCastToBf16;
}

// The fields of a column's 64-bit parameter.
struct Parameter {
  float scale = 1;
  int shift = 0;  // If not 0, an int32 is first shifted into an int16.
  int offset = 0;
  bool is_signed = false;
};

Parameter ParameterOf(const Conversion& conversion, int64_t column) {
  if (!IsScaled(conversion)) return {};
  uint64_t bits = conversion.parameter;
  if (conversion.per_column) {
    std::memcpy(&bits, conversion.parameters.address + column * sizeof bits, sizeof bits);
  }
  const bool shifts = Rules().shifts_before_scaling && ReadBits(bits, 36, 36) != 0;
  const int offset = static_cast<int>(ReadBits(bits, 37, 45));
  return {F32FromBits(bits & BitField(13, 31)),
          shifts ? static_cast<int>(ReadBits(bits, 32, 35)) + 1 : 0,
          offset < 256 ? offset : offset - 512, ReadBits(bits, 46, 46) != 0};
}

float Scale(const Conversion& conversion, const uint8_t* sum, const Parameter& parameter) {
  int32_t code = 0;
  std::memcpy(&code, sum, sizeof code);
  float value = F32FromBits(static_cast<uint32_t>(code));
  if (conversion.from == Dtype::kI32) {
    if (parameter.shift != 0) code = std::clamp(code >> parameter.shift, -32768, 32767);
    value = static_cast<float>(code);
  }
  if (conversion.relu && value < 0) {
    return conversion.negative_slope == 0 ? 0 : value * conversion.negative_slope;
  }
  return value * parameter.scale;
}

// The value is first rounded into 9 bits.
uint8_t ToByte(float value, const Parameter& parameter) {
  const float nine_bits =
      std::isnan(value) ? 0 : std::nearbyint(std::clamp(value, -256.0F, 255.0F));
  const int sum = static_cast<int>(nine_bits) + parameter.offset;
  return parameter.is_signed ? std::clamp(sum, -128, 127) : std::clamp(sum, 0, 255);
}

Saturation SaturationOf(uint64_t control) {
  if (ReadBits(control, kKeepInfinityBit, kKeepInfinityBit) != 0) return Saturation::kOff;
  return ReadBits(control, kKeepNanBit, kKeepNanBit) != 0 ? Saturation::kOnKeepNan
                                                          : Saturation::kOn;
}

}  // namespace

void CheckConversion(const Core& core, const Conversion& conversion) {
  const QuantizationInfo& info = InfoOf(conversion);
  const char* const prefix = conversion.per_column ? "V" : "";
  if (conversion.quantization == Quantization::kNone) {
    if (conversion.from == conversion.to && Bits(conversion.from) == 32) return;
    Fail(Fault::kInvalidArgument,
         "quantPre is NoQuant, which copies 32-bit sums as they are, but src is %s and dst is %s",
         Name(conversion.from), Name(conversion.to));
  }
  const Dtype to = conversion.to == Dtype::kU8 ? Dtype::kI8 : conversion.to;
  if (conversion.from != info.from || to != info.to) {
    Fail(Fault::kInvalidArgument,
         "quantPre is %s%s, which turns %s into %s, but src is %s and dst is %s", prefix, info.name,
         Name(info.from), Name(info.to), Name(conversion.from), Name(conversion.to));
  }
  if (std::ranges::count(core.chip->cube->quantizations, conversion.quantization) == 0) {
    Complain(Severity::kError, Fault::kUnsupported, "the %s has no quantization mode %s%s",
             core.chip->names.product, prefix, info.name);
  }
}

void CheckScales(const Conversion& conversion, int64_t columns) {
  for (int64_t column = 0; column < (conversion.per_column ? columns : 1); ++column) {
    if (conversion.per_column &&
        !AllZero(LocalShadow(conversion.parameters.address + column * sizeof(uint64_t)),
                 sizeof(uint64_t))) {
      return Complain(Severity::kError, Fault::kUninitialized,
                      "the quantization parameter of column %" PRId64 " was never written", column);
    }
    const float scale = ParameterOf(conversion, column).scale;
    if (scale == 0 || std::isnormal(scale)) continue;
    return Complain(
        Severity::kError, Fault::kInvalidArgument,
        "the quantization scale of column %" PRId64
        " is %g; expected a finite float that is not subnormal, in the parameter's low 32 bits",
        column, static_cast<double>(scale));
  }
}

const uint8_t* ConvertSums(const Core& core, const Conversion& conversion, const uint8_t* sums,
                           int64_t lines, int64_t first_column, int64_t columns) {
  if (conversion.quantization == Quantization::kNone && !conversion.relu) return sums;
  const int64_t count = lines * kFractalLines, padded = RoundUp(count, kTileGrain);
  uint8_t* const result = ScratchBytes(Scratch::kConverted, padded * kSumBytes);
  if (conversion.quantization == Quantization::kNone && IsInteger(conversion.to)) {
    auto* const integers = static_cast<int32_t*>(std::memcpy(result, sums, count * kSumBytes));
    for (int64_t index = 0; index < count; ++index) integers[index] = std::max(integers[index], 0);
    return result;
  }
  Parameter parameters[kFractalLines];
  for (int64_t column = 0; column < columns; ++column) {
    parameters[column] = ParameterOf(conversion, first_column + column);
  }
  if (IsScaled(conversion) || conversion.relu) {
    auto* const values = ScratchOf<float>(Scratch::kSums, padded);
    for (int64_t index = 0; index < count; ++index) {
      values[index] =
          Scale(conversion, sums + index * kSumBytes, parameters[index % kFractalLines]);
    }
    if (IsInteger(conversion.to)) {
      for (int64_t index = 0; index < count; ++index) {
        result[index] = ToByte(values[index], parameters[index % kFractalLines]);
      }
      return result;
    }
    sums = reinterpret_cast<const uint8_t*>(values);
  }
  // It may read on into the memory's slack.
  const TileConverter narrow(Dtype::kF32, conversion.to, InfoOf(conversion).rounding,
                             SaturationOf(core.control));
  narrow(sums, {reinterpret_cast<std::byte*>(result)}, padded);
  return result;
}

}  // namespace asctwin::device::cube
