// Mmad in its modes, against exact arithmetic. tests/python/cube has random floats.
#include <cmath>

#include "ascendc/cube/cube_test.h"
#include "asctwin/numerics/simd_target.h"
#include "device/cube/outer_products.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

enum class Spelling : uint8_t { kCpp, kC, kSyncedC };
constexpr Spelling kSpellings[] = {Spelling::kCpp, Spelling::kC, Spelling::kSyncedC};

template <class A, class B = A>
void PutOperands(int chip, const Matrix& a, const Matrix& b, int m, int n, int k) {
  constexpr int kWidth = 256 / kElementBits<A>;
  a.Put(In<A>(TPosition::A2), m == 1 ? Nd(0) : LayoutOfA(chip, m, k, kWidth));
  b.Put(In<B>(TPosition::B2), Zn(Up(n, 16), kWidth));
}

template <class Sum, class A, class B = A>
void ExpectProduct(int chip, std::mt19937& random) {
  for (int round = 0; round < 3; ++round) {
    const int m = round == 0 ? 1 : Between(random, 2, 40), n = Between(random, 1, 50),
              k = Between(random, 1, 45) * 2 - (kElementBits<A> == 4 ? 0 : round % 2);
    const Matrix a = Matrix::Random(random, m, k), b = Matrix::Random(random, k, n);
    const Matrix bias = Matrix::Random(random, 1, n, -99, 99), product = a * b;
    ExpectClean(chip, [&] {
      const auto c = In<Sum>(TPosition::CO1), table = In<Sum>(TPosition::C2, 64);
      PutOperands<A, B>(chip, a, b, m, n, k);
      bias.Put(table, Nd(0));
      Mmad(c, In<A>(TPosition::A2), In<B>(TPosition::B2), MmadParams(m, n, k, 0, false, true));
      EXPECT_TRUE(product.IsIn(c, Nz(Up(m, 16), 16)));
      PipeBarrier<PIPE_M>();
      Mmad(c, In<A>(TPosition::A2), In<B>(TPosition::B2), table,
           MmadParams(m, n, k, 0, false, false));
      PipeBarrier<PIPE_M>();
      Mmad(c, In<A>(TPosition::A2), In<B>(TPosition::B2),
           MmadBitModeParams(MmadParams(m, n, k, 0, false, false)));
      const Matrix expected(
          m, n, [&](int row, int column) { return 2 * product(row, column) + bias(0, column); });
      EXPECT_TRUE(expected.IsIn(c, Nz(Up(m, 16), 16)));
    });
  }
}

TEST(CubeProducts, EveryTypeMultipliesAddsABiasAndAccumulates) {
  std::mt19937 random(1);
  for (const int chip : {k950, k910b}) {
    ExpectProduct<float, half>(chip, random);
    ExpectProduct<float, bfloat16_t>(chip, random);
    ExpectProduct<float, float>(chip, random);
    ExpectProduct<int32_t, int8_t>(chip, random);
  }
  ExpectProduct<int32_t, int4b_t>(k910b, random);
  ExpectProduct<float, hifloat8_t>(k950, random);
  ExpectProduct<float, fp8_e4m3fn_t, fp8_e5m2_t>(k950, random);
  ExpectProduct<float, fp8_e5m2_t, fp8_e4m3fn_t>(k950, random);
}

TEST(CubeProducts, LongIntegerSumsAreExactAndThenSaturate) {
  const Matrix a(2, 2047, [](int row, int) { return row == 0 ? 127 : -127; });
  const Matrix b(2047, 2, [](int, int) { return 127; });
  ExpectClean(k950, [&] {
    const auto c = In<int32_t>(TPosition::CO1);
    PutOperands<int8_t>(k950, a, b, 2, 2, 2047);
    Matrix(2, 2, [](int, int column) { return column == 0 ? 0 : INT32_MAX - 5; }).Put(c, Nd(16));
    Mmad(c, In<int8_t>(TPosition::A2), In<int8_t>(TPosition::B2),
         MmadParams(2, 2, 2047, 0, false, false));
    constexpr int kSum = 127 * 127 * 2047;
    constexpr int kExpected[2][2] = {{kSum, INT32_MAX}, {-kSum, INT32_MAX - 5 - kSum}};
    EXPECT_TRUE(
        Matrix(2, 2, [&](int row, int column) { return kExpected[row][column]; }).IsIn(c, Nd(16)));
  });
}

float OneProduct(int chip, double left, double right, FunctionRef<void()> set_modes) {
  float result = 0;
  ExpectClean(chip, [&] {
    const auto c = In<float>(TPosition::CO1);
    PutOperands<float>(chip, Matrix(1, 1, [&](int, int) { return left; }),
                       Matrix(1, 1, [&](int, int) { return right; }), 1, 1, 1);
    set_modes();
    Mmad(c, In<float>(TPosition::A2), In<float>(TPosition::B2),
         MmadParams(1, 1, 1, 0, false, true));
    result = static_cast<float>(Matrix::Read(c.data(), Dtype::kF32, 1, 1, Nd(0))(0, 0));
  });
  return result;
}

