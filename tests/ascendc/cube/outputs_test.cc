// Fixpipe's layouts and conversions, against the reference's formulas.
#include <cmath>

#include "ascendc/cube/cube_test.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

constexpr uint64_t kSigned = uint64_t{1} << 46;
constexpr FixpipeConfig kRowsToUb{CO2Layout::ROW_MAJOR, true};

uint64_t Parameter(float scale, int offset = 0) {
  return std::bit_cast<uint32_t>(scale) | uint64_t(offset & 0x1FF) << 37;
}

TEST(CubeOutputs, RandomShapesLeaveAsRowsColumnsAndFractals) {
  std::mt19937 random(1);
  for (int round = 0; round < 10; ++round) {
    const int m = Between(random, 1, 40), n = Between(random, 1, 70), height = Up(m, 16),
              wide = Up(n, 16);
    const Matrix sums = Matrix::Random(random, m, wide, -100, 100), real = sums.Part(0, m, 0, n);
    const GmArray<float> rows(m * 71), split(m * wide);
    const GmArray<half> columns(n * 41), fractals(height * wide);
    const GmArray<int8_t> merged(m * Up(n, 32));
    ExpectClean(k950, [&] {
      const auto c = In<float>(TPosition::CO1);
      sums.Put(c, Nz(height, 16));
      Fixpipe(Global(rows), c, FixpipeParamsV220(n, m, height, 71, false));
      FixpipeParamsArch3510<CO2Layout::COLUMN_MAJOR> by_columns(n, m, height, 41);
      by_columns.quantPre = F322F16;
      by_columns.params = {1, 0, 0, 1};
      Fixpipe<half, float, CFG_COLUMN_MAJOR>(Global(columns), c, by_columns);
      Fixpipe<half, float, CFG_NZ>(Global(fractals), c,
                                   FixpipeParamsV220(wide, m, height, height, false, F322F16));
      FixpipeParamsArch3510<CO2Layout::NZ> halved(wide, m, height, m * 8);
      halved.isChannelSplit = true;
      Fixpipe<float, float, CFG_NZ>(Global(split), c, halved);
      Fixpipe<int8_t, float, CFG_NZ>(
          Global(merged), c,
          FixpipeParamsV220(wide, m, height, m, false, QF322B8_PRE, Parameter(1) | kSigned));
    });
    EXPECT_TRUE(real.Part(0, m, 0, 71).IsIn(rows, Nd(71)));
    EXPECT_TRUE(real.Part(0, 41, 0, n).IsIn(columns, Dn(41)));
    EXPECT_TRUE(sums.IsIn(fractals, Nz(height, 16)));
    EXPECT_TRUE(sums.IsIn(split, Nz(m, 8)));
    EXPECT_TRUE(sums.IsIn(merged, [&](int row, int column) {
      return Nz(m, column < wide / 32 * 32 ? 32 : 16)(row, column);
    }));
  }
}

template <class To, class From, class Formula>
void ExpectConversion(int chip, QuantMode_t mode, uint64_t parameter, bool relu, Formula formula) {
  std::mt19937 random(2);
  const Matrix sums = Matrix::Random(random, 5, 20, -3000, 3000);
  const GmArray<To> same(100), each(100), expected(100);
  const GmArray<uint64_t> parameters(std::vector<uint64_t>(32, parameter));
  ExpectClean(chip, [&] {
    const auto c = In<From>(TPosition::CO1);
    const auto l1 = In<uint64_t>(TPosition::C1);
    sums.Put(c, Nz(16, 16));
    DataCopy(l1, Global(parameters), 32);
    Settle();
    Fixpipe(Global(same), c, FixpipeParamsV220(20, 5, 16, 20, relu, mode, parameter));
    Fixpipe(Global(each), c, l1,
            FixpipeParamsV220(20, 5, 16, 20, relu, static_cast<QuantMode_t>(mode + 1)));
    Fixpipe(l1.template ReinterpretCast<To>(), c, l1,
            FixpipeParamsV220(16, 5, 16, 16, relu, static_cast<QuantMode_t>(mode + 1)));
  });
  Matrix(5, 20, [&](int row, int column) {
    return formula(sums(row, column));
  }).Put(expected, Nd(20));
  const Matrix rounded = Matrix::Read(expected.data(), kDtypeOf<To>, 5, 20, Nd(20));
  EXPECT_TRUE(rounded.IsIn(same, Nd(20))) << "mode " << int{mode};
  EXPECT_TRUE(rounded.IsIn(each, Nd(20))) << "mode " << mode + 1;
}

TEST(CubeOutputs, AScaleKeepsTenFractionBits) {
  // A tenth is 1.6 / 16, and 0.6 is 614.4 / 1024.
  static constexpr double kTenth = (1024 + 614) / 16384.0;
  const auto scaled = [](double sum) { return sum * kTenth; };
  const auto byte = [](int offset, int lowest) {
    return [=](double sum) {
      return std::clamp<double>(std::clamp(std::nearbyint(sum * kTenth), -256.0, 255.0) + offset,
                                lowest, lowest + 255);
    };
  };
  for (const int chip : {k950, k910b}) {
    ExpectConversion<half, int32_t>(chip, DEQF16, Parameter(0.1F), false, scaled);
    ExpectConversion<half, int32_t>(chip, DEQF16, Parameter(0.1F), true,
                                    [](double sum) { return std::max(sum, 0.0) * kTenth; });
    ExpectConversion<int8_t, int32_t>(chip, REQ8, Parameter(0.1F, -200) | kSigned, false,
                                      byte(-200, -128));
    ExpectConversion<uint8_t, float>(chip, QF322B8_PRE, Parameter(0.1F, 7), false, byte(7, 0));
  }
  ExpectConversion<bfloat16_t, int32_t>(k950, QS322BF16_PRE, Parameter(0.1F), false, scaled);
  ExpectConversion<half, float>(k950, QF322F16_PRE, Parameter(0.1F), false, scaled);
  ExpectConversion<bfloat16_t, float>(k950, QF322BF16_PRE, Parameter(0.1F), false, scaled);
  ExpectConversion<float, float>(k950, QF322F32_PRE, Parameter(0.1F), false, scaled);
  ExpectConversion<fp8_e4m3fn_t, float>(k950, QF322FP8_PRE, Parameter(0.1F), false, scaled);
  ExpectConversion<hifloat8_t, float>(k950, QF322HIF8_PRE, Parameter(0.1F), false, scaled);
}

