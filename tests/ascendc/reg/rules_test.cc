// The rules on the addresses of register loads and stores, and on unaligned registers.
#include "asctwin/ascendc/vector_api.h"
#include "checks/verdict.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;
using Reg::MaskReg, Reg::RegTensor, Reg::UnalignReg;

// `count` ones at that offset.
float* Ones(uint32_t count, uint32_t address = 0) {
  const auto tensor = Local<float>(address, count);
  Duplicate(tensor, 1.0F, count);
  return reinterpret_cast<float*>(tensor.GetPhyAddr());
}

TEST(RegisterAddresses, ALoopTakesAStepTooMany) {
  const auto sum = [](float* data, int steps) {
    RegTensor<float> first, second;
    for (int i = 0; i < steps; ++i) {
      Reg::LoadAlign(first, data + 128 * i);  // warning
      // Unrolled, so in the last step this one has nothing to load.
      Reg::LoadAlign(second, data + 128 * i + 64);
    }
  };
  ExpectWarned(Fault::kOutOfBounds, "too many steps", {},
               [&](bool broken) { sum(Ones(136), broken ? 3 : 2); });
}

TEST(RegisterAddresses, ALoopWalksOutOfUb) {
  ExpectCaught(Fault::kOutOfBounds, "past the end of UB", {}, [](bool broken) {
    float* const data = Ones(72, arch::kDefaultGeneration.BytesOf(arch::Space::kUb) - 288);
    RegTensor<float> x;
    const volatile int steps = broken ? 3 : 2;
    for (int i = 0; i < steps; ++i) Reg::LoadAlign(x, data + 64 * i);  // error
  });
}

TEST(RegisterAddresses, AreAlignedEvenIfNoLaneUsesThem) {
  ExpectCaught(Fault::kMisaligned, "StoreAlign uses UB offset 4", {}, [](bool broken) {
    const MaskReg none = Reg::CreateMask<float, Reg::MaskPattern::ALLF>();
    Reg::StoreAlign(Ones(64) + (broken ? 1 : 8), RegTensor<float>(), none);  // error
  });
  ExpectCaught(Fault::kMisaligned, "Gather uses UB offset 4", {}, [](bool broken) {
    RegTensor<float> x;
    RegTensor<uint32_t> index;
    Reg::Duplicate(index, 0);
    Reg::Gather(x, Ones(64) + (broken ? 1 : 8), index, Reg::CreateMask<float>());  // error
  });
}

TEST(RegisterResults, HaveDistinctPlaces) {
  ExpectCaught(Fault::kOverlap, "either may win", {}, [](bool broken) {
    RegTensor<float> x;
    RegTensor<int32_t> index;
    const MaskReg all = Reg::CreateMask<float>();
    Reg::Arange(x, 0);
    Reg::Arange(index, 0);
    Reg::Mins(index, index, broken ? 62 : 63, all);
    Reg::Scatter(Ones(64), x, reinterpret_cast<RegTensor<uint32_t>&>(index), all);  // error
  });
  ExpectCaught(Fault::kOverlap, "both of its results", {}, [](bool broken) {
    RegTensor<float> a, b;
    Reg::Interleave(a, broken ? a : b, a, b);  // error
  });
}

TEST(UnalignedRegisters, NeedTheirPreAndPost) {
  ExpectCaught(Fault::kInvalidArgument, "holds another block", {}, [](bool broken) {
    float* data = Ones(512) + 1;
    RegTensor<float> x;
    UnalignReg ureg;
    Reg::LoadUnAlignPre(ureg, data);
    Reg::LoadUnAlign(x, ureg, data, 10);
    Reg::LoadUnAlign(x, ureg, data);
    Reg::LoadUnAlign(x, ureg, data + (broken ? 128 : 64));  // error
  });
  ExpectCaught(Fault::kInvalidArgument, "never writes its last 12 bytes", {}, [](bool broken) {
    float* data = Ones(64);
    UnalignReg ureg;
    Reg::StoreUnAlign(data, RegTensor<float>(), ureg, 11);  // error
    if (!broken) Reg::StoreUnAlignPost(data, ureg, 0);
  });
}

