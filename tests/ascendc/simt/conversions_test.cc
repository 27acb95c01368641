// The conversion intrinsics, against documented examples, exact arithmetic and known pitfalls.
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>
#include <string>

#include "asctwin/ascendc/system/registers.h"
#include "simt_api/asc_simt.h"
#include "support/kernel_test.h"
#include "support/reference_data.h"

namespace asctwin::testing {
namespace {

constexpr auto kNoSat = RoundingSaturation::RS_DISABLE_VALUE;
constexpr auto kSat = RoundingSaturation::RS_ENABLE_VALUE;
constexpr float kInf = ASCRT_INF_F;

template <class T>
struct ElementOf : std::type_identity<T> {};
template <class T>
struct ElementOf<numbers::Pair<T>> : std::type_identity<T> {};

// A pair is given the code twice, and must give one result twice.
template <class To, class From>
uint64_t CallOnCode(To (*function)(From), uint64_t code) {
  const auto element = FromCode<typename ElementOf<From>::type>(code);
  if constexpr (kIsPair<From>) {
    const To result = function({element, element});
    return CodeOf(result.x) == CodeOf(result.y) ? uint64_t{CodeOf(result.x)} : 0xBAD00000BAD;
  } else {
    return CodeOf(function(element));
  }
}

struct Intrinsic {
  Dtype from;
  Dtype to;
  uint64_t (*call)(uint64_t code);
};

const std::map<std::string, Intrinsic> kIntrinsics = {
#define ASCTWIN_LIST(name, From, To, rounding, wants_saturation)                               \
  {#name, {kDtypeOf<ElementOf<From>::type>, kDtypeOf<ElementOf<To>::type>, [](uint64_t code) { \
             return CallOnCode<To, From>(name, code);                                          \
           }}},
    ASCTWIN_FOR_EACH_SIMT_CONVERSION(ASCTWIN_LIST)};

struct ControlBits {
  int keep_infinity;  // 48
  int global;         // 60
  int keep_nan = 0;   // 50
};

uint64_t Under(ControlBits bits, FunctionRef<uint64_t()> convert) {
  uint64_t result = 0;
  EXPECT_TRUE(RunsClean(1, [&] {
    AscendC::SetCtrlSpr<48, 48>(bits.keep_infinity);
    AscendC::SetCtrlSpr<60, 60>(bits.global);
    AscendC::SetCtrlSpr<50, 50>(bits.keep_nan);
    simt::RunThreads(1, 1, [&] { result = convert(); });
  }));
  return result;
}

// The documented intrinsics whose names the table does not make.
uint64_t CallByName(const std::string& name, Dtype to, bool saturates, uint64_t code) {
  const float value = FromCode<float>(code);
  if (name == "__asc_cvt_float2_to_fp8x2") {
    return __asc_cvt_float2_to_fp8x2({0, value}, saturates ? __ASC_SATFINITE : __ASC_NOSAT,
                                     to == Dtype::kE4m3 ? __ASC_E4M3 : __ASC_E5M2) >>
           8;
  }
  if (name == "__floats2half2_rn") return CodeOf(__floats2half2_rn(0, value).y);
  if (name == "__floats2bfloat162_rn") return CodeOf(__floats2bfloat162_rn(value, 0).x);
  if (name == "__float2bfloat162_rn") return CodeOf(__float2bfloat162_rn(value).y);
  return kIntrinsics.at(name).call(code);
}

