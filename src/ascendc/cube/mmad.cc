#include "asctwin/ascendc/cube/mmad.h"

#include "ascendc/cube/unit_flag.h"
#include "asctwin/device/argument_limits.h"
#include "asctwin/device/cube/multiply.h"
#include "asctwin/device/cube/registers.h"
#include "asctwin/device/cube/rules.h"

namespace asctwin::cube {
namespace {

namespace unit = device::cube;
using arch::CubeFeature, arch::Product, arch::Space;
using device::Complain, device::Endpoint, device::Fault, device::Severity;

unit::InitialSum InitialSumOf(const Endpoint* bias, const AscendC::MmadParams& params) {
  if (params.cmatrixInitVal && !params.isBias) {
    if (bias != nullptr) {
      Complain(Severity::kWarning, Fault::kInvalidArgument,
               "cmatrixInitVal starts the sum at zero, so the bias is not added; set it to false");
    }
    return unit::InitialSum::kZero;
  }
  const bool from_bias =
      bias != nullptr ? device::HomeOf(*bias) != Space::kL0c : params.cmatrixSource;
  return from_bias ? unit::InitialSum::kBias : unit::InitialSum::kL0c;
}

}  // namespace

void Mmad(const Endpoint& c, const Endpoint& a, const Endpoint& b, const Endpoint* bias,
          const arch::ProductTypes& types, const AscendC::MmadParams& params) {
  if (!unit::IsCubeCore()) return;
  const int64_t largest = unit::Rules().largest_extent;
  RequireInRange("Mmad: m", params.m, 0, largest);
  RequireInRange("Mmad: n", params.n, 0, largest);
  RequireInRange("Mmad: k", params.k, 0, largest);
  if (params.disableGemv && params.m == 1) unit::Require(CubeFeature::kGemvSwitch);
  if (types.product == Product::kScaled && params.k % 64 != 0) {
    Complain(Severity::kError, Fault::kInvalidArgument,
             "MmadMx: k is %d; expected a multiple of 64", params.k);
  }
  const Endpoint start_of_table{device::CurrentCore().memory(Space::kBias).base};
  unit::Multiply(
      {.c = c,
       .a = a,
       .b = b,
       .bias = bias != nullptr ? *bias : start_of_table,
       .types = types,
       .m = params.m,
       .n = params.n,
       .k = params.k,
       .initial = InitialSumOf(bias, params),
       .a_is_vector = params.m == 1 && !params.disableGemv && types.product != Product::kSparse,
       .pads_k_to_16 = params.kDirectionAlign,
       .unit_flag = UnitFlagOf(params.unitFlag)});
}

void SetMode(MmadMode mode, bool on) {
  constexpr int kBits[] = {unit::kHf32Bit, unit::kHf32TiesAwayBit, unit::kHif8Bit};
  const int bit = kBits[static_cast<int>(mode)];
  uint64_t& control = device::CurrentCore().control;
  control = device::WithBits(control, bit, bit, on ? 1 : 0);
}

}  // namespace asctwin::cube
