// What the cube's calls report.
#include "ascendc/cube/cube_test.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

// One fractal of each operand, and 32 by 16 of results.
class CubeRules : public ::testing::Test {
 protected:
  template <class T = half>
  static void Ones(int m = 16, int n = 16, int k = 16) {
    constexpr int kWidth = 32 / sizeof(T);
    Matrix(m, k, [](int, int) { return 1; }).Put(A<T>(), Nz(16, kWidth));
    Matrix(k, n, [](int, int) { return 1; }).Put(B<T>(), Zn(16, kWidth));
  }
  template <class T = half>
  static LocalTensor<T> A() {
    return In<T>(TPosition::A2);
  }
  template <class T = half>
  static LocalTensor<T> B() {
    return In<T>(TPosition::B2);
  }
  template <class T = float>
  static LocalTensor<T> C() {
    return In<T>(TPosition::CO1);
  }
  static MmadParams First(uint8_t unit_flag = 0) { return {16, 16, 16, unit_flag, false, true}; }
  static FixpipeParamsV220 Rows(int m = 16, int n = 16, uint8_t unit_flag = 0) {
    return FixpipeParamsV220(n, m, 16, 16, false, NoQuant, 0, 1, 0, 0, unit_flag);
  }
  static void Multiply() {
    Ones();
    Mmad(C(), A(), B(), First());
    Settle();
  }

  // The same kernel is sound on one chip, and has one finding on the other.
  static void ExpectLacking(int lacking, const char* text, FunctionRef<void()> kernel,
                            device::CoreGroup group = {1, 0}) {
    ExpectClean(lacking == k950 ? k910b : k950, kernel, group);
    const launch::Outcome outcome = RunOn(lacking, kernel, group);
    EXPECT_TRUE(outcome.errors == 1 && outcome.findings[0].fault == Fault::kUnsupported &&
                outcome.findings[0].message.find(text) != std::string::npos)
        << "expected '" << text << "', but got:\n"
        << outcome.report;
  }

  const GmArray<float> out{512};
  const GmArray<half> halves{1024};
};

TEST_F(CubeRules, UninitializedRowsAndColumnsAreSilentUntilTheyReachGm) {
  ExpectCaught(Fault::kUninitialized, "row 10, column 0", kCubeOnly, [&](bool broken) {
    Ones(10, 12);
    Mmad(C(), A(), B(), First());
    Settle();
    Fixpipe(Global(out), C(), Rows(broken ? 11 : 10, 12));  // error
  });
  ExpectCaught(Fault::kUninitialized, "row 0, column 12", kCubeOnly, [&](bool broken) {
    Ones(10, 12);
    Mmad(C(), A(), B(), First());
    Settle();
    Fixpipe(Global(out), C(), Rows(10, broken ? 13 : 12));  // error
  });
}

TEST_F(CubeRules, TheNoteNamesTheMmadAndWhatItRead) {
  const auto report = [&](int written_k, bool starts_at_zero, bool from_bias) {
    return RunOn(k950,
                 [&] {
                   Ones(16, 16, written_k);
                   Mmad(C(), A(), B(), MmadParams(16, 16, 16, 0, from_bias, starts_at_zero));
                   Settle();
                   Fixpipe(Global(out), C(), Rows());
                 })
        .report;
  };
  EXPECT_NE(report(9, true, false).find("row 0 of A, which was never written at k = 9"),
            std::string::npos);
  EXPECT_NE(report(16, false, false).find("needs cmatrixInitVal"), std::string::npos);
  EXPECT_NE(report(16, false, true).find("column 0 of the bias"), std::string::npos);
}

TEST_F(CubeRules, UninitializedIntegersTimesZeroAreZero) {
  ExpectCaught(Fault::kUninitialized, "row 0, column 0", kCubeOnly, [&](bool broken) {
    Ones<int8_t>(16, 16, 20);
    Matrix(16, 12, [&](int, int) { return broken; }).Put(A<int8_t>()[20], Nd(32));
    Mmad(C<int32_t>(), A<int8_t>(), B<int8_t>(), MmadParams(16, 16, 32, 0, false, true));
    Settle();
    Fixpipe(Global(out).ReinterpretCast<int32_t>(), C<int32_t>(), Rows());  // error
  });
}

