// The values of the SIMT functions' other spellings: single and paired, C and AscendC::Simt.
#include <cmath>
#include <functional>

#include "ascendc/simt/simt_test.h"
#include "simt_api/cooperative_groups.h"

namespace asctwin::testing {
namespace {

namespace Simt = AscendC::Simt;

constexpr double kInf = INFINITY;
// Exact in both 16-bit types.
constexpr double kValues[] = {-kInf, -7.5, -2.5, -1, -0.0, 0, 0.375, 1, 2.5, 3.5, 4, kInf, NAN};

// Within half a unit in the last place of a number of `bits` bits, and with the same sign.
::testing::AssertionResult IsRounded(double got, double exact, int bits) {
  const bool matches = std::isnan(exact) ? std::isnan(got)
                       : exact == 0 || std::isinf(exact)
                           ? CodeOf(got) == CodeOf(exact)
                           : std::abs(got - exact) <= std::ldexp(1, std::ilogb(exact) - bits);
  return ::testing::AssertionResult(matches) << got << " is not " << exact;
}

template <class T>
constexpr int kBits = LayoutOf(kDtypeOf<T>).mantissa_bits + 1;

template <class T>
struct Unary {
  T (*function)(T);
  double (*exact)(double);
};

template <class T>
void ExpectUnary(std::initializer_list<Unary<T>> rows, int bits = kBits<T>) {
  for (const Unary<T>& row : rows) {
    for (const double x : kValues) {
      // A half has too few bits for the powers of -7.5.
      if (x == -7.5 && std::is_same_v<T, half>) continue;
      EXPECT_TRUE(IsRounded(row.function(T(x)), row.exact(x), bits))
          << "row " << &row - rows.begin() << " at " << x;
    }
  }
}

template <class T>
void ExpectFunctionsOfOneValue() {
  ExpectUnary<T>({{hexp2, exp2},
                  {hexp10, exp10},
                  {hlog, log},
                  {hlog2, log2},
                  {hlog10, log10},
                  {hsin, sin},
                  {hcos, cos},
                  {htanh, tanh},
                  {hrint, [](double x) { return rint(x) + 0.0; }},  // The reference has no -0 here.
                  {hfloor, [](double x) { return floor(x) + 0.0; }},
                  {htrunc, [](double x) { return trunc(x) + 0.0; }},
                  {hrcp, [](double x) { return 1 / x; }},
                  {hrsqrt, [](double x) { return 1 / sqrt(x); }},
                  {__hneg, [](double x) { return -x; }}});
}

TEST(SimtValues, FunctionsOfOneValue) {
  ExpectFunctionsOfOneValue<half>();
  ExpectFunctionsOfOneValue<bfloat16_t>();
  // These are the C library's float functions, which may be off by a unit.
  ExpectUnary<float>({{Simt::Sin, sin},
                      {Simt::Cos, cos},
                      {Simt::Tan, tan},
                      {Simt::Tanh, tanh},
                      {Simt::Exp, exp},
                      {Simt::Log, log},
                      {Simt::Sqrt, sqrt},
                      {Simt::Ceil, ceil},
                      {Simt::Rint, rint},
                      {Simt::Round, round},
                      {Simt::Trunc, trunc}},
                     kBits<float> - 1);
  for (const double x : kValues) EXPECT_EQ(Simt::IsInf(float(x)), std::isinf(x));
}

TEST(SimtValues, RarerFunctionsOfTheOlderSpelling) {
  ExpectUnary<float>({{Simt::Asin, asin},
                      {Simt::Acos, acos},
                      {Simt::Atan, atan},
                      {Simt::Sinh, sinh},
                      {Simt::Cosh, cosh},
                      {Simt::Asinh, asinh},
                      {Simt::Acosh, acosh},
                      {Simt::Atanh, atanh},
                      {Simt::Exp2, exp2},
                      {Simt::Expm1, expm1},
                      {Simt::Log2, log2},
                      {Simt::Log10, log10},
                      {Simt::Log1p, log1p},
                      {Simt::Cbrt, cbrt},
                      {Simt::Erf, erf},
                      {Simt::Erfc, erfc},
                      {Simt::Rsqrt, [](double x) { return 1 / sqrt(x); }}},
                     kBits<float> - 2);
  EXPECT_NEAR(erf(Simt::Erfinv(0.375F)), 0.375, 1e-7);
  EXPECT_EQ(Simt::Pow(4, -1.5F), 0.125F);
  EXPECT_EQ(Simt::Fma(4097, 4097, -16785408), 1);  // the product alone would round to the addend
  float sine = 0;
  float cosine = 0;
  Simt::Sincos(1, sine, cosine);
  EXPECT_FLOAT_EQ(sine, 0.84147098F);
  EXPECT_FLOAT_EQ(cosine, 0.54030231F);
  EXPECT_EQ(Simt::MulHi(-1, 3), -1);
  EXPECT_EQ(Simt::MulHi(~0U, 3U), 2);
  EXPECT_EQ(Simt::MulHi(int64_t{-1}, int64_t{3}), -1);
  EXPECT_EQ(Simt::MulHi(~uint64_t{0}, uint64_t{3}), 2);
}

// Of two zeros, the maximum is the positive one.
double Larger(double a, double b) { return a == b ? (std::signbit(a) ? b : a) : fmax(a, b); }
double Smaller(double a, double b) { return -Larger(-a, -b); }
double OrNan(double result, double a, double b) { return std::isunordered(a, b) ? NAN : result; }

template <class T>
void ExpectFunctionsOfTwoValues() {
  using Pair = numbers::Pair<T>;
  struct Row {
    T (*single)(T, T);
    Pair (*paired)(Pair, Pair);
    std::function<double(double, double)> exact;
  };
  const Row rows[] = {
      {__hsub, __hsubx2, std::minus()},
      {__hmul, __hmulx2, std::multiplies()},
      {__hdiv, __hdivx2, std::divides()},
      {__hmax, __hmaxx2, Larger},
      {__hmin, __hminx2, Smaller},
      {__hmax_nan, __hmaxx2_nan, [](double a, double b) { return OrNan(Larger(a, b), a, b); }},
      {__hmin_nan, __hminx2_nan, [](double a, double b) { return OrNan(Smaller(a, b), a, b); }}};
  for (const double a : kValues) {
    for (const double b : kValues) {
      SCOPED_TRACE(::testing::Message() << a << ", " << b);
      for (const Row& row : rows) {
        const Pair both = row.paired({T(a), T(b)}, {T(b), T(a)});
        EXPECT_TRUE(IsRounded(row.single(T(a), T(b)), row.exact(a, b), kBits<T>)) << &row - rows;
        EXPECT_TRUE(IsRounded(both.x, row.exact(a, b), kBits<T>)) << &row - rows;
        EXPECT_TRUE(IsRounded(both.y, row.exact(b, a), kBits<T>)) << &row - rows;
      }
      const double fused = a * b + 0.5;
      EXPECT_TRUE(IsRounded(__hfma_relu(T(a), T(b), T(0.5)), fused < 0 ? 0 : fused, kBits<T>));
    }
  }
}

TEST(SimtValues, FunctionsOfTwoValues) {
  ExpectFunctionsOfTwoValues<half>();
  ExpectFunctionsOfTwoValues<bfloat16_t>();
}

enum class WithNan { kFalse, kTrue };

template <class T>
void ExpectComparisons() {
  using Pair = numbers::Pair<T>;
  using enum WithNan;
  struct Row {
    bool (*single)(T, T);
    Pair (*paired)(Pair, Pair);
    unsigned (*masked)(Pair, Pair);
    bool (*both)(Pair, Pair);
    std::function<bool(double, double)> holds;
    WithNan with_nan;
  };
  const Row rows[] = {{__heq, __heqx2, __heqx2_mask, __hbeqx2, std::equal_to(), kFalse},
                      {__hne, __hnex2, __hnex2_mask, __hbnex2, std::not_equal_to(), kFalse},
                      {__hlt, __hltx2, __hltx2_mask, __hbltx2, std::less(), kFalse},
                      {__hle, __hlex2, __hlex2_mask, __hblex2, std::less_equal(), kFalse},
                      {__hgt, __hgtx2, __hgtx2_mask, __hbgtx2, std::greater(), kFalse},
                      {__hge, __hgex2, __hgex2_mask, __hbgex2, std::greater_equal(), kFalse},
                      {__hequ, __hequx2, __hequx2_mask, __hbequx2, std::equal_to(), kTrue},
                      {__hneu, __hneux2, __hneux2_mask, __hbneux2, std::not_equal_to(), kTrue},
                      {__hltu, __hltux2, __hltux2_mask, __hbltux2, std::less(), kTrue},
                      {__hleu, __hleux2, __hleux2_mask, __hbleux2, std::less_equal(), kTrue},
                      {__hgtu, __hgtux2, __hgtux2_mask, __hbgtux2, std::greater(), kTrue},
                      {__hgeu, __hgeux2, __hgeux2_mask, __hbgeux2, std::greater_equal(), kTrue}};
  for (const Row& row : rows) {
    for (const double a : kValues) {
      for (const double b : kValues) {
        SCOPED_TRACE(::testing::Message() << "row " << &row - rows << ": " << a << ", " << b);
        const bool low = std::isunordered(a, b) ? row.with_nan == kTrue : row.holds(a, b);
        const bool high = std::isnan(b) ? row.with_nan == kTrue : row.holds(b, 1);
        const Pair x = {T(a), T(b)}, y = {T(b), T(1)};
        // The reference makes one exception: for a single half, NaN is not equal to anything.
        const bool is_exception = std::is_same_v<T, half> && &row == &rows[1];
        EXPECT_EQ(row.single(x.x, y.x), is_exception ? a != b : low);
        EXPECT_EQ(CodeOf(row.paired(x, y)), CodeOf(Pair{T(int{low}), T(int{high})}));
        EXPECT_EQ(row.masked(x, y), low * 0xFFFFU + high * 0xFFFF0000U);
        EXPECT_EQ(row.both(x, y), low && high);
      }
    }
  }
}

TEST(SimtValues, Comparisons) {
  ExpectComparisons<half>();
  ExpectComparisons<bfloat16_t>();
}

TEST(SimtValues, QuotientsAndNorms) {
  EXPECT_FLOAT_EQ(fdividef(1, 3), 1.0 / 3);
  EXPECT_FLOAT_EQ(__fdividef(-7, 2), -3.5);
  EXPECT_FLOAT_EQ(rnorm3df(2, -3, 6), 1.0 / 7);
  EXPECT_FLOAT_EQ(rnorm4df(2, 4, -5, 6), 1.0 / 9);
}

constexpr bool Holds(auto pair, double x, double y) { return pair.x == x && pair.y == y; }
constexpr bool HoldsOneToFour(auto quad) { return Holds(quad, 1, 2) && quad.z == 3 && quad.w == 4; }

constexpr bfloat16x2_t kLow = {1, 2}, kHigh = {3, 4};
static_assert(__low2bfloat16(kLow) == 1 && __high2bfloat16(kLow) == 2);
static_assert(Holds(__low2bfloat162(kLow), 1, 1) && Holds(__high2bfloat162(kLow), 2, 2));
static_assert(Holds(__highs2bfloat162(kLow, kHigh), 2, 4) && Holds(__halves2bfloat162(5, 6), 5, 6));
static_assert(__high2half(half2{1, 2}) == 2 && Holds(__lows2half2({1, 2}, {3, 4}), 1, 3));
static_assert(__float_as_int(-2) == -0x40000000 && __uint_as_float(0x3FC00000) == 1.5F);
static_assert(__ushort_as_bfloat16(0x3FC0) == 1.5F);

static_assert(Holds(make_char2(-1, 2), -1, 2) && HoldsOneToFour(make_char4(1, 2, 3, 4)));
static_assert(Holds(make_uchar2(255, 2), 255, 2) && HoldsOneToFour(make_uchar4(1, 2, 3, 4)));
static_assert(Holds(make_short2(-1, 2), -1, 2) && HoldsOneToFour(make_short4(1, 2, 3, 4)));
static_assert(Holds(make_ushort2(65535, 2), 65535, 2) && HoldsOneToFour(make_ushort4(1, 2, 3, 4)));
static_assert(Holds(make_int2(-1, 2), -1, 2) && HoldsOneToFour(make_int4(1, 2, 3, 4)));
static_assert(Holds(make_uint2(1U << 31, 2), 0x1p31, 2) && HoldsOneToFour(make_uint4(1, 2, 3, 4)));
static_assert(Holds(make_long2(-(1L << 40), 2), -0x1p40, 2) && Holds(make_float2(0.5, 2), 0.5, 2));
static_assert(Holds(make_ulong2(1UL << 63, 2), 0x1p63, 2) &&
              HoldsOneToFour(make_ulong4(1, 2, 3, 4)));
static_assert(Holds(make_longlong2(-1, 2), -1, 2) && HoldsOneToFour(make_longlong4(1, 2, 3, 4)));
static_assert(Holds(make_ulonglong2(1UL << 63, 2), 0x1p63, 2));
static_assert(HoldsOneToFour(make_ulonglong4(1, 2, 3, 4)));

static_assert(umin(~0U, 1) == 1 && llmax(-(1LL << 40), 1) == 1);
static_assert(ullmax(~0ULL, 1) == ~0ULL && ullmin(~0ULL, 1ULL << 40) == 1ULL << 40);
static_assert(Simt::GetWarpSize() == 32);

// On each of two warps' threads t, `call` must give `exact`.
#define EXPECT_THREADS(call, exact)                                              \
  EXPECT_EQ(OnThreads(64,                                                        \
                      [&]() -> int64_t {                                         \
                        [[maybe_unused]] const int t = threadIdx.x;              \
                        return call;                                             \
                      }),                                                        \
            Expect(64, []([[maybe_unused]] int t) -> int64_t { return exact; })) \
      << #call

TEST(SimtValues, Warps) {
  EXPECT_THREADS(Simt::ActiveMask(), 0xFFFFFFFF);
  EXPECT_THREADS(Simt::AllSync(t != 40), t < 32);
  EXPECT_THREADS(Simt::AnySync(t == 40), t >= 32);
  EXPECT_THREADS(Simt::BallotSync(t % 4 == 1), 0x22222222);
  EXPECT_THREADS(Simt::WarpReduceAddSync(t), t < 32 ? 496 : 1520);
  EXPECT_THREADS(Simt::WarpReduceMaxSync(t), t | 31);
  EXPECT_THREADS(Simt::WarpReduceMinSync(t), t & 32);
  EXPECT_THREADS(Simt::WarpShflUpSync(t, 3), t % 32 < 3 ? t : t - 3);
  EXPECT_THREADS(Simt::WarpShflDownSync(t, 3, 8), t % 8 < 5 ? t + 3 : t);
  EXPECT_THREADS(Simt::WarpShflXorSync(t, 5), t ^ 5);
  EXPECT_THREADS(__shfl_up(t, 2, 16), t % 16 < 2 ? t : t - 2);
  EXPECT_THREADS(__shfl_down(t, 2), t % 32 < 30 ? t + 2 : t);
  EXPECT_THREADS(__shfl_xor(t, 17), t ^ 17);
}

TEST(SimtValues, Groups) {
  namespace cg = cooperative_groups;
  const cg::thread_block block = cg::this_thread_block();
  EXPECT_THREADS(block.num_threads(), 64);
  EXPECT_THREADS(block.dim_threads().x, 64);
  EXPECT_THREADS(block.group_dim().y, 1);
  EXPECT_THREADS(cg::tiled_partition<8>(block).size(), 8);
  EXPECT_THREADS(cg::tiled_partition<4>(block).num_threads(), 4);
  EXPECT_THREADS(cg::tiled_partition(block, 16).num_threads(), 16);
  EXPECT_THREADS(cg::tiled_partition<8>(block).any(t == 19), t / 8 == 2);
}

TEST(SimtValues, AtomicsReturnTheOldValueAndStoreTheNew) {
  struct Row {
    uint32_t (*update)(uint32_t*, uint32_t);
    uint32_t operand;
    uint32_t from_twelve;
  };
  const Row rows[] = {
      {Simt::AtomicAdd, 10, 22}, {Simt::AtomicSub, 10, 2},  {Simt::AtomicMax, 20, 20},
      {Simt::AtomicMax, 10, 12}, {Simt::AtomicExch, 7, 7},  {Simt::AtomicAnd, 10, 8},
      {Simt::AtomicOr, 10, 14},  {Simt::AtomicXor, 10, 6},  {Simt::AtomicInc, 13, 13},
      {Simt::AtomicInc, 12, 0},  {Simt::AtomicDec, 12, 11}, {Simt::AtomicDec, 5, 5}};
  for (const Row& row : rows) {
    const GmArray<uint32_t> cell(std::vector{12U});
    EXPECT_EQ(OnThreads(1, [&] { return row.update(cell.data(), row.operand); }), Results{12});
    EXPECT_EQ(cell[0], row.from_twelve) << "row " << &row - rows;
  }
}

TEST(SimtValues, BarriersShowEachThreadTheOthersStores) {
  for (void (*barrier)() :
       {+[] { __sync_workitems(); }, +[] { cooperative_groups::thread_block::sync(); }}) {
    const GmArray<int32_t> cells(std::vector(64, 0));
    EXPECT_THREADS((cells[t] = t, barrier(), cells[63 - t]), 63 - t);
  }
}

// The first thread polls for the last one's store, so it ends only if the call lets others run.
TEST(SimtValues, FencesAndCacheRefreshesLetAWaitEnd) {
  const GmArray<int32_t> flag(1);
  const std::function<void()> calls[] = {__threadfence,
                                         __threadfence_block,
                                         asc_threadfence_block,
                                         Simt::ThreadFence,
                                         [&] { asc_dcci_single(flag.data()); },
                                         [&] { asc_dcci_entire(flag.data()); },
                                         [&] { __builtin_cce_dcci(flag.data(), 0, 0); }};
  for (const auto& call : calls) {
    flag[0] = 0;
    const auto poll = [&] {
      if (threadIdx.x == 63) flag[0] = 7;
      for (int turn = 0; threadIdx.x == 0 && flag[0] == 0 && turn < 100000; ++turn) call();
      return flag[0];
    };
    EXPECT_EQ(OnThreads(64, poll)[0], 7) << "row " << &call - calls;
  }
}

TEST(SimtValues, AddressesSurviveTheirConversions) {
  const GmArray<int32_t> global(std::vector{5, 6});
  const auto read = [](void* address) { return *static_cast<int32_t*>(address); };
  EXPECT_THREADS(read(__cvta_global_to_generic(__cvta_generic_to_global(global.data()) + 4)), 6);
  const auto own = [&] {
    const int32_t local[] = {0, static_cast<int32_t>(threadIdx.x)};
    return read(__cvta_local_to_generic(__cvta_generic_to_local(local) + 4));
  };
  EXPECT_THREADS(own(), t);
}

}  // namespace
}  // namespace asctwin::testing