TEST(SimtConversions, GiveEveryDocumentedExample) {
  ASCTWIN_SKIP_WITHOUT_REFERENCE();
  int rows = 0;
  for (const test::ReferenceRow& row : test::ReadReferenceTable("conversion_examples.csv")) {
    const std::string& name = row.at("doc_page");
    if (!name.starts_with("__")) continue;
    ++rows;
    const Dtype to = test::DtypeCell(row.at("dst"));
    const uint64_t input = test::HexCell(row.at("input_bits"));
    for (const bool saturates : {false, true}) {
      if (row.at("saturation") == (saturates ? "NO_SAT" : "SAT")) continue;
      SCOPED_TRACE(name + " of " + row.at("input_value") + (saturates ? ", saturating" : ""));
      const auto call = [&] { return CallByName(name, to, saturates, input); };
      std::vector results{Under({!saturates, 1}, call)};
      if (saturates && name.ends_with("_sat")) results.push_back(Under({1, 0}, call));
      for (const uint64_t result : results) {
        if (row.at("doc_states") == "nan") {
          EXPECT_EQ(Unpack(result, to).kind, Number::kNan);
        } else if (row.at("doc_states") == "zero") {
          EXPECT_TRUE(Unpack(result, to).IsZero());
        } else {
          EXPECT_EQ(result, test::HexCell(row.at("output_bits")));
        }
      }
    }
  }
  EXPECT_EQ(rows, 874);
}

long double ValueOf(uint64_t code, Dtype dtype) {
  const Number number = Unpack(code, dtype);
  const long double size =
      std::ldexp(static_cast<long double>(number.significand), number.exponent);
  return number.kind != Number::kFinite ? NAN : number.negative ? -size : size;
}

long double RoundBySuffix(const std::string& name, long double steps) {
  const auto has = [&](const std::string& suffix) {
    return (name + "_").find(suffix) != name.npos;
  };
  if (has("_rd_")) return std::floor(steps);
  if (has("_ru_")) return std::ceil(steps);
  if (has("_rz_")) return std::trunc(steps);
  if (has("_rna_")) return std::round(steps);
  if (has("_ro_") && steps != std::floor(steps)) return 2 * std::floor(steps / 2) + 1;
  return std::rint(steps);
}

long double RoundTo(Dtype to, const std::string& name, long double value, bool to_whole) {
  if (to_whole) return RoundBySuffix(name, value);
  const FloatLayout layout = LayoutOf(to);
  const int step = std::max(std::ilogb(value), layout.MinExponent()) - layout.mantissa_bits;
  return std::ldexp(RoundBySuffix(name, std::ldexp(value, -step)), step);
}

TEST(SimtConversions, EachRoundsAsItsNameSays) {
  std::mt19937_64 random(4);
  for (const auto& [name, intrinsic] : kIntrinsics) {
    const auto [from, to, call] = intrinsic;
    if (to == Dtype::kHif8) continue;
    int compared = 0;
    for (int trial = 0; trial < 4000; ++trial) {
      // Short runs of bits make ties, and small integers.
      uint64_t code = random() & CodeMask(from) & -(uint64_t{1} << random() % Bits(from));
      if (IsInteger(from)) code >>= random() % Bits(from);
      long double expected = ValueOf(code, from);
      if (std::isnan(expected)) continue;
      if (Bits(from) == 64 && Bits(to) == 16)
        expected = RoundTo(Dtype::kF32, name, expected, false);
      expected = RoundTo(to, name, expected, IsInteger(to) || from == to);
      if (IsInteger(to)) {
        expected = std::clamp(expected, ValueOf(SignBit(to), to), ValueOf(IntegerMax(to), to));
      } else if (std::abs(expected) > ValueOf(LayoutOf(to).max_code, to)) {
        continue;
      }
      ++compared;
      ASSERT_EQ(ValueOf(call(code), to), expected) << name << " of code " << std::hex << code;
    }
    EXPECT_GT(compared, 100) << name;
  }
}