TEST_F(CubeRules, DataInThePaddingOfKIsAWarning) {
  ExpectWarned(Fault::kUninitialized, "hold data at 10", kCubeOnly, [&](bool broken) {
    Ones(16, 16, broken ? 16 : 10);
    Mmad(C(), A(), B(), MmadParams(16, 16, 10, 0, false, true));  // warning
  });
}

TEST_F(CubeRules, ASmallMmadNeedsABarrierBeforeTheNext) {
  ExpectCaught(Fault::kPipeRace, "Mmad", kCubeOnly, [&](bool broken) {
    const MmadParams params(broken ? 48 : 32, broken ? 48 : 80, 16, 0, false, true);
    Mmad(C(), A(), B(), params);  // other
    Mmad(C(), A(), B(), params);  // error
  });
}

TEST_F(CubeRules, UnitFlagsOrderBothWaysIfBothSidesUseThem) {
  ExpectCaught(Fault::kFlagMisuse, "no Mmad with unitFlag 3", kCubeOnly, [&](bool broken) {
    Ones();
    for (const int round : {0, 1}) {
      Mmad(C(), A(), B(), First(broken && round == 1 ? 2 : 3));
      Fixpipe(Global(out)[256 * round], C(), Rows(16, 16, 3));  // error
    }
  });
  ExpectCaught(Fault::kFlagMisuse, "to be emptied", kCubeOnly, [&](bool broken) {
    Ones();
    Mmad(C(), A(), B(), First(broken ? 3 : 2));
    PipeBarrier<PIPE_M>();
    Mmad(C(), A(), B(), First(3));  // error
    Fixpipe(Global(out), C(), Rows(16, 16, 3));
  });
  ExpectCaught(Fault::kFlagMisuse, "before the kernel ends", kCubeOnly, [&](bool broken) {
    Ones();
    Mmad(C(), A(), B(), First(3));  // error
    Fixpipe(Global(out), C(), Rows(16, 16, 2));
    if (!broken) SetFixPipeConfig(In<uint64_t>(TPosition::C2PIPE2GM), true);
  });
}

TEST_F(CubeRules, OperandsAreWholeAlignedFractalsInTheirOwnMemories) {
  ExpectCaught(Fault::kMisaligned, "1024", kCubeOnly, [&](bool broken) {
    Mmad(C()[broken ? 128 : 256], A(), B(), First());  // error
  });
  ExpectCaught(Fault::kMisaligned, "512", kCubeOnly, [&](bool broken) {
    const LoadData2DParams params(0, 1, 1, 0, 0, false, 0);
    LoadData(A()[broken ? 16 : 256], In<half>(TPosition::A1), params);  // error
  });
  ExpectCaught(Fault::kOutOfBounds, "L0A", kCubeOnly, [&](bool broken) {
    const MmadParams params(broken ? 17 : 16, 16, 16, 0, false, true);
    Mmad(C(), In<half>(TPosition::A2, (64 << 10) - 512), B(), params);  // error
  });
  ExpectCaught(Fault::kInvalidArgument, "left matrix is in L0B", kCubeOnly, [&](bool broken) {
    Mmad(C(), broken ? B() : A(), B(), First());  // error
  });
  ExpectCaught(Fault::kInvalidArgument, "multiple of 64", kCubeOnly, [&](bool broken) {
    const MmadParams params(16, 16, broken ? 32 : 64, 0, false, true);
    MmadMx(C(), A<fp8_e5m2_t>(), B<fp8_e5m2_t>(), params);  // error
  });
  ExpectCaught(Fault::kInvalidArgument, "even number", kCubeOnly, [&](bool broken) {
    const DataCopyParams params(1, broken ? 1 : 2, 0, 0);
    DataCopy(In<float>(TPosition::C2), In<float>(TPosition::C1), params);  // error
  });
}

TEST_F(CubeRules, APartialFractalAtATensorsEndIsAnErrorOnceAnotherLiesBehindIt) {
  const LoadData2DParams two(0, 2, 1, 0, 0, false, 0);
  ExpectWarned(Fault::kOutOfBounds, "whole fractals", kCubeOnly, [&](bool broken) {
    const LocalTensor<half> a(TPosition::A2, 0, broken ? 20 * 16 : 32 * 16);
    LoadData(a, In<half>(TPosition::A1), two);  // warning
  });
  ExpectCaught(Fault::kOutOfBounds, "640-byte", kCubeOnly, [&](bool broken) {
    const LocalTensor<half> l1(TPosition::A1, 0, broken ? 20 * 16 : 32 * 16);
    In<half>(TPosition::B1, l1.GetLength());
    LoadData(l1, Global(halves), two);  // error
  });
}

