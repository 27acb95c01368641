// The values of the high-level functions, by the reference's formulas.
#include <numbers>

#include "support/value_rows.h"

namespace {

using namespace AscendC;
using namespace asctwin::testing;
using asctwin::CodeOf;

double Logistic(double x) { return 1 / (1 + exp(-x)); }
double GeluByTanh(double x) {
  return x / 2 * (1 + tanh(sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
}

CORE_TEST(HighLevelValues, Math) {
  const TensorRows<float> rows({.step = 0.125, .tolerance = 4e-7});
  const auto spare = NewTensor<float>(kCount);
  const auto scratch = NewTensor<uint8_t>(8192);
  EXPECT_ROW(rows, Rint(y, a, kCount), rint(a));
  EXPECT_ROW(rows, ClampMax(y, a, 1.5F, kCount), fmin(a, 1.5));
  EXPECT_ROW(rows, ClampMin(y, a, scratch, -1.5F, kCount), fmax(a, -1.5));
  EXPECT_ROW(rows, Axpy(y, a, 2.5F, scratch, kCount), a * 2.5 + y);
  EXPECT_ROW(rows, SinCos(y, spare, a, kCount), sin(a));
  EXPECT_ROW(rows, SinCos(spare, y, a, scratch, kCount), cos(a));
  EXPECT_ROW(rows, Swish(y, a, kCount, -1.75F), a * Logistic(-1.75 * a));
  EXPECT_ROW(rows, SwiGLU(y, a, b, 1.5F, kCount), a * b * Logistic(1.5 * b));
  EXPECT_ROW(rows, GeGLU(y, a, b, scratch, kCount), a * GeluByTanh(b));
}

// Its beta is a float, though the operands are not.
CORE_TEST(HighLevelValues, SwiGluOfHalvesIsRoundedOnce) {
  const TensorRows<half> rows({.lowest = -60, .highest = 60, .step = 4, .tolerance = 0x1p-11});
  EXPECT_ROW(rows, SwiGLU(y, a, b, 0.02003F, kCount), a * b * Logistic(0.02003F * b));
}

CORE_TEST(HighLevelValues, Bits) {
  const TensorRows<int16_t> rows;
  EXPECT_ROW(rows, Xor(y, a, b, kCount), a ^ b);
  EXPECT_ROW(rows, BitwiseAnd(y, a, b, kCount), a & b);
  EXPECT_ROW(rows, BitwiseOr(y, a, b, kCount), a | b);
  EXPECT_ROW(rows, BitwiseNot(y, a, kCount), ~a);
}

CORE_TEST(HighLevelValues, Logic) {
  const TensorRows<bool, float> rows({.lowest = -1, .highest = 1, .step = 0.5});
  EXPECT_ROW(rows, LogicalAnd(y, a, b, kCount), a != 0 && b != 0);
  EXPECT_ROW(rows, LogicalOr(y, a, b, kCount), a != 0 || b != 0);
  EXPECT_ROW(rows, LogicalNot(y, a, kCount), a == 0);
  EXPECT_ROW(rows, LogicalOrs(y, a, 0.0F, kCount), a != 0);
  EXPECT_ROW(rows, LogicalOrs(y, a, -0.5F, kCount), true);
  const auto flags = Blank<bool>(5);
  IsInf(flags, Of<float>({kInf, kNan, 3e38, -kInf, 0}), 5);
  EXPECT_EQ(CodesOf(flags), (Codes{1, 0, 0, 1, 0}));
}

static_assert(CodeOf(NumericLimits<half>::Infinity()) == 0x7C00);
static_assert(CodeOf(NumericLimits<half>::SignalingNaN()) == 0b0'11111'0100000000);
static_assert(CodeOf(NumericLimits<bfloat16_t>::SignalingNaN()) == 0b0'11111111'0100000);
static_assert(NumericLimits<float>::DeNormMin() == std::numeric_limits<float>::denorm_min());

template <class T>
void ExpectAllAndAny() {
  using Pattern::Reduce::AR, Pattern::Reduce::RA;
  // Row 0 is all ones and row 1 all zeros. Row 2 has a one in its last column.
  const auto x = TensorOf<T>(96, [](int i) { return i < 32 || i == 95; });
  const uint32_t shape[] = {3, 32}, last_rows[] = {2, 32};
  const auto y = Blank<T>(32);
  ReduceAll<T, AR>(y, x, shape, true);
  EXPECT_EQ(CodesOf(y, 3), List<T>({1, 0, 0}));
  ReduceAny<T, AR>(y, x, shape, true);
  EXPECT_EQ(CodesOf(y, 3), List<T>({1, 0, 1}));
  ReduceAll<T, RA>(y, x, shape, true);
  EXPECT_EQ(CodesOf(y), Codes(32, 0));
  ReduceAny<T, RA>(y, x[32], last_rows, true);
  EXPECT_EQ(CodesOf(y), Tabulate<T>(32, [](int i) { return i == 31; }));
}

CORE_TEST(HighLevelValues, AllAndAny) {
  ExpectAllAndAny<float>();
  ExpectAllAndAny<uint8_t>();
}

CORE_TEST(HighLevelValues, MinimumOverEitherAxis) {
  const auto x = Of<float>({5, 3, 8, 9, 2, 7, 6, 4, 1, 9, -8, 9, 3, 0, 7, 5});
  const uint32_t shape[] = {2, 8};
  const auto y = Blank<float>(8);
  ReduceMin<float, Pattern::Reduce::RA>(y, x, shape, true);
  EXPECT_EQ(CodesOf(y), List<float>({1, 3, -8, 9, 2, 0, 6, 4}));
  ReduceMin<float, Pattern::Reduce::AR>(y, x, shape, true);
  EXPECT_EQ(CodesOf(y, 2), List<float>({2, -8}));
}

// A record has 8 bytes, and the offset counts elements of the scores' type.
static_assert(GetSortOffset<half>(128) == 512 && GetSortOffset<float>(128) == 256);

CORE_TEST(HighLevelValues, AMergeStopsWhenOneListIsEmpty) {
  // The first list is 31 down to 0, and the second is 82 down to 20, in twos.
  const auto scores = TensorOf<float>(64, [](int i) { return i < 32 ? i : 2 * i - 44; });
  auto prepared = NewTensor<float>(64);
  const auto runs = NewTensor<float>(128), merged = NewTensor<float>(128);
  Concat(prepared, scores, NewTensor<float>(128), 4);
  Sort<float, false>(runs, prepared, TensorOf<uint32_t>(64, kIndex), NewTensor<float>(128), 2);
  const uint16_t lengths[] = {32, 32, 0, 0};
  const auto second = runs[GetSortOffset<float>(32)];
  MrgSort(merged, {runs, second, runs, runs}, MrgSort4Info(lengths, true, 3, 1));
  uint16_t taken[4] = {9, 9, 9, 9};
  GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);
  EXPECT_EQ((Codes{taken[0], taken[1], taken[2], taken[3]}), (Codes{12, 32, 0, 0}));
}

}  // namespace
