// The SIMT functions of 16-bit floats, floats and integers.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "asctwin/ascendc/system/registers.h"
#include "simt_api/asc_simt.h"
#include "support/kernel_test.h"

namespace asctwin::testing {
namespace {

namespace Simt = AscendC::Simt;

constexpr float kInf = ASCRT_INF_F;

static_assert(sizeof(half2) == 4);
static_assert(alignof(half2) == 4 && alignof(float4) == 16 && alignof(long4) == 32 &&
              sizeof(hifloat8x2_t) == 2 && alignof(uchar4) == 4);

// Whether no neighbour of `got` is closer to `exact`.
template <class T>
bool IsNearest(T got, long double exact) {
  if (std::isnan(exact) || std::isnan(got)) return std::isnan(exact) && std::isnan(got);
  const long double largest = FromCode<T>(LayoutOf(kDtypeOf<T>).max_code);
  if (std::isinf(got)) return exact * got > 0 && std::abs(exact) > largest;
  const auto error = [&](int step) {
    return std::abs(float{FromCode<T>(got.code + step)} - exact);
  };
  return !(error(1) < error(0)) && !(error(-1) < error(0));
}

template <class T>
void CheckEveryValue() {
  using Exact = long double (*)(long double);
  const std::pair<numbers::Pair<T> (*)(numbers::Pair<T>), Exact> functions[] = {
      {h2exp, expl},
      {h2exp2, exp2l},
      {h2exp10, exp10l},
      {h2log, logl},
      {h2log2, log2l},
      {h2log10, log10l},
      {h2sin, sinl},
      {h2cos, cosl},
      {h2tanh, tanhl},
      {h2sqrt, sqrtl},
      {h2rint, rintl},
      {h2floor, floorl},
      {h2ceil, ceill},
      {h2trunc, truncl},
      {__habsx2, fabsl},
      {h2rsqrt, [](long double x) { return 1 / sqrtl(x); }},
      {h2rcp, [](long double x) { return 1 / x; }},
      {__hnegx2, [](long double x) { return -x; }}};
  for (size_t index = 0; index < std::size(functions); ++index) {
    const auto [function, exact] = functions[index];
    for (int code = 0; code < 0x8000; code += 3) {
      const T x = FromCode<T>(code);
      const auto [plus, minus] = function({x, -x});
      ASSERT_TRUE(IsNearest(plus, exact(x)) && IsNearest(minus, exact(-x)))
          << index << ", " << code;
    }
  }
}

TEST(HalfMath, FunctionsAreCorrectlyRounded) {
  CheckEveryValue<half>();
  CheckEveryValue<bfloat16_t>();
}

template <class T>
void CheckArithmetic() {
  std::mt19937 random(2);
  for (int trial = 0; trial < 20000; ++trial) {
    const T a = FromCode<T>(random()), b = FromCode<T>(random()), c = FromCode<T>(random());
    const long double x = a, y = b, z = c;
    ASSERT_TRUE(IsNearest(__haddx2<T>({a, c}, {b, c}).x, x + y) && IsNearest(__hsub(a, b), x - y) &&
                IsNearest(__hmul(a, b), x * y) && IsNearest(__hdivx2<T>({c, a}, {c, b}).y, x / y) &&
                IsNearest(__hfmax2<T>({c, a}, {c, b}, {a, c}).y, fmal(x, y, z)))
        << x << ", " << y << ", " << z;
  }
}

TEST(HalfMath, ArithmeticIsRoundedOnce) {
  CheckArithmetic<half>();
  CheckArithmetic<bfloat16_t>();
  // 17 * 17 is halfway between two values, and the addend is too small for a double to hold too.
  EXPECT_EQ(__hfma(bfloat16_t(17), 17, 0x1p-100), 290);
  EXPECT_EQ(__hfma(bfloat16_t(17), 17, 0), 288);
  EXPECT_EQ(__hfma(bfloat16_t(17), 19, -0x1p-100), 322);
  EXPECT_EQ(CodeOf(__hfmax2_relu(half2{2, 2}, {3, -3}, {1, 1})), CodeOf(half2{7, 0}));
  EXPECT_EQ(CodeOf(__hcmadd(half2{1, 2}, {3, 4}, {10, 20})), CodeOf(half2{5, 30}));
  EXPECT_EQ(CodeOf(-(half2{1, 2} + half2{3, 4}) * half2{2, 3}), CodeOf(half2{-8, -18}));
}

TEST(HalfMath, SaturatesUnderBit48) {
  std::vector<float> results;
  EXPECT_TRUE(RunsClean(1, [&] {
    AscendC::SetCtrlSpr<48, 48>(0);
    results = {__hmul(half(300), -300),
               hsqrt(half(-1)),
               hceil(ASCRT_INF_FP16),
               hexp(bfloat16_t(100)),
               __hadd(ASCRT_INF_BF16, ASCRT_ONE_BF16),
               __habs(ASCRT_INF_FP16)};
  }));
  EXPECT_EQ(results, (std::vector<float>{-65504, 0, 65504, ASCRT_MAX_NORMAL_BF16, kInf, kInf}));
}

TEST(HalfMath, ComparisonsAndNan) {
  const half nan = ASCRT_NAN_FP16, one = 1;
  EXPECT_TRUE(__hlt(one, 2) && __hle(one, 1) && __hgt(one, 0) && __hge(one, 1) && __heq(one, 1));
  EXPECT_FALSE(__hlt(one, 1) || __hle(one, nan) || __hgt(one, 1) || __hge(nan, 1) ||
               __heq(nan, nan));
  EXPECT_TRUE(__hltu(nan, 1) && __hequ(one, nan) && __hne(nan, 1) && __hneu(nan, 1) &&
              !__hgeu(one, 2));
  EXPECT_EQ(__hltx2_mask(half2{1, nan}, {2, 2}), 0x0000FFFFU);
  EXPECT_EQ(__hgtux2_mask(half2{1, nan}, {2, 2}), 0xFFFF0000U);
  EXPECT_EQ(CodeOf(__heqx2(bfloat16x2_t{1, 2}, {3, 2})), 0x3F800000U);
  EXPECT_TRUE(__hbneux2(half2{1, nan}, {2, 2}) && !__hbnex2(half2{1, nan}, {2, 2}));
  EXPECT_EQ(CodeOf(__hmaxx2(half2{nan, -0.0}, {1, 0})), 0x00003C00U);
  EXPECT_EQ(CodeOf(__hminx2_nan(half2{nan, 0}, {1, -0.0})), 0x80007FFFU);
  EXPECT_EQ(CodeOf(__isnanx2(half2{nan, kInf})), 0x00003C00U);
  EXPECT_TRUE(__hisnan(nan) && __hisinf(ASCRT_INF_BF16) && Simt::IsNan(nan) &&
              !Simt::IsFinite(kInf));
}

// Whether the monotonic `forward` passes `target` within one float step of `x`.
bool Inverts(long double (*forward)(long double), float x, float target) {
  const long double below = forward(nextafterf(x, -kInf)), above = forward(nextafterf(x, kInf));
  return std::min(below, above) <= target && target <= std::max(below, above);
}

TEST(FloatMath, InversesUndoTheirFunctions) {
  const auto normal = [](long double x) {
    return erfcl(-x / std::numbers::sqrt2_v<long double>) / 2;
  };
  for (uint32_t code = 1; code < CodeOf(1.0F); code += 99991) {
    for (const float p : {FromCode<float>(code), 1 - FromCode<float>(code)}) {
      if (p == 1) continue;
      ASSERT_TRUE(Inverts(erfl, erfinvf(-p), -p)) << p;
      ASSERT_TRUE(Inverts(erfcl, erfcinvf(2 * p), 2 * p)) << p;
      ASSERT_TRUE(Inverts(normal, normcdfinvf(p), p)) << p;
    }
  }
  EXPECT_EQ(
      (std::vector{erfinvf(1), erfinvf(-1), erfinvf(0), erfcinvf(0), erfcinvf(2), normcdfinvf(0)}),
      (std::vector<float>{kInf, -kInf, 0, kInf, -kInf, -kInf}));
  EXPECT_TRUE(isnan(erfinvf(1.5)) && isnan(erfcinvf(-1)) && isnan(erfinvf(NAN)));
}

TEST(FloatMath, MatchesTheStandardLibraryInLongDouble) {
  constexpr long double kPi = std::numbers::pi_v<long double>;
  for (int step = -240; step < 240; ++step) {
    const float x = 0.37F * step + 0.013F;
    EXPECT_FLOAT_EQ(sinpif(x), sinl(kPi * x));
    EXPECT_FLOAT_EQ(cospif(x), cosl(kPi * x));
    EXPECT_FLOAT_EQ(tanpif(x), tanl(kPi * x));
    EXPECT_FLOAT_EQ(erfcxf(x), expl(1.0L * x * x) * erfcl(x));
    EXPECT_FLOAT_EQ(cyl_bessel_i0f(x), std::cyl_bessel_il(0, fabsl(x)));
    EXPECT_FLOAT_EQ(cyl_bessel_i1f(x), copysignl(std::cyl_bessel_il(1, fabsl(x)), x));
  }
}

TEST(FloatMath, SpecialValues) {
  EXPECT_EQ(__floorf(__expf(__logf(2.5F))), 2);
  float sine = 0, cosine = 0;
  sincospif(8388607.5F, &sine, &cosine);
  const float terms[] = {-3, 4, 12};
  EXPECT_EQ(
      (std::vector{sine, cosine, rsqrtf(0), rsqrtf(4), rcbrtf(-8), __saturatef(NAN), __saturatef(7),
                   normf(0, terms), normf(3, terms), rnormf(2, terms), norm3df(NAN, kInf, 1),
                   norm4df(1, 1, 1, 1), rhypotf(3, 4), normcdff(0), erfcxf(kInf),
                   cyl_bessel_i1f(-kInf)}),
      (std::vector<float>{-1, 0, kInf, 0.5, -0.5, 0, 1, 3, 13, 0.2, kInf, 2, 0.2, 0.5, 0, -kInf}));
  EXPECT_FLOAT_EQ(normcdff(1), 0.84134475);
  EXPECT_EQ(ASCRT_PI_F, std::numbers::pi_v<float>);
  EXPECT_EQ(Simt::Max(NAN, 1.0F) + Simt::Min(-2, 3) + Simt::Abs(-5) + Simt::Floor(half(2.5)), 6);
  EXPECT_EQ((std::array{Simt::Popc(12U), Simt::Clz(12), Simt::Ffs(12)}), (std::array{2, 28, 3}));
  EXPECT_EQ(Simt::Brev(12U), 0x30000000U);
}

TEST(IntegerMath, BitsAndProducts) {
  EXPECT_EQ(
      (std::vector{__popc(0xF0F0U), __popc(-1LL), __clz(1), __clz(0LL), __ffs(0), __ffs(1L << 40)}),
      (std::vector{8, 64, 31, 64, 0, 41}));
  EXPECT_EQ(__brev(0x80000123U), 0xC4800001U);
  EXPECT_EQ(__brev(6ULL), 0x6000000000000000U);
  EXPECT_EQ(__byte_perm(0x33221100, 0x77665544, 0x072C), 0x00772244U);
  EXPECT_EQ((std::vector{__mulhi(-2, INT32_MAX), __mul24(0x7FFFFFFF, 5),
                         __hadd(INT32_MAX, INT32_MAX), __hadd(-1, 0), __rhadd(-1, 0)}),
            (std::vector{-1, -5, INT32_MAX, -1, 0}));
  EXPECT_EQ((std::vector{__umulhi(~0U, ~0U), __umul24(0xFF000002, 3), __urhadd(~0U, ~1U),
                         __uhadd(~0U, ~1U), __sad(INT32_MIN, INT32_MAX, 2), __usad(1, 4, 2),
                         umax(~0U, 1)}),
            (std::vector{~1U, 6U, ~0U, ~1U, 1U, 5U, ~0U}));
  EXPECT_EQ(__mul64hi(INT64_MIN, 4), -2);
  EXPECT_EQ(__umul64hi(~0ULL, 4), 3U);
  EXPECT_EQ(__mul_i32toi64(INT32_MIN, 4) + llmin(1, -1), -(1LL << 33) - 1);
}

template <class T>
void CheckDivision() {
  std::mt19937_64 random(3);
  const auto draw = [&] { return static_cast<T>(random()) >> random() % (8 * sizeof(T)); };
  for (int trial = 0; trial < 100000; ++trial) {
    const T dividend = draw(), divisor = std::max<T>(draw(), 1);
    T magic = 0, shift = 0;
    AscendC::GetUintDivMagicAndShift(magic, shift, divisor);
    ASSERT_EQ(Simt::UintDiv(dividend, magic, shift), dividend / divisor)
        << dividend << " / " << divisor;
  }
}

TEST(IntegerMath, DivisionByMagicIsExact) {
  CheckDivision<uint32_t>();
  CheckDivision<uint64_t>();
  // Host code works these out too, so they are fixed: ceil(2^35 / 7) - 2^32, and ceil(log2 7).
  uint32_t magic = 0, shift = 0;
  AscendC::GetUintDivMagicAndShift(magic, shift, 7);
  EXPECT_EQ(std::pair(magic, shift), std::pair(0x24924925U, 3U));
}

}  // namespace
}  // namespace asctwin::testing
