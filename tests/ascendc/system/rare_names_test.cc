// Documented names that few kernels use.
#include <gmock/gmock.h>

#include "c_api/asc_simd.h"
#include "support/vector_test.h"

namespace {

using namespace AscendC;
using namespace asctwin::testing;

TEST(RareNames, HintsChangeNothing) {
  const GmArray<uint64_t> out(1);
  EXPECT_TRUE(RunsClean(1, [&] {
    MetricsProfStart(), asc_prof_start();
    asc_datacache_preload(out.data(), 0), asc_icache_preload(nullptr, 2);
    asc_store_dev(out.data(), 5 + asc_get_icache_preload_status() + GetICachePreloadStatus());
    asc_dcci_entire_atomic(), asc_dcci_entire_ub(), asc_ub_dcci_single(Blank<int>(8).data());
    MetricsProfStop(), asc_prof_stop();
  }));
  EXPECT_EQ(out[0], 5U);
}

TEST(RareNames, TheVersionComesWithAWarning) {
  uint32_t versions[2] = {};
  const auto outcome =
      RunKernel(1, [&] { GetArchVersion(versions[0]), asc_get_arch_ver(versions[1]); });
  EXPECT_THAT(versions, testing::Each(0x3510));
  EXPECT_THAT(outcome.report, testing::HasSubstr("warning: unsupported: the card's architecture"));
}

CORE_TEST(RareNames, ReduceXorSumSaturates) {
  const auto a = Of<int16_t>({5, -1, 30000, 30000}), b = Of<int16_t>({3, 1, 0, 0});
  const auto sum = Blank<int16_t>(16);
  ReduceXorSum(sum, a, b, NewTensor<uint8_t>(256), 2);
  EXPECT_EQ(CodesOf(sum, 2), List<int16_t>({6 - 2, kUntouched}));
  ReduceXorSum(sum, a, b, 4);
  EXPECT_EQ(CodesOf(sum, 1), List<int16_t>({32767}));
}

CORE_TEST(RareNames, ATensorMayCarryALayout) {
  const auto layout = MakeLayout(MakeShape(2, 4), MakeStride(4, 1));
  auto trait = MakeTensorTrait<float, TPosition::VECIN>(layout);
  using Trait = decltype(trait);
  static_assert(is_tensorTrait<Trait>::value && std::is_same_v<PrimT<Trait>, float>);
  trait.SetLayout(MakeLayout(MakeShape(2, 4), MakeStride(1, 2)));
  LocalTensor<Trait> tensor = TensorOf<float>(8, kIndex);
  tensor.SetTensorTrait(trait);
  EXPECT_EQ(tensor.GetValue(tensor.GetTensorTrait().GetLayout()(MakeCoord(1, 3))), 7);
}

}  // namespace
