// Races in the cube core's memories, and between it and the vector cores' UB.
#include "checks/verdict.h"
#include "kernel_operator.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

constexpr int kElements = 16 * 16;

// One fractal of each operand.
struct Tiles {
  LocalTensor<half> l1{TPosition::A1, 0, kElements};
  LocalTensor<half> a{TPosition::A2, 0, kElements};
  LocalTensor<half> b{TPosition::B2, 0, kElements};
  LocalTensor<float> sums{TPosition::CO1, 0, kElements};
  LocalTensor<float> ub{TPosition::VECCALC, 0, kElements};
};

constexpr LoadData2DParams kFractal{0, 1, 1, 0, 0, false, 0};
constexpr MmadParams kProduct{16, 16, 16, 0, false, true};
constexpr MmadParams kAccumulation{16, 16, 16, 0, false, false};
constexpr FixpipeParamsV220 kRows{16, 16, 16, 16, false};
constexpr FixpipeConfig kToUb{CO2Layout::ROW_MAJOR, true};

class CubeRacesTest : public ::testing::Test {
 protected:
  void CopyIn(const Tiles& tiles) const {
    DataCopy(tiles.l1, Global(input), Nd2NzParams{1, 16, 16, 0, 16, 16, 1, 0});  // other
  }

  void LoadOperands(const Tiles& tiles) const {
    CopyIn(tiles);
    SetAndWait<HardEvent::MTE2_MTE1>();
    LoadData(tiles.a, tiles.l1, kFractal);  // other
    LoadData(tiles.b, tiles.l1, kFractal);
    SetAndWait<HardEvent::MTE1_M>();
  }

  void Multiply(const Tiles& tiles) const {
    LoadOperands(tiles);
    Mmad(tiles.sums, tiles.a, tiles.b, kProduct);  // other
  }

  static void SendToUb(const Tiles& tiles, uint8_t unit_flag = 0) {
    FixpipeParamsArch3510<CO2Layout::ROW_MAJOR> params;
    params.nSize = params.mSize = params.srcStride = params.dstStride = 16;
    params.unitFlag = unit_flag;
    Fixpipe<float, float, kToUb>(tiles.ub, tiles.sums, params);  // other, and in one test // error
  }

  const GmArray<half> input{std::vector<half>(kElements, half(0.5f))};
  const GmArray<float> output{kElements};
};

TEST_F(CubeRacesTest, EachStageWaitsForTheOneBefore) {
  ExpectCaught(Fault::kPipeRace, "(from row 0, column 0 of a 16 x 16 NZ matrix) while MTE2",
               kCubeOnly, [&](bool broken) {
                 const Tiles tiles;
                 CopyIn(tiles);
                 if (!broken) SetAndWait<HardEvent::MTE2_MTE1>();
                 LoadData(tiles.a, tiles.l1, kFractal);  // error
               });
  ExpectCaught(Fault::kPipeRace, "needs M_FIX", kCubeOnly, [&](bool broken) {
    const Tiles tiles;
    Multiply(tiles);
    if (!broken) SetAndWait<HardEvent::M_FIX>();
    Fixpipe(Global(output), tiles.sums, kRows);  // error
  });
  EXPECT_EQ(output.values(), std::vector<float>(kElements, 16 * 0.25f));
}

TEST_F(CubeRacesTest, AnOperandIsNotReplacedWhileItIsInUse) {
  ExpectCaught(Fault::kPipeRace, "needs M_MTE1", kCubeOnly, [&](bool broken) {
    const Tiles tiles;
    Multiply(tiles);
    if (!broken) SetAndWait<HardEvent::M_MTE1>();
    LoadData(tiles.b, tiles.l1, kFractal);  // error
  });
}

TEST_F(CubeRacesTest, SmallProductsNeedABarrier) {
  ExpectCaught(Fault::kPipeRace, "needs PipeBarrier<PIPE_M>", kCubeOnly, [&](bool broken) {
    const Tiles tiles;
    Multiply(tiles);
    if (!broken) PipeBarrier<PIPE_M>();
    Mmad(tiles.sums, tiles.a, tiles.b, kAccumulation);  // error
  });
}

TEST_F(CubeRacesTest, TheBiasTableIsFilledFirst) {
  ExpectCaught(Fault::kPipeRace, "needs MTE1_M", kCubeOnly, [&](bool broken) {
    const Tiles tiles;
    const LocalTensor<float> staged(TPosition::C1, 512, 16), bias(TPosition::C2, 0, 16);
    DataCopy(staged, Global(output), 16);
    LoadOperands(tiles);
    DataCopy(bias, staged, DataCopyParams{1, 2, 0, 0});  // other
    if (!broken) SetAndWait<HardEvent::MTE1_M>();
    Mmad(tiles.sums, tiles.a, tiles.b, bias, MmadParams{16, 16, 16, 0, true, false});  // error
  });
}

