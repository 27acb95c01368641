// Calls that asctwin computes, and the chip does not take.
#include "asctwin/ascendc/vector_api.h"
#include "checks/verdict.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

TEST(Accepted, TypesOfEachForm) {
  ExpectCaught(Fault::kUnsupported, "Abs does not take bfloat16_t", {}, [](bool broken) {
    const auto x = Local<bfloat16_t>(0, 128);
    if (broken) Abs(x, x, 64);  // error
    Abs(x.ReinterpretCast<half>(), x.ReinterpretCast<half>(), 64);
  });
  ExpectCaught(Fault::kUnsupported, "its mask form takes", {}, [](bool broken) {
    const auto x = Local<int64_t>(0, 128);
    if (broken) Add(x, x, x, 32, 1, {});  // error
    Add(x, x, x, 32);
  });
}

TEST(Accepted, TypesOfHighLevelFunctions) {
  ExpectCaught(Fault::kUnsupported, "Sign does not take int32_t", {}, [](bool broken) {
    const auto scratch = Local<uint8_t>(1024, 1024);
    if (broken) Sign(Local<int32_t>(0, 8), Local<int32_t>(256, 8), scratch, 8);  // error
    Sign(Local<int64_t>(0, 8), Local<int64_t>(256, 8), scratch, 8);
  });
}

TEST(Accepted, ACastsRounding) {
  ExpectCaught(Fault::kUnsupported, "writes nothing with CAST_NONE", {}, [](bool broken) {
    const RoundMode mode = broken ? RoundMode::CAST_NONE : RoundMode::CAST_RINT;
    Cast(Local<bfloat16_t>(0, 64), Local<float>(256, 64), mode, 64);  // error
  });
}

TEST(Accepted, ModesOfRegisters) {
  ExpectCaught(Fault::kUnsupported, "Reg::Mul has no MERGING form", {}, [](bool broken) {
    Reg::RegTensor<float> x;
    const Reg::MaskReg all = Reg::CreateMask<float>();
    if (broken) Reg::Mul<float, Reg::MaskMergeMode::MERGING>(x, x, x, all);  // error
    Reg::Add<float, Reg::MaskMergeMode::MERGING>(x, x, x, all);
  });
  ExpectCaught(Fault::kUnsupported, "needs RegLayout::ZERO or ONE", {}, [](bool broken) {
    static constexpr Reg::CastTrait kNoLayout = {.mrgMode = Reg::MaskMergeMode::ZEROING};
    Reg::RegTensor<float> wide;
    const Reg::RegTensor<half> narrow;
    const Reg::MaskReg all = Reg::CreateMask<float>();
    if (broken) Reg::Cast<float, half, kNoLayout>(wide, narrow, all);  // error
    Reg::Cast<float, half, layoutZMrgZ>(wide, narrow, all);
  });
  ExpectCaught(Fault::kUnsupported, "int32_t to half on the Ascend 950 writes nothing", {},
               [](bool broken) {
                 Reg::RegTensor<half> narrow;
                 const Reg::RegTensor<int32_t> wide;
                 const Reg::MaskReg all = Reg::CreateMask<float>();
                 if (broken) Reg::Cast<half, int32_t, layoutZMrgZ>(narrow, wide, all);  // error
               });
}

TEST(Accepted, FollowsTheLaunchsChip) {
  static constexpr arch::TypeRule kOnlyHalf[] = {
      {"Exp", "count", {{1U << static_cast<int>(Dtype::kF16)}}}};
  static constexpr arch::TypeRules kRules = {kOnlyHalf, {}};
  static arch::Generation other = arch::kDefaultGeneration;
  other.vector.types = &kRules;
  const auto kernel = [] { Exp(Local<float>(0, 64), Local<float>(0, 64), 64); };
  EXPECT_TRUE(launch::Run({true}, {}, kernel).ok());
  EXPECT_EQ(launch::Run({true}, device::OptionsFor(other), kernel).errors, 1);
}

}  // namespace
}  // namespace asctwin::testing
