// The high-level functions.
#include <numbers>

#include "asctwin/numerics/logarithm.h"
#include "support/vector_test.h"

namespace {

using namespace AscendC;
using namespace asctwin::testing;
using asctwin::CodeOf;
using asctwin::FromCode;

constexpr ErfConfig kTwoPieces = {ErfAlgo::SUBSECTION_POLYNOMIAL_APPROXIMATION};

CORE_TEST(HighLevelMath, ErfIsTheNumericsLayersUnderBothAlgorithms) {
  const auto value = [](int i) { return static_cast<float>(i - 250) / 50; };
  const auto x = TensorOf<float>(500, value);
  const auto y = Blank<float>(500);
  Erf<float, false, kTwoPieces>(y, x, NewTensor<uint8_t>(1), 499);
  EXPECT_EQ(CodesOf(y), Tabulate<float>(500, [&](int i) {
              return i < 499 ? asctwin::Erf(value(i)) : kUntouched;
            }));
  const auto halves = Of<half>({0.5, -1, kNan});
  Erf(halves, halves);
  EXPECT_EQ(CodesOf(halves), List<half>({0.5204999, -0.8427008, kNan}));
}

CORE_TEST(HighLevelMath, LogarithmsAndRootsRoundAsLongDoubleDoes) {
  Codes inputs = RandomCodes(20000, 31, 3);
  for (int i = 0; i < 4000; ++i) inputs[i] = 0x3F800000 + (i - 2000) * 977;
  const auto x = TensorOf<float>(inputs);
  const auto y = NewTensor<float>(20000);
  const auto expect = [&](long double (*exact)(long double), float (*scalar)(float)) {
    const Codes got = CodesOf(y);
    int misrounded = 0;
    for (size_t i = 0; i < inputs.size(); ++i) {
      const float value = asctwin::FlushSubnormal(FromCode<float>(inputs[i]));
      const int64_t nearest = CodeOf(asctwin::Canonical(static_cast<float>(exact(value))));
      ASSERT_EQ(got[i], CodeOf(scalar(value))) << value;
      ASSERT_LE(std::abs(static_cast<int64_t>(got[i]) - nearest), 1) << value;
      misrounded += static_cast<int64_t>(got[i]) != nearest;
    }
    EXPECT_LE(misrounded, 5);
  };
  Log(y, x);
  expect(logl, [](float v) { return asctwin::Log(v); });
  Log2(y, x);
  expect(log2l, [](float v) { return asctwin::Log(v, asctwin::kBase2); });
  Log10(y, x);
  expect(log10l, [](float v) { return asctwin::Log(v, asctwin::kBase10); });
  Rsqrt(y, x, 20000);
  expect([](long double v) { return 1 / sqrtl(v); }, asctwin::ReciprocalSqrt);
  Sqrt(y, x, 20000);
  expect(sqrtl, asctwin::Sqrt);
}

CORE_TEST(HighLevelMath, KnownValues) {
  using std::numbers::pi;
  const auto y = Blank<float>(3);
  const auto check = [&](void (*function)(Floats, Floats, int64_t), float x, double expected) {
    function(y, Of<float>({x}), 1);
    ExpectNear(y, {expected, kUntouched});
  };
  check(Sin<float>, pi / 6, 0.5);
  check(Cos<float>, pi / 3, 0.5);
  check(Tan<float>, pi / 4, 1);
  check(Asin<float>, 0.5, pi / 6);
  check(Acos<float>, 0.5, pi / 3);
  check(Atan<float>, 1, pi / 4);
  check(Sinh<float>, std::numbers::ln2, 0.75);
  check(Cosh<float>, std::numbers::ln2, 1.25);
  check(Tanh<float>, std::numbers::ln2, 0.6);
  check(Asinh<float>, 0.75, std::numbers::ln2);
  check(Acosh<float>, 1.25, std::numbers::ln2);
  check(Atanh<float>, 0.6, std::numbers::ln2);
  check(Erfc<float>, 1, 0.15729921);
  check(Lgamma<float>, 5, std::log(24.0));
  check(Digamma<float>, 1, -std::numbers::egamma);
  check(Digamma<float>, -0.25, 2.9141391);
  check(Sigmoid<float>, std::numbers::ln2, 2.0 / 3);
  check(Silu<float>, std::numbers::ln2, std::numbers::ln2 * 2 / 3);
  check(Gelu<float>, 1, 0.8411920);
  check(FasterGelu<float>, -1, -0.1542042);
  check(FasterGeluV2<float>, 1, 0.8371700);
  check(Floor<float>, -3.9, -4);
  check(Ceil<float>, -3.9, -3);
  check(Trunc<float>, -3.9, -3);
  check(Round<float>, 2.5, 2);
  check(Frac<float>, -5592.625, -0.625);
  check(Sign<float>, -0.01, -1);
  check(Exp<float, 10>, 1, std::numbers::e);
}

CORE_TEST(HighLevelMath, OperandsAreTensorsOrNumbers) {
  const auto a = Of<float>({-3, 2, 9});
  const auto b = Of<float>({4, 1.5, 0.5});
  const auto y = Blank<float>(3);
  Power(y, a, b);
  ExpectNear(y, {81, 2.8284271, 3});
  Power(y, 2.0F, a, NewTensor<uint8_t>(1), 2);
  ExpectNear(y, {0.125, 4, 3});
  Fmod(y, a, b, 3);
  ExpectNear(y, {-3, 0.5, 0});
  Hypot(y, a, b, 2);
  ExpectNear(y, {5, 2.5});
  Fma(y, a, b, a, 3);
  ExpectNear(y, {-15, 5, 13.5});
  Clamp(y, a, 1.0F, b, 3);
  ExpectNear(y, {1, 1.5, 0.5});
  ReGlu(y, b, a, 3);
  ExpectNear(y, {0, 3, 4.5});
  const auto n = Of<int32_t>({-3, 2, -1});
  Power(n, n, Of<int32_t>({5, -1, -3}));
  EXPECT_EQ(CodesOf(n), List<int32_t>({-243, 0, -1}));
}

CORE_TEST(HighLevelLogic, TestsAndChoices) {
  const auto x = Of<half>({0, kNan, -kInf, -0.0F, 2});
  const auto flags = Blank<bool>(5);
  IsFinite(flags, x, 5);
  EXPECT_EQ(CodesOf(flags), (Codes{1, 0, 0, 1, 1}));
  const auto y = Blank<half>(5);
  IsNan(y, x, 5);
  EXPECT_EQ(CodesOf(y), List<half>({0, 1, 0, 0, 0}));
  LogicalXor(flags, x, y, 5);
  EXPECT_EQ(CodesOf(flags), (Codes{0, 0, 1, 0, 1}));
  Where(y, x, 7, flags, 5);
  EXPECT_EQ(CodesOf(y), List<half>({7, 7, -kInf, 7, 2}));
  LogicalAnds(flags, x, half(3), 5);
  EXPECT_EQ(CodesOf(flags), (Codes{0, 1, 1, 0, 1}));
  const auto n = Of<uint8_t>({0b1100});
  BitwiseXor(n, n, Of<uint8_t>({0b1010}), 1);
  EXPECT_EQ(CodesOf(n), Codes{0b0110});
}

static_assert(NumericLimits<half>::Lowest() == -65504 && NumericLimits<half>::Min() == 0x1p-14F);
static_assert(NumericLimits<int8_t>::Min() == -128 && NumericLimits<uint32_t>::Max() == UINT32_MAX);
static_assert(CodeOf(NumericLimits<float>::QuietNaN()) == 0x7FC00000);
static_assert(CodeOf(NumericLimits<bfloat16_t>::NegativeInfinity()) == 0xFF80);

constexpr CumSumConfig kDownward = {false, false, true, CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY};

CORE_TEST(HighLevelReduce, OverEitherAxis) {
  const uint32_t shape[] = {5, 70};
  const auto x = TensorOf<float>(350, kIndex);
  const auto y = Blank<float>(350);
  ReduceSum<float, Pattern::Reduce::RA>(y, x, shape, false);
  EXPECT_EQ(CodesOf(y, 71),
            Tabulate<float>(71, [](int i) { return i < 70 ? 5 * i + 700 : kUntouched; }));
  ReduceMax<float, Pattern::Reduce::AR, true>(y, x, NewTensor<uint8_t>(1), shape, true);
  EXPECT_EQ(CodesOf(y, 6), List<float>({69, 139, 209, 279, 349, 725}));
  ReduceMean<float, Pattern::Reduce::AR>(y, x, shape, false);
  EXPECT_EQ(CodesOf(y, 2), List<float>({34.5, 104.5}));
  const uint32_t small[] = {3, 2};
  ReduceProd<float, Pattern::Reduce::RA>(y, x, small, false);
  EXPECT_EQ(CodesOf(y, 2), List<float>({0, 15}));
  Sum(y, x, {2, 8, 3});
  EXPECT_EQ(CodesOf(y, 2), List<float>({3, 27}));
  Mean(y, x, {2, 8, 3});
  EXPECT_EQ(CodesOf(y, 2), List<float>({1, 9}));
  const auto last = Blank<float>(8);
  CumSum(y, last, x, {2, 8});
  EXPECT_EQ(CodesOf(last, 3), List<float>({8, 17, 27}));
  CumSum<float, kDownward>(y, last, x, {7, 8});
  EXPECT_EQ(CodesOf(y, 56),
            Tabulate<float>(56, [](int i) { return (i / 8 + 1) * (i / 8 * 4 + i % 8); }));
}

constexpr SortConfig kDescending = {SortType::RADIX_SORT, true};

CORE_TEST(HighLevelSort, IsStable) {
  const auto x = Of<half>({1, -2, kNan, 1, -0.0F, 0});
  const auto order = Blank<uint32_t>(6);
  Sort<half, false, kDescending>(x, order, x, 6);
  EXPECT_EQ(CodesOf(order), (Codes{2, 0, 3, 4, 5, 1}));
  const auto n = Of<int64_t>({5, INT64_MIN, -1});
  const auto labels = Of<int64_t>({7, 8, 9});
  Sort(n, labels, n, labels, NewTensor<uint8_t>(1), 3);
  EXPECT_EQ(CodesOf(labels), (Codes{8, 9, 7}));
}

CORE_TEST(HighLevelSort, RecordsSortMergeAndSplit) {
  const auto scores = TensorOf<float>(128, [](int i) { return i * 37 % 64; });
  const auto indices = TensorOf<uint32_t>(128, kIndex);
  const auto runs = NewTensor<float>(GetSortLen<float>(128));
  const auto merged = NewTensor<float>(256);
  const auto whole = NewTensor<float>(256);
  Sort<float, true>(whole, scores, indices, runs, 4);
  Sort32(runs, scores, indices, 4);
  const uint16_t lengths[] = {32, 32, 32, 32};
  const MrgSortSrcList<float> lists(runs, runs[64], runs[128], runs[192]);
  MrgSort(merged, lists, MrgSort4Info(lengths, false, 15, 1));
  EXPECT_EQ(CodesOf(merged), CodesOf(whole));
  Extract(scores, indices, merged, 4);
  EXPECT_EQ(CodesOf(scores), Tabulate<float>(128, [](int i) { return 63 - i / 2; }));
  EXPECT_EQ(CodesOf(indices, 2), (Codes{19, 83}));
  const uint16_t uneven[] = {3, 2, 0, 0};
  uint32_t taken[4];
  MrgSort<float, true>(runs, {merged[4], merged, {}, {}}, uneven, taken, 3, 1);
  EXPECT_EQ((Codes{taken[0], taken[1]}), (Codes{0, 2}));
}

// The known answers that come with the algorithm's paper.
CORE_TEST(HighLevelRandom, IsPhilox) {
  const auto numbers = Blank<uint32_t>(8);
  PhiloxRandom<10>(numbers, {0xA4093822, 0x299F31D0},
                   {0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344}, 4);
  EXPECT_EQ(CodesOf(numbers, 5),
            (Codes{0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1, kUntouched}));
  PhiloxRandom<10>(numbers, {0, 0}, {UINT32_MAX - 1, UINT32_MAX, UINT32_MAX, UINT32_MAX},
                   {8, 2, 4});
  EXPECT_EQ(CodesOf(numbers)[4], 0x6627E8D5U);
  const auto floats = Blank<float>(3);
  PhiloxRandom<10>(floats, {0, 0}, {0, 0, 0, 0}, 3);
  ExpectNear(floats, {0.31179297, 0.8263413, 0.6849456}, 1e-7);
}

}  // namespace