TEST(CubeProducts, Hf32KeepsItsChipsBitsAndTiesGoAsAsked) {
  const auto even = [] { SetHF32Mode(HF32Mode::ENABLE); };
  const auto away = [] {
    asc_enable_hf32();
    SetHF32TransMode(HF32TransMode::NEAREST_ZERO);
  };
  EXPECT_EQ(OneProduct(k950, 2049, 1, even), 2048);
  EXPECT_EQ(OneProduct(k950, 1, 2051, even), 2052);
  EXPECT_EQ(OneProduct(k950, -2049, 1, away), -2050);
  EXPECT_EQ(OneProduct(k910b, 2049, 1, even), 2049);
  EXPECT_EQ(OneProduct(k910b, 4097, 1, [] { asc_enable_hf32(), asc_enable_hf32_trans(1); }), 4098);
  EXPECT_EQ(OneProduct(k950, 2049, 1, [] { asc_enable_hf32(), asc_set_fp32_mode(); }), 2049);
}

TEST(CubeProducts, TheControlRegisterClampsInfinityAndTheOrderOfFractalsChangesNothing) {
  const auto orders = [] {
    SetMMRowMajor();
    SetMMColumnMajor();
    SetMMLayoutTransform(true);
    asc_set_mmad_direction_m();
    asc_set_mmad_direction_n();
  };
  EXPECT_EQ(OneProduct(k950, 1e30, -1e30, orders), -INFINITY);
  EXPECT_EQ(OneProduct(k950, 1e30, -1e30, [] { SetCtrlSpr<48, 48>(0); }),
            std::numeric_limits<float>::lowest());
  EXPECT_EQ(OneProduct(k950, INFINITY, 0, [] { SetCtrlSpr<48, 48>(0); }), 0);
}

TEST(CubeProducts, FloatsOfAMayBePaddedToSixteen) {
  std::mt19937 random(2);
  const Matrix a = Matrix::Random(random, 32, 24), b = Matrix::Random(random, 24, 16);
  ExpectClean(k910b, [&] {
    PutOperands<float>(k910b, a, b, 32, 16, 32);
    MmadParams params(32, 16, 24, 0, false, true);
    params.kDirectionAlign = true;
    MmadImpl(In<float>(TPosition::CO1), In<float>(TPosition::A2), In<float>(TPosition::B2), params);
    EXPECT_TRUE((a * b).IsIn(In<float>(TPosition::CO1), Nd(16)));
  });
}

template <class T>
void ExpectScaledProduct(std::mt19937& random, Spelling spelling) {
  constexpr int kM = 32, kN = 48, kK = 128, kWidth = 256 / kElementBits<T>;
  const Matrix a = Matrix::Random(random, kM, kK, -4, 4), b = Matrix::Random(random, kK, kN, -4, 4);
  const auto power = [&](int, int) { return std::ldexp(1, Between(random, -2, 2)); };
  const Matrix a_scales(kM, kK / 32, power), b_scales(kN, kK / 32, power);
  const Matrix expected =
      Matrix(kM, kK, [&](int row, int k) { return a(row, k) * a_scales(row, k / 32); }) *
      Matrix(kK, kN, [&](int k, int column) { return b(k, column) * b_scales(column, k / 32); });
  ExpectClean(k950, [&] {
    const auto left = In<T>(TPosition::A2, 2048), right = In<T>(TPosition::B2, 1024);
    const auto scales = In<fp8_e8m0_t>(TPosition::A1, 32 << 10);
    const auto c = In<float>(TPosition::CO1);
    a_scales.Put(scales, Zz(kK / 32, 2));
    b_scales.Put(scales[1024], Zz(kK / 32, 2));
    if (spelling != Spelling::kCpp) {
      const bool synced = spelling == Spelling::kSyncedC;
      a.Put(left, Nz(kM, kWidth));
      b.Put(right, Zn(kN, kWidth));
      CALL_AND_WAIT(asc_copy_l12l0a_mx, left.GetPhyAddr() / 16, scales.data(), 0, 0, kM / 16, 2, 2,
                    2);
      CALL_AND_WAIT(asc_copy_l12l0b_mx, 1024 / 16, scales.data() + 1024, 0, 0, kN / 16, 2, 2, 2);
      CALL_AND_WAIT(asc_mmad_mx, c.data(), left.data(), right.data(), kM, kK, kN, 0, false, false,
                    true);
    } else {
      const auto a1 = In<T>(TPosition::A1), b1 = In<T>(TPosition::B1, 16 << 10);
      a.Put(a1, Nz(kM, kWidth));
      b.Put(b1, Zn(kN, kWidth));
      LoadData(left, a1, scales, {0, 0, kM / 16, kK / kWidth, kM / 16, kM / 16, false, 0},
               {0, 0, kM / 16, 2, 2, 2});
      LoadData(right, b1, scales[1024], {0, 0, kN / 16, kK / kWidth, kN / 16, kN / 16, false, 0},
               {0, 0, kN / 16, 2, 2, 2});
      Settle();
      MmadMx(c, left, right, MmadParams(kM, kN, kK, 0, false, true));
    }
    EXPECT_TRUE(expected.IsIn(c, Nz(kM, 16)));
  });
}