TEST_F(CubeRacesTest, AVectorCoreWaitsForWhatIsSentToItsUb) {
  ExpectCaught(Fault::kCoreRace, "a CrossCoreSetFlag that follows FIX", kMixed, [&](bool broken) {
    const Tiles tiles;
    if (OnCube()) {
      Multiply(tiles);
      SetAndWait<HardEvent::M_FIX>();
      SendToUb(tiles);
      broken ? CrossCoreSetFlag<4, PIPE_M>(0) : CrossCoreSetFlag<4, PIPE_FIX>(0);
    } else if (GetSubBlockIdx() == 0) {
      CrossCoreWaitFlag<4, PIPE_MTE3>(0);
      DataCopy(Global(output), tiles.ub, kElements);  // error
    }
  });
  EXPECT_EQ(output.values(), std::vector<float>(kElements, 16 * 0.25f));
}

TEST_F(CubeRacesTest, TheCubeCoreWaitsUntilUbIsFree) {
  ExpectCaught(Fault::kCoreRace, "CrossCoreWaitFlag that holds FIX", kMixed, [&](bool broken) {
    const Tiles tiles;
    if (OnCube()) {
      Multiply(tiles);
      SetAndWait<HardEvent::M_FIX>();
      broken ? CrossCoreWaitFlag<2, PIPE_MTE2>(0) : CrossCoreWaitFlag<2, PIPE_FIX>(0);
      return SendToUb(tiles);
    }
    Duplicate(tiles.ub, 0.0f, kElements);  // other
    CrossCoreSetFlag<2, PIPE_V>(0);
  });
}

TEST_F(CubeRacesTest, AUnitFlagDoesNotPassOnALaterWait) {
  ExpectCaught(Fault::kCoreRace, "CrossCoreWaitFlag that holds FIX", kMixed, [&](bool broken) {
    const Tiles tiles;
    if (OnCube()) {
      LoadOperands(tiles);
      if (!broken) CrossCoreWaitFlag<2, PIPE_M>(0);
      Mmad(tiles.sums, tiles.a, tiles.b, MmadParams{16, 16, 16, 3, false, true});
      if (broken) CrossCoreWaitFlag<2, PIPE_M>(0);
      return SendToUb(tiles, 3);
    }
    Duplicate(tiles.ub, 0.0f, kElements);  // other
    CrossCoreSetFlag<2, PIPE_V>(0);
  });
}

TEST_F(CubeRacesTest, TwoVectorCoresShareL1) {
  ExpectCaught(Fault::kCoreRace, "which vector core 0 writes", kMixed, [&](bool broken) {
    const Tiles tiles;
    if (OnCube()) {
      CrossCoreWaitFlag<2, PIPE_MTE1>(0);
      return LoadData(tiles.a, tiles.l1, kFractal);
    }
    const LocalTensor<half> part = tiles.ub.ReinterpretCast<half>();
    Duplicate(part, half(1.0f + GetSubBlockIdx()), kElements / 2);
    SetAndWait<HardEvent::V_MTE3>();
    const int start = broken ? 0 : GetSubBlockIdx() * kElements / 2;
    DataCopy(tiles.l1[start], part, kElements / 2);  // error, and the other
    CrossCoreSetFlag<2, PIPE_MTE3>(0);
  });
}

TEST_F(CubeRacesTest, WritingTheSameValuesTwiceIsAWarning) {
  ExpectWarned(Fault::kPipeRace, "both write the same values", kCubeOnly, [&](bool broken) {
    const Tiles tiles;
    LoadOperands(tiles);
    if (!broken) PipeBarrier<PIPE_MTE1>();
    LoadData(tiles.a, tiles.l1, kFractal);  // warning
  });
}

TEST_F(CubeRacesTest, ADumpShowsTheMatrix) {
  const GmArray<int8_t> numbers(Iota<int8_t>(2 * 33));
  ::testing::internal::CaptureStdout();
  const launch::Outcome outcome = Check(kMixed, [&] {
    const LocalTensor<int8_t> l1(TPosition::A1, 0, 1024);
    DataCopy(l1, Global(numbers), Nd2NzParams{1, 2, 33, 0, 33, 16, 1, 0});
    DumpTensor(l1, 0, 1024);
    asc_dump_l1buf(reinterpret_cast<int8_t*>(l1.GetPhyAddr()), 1, 2);
    asc_dump_cbuf(reinterpret_cast<float*>(Tiles().sums.GetPhyAddr()), 2, 1);
  });
  const std::string text = ::testing::internal::GetCapturedStdout();
  EXPECT_EQ(outcome.report, "");
  for (const char* part : {"position=L1", "As the 2 x 33 NZ matrix", "31, 32],\n[33, 34, ",
                           "64, 65]]", "position=L0C, dump_size=1\n[?]"}) {
    EXPECT_NE(text.find(part), std::string::npos) << part << " is not in\n" << text;
  }
  EXPECT_EQ(text.find("desc=0"), text.rfind("desc=0"));
}

}  // namespace
}  // namespace asctwin::testing