TEST(UnalignedRegisters, AreFewAtATime) {
  ExpectCaught(Fault::kUnsupported, "more than the 4 UnalignRegForLoad", {}, [](bool broken) {
    float* const data = Ones(256) + 1;
    RegTensor<float> x;
    UnalignReg uregs[10];
    const size_t group = broken ? 5 : 4;
    for (const size_t first : {size_t{0}, group}) {
      for (UnalignReg& ureg : std::span(uregs + first, group)) Reg::LoadUnAlignPre(ureg, data);
      for (UnalignReg& ureg : std::span(uregs + first, group))
        Reg::LoadUnAlign(x, ureg, data);  // error
    }
  });
}

TEST(UnalignedRegisters, SqueezeTakesTurnsWithItsStore) {
  const auto squeeze = [](bool clears, bool stores_each) {
    float* const data = Ones(256);
    RegTensor<float> x;
    UnalignReg ureg;
    const MaskReg some = Reg::CreateMask<float, Reg::MaskPattern::VL3>();
    if (clears) ClearSpr<SpecialPurposeReg::AR>();
    for (int i = 0; i < 2; ++i) {
      Reg::Squeeze<float, GatherMaskMode::STORE_REG>(x, x, some);  // error
      if (stores_each) Reg::StoreUnAlign(data, x, ureg);
    }
    Reg::StoreUnAlignPost(data, ureg);
  };
  ExpectCaught(Fault::kUninitialized, "no ClearSpr", {},
               [&](bool broken) { squeeze(!broken, true); });
  ExpectCaught(Fault::kInvalidArgument, "follows another", {},
               [&](bool broken) { squeeze(true, !broken); });
}

TEST(RegisterShadows, FollowEachBitThroughShiftsAndMasks) {
  const GmArray<uint8_t> out(32);
  ExpectCaught(Fault::kUninitialized, "", {}, [&](bool broken) {
    const auto bytes = Local<uint8_t>(0, 256);
    Duplicate(bytes, 0, 1);
    auto* const words = reinterpret_cast<uint16_t*>(bytes.GetPhyAddr());
    RegTensor<uint16_t> x, kept, moved;
    const MaskReg all = Reg::CreateMask<uint16_t>();
    Reg::LoadAlign(x, words);
    Reg::Duplicate(kept, broken ? 0xFF00 : 0x00FF);
    Reg::And(moved, x, kept, all);
    Reg::ShiftRights(moved, moved, int16_t{8}, all);
    Reg::ShiftLefts(x, x, int16_t{1}, all);
    Reg::Or(x, x, moved, all);
    Reg::Xor(x, x, kept, all);
    Reg::StoreAlign(words, x, all);
    SetAndWait<HardEvent::V_MTE3>();
    DataCopyPad(Global(out), bytes, {1, 1, 0, 0, 0});  // error
  });
}

TEST(FiniteRegisters, IgnoreLanesPastTheData) {
  const auto run = [](float addend) {
    return launch::Run({true}, {.check_finite = true}, [=] {
      RegTensor<float> x;
      const MaskReg all = Reg::CreateMask<float>();
      Reg::LoadAlign(x, Ones(8));
      Reg::Adds(x, x, addend, all);
      Reg::Div(x, x, x, all);  // error
    });
  };
  EXPECT_EQ(run(0).report, "");
  const launch::Outcome outcome = run(-1);
  ASSERT_EQ(outcome.errors, 1);
  EXPECT_EQ(outcome.findings[0].message,
            "Div makes NaN of finite inputs, first in element 0 from 0 and 0");
  EXPECT_TRUE(IsMarked(outcome.findings[0].place, "// error"));
}

}  // namespace
}  // namespace asctwin::testing