TEST(CubeProducts, EachScaleCoversThirtyTwoValuesOfK) {
  std::mt19937 random(3);
  for (const Spelling spelling : kSpellings) {
    ExpectScaledProduct<fp8_e4m3fn_t>(random, spelling);
    ExpectScaledProduct<fp4x2_e2m1_t>(random, spelling);
  }
}

TEST(CubeProducts, IndicesPlaceTwoValuesAmongFour) {
  constexpr int kM = 20, kN = 32, kK = 128;
  std::mt19937 random(4);
  const Matrix a = Matrix::Random(random, kM, kK, -128, 127),
               kept = Matrix::Random(random, kK / 2, kN, -128, 127);
  const Matrix firsts = Matrix::Random(random, kK / 4, kN, 0, 2);
  const Matrix seconds(kK / 4, kN, [&](int group, int column) {
    return Between(random, static_cast<int>(firsts(group, column)), 2);
  });
  const Matrix b(kK, kN, [&](int k, int column) {
    if (k % 4 == firsts(k / 4, column)) return kept(k / 4 * 2, column);
    return k % 4 == seconds(k / 4, column) + 1 ? kept(k / 4 * 2 + 1, column) : 0;
  });
  const auto pair = [&](int group, int column) {
    return firsts(group, column) + 4 * seconds(group, column);
  };
  const Matrix packed(kK / 8, kN, [&](int row, int column) {
    return pair(2 * row, column) + 16 * pair(2 * row + 1, column);
  });
  for (const Spelling spelling : kSpellings) {
    ExpectClean(k910b, [&] {
      const auto left = In<int8_t>(TPosition::A2), right = In<int8_t>(TPosition::B2),
                 l1 = In<int8_t>(TPosition::B1);
      const auto indices = In<uint8_t>(TPosition::B1, 8192);
      const auto c = In<int32_t>(TPosition::CO1);
      a.Put(left, Zz(kK, 32));
      kept.Put(l1, Zn(kN, 32));
      packed.Put(indices, Zn(kN, 8));
      if (spelling != Spelling::kCpp) {
        const bool synced = spelling == Spelling::kSyncedC;
        CALL_AND_WAIT(asc_copy_l12l0b_sparse, right.data(), l1.data(), indices.data(), 0, 4);
        CALL_AND_WAIT(asc_mmad_sparse, c.data(), left.data(), right.data(), kM, kK, kN, 0, false,
                      true);
      } else {
        LoadDataWithSparse(right, l1, indices, LoadData2DParams(0, 4, 0, 0, 0, false, 0));
        Settle();
        MmadWithSparse(c, left, right, MmadParams(kM, kN, kK, 0, false, true));
      }
      EXPECT_TRUE((a * b).IsIn(c, Nz(32, 16)));
    });
  }
}

TEST(CubeProducts, EverySimdTargetGivesTheBitsOfOneFusedStepAfterAnother) {
  std::mt19937 random(5);
  const SimdTarget usual = ActiveSimdTarget();
  for (int round = 0; round < 12; ++round) {
    const int rows = 16 * Between(random, 1, 3), columns = 16 * Between(random, 1, 7),
              k = Between(random, 1, 40);
    const auto draw = [&](int count) {
      std::vector<float> values(count);
      for (float& value : values) {
        value = std::ldexp(static_cast<float>(Between(random, -9999999, 9999999)),
                           Between(random, -30, -20));
        if (random() % 1000 == 0)
          value = std::bit_cast<float>(static_cast<uint32_t>(random()) | 0x7F000000);
      }
      return values;
    };
    const std::vector<float> a = draw(rows * k), b = draw(columns * k),
                             start = draw(rows * columns);
    const bool from_zero = round % 2 == 0, saturates = round % 3 == 0;
    std::vector<float> expected(start.size());
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        const int at = Nz(rows, 16)(row, column);
        float sum = from_zero ? 0 : start[at];
        for (int step = 0; step < k; ++step)
          sum = std::fma(a[Nz(k, 16)(step, row)], b[Nz(k, 16)(step, column)], sum);
        if (saturates && std::isinf(sum))
          sum = std::copysign(std::numeric_limits<float>::max(), sum);
        expected[at] = !std::isnan(sum) ? sum : saturates ? 0 : kF32Nan;
      }
    }
    for (const SimdTarget target : SupportedSimdTargets()) {
      SetSimdTarget(Name(target));
      std::vector<float> sums = start;
      device::cube::AddOuterProducts({sums.data(), a.data(), b.data(), rows / 16, columns / 16,
                                      int64_t{16} * k, int64_t{16} * k, k, from_zero, saturates});
      EXPECT_EQ(std::memcmp(sums.data(), expected.data(), sums.size() * sizeof(float)), 0)
          << Name(target);
    }
  }
  SetSimdTarget(Name(usual));
}

}  // namespace
}  // namespace asctwin::testing