TEST(CubeOutputs, OnlyThe910bShiftsFirst) {
  const uint64_t by_three = Parameter(1) | uint64_t{0x12} << 32;
  ExpectConversion<half, int32_t>(k910b, DEQF16, by_three, false,
                                  [](double sum) { return std::floor(sum / 8); });
  ExpectConversion<half, int32_t>(k950, DEQF16, by_three, false, [](double sum) { return sum; });
}

TEST(CubeOutputs, DataCopyTakesItsBatchAndScalesFromRegisters) {
  std::mt19937 random(3);
  const Matrix sums = Matrix::Random(random, 32, 16);
  std::vector<uint64_t> scales(16);
  for (int column = 0; column < 16; ++column)
    scales[column] = Parameter(static_cast<float>(column));
  const GmArray<uint64_t> parameters(scales);
  for (const int chip : {k950, k910b}) {
    const GmArray<half> out(1024);
    ExpectClean(chip, [&] {
      const auto c = In<int32_t>(TPosition::CO1);
      const auto l1 = In<uint64_t>(TPosition::C1), table = In<uint64_t>(TPosition::C2PIPE2GM, 128);
      const auto kept = In<half>(TPosition::A1, 1024);
      sums.Put(c, Nd(16));
      DataCopy(l1, Global(parameters), 16);
      Settle();
      DataCopy(table, l1, DataCopyParams(1, 1, 0, 0));
      SetFixPipeConfig(table, table);
      SetFixpipeNz2ndFlag(2, chip == k950 ? 16 : 1, 512);
      DataCopy(Global(out), c, DataCopyCO12DstParams(16, 16, 16, 16, VDEQF16, 0, false, true));
      SetFixpipePreQuantFlag(Parameter(-2));
      DataCopy(kept, c, DataCopyCO12DstParams(16, 32, 32, 32, DEQF16, 1, false, false));
      EXPECT_TRUE(Matrix(32, 16, [&](int row, int column) {
                    return -2 * std::max(sums(row, column), 0.0);
                  }).IsIn(kept, Nd(16)));
    });
    EXPECT_TRUE(
        Matrix(32, 16, [&](int row, int column) {
          return sums(row, column) * column;
        }).IsIn(out, [](int row, int column) { return row / 16 * 512 + row % 16 * 16 + column; }));
  }
}

TEST(CubeOutputs, UbGetsAllOfItOrHalfInEachCore) {
  std::mt19937 random(4);
  const Matrix sums = Matrix::Random(random, 16, 32);
  for (const int halves : {0, 1, 2}) {
    const auto kernel = [&] {
      const auto ub = In<float>(TPosition::VECIN), c = In<float>(TPosition::CO1);
      if (OnCube()) {
        sums.Put(c, Nz(16, 16));
        FixpipeParamsArch3510<> params(32, 16, 16, 32);
        params.dualDstCtl = halves;
        params.subBlockId = true;
        Fixpipe<float, float, kRowsToUb>(ub, c, params);
        return CrossCoreSetFlag<2, PIPE_FIX>(0);
      }
      CrossCoreWaitFlag(0);
      const int core = static_cast<int>(GetSubBlockIdx());
      if (halves == 0 && core == 0) return;
      const Matrix share = halves == 0   ? sums
                           : halves == 1 ? sums.Part(8 * core, 8, 0, 32)
                                         : sums.Part(0, 16, 16 * core, 16);
      EXPECT_TRUE(share.IsIn(ub, Nd(32)));
    };
    ExpectClean(k950, kernel, {1, 2});
  }
}

TEST(CubeOutputs, TheOlderParametersCountBursts) {
  std::mt19937 random(5);
  const Matrix sums = Matrix::Random(random, 16, 32);
  const GmArray<float> fractals(1024), rows(16 * 20);
  ExpectClean(k910b, [&] {
    sums.Put(In<float>(TPosition::CO1), Nz(16, 16));
    FixpipeParams<float> params(2, 32, 0, 20);
    Fixpipe(Global(fractals), In<float>(TPosition::CO1), params);
    params.nz2ndParams = {.nz2ndEn = true, .originalNSize = 20};
    Fixpipe(Global(rows), In<float>(TPosition::CO1), params);
  });
  EXPECT_TRUE(sums.IsIn(fractals, Nz(26, 16)));
  EXPECT_TRUE(sums.Part(0, 16, 0, 20).IsIn(rows, Nd(20)));
}

TEST(CubeOutputs, AnOutputMayAddToGm) {
  const GmArray<float> out(std::vector<float>(16, 10));
  ExpectClean(k910b, [&] {
    Matrix(1, 16, [](int, int column) { return column; }).Put(In<float>(TPosition::CO1), Nd(0));
    SetAtomicAdd<float>();
    Fixpipe(Global(out), In<float>(TPosition::CO1), FixpipeParamsV220(16, 1, 16, 16, false));
    DisableDmaAtomic();
  });
  EXPECT_EQ(out.values(), Iota<float>(16, 10));
}

}  // namespace
}  // namespace asctwin::testing
