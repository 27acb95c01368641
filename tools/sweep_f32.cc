// Casts all 2^32 f32 values on every SIMD target of this machine, and compares each result with the
// scalar definition. Usage: sweep_f32 [DTYPE ROUNDING]. The default is every 8-bit and 16-bit float
// in its default rounding, and hybrid.
#include <algorithm>
#include <iostream>
#include <numeric>
#include <vector>

#include "asctwin/asctwin.h"
#include "asctwin/numerics/names.h"
#include "numerics/tile.h"

namespace asctwin {
namespace {

// Returns the number of mismatches.
int64_t Sweep(Dtype to, Rounding rounding, bool saturate) {
  constexpr int64_t kBatch = 1 << 16;
  std::vector<uint32_t> inputs(kBatch);
  std::vector<std::byte> want(kBatch * ItemBytes(to));
  std::vector<std::byte> got(want.size());
  std::vector<SimdTarget> targets = SupportedSimdTargets();
  std::erase(targets, SimdTarget::kScalar);
  const Saturation saturation = saturate ? Saturation::kOn : Saturation::kOff;
  int64_t mismatches = 0;
  for (int64_t first = 0; first < int64_t{1} << 32; first += kBatch) {
    std::iota(inputs.begin(), inputs.end(), first);
    for (int64_t i = 0; i < kBatch; ++i) {
      StoreCode({want.data()}, to, i, Convert(inputs[i], Dtype::kF32, to, rounding, saturation));
    }
    for (const SimdTarget target : targets) {
      SetSimdTarget(Name(target));
      Cast({inputs.data(), Dtype::kF32, {kBatch}}, {got.data(), to, {kBatch}, {ItemBytes(to)}},
           {rounding, saturate});
      if (got == want) continue;
      for (int64_t i = 0; i < kBatch; ++i) {
        if (LoadCode(got.data(), to, i) != LoadCode(want.data(), to, i) && mismatches++ == 0) {
          std::cout << Name(target) << " is wrong for " << std::hex << inputs[i] << std::dec
                    << '\n';
        }
      }
    }
  }
  std::cout << Name(to) << ", " << Name(rounding) << (saturate ? ", saturating: " : ": ")
            << mismatches << " mismatches on " << targets.size() << " SIMD targets" << std::endl;
  return mismatches;
}

int Main(const std::vector<std::string_view>& arguments) {
  using enum Dtype;
  using enum Rounding;
  std::vector<std::pair<Dtype, Rounding>> sweeps = {
      {kF16, kRint},   {kBf16, kRint},  {kE4m3, kRint},  {kE5m2, kRint},
      {kE8m0, kTrunc}, {kHif8, kRound}, {kHif8, kHybrid}};
  if (arguments.size() == 2) {
    sweeps = {{ParseDtype("sweep_f32", arguments[0]), ParseRounding("sweep_f32", arguments[1])}};
  } else if (!arguments.empty()) {
    throw InvalidArgument("usage: sweep_f32 [DTYPE ROUNDING]");
  }
  int64_t mismatches = 0;
  for (const auto& [to, rounding] : sweeps) {
    for (const bool saturate : {false, true}) mismatches += Sweep(to, rounding, saturate);
  }
  return mismatches == 0 ? 0 : 1;
}

}  // namespace
}  // namespace asctwin

int main(int argc, char** argv) {
  try {
    return asctwin::Main({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