TEST(SimtConversions, ObeyTheControlBits) {
  const auto plain = [] { return CodeOf(__float2half_rn(1e6)); };
  const auto sat = [] { return CodeOf(__float2half_rn_sat(1e6)); };
  const auto widened = [] { return CodeOf(__half2bfloat16_rn(ASCRT_INF_FP16)); };
  const auto whole = [] { return CodeOf(__half2half_rd(ASCRT_NAN_FP16)); };
  for (const int keep : {0, 1}) {
    EXPECT_EQ(Under({keep, 0}, plain), 0x7C00U);
    EXPECT_EQ(Under({keep, 0}, sat), 0x7BFFU);
    EXPECT_EQ(Under({keep, 1}, plain), keep ? 0x7C00U : 0x7BFFU);
    EXPECT_EQ(Under({keep, 1}, sat), keep ? 0x7C00U : 0x7BFFU);
    EXPECT_EQ(Under({keep, 0}, widened), keep ? 0x7F80U : 0x7F7FU);
    EXPECT_EQ(Under({keep, 0}, whole), keep ? 0x7FFFU : 0U);
  }
  const auto e4m3 = [] { return CodeOf(__cvt_float8_e4m3x2_t<ROUND::R, kSat>(float2{NAN, -500})); };
  const auto e5m2 = [] { return CodeOf(__cvt_float8_e5m2x2_t<ROUND::R, kSat>(float2{NAN, kInf})); };
  const auto hif8 = [] { return CodeOf(__cvt_hifloat8x2_t<ROUND::A, kSat>(float2{NAN, kInf})); };
  EXPECT_EQ(Under({1, 1}, e4m3), 0x7F7FU);
  EXPECT_EQ(Under({1, 0}, e4m3), 0xFE00U);
  EXPECT_EQ(Under({1, 0, 1}, e4m3), 0xFE7FU);
  EXPECT_EQ(Under({1, 1}, e5m2), 0x7C7FU);
  EXPECT_EQ(Under({0, 1, 1}, e5m2), 0x7B7FU);
  EXPECT_EQ(Under({1, 1}, hif8), 0x6F80U);
  EXPECT_EQ(Under({1, 0, 1}, hif8), 0x6E00U);
}

template <ROUND kRounding>
unsigned ToHalf(uint32_t bits) {
  return CodeOf(__cvt_half<kRounding, kNoSat>(FromCode<float>(bits)));
}

constexpr uint32_t kTiny = CodeOf(0x1p-40F);
constexpr uint32_t kNegative = 0x80000000;

TEST(SimtPitfalls, AnIntegerRoundsToTheOddNeighbour) {
  EXPECT_EQ(CodeOf(__cvt_float<ROUND::CAST_ODD>(16777217)), 0x4B800001U);
}

TEST(SimtPitfalls, ASubnormalHalfIsRoundedOnce) {
  EXPECT_EQ(ToHalf<ROUND::CAST_RINT>(0x33000001), 1U);
  EXPECT_EQ(ToHalf<ROUND::CAST_RINT>(0x33BFFFFF), 1U);
  EXPECT_EQ(ToHalf<ROUND::CAST_ROUND>(0x32FFFFFF), 0U);
  EXPECT_EQ(ToHalf<ROUND::CAST_TRUNC>(0x337FFFFF), 0U);
}

TEST(SimtPitfalls, ATinyValueSurvivesADirectedMode) {
  EXPECT_EQ(ToHalf<ROUND::CAST_CEIL>(kTiny), 1U);
  EXPECT_EQ(ToHalf<ROUND::CAST_ODD>(kTiny), 1U);
  EXPECT_EQ(ToHalf<ROUND::CAST_FLOOR>(kTiny | kNegative), 0x8001U);
}

TEST(SimtPitfalls, UnderflowKeepsTheSign) {
  EXPECT_EQ(ToHalf<ROUND::CAST_RINT>(CodeOf(-0x1p-30F)), 0x8000U);
}

TEST(SimtPitfalls, AnIntIsRoundedToBfloat16Once) {
  EXPECT_EQ(CodeOf(__cvt_bfloat16_t<ROUND::CAST_RINT, kNoSat>(16842753)), 0x4B81);
  EXPECT_EQ(CodeOf(__cvt_bfloat16_t<ROUND::CAST_ROUND, kNoSat>(16842751)), 0x4B80);
}

TEST(SimtPitfalls, AFiniteFloatIsClampedToTheInteger) {
  EXPECT_EQ((__cvt_int32_t<ROUND::CAST_RINT, kSat>(0x1p31F)), INT32_MAX);
  EXPECT_EQ((__cvt_uint32_t<ROUND::CAST_RINT, kSat>(0x1p32F)), UINT32_MAX);
  EXPECT_EQ((__cvt_int64_t<ROUND::CAST_RINT, kSat>(0x1p63F)), INT64_MAX);
  EXPECT_EQ((__cvt_uint64_t<ROUND::CAST_RINT, kSat>(0x1p64F)), UINT64_MAX);
}

