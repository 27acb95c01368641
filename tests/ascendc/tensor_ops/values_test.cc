// The values of the functions on LocalTensors, by the reference's formulas.
#include "support/value_rows.h"

namespace {

using namespace AscendC;
using namespace asctwin::testing;

CORE_TEST(TensorValues, Floats) {
  const TensorRows<float> rows(kEighths);
  EXPECT_ROW(rows, Neg(y, a, kCount), -a);
  EXPECT_ROW(rows, Relu(y, a, kCount), fmax(a, 0));
  EXPECT_ROW(rows, Max(y, a, b, kCount), fmax(a, b));
  EXPECT_ROW(rows, Min(y, a, b, kCount), fmin(a, b));
  EXPECT_ROW(rows, Mins(y, a, 1.5F, kCount), fmin(a, 1.5));
  EXPECT_ROW(rows, Muls(y, a, -2.5F, kCount), a * -2.5);
  EXPECT_ROW(rows, AbsSub(y, a, b, kCount), fabs(a - b));
  EXPECT_ROW(rows, AddRelu(y, a, b, kCount), fmax(a + b, 0));
  EXPECT_ROW(rows, Prelu(y, a, b, kCount), a > 0 ? a : a * b);
  EXPECT_ROW(rows, LeakyRelu(y, a, 0.25F, kCount), a > 0 ? a : a / 4);
  EXPECT_ROW(rows, MulAddRelu(y, a, b, kCount), fmax(a * y + b, 0));
  EXPECT_ROW(rows, FusedMulAddRelu(y, a, b, kCount), fmax(a * y + b, 0));
  EXPECT_ROW(rows, (Truncate<float, RoundMode::CAST_RINT>(y, a, kCount)), rint(a));
  EXPECT_ROW(rows, (Truncate<float, RoundMode::CAST_ROUND>(y, a, kCount)), round(a));
  EXPECT_ROW(rows, (Truncate<float, RoundMode::CAST_FLOOR>(y, a, kCount)), floor(a));
  EXPECT_ROW(rows, (Truncate<float, RoundMode::CAST_CEIL>(y, a, kCount)), ceil(a));
  EXPECT_ROW(rows, (Truncate<float, RoundMode::CAST_TRUNC>(y, a, kCount)), trunc(a));
}

CORE_TEST(TensorValues, Integers) {
  const TensorRows<int16_t> rows;
  EXPECT_ROW(rows, Not(y, a, kCount), ~a);
  EXPECT_ROW(rows, And(y, a, b, kCount), a & b);
  EXPECT_ROW(rows, Or(y, a, b, kCount), a | b);
  EXPECT_ROW(rows, Ands(y, a, int16_t{-11}, kCount), a & -11);
  EXPECT_ROW(rows, Ors(y, a, int16_t{9}, kCount), a | 9);
  EXPECT_ROW(rows, ShiftLeft(y, a, int16_t{3}, kCount), a * 8);
}

// A half has 11 bits.
double ToHalfAwayFromZero(double x) {
  return x == 0 ? 0 : ldexp(round(ldexp(x, 10 - ilogb(x))), ilogb(x) - 10);
}

CORE_TEST(TensorValues, WithAConversion) {
  const TensorRows<float, half> widened({.step = 0.125, .tolerance = 3e-7});
  EXPECT_ROW(widened, ExpSub(y, a, b, kCount), exp(a - b));
  const TensorRows<int8_t, half> bytes({.step = 0.5});
  EXPECT_ROW(bytes, MulCast(y, a, b, kCount), std::clamp(rint(a * b), -128.0, 127.0));
  EXPECT_ROW(bytes, SubReluCast(y, a, b, kCount), rint(fmax(a - b, 0)));
  const TensorRows<half, float> halves;
  EXPECT_ROW(halves, MulsCast(y, a, 101.0F, kCount), ToHalfAwayFromZero(a * 101));
}

CORE_TEST(TensorValues, ScaledToHalf) {
  const TensorRows<half, int32_t> rows;
  for (const double scale : {0.25, -0.25}) {
    SetDeqScale(half(scale));
    EXPECT_ROW(rows, AddDeqRelu(y, a, b, kCount), fmax((a + b) * scale, 0));
    EXPECT_ROW(rows, (CastDeq<half, int32_t, false, false>(y, a, kCount)), a * scale);
  }
  InitSocState();
  EXPECT_ROW(rows, AddDeqRelu(y, a, b, kCount), fmax(a + b, 0));
}

CORE_TEST(TensorValues, SequencesAndBroadcasts) {
  const auto y = Blank<int32_t>(80);
  Arange(y, -7, 3, 70);
  EXPECT_EQ(CodesOf(y), Tabulate<int32_t>(80, [](int i) { return i < 70 ? 3 * i - 7 : 99; }));
  ArithProgression(y, 5, 2, 80);
  EXPECT_EQ(CodesOf(y), Tabulate<int32_t>(80, [](int i) { return 2 * i + 5; }));
  const auto rows = Blank<float>(24);
  const uint32_t column[] = {3, 1}, matrix[] = {3, 8};
  BroadCast<float, 2, 1>(rows, Of<float>({0, 1, 2}), matrix, column);
  EXPECT_EQ(CodesOf(rows), Tabulate<float>(24, [](int i) { return i / 8; }));
}

int Scrambled(int i) { return i * 37 % 101 - 50; }

// What `combine` makes of each run of `length` values.
Codes OfRuns(int runs, int length, int (*combine)(int, int)) {
  return Tabulate<float>(runs, [&](int run) {
    int result = Scrambled(run * length);
    for (int i = 1; i < length; ++i) result = combine(result, Scrambled(run * length + i));
    return result;
  });
}

CORE_TEST(TensorValues, ReductionsOfTwoRepeats) {
  const auto sum = [](int a, int b) { return a + b; };
  const auto least = [](int a, int b) { return std::min(a, b); };
  const auto most = [](int a, int b) { return std::max(a, b); };
  const auto x = TensorOf<float>(128, Scrambled);
  const auto y = Blank<float>(128);
  BlockReduceSum(y, x, 2, 64, 1, 1, 8);
  EXPECT_EQ(CodesOf(y, 16), OfRuns(16, 8, sum));
  BlockReduceMin(y, x, 2, 64, 1, 1, 8);
  EXPECT_EQ(CodesOf(y, 16), OfRuns(16, 8, least));
  ReduceDataBlock<ReduceType::MAX>(y, x, 64, 2, 1, 1, 8);
  EXPECT_EQ(CodesOf(y, 16), OfRuns(16, 8, most));
  PairReduceSum(y, x, 2, 64, 1, 1, 8);
  EXPECT_EQ(CodesOf(y, 64), OfRuns(64, 2, sum));
  RepeatReduceSum(y, x, 2, 64, 0, 1, 1, 8);
  EXPECT_EQ(CodesOf(y, 2), OfRuns(2, 64, sum));
  WholeReduceMin(y, x, 64, 2, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
  EXPECT_EQ(CodesOf(y, 2), OfRuns(2, 64, least));
  ReduceSum(y, x, NewTensor<float>(128), 128);
  EXPECT_EQ(List<float>({GetAccVal<float>()}), OfRuns(1, 128, sum));
}

CORE_TEST(TensorValues, ComparesGivesABitForEachElement) {
  const auto bits = Blank<uint8_t>(32);
  Compares(bits, TensorOf<float>(64, kIndex), 10.0F, CMPMODE::LE, 64);
  EXPECT_EQ(CodesOf(bits, 8), (Codes{0xFF, 0x07, 0, 0, 0, 0, 0, 0}));
}

CORE_TEST(TensorValues, TheMaskIsACountUntilItIsReset) {
  const auto y = Blank<float>(128);
  const auto fill = [&](float value) {
    Duplicate<float, false>(y, value, MASK_PLACEHOLDER, 1, 1, 8);
  };
  SetMaskCount();
  SetVectorMask<float, MaskMode::COUNTER>(70);
  fill(1);
  SetMaskNorm();
  ResetMask();
  fill(2);
  EXPECT_EQ(CodesOf(y), Tabulate<float>(128, [](int i) { return i < 64 ? 2 : i < 70 ? 1 : 99; }));
}

}  // namespace