TEST_F(CubeRules, AnOutputNeedsItsModeAFiniteScaleAndRoom) {
  ExpectCaught(Fault::kInvalidArgument, "quantPre is F322BF16", kCubeOnly, [&](bool broken) {
    Multiply();
    const FixpipeParamsV220 params(16, 16, 16, 16, false, broken ? F322BF16 : F322F16);
    Fixpipe(Global(halves), C(), params);  // error
  });
  ExpectCaught(Fault::kInvalidArgument, "scale of column 0 is inf", kCubeOnly, [&](bool broken) {
    Multiply();
    const FixpipeParamsV220 params(16, 16, 16, 16, false, QF322F16_PRE,
                                   broken ? 0x7F800000 : 0x3F800000);
    Fixpipe(Global(halves), C(), params);  // error
  });
  ExpectCaught(Fault::kOverlap, "only 60 apart", kCubeOnly, [&](bool broken) {
    Multiply();
    Fixpipe(Global(out), C(), FixpipeParamsV220(16, 16, 16, broken ? 15 : 16, false));  // error
  });
  ExpectCaught(Fault::kInvalidArgument, "no matrices", kCubeOnly, [&](bool broken) {
    Multiply();
    if (!broken) SetFixpipeNz2ndFlag(1, 0, 0);
    const DataCopyCO12DstParams params(16, 16, 16, 16, NoQuant, 0, false, true);
    DataCopy(Global(out), C(), params);  // error
  });
}

TEST_F(CubeRules, AChipNamesTheRoutesTypesAndSizesThatItLacks) {
  const auto l1 = [] { return In<half>(TPosition::A1); };
  const LoadData2DParams one(0, 1, 1, 0, 0, false, 0);
  ExpectLacking(k950, "from GM to L0A", [&] { LoadData(A(), Global(halves), one); });
  ExpectLacking(k950, "from L1 to GM", [&] {
    Fill(l1(), InitConstValueParams<half>(1, 1, 0, half(1)));
    Settle();
    DataCopy(Global(halves), l1(), 16);
  });
  ExpectLacking(k910b, "from UB to L1", [&] { DataCopy(l1(), In<half>(TPosition::VECIN), 16); },
                {1, 1});
  ExpectLacking(k950, "Mmad of int4",
                [&] { Mmad(C<int32_t>(), A<int4b_t>(), B<int4b_t>(), First()); });
  ExpectLacking(k910b, "Mmad of ", [&] { Mmad(C(), A<fp8_e5m2_t>(), B<fp8_e5m2_t>(), First()); });
  ExpectLacking(k950, "Fill of L0A",
                [&] { Fill(A(), InitConstValueParams<half>(1, 1, 0, half(0))); });
  ExpectLacking(k910b, "LoadData2DParamsV2",
                [&] { LoadData(A(), l1(), LoadData2DParamsV2(0, 0, 1, 1, 1, 1, false, 0)); });
  ExpectLacking(k910b, "DN to NZ",
                [&] { DataCopy(l1(), Global(halves), Dn2NzParams(1, 4, 4, 0, 4, 4, 1, 0)); });
  ExpectLacking(k910b, "DataCopyPad to L1", [&] {
    DataCopyPad(l1(), Global(halves), DataCopyExtParams(1, 6, 0, 0, 0),
                DataCopyPadExtParams<half>());
  });
  ExpectLacking(k910b, "QF322F16_PRE", [&] {
    Multiply();
    Fixpipe(Global(halves), C(),
            FixpipeParamsV220(16, 16, 16, 16, false, QF322F16_PRE, 0x3F800000));
  });
  const auto large = [] {
    Mmad(LocalTensor<float>(TPosition::CO1, 0, 256 * 256), A(), B(),
         MmadParams(256, 256, 16, 0, false, true));
  };
  ExpectClean(k950, large);
  EXPECT_NE(RunOn(k910b, large).report.find("L0C has 131072"), std::string::npos);
  EXPECT_NE(RunOn(k910b, [&] { LoadData(A(), l1(), LoadData3DParamsV1<half>()); })
                .report.find("LoadData3DParamsV1"),
            std::string::npos);
}

}  // namespace
}  // namespace asctwin::testing