uint64_t LargestFloatToBfloat16(ControlBits bits) {
  return Under(
      bits, [] { return CodeOf(__cvt_bfloat16_t<ROUND::CAST_RINT, kNoSat>(ASCRT_MAX_NORMAL_F)); });
}

TEST(SimtPitfalls, Bfloat16OverflowsToInfinity) {
  EXPECT_EQ(LargestFloatToBfloat16({1, 1}), 0x7F80U);
}

TEST(SimtPitfalls, Bfloat16SaturatesToItsLargest) {
  EXPECT_EQ(LargestFloatToBfloat16({0, 1}), 0x7F7FU);
}

TEST(SimtPitfalls, Bfloat16OverflowHeedsBit60) {
  EXPECT_EQ(LargestFloatToBfloat16({0, 0}), 0x7F80U);
}

TEST(SimtPitfalls, TheLargestUnsignedRoundsToAPowerOfTwo) {
  EXPECT_EQ(CodeOf(__cvt_float<ROUND::CAST_ROUND>(0xFFFFFFFFU)), 0x4F800000U);
}

TEST(SimtPitfalls, AnIntegerIsRoundedWithoutTheHostsMode) {
  EXPECT_EQ(CodeOf(__cvt_float<ROUND::CAST_CEIL>(16777217)), 0x4B800001U);
}

TEST(SimtPitfalls, HybridIsNotRound) {
  EXPECT_EQ(CodeOf(__cvt_hifloat8x2_t<ROUND::CAST_HYBRID, kNoSat>(float2{16, 1})), 0x0841);
  EXPECT_EQ(CodeOf(__float22hif82_rna({16, 1})), 0x0840);
  EXPECT_EQ(CodeOf(__half22hif82_rh({16, 17})), 0x4140);
}

TEST(SimtConversions, PairsKeepTheirOrder) {
  const half2 pair = __cvt_half2<ROUND::CAST_TRUNC, kNoSat>(float2{1.9999F, -2});
  EXPECT_EQ(CodeOf(pair), 0xC0003FFF);
  EXPECT_EQ(CodeOf(__cvt_bfloat16x2_t(float2{1, -2})), 0xC0003F80);
  EXPECT_EQ(__cvt_float2(FromCode<hifloat8x2_t>(0x4008)).y, 16);
  EXPECT_EQ(CodeOf(__lowhigh2highlow(pair)), 0x3FFFC000U);
  EXPECT_EQ(CodeOf(__highs2half2(pair, __halves2half2(0, 1))), 0x3C00C000U);
  EXPECT_EQ(CodeOf(__lows2bfloat162({1, 5}, __bfloat162bfloat162(2))), 0x40003F80U);
  EXPECT_EQ(CodeOf(__low2half2(pair)) + CodeOf(__high2half2(pair)), 0xFFFFFFFF);
  EXPECT_EQ(__high2float(pair) + __low2float(make_bfloat162(5, 0)), 3);
  EXPECT_EQ(__float_as_uint(__int_as_float(-7)), 0xFFFFFFF9);
  EXPECT_EQ(__ushort_as_half(0x3C00) + __half2float(__low2half({2, 9})), 3);
}

TEST(SimtConversions, TheOlderCastAndThePredicates) {
  using AscendC::RoundMode;
  EXPECT_EQ((AscendC::Simt::Cast<int32_t, float, RoundMode::CAST_FLOOR>(-1.5)), -2);
  EXPECT_EQ(CodeOf(AscendC::Simt::Cast<bfloat16_t, float, RoundMode::CAST_EVEN>(257)), 0x4380);
  EXPECT_TRUE(__isnan(ASCRT_NAN_BF16) && __isnan(ASCRT_NAN_F) && !__isnan(ASCRT_INF_FP16));
  EXPECT_TRUE(__isinf(ASCRT_INF_FP16) && __isinf(-kInf) && !__isinf(ASCRT_MAX_NORMAL_BF16));
}

}  // namespace
}  // namespace asctwin::testing
