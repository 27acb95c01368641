// The C spelling of the instructions that compute in registers.
#include <string>
#include <string_view>
#include <utility>

#include "c_api/asc_simd.h"
#include "support/value_rows.h"

namespace {

using namespace asctwin::testing;
using AscendC::RoundMode;
using AscendC::Reg::RegLayout;
using AscendC::Reg::SatMode;

#define EXPECT_LANES(T, value, expression) \
  EXPECT_EQ(CodesOf(value),                \
            Tabulate<T>(256 / sizeof(T), []([[maybe_unused]] int i) { return expression; }))
#define EXPECT_MASK(T, value, expression) \
  EXPECT_EQ(CodesOf(value), CodesOf(MaskOf<T>([]([[maybe_unused]] int i) { return expression; })))

CORE_TEST(CRegisters, ComputeOnFloats) {
  const RegisterRows<float> rows(kEighths);
  vector_bool mask = rows.Mask();
  EXPECT_ROW(rows, asc_relu(y, a, mask), fmax(a, 0));
  EXPECT_ROW(rows, asc_leakyrelu(y, a, 0.5F, mask), a > 0 ? a : a / 2);
  EXPECT_ROW(rows, asc_prelu(y, a, b, mask), a > 0 ? a : a * b);
  EXPECT_ROW(rows, asc_abs_sub(y, a, b, mask), fabs(a - b));
  EXPECT_ROW(rows, asc_axpy(y, a, 2.0F, mask), 2 * a + y);
  EXPECT_ROW(rows, asc_madd(y, a, b, mask), y * a + b);
  EXPECT_ROW(rows, asc_rint(y, a, mask), rint(a));
  EXPECT_ROW(rows, asc_round(y, a, mask), round(a));
  EXPECT_ROW(rows, asc_floor(y, a, mask), floor(a));
  EXPECT_ROW(rows, asc_ceil(y, a, mask), ceil(a));
  EXPECT_ROW(rows, asc_trunc(y, a, mask), trunc(a));

  const RegisterRows<float> positive({.lowest = 1, .step = 0.125, .tolerance = 2e-7});
  EXPECT_ROW(positive, asc_ln(y, a, mask), log(a));
  EXPECT_ROW(positive, asc_exp(y, a, mask), exp(a));
  EXPECT_ROW(positive, asc_sqrt(y, a, mask), sqrt(a));
  EXPECT_ROW(positive, asc_exp_sub(y, a, b, mask), exp(a - b));

  vector_half halves;
  asc_muls(halves, RegisterOf<float>(kIndex), 2, All());
  EXPECT_LANES(half, halves, i % 2 == 0 ? i : 0);
  asc_muls_v2(halves, RegisterOf<float>(kIndex), 2, All());
  EXPECT_LANES(half, halves, i % 2 == 1 ? i - 1 : 0);
  vector_float ones;
  asc_exp_sub_v2(ones, RegisterOf<half>([](int i) { return i % 2; }),
                 RegisterOf<half>([](int) { return 1; }), All());
  EXPECT_LANES(float, ones, 1);
}

CORE_TEST(CRegisters, ComputeOnIntegers) {
  const RegisterRows<int32_t> rows({.lowest = 0, .highest = 12});
  vector_bool mask = rows.Mask(), carry;
  EXPECT_ROW(rows, asc_shiftleft(y, a, b, mask), a << b);
  EXPECT_ROW(rows, asc_shiftright(y, a, b, mask), a >> b);
  EXPECT_ROW(rows, asc_shiftleft_scalar(y, a, int16_t{3}, mask), a * 8);
  EXPECT_ROW(rows, asc_shiftright_scalar(y, a, int16_t{1}, mask), a >> 1);
  EXPECT_ROW(rows, asc_addc(carry, y, a, b, All(), mask), a + b + 1);
  EXPECT_ROW(rows, asc_subc(carry, y, a, b, All(), mask), a - b);

  const vector_int32_t large = RegisterOf<int32_t>([](int i) { return i << 16; });
  vector_int32_t low, high;
  asc_mull(low, high, large, large, All());
  EXPECT_LANES(int32_t, high, i * i);
}

CORE_TEST(CRegisters, Reduce) {
  const vector_float x = RegisterOf<float>([](int i) { return i + 1; });
  vector_float y;
  const auto first = [&](std::initializer_list<float> values) {
    EXPECT_EQ(CodesOf(y, values.size()), List<float>(values));
  };
  asc_reduce_sum(y, x, All()), first({2080});
  asc_reduce_max(y, x, All()), first({64});
  asc_reduce_min(y, x, All()), first({1});
  asc_reduce_sum_datablock(y, x, All()), first({36, 100});
  asc_reduce_max_datablock(y, x, All()), first({8, 16});
  asc_reduce_min_datablock(y, x, All()), first({1, 9});
  asc_pair_reduce_sum(y, x, All()), first({3, 7});
  y = x, AscendC::Reg::PairReduceSum(y, x, All()), first({3, 7});

  const vector_uint8_t bytes = RegisterOf<uint8_t>([](int i) { return i / 2 + 64; });
  const vector_uint16_t zeros = RegisterOf<uint16_t>(Codes{});
  vector_uint16_t bins = zeros;
  asc_frequency_histogram_bin0(bins, bytes, All());
  EXPECT_LANES(uint16_t, bins, i >= 64 ? 2 : 0);
  asc_frequency_histogram_bin1(bins = zeros, bytes, All());
  EXPECT_LANES(uint16_t, bins, i < 64 ? 2 : 0);
  asc_cumulative_histogram_bin0(bins = zeros, bytes, All());
  EXPECT_LANES(uint16_t, bins, std::max(2 * (i - 63), 0));
  asc_cumulative_histogram_bin1(bins = zeros, bytes, All());
  EXPECT_LANES(uint16_t, bins, std::min(2 * (i + 65), 256));
}

CORE_TEST(CRegisters, Rearrange) {
  vector_int32_t a, b, x, y;
  asc_arange(a, 5), asc_arange_descend(b, 5);
  EXPECT_LANES(int32_t, a, 5 + i);
  EXPECT_LANES(int32_t, b, 68 - i);
  asc_intlv(x, y, a, b);
  EXPECT_LANES(int32_t, x, i % 2 == 0 ? 5 + i / 2 : 68 - i / 2);
  asc_deintlv(x, y, a, b);
  EXPECT_LANES(int32_t, y, i < 32 ? 6 + 2 * i : 131 - 2 * i);
  asc_duplicate(x, b, All());
  EXPECT_LANES(int32_t, x, 68);
  asc_copy(x, a, All());
  EXPECT_LANES(int32_t, x, 5 + i);

  const vector_bool thirds = MaskOf<int32_t>(kThirds);
  asc_squeeze(x, a, thirds);
  EXPECT_LANES(int32_t, x, i < 22 ? 5 + 3 * i : 0);
  asc_unsqueeze(x, thirds);
  EXPECT_LANES(int32_t, x, (i + 2) / 3);

  const vector_uint32_t wide = RegisterOf<uint32_t>(kIndex);
  vector_uint16_t narrow;
  vector_uint32_t back;
  asc_pack(narrow, wide), asc_unpack_lower(back, narrow);
  EXPECT_LANES(uint16_t, narrow, i < 64 ? i : 0);
  EXPECT_LANES(uint32_t, back, i);
  asc_pack_v2(narrow, wide), asc_unpack_upper(back, narrow);
  EXPECT_LANES(uint16_t, narrow, i < 64 ? 0 : i - 64);
  EXPECT_LANES(uint32_t, back, i);
}

CORE_TEST(CRegisters, MakeAndMoveMasks) {
  EXPECT_MASK(uint8_t, asc_create_mask_b8(PAT_VL3), i < 3);
  EXPECT_MASK(uint16_t, asc_create_mask_b16(PAT_M4), i % 4 == 0);
  EXPECT_MASK(uint32_t, asc_create_mask_b32(PAT_Q), i < 16);

  const vector_bool all = All(), none = asc_create_mask_b8(PAT_ALLF);
  vector_bool x, y, first, second;
#define EXPECT_INTERLEAVING(bits)                     \
  asc_intlv_b##bits(x, y, all, none);                 \
  EXPECT_MASK(uint8_t, x, i / ((bits) / 8) % 2 == 0); \
  asc_deintlv_b##bits(first, second, x, y);           \
  EXPECT_MASK(uint8_t, second, false)
  EXPECT_INTERLEAVING(8);
  EXPECT_INTERLEAVING(16);
  EXPECT_INTERLEAVING(32);
  asc_pack_v2(x, all), asc_unpack_upper(y, x);
  EXPECT_MASK(uint8_t, x, i >= 128);
  EXPECT_MASK(uint16_t, y, true);

  asc_copy(x, RegisterOf<uint32_t>(Codes{0, 0, 5}), 1);
  EXPECT_MASK(uint8_t, x, i / 4 == 0 || i / 4 == 2);
  AscendC::SetVectorMask<void>(1, 2);
  EXPECT_MASK(uint8_t, asc_get_mask_spr_b16(), i / 2 == 1 || i / 2 == 64);
  EXPECT_MASK(uint8_t, asc_get_mask_spr_b32(), i / 4 == 1);
}

CORE_TEST(CRegisters, Convert) {
  const vector_float x = RegisterOf<float>([](int i) { return i + 0.5; });
  vector_int16_t whole;
  asc_float2int16_rn(whole, x, All());
  EXPECT_LANES(int16_t, whole, i % 2 == 0 ? (i / 2 + 1) / 2 * 2 : 0);
  asc_float2int16_ru_sat_v2(whole, x, All());
  EXPECT_LANES(int16_t, whole, i % 2 == 1 ? i / 2 + 1 : 0);
  vector_int32_t wide;
  asc_int82int32_v4(wide, RegisterOf<int8_t>(kIndex), All());
  EXPECT_LANES(int32_t, wide, static_cast<int8_t>(4 * i + 3));
}

// Instantiating every conversion would take a minute, so this stands in for their one shared path.
// It spells the name that belongs to the form which it is given.
struct Speller {
  std::string name;
};

template <class T>
constexpr const char* kSpelling = nullptr;
#define SPELL(T, text) \
  template <>          \
  constexpr const char* kSpelling<T> = #text;
// clang-format off
SPELL(float, float) SPELL(half, half) SPELL(bfloat16_t, bfloat16) SPELL(hifloat8_t, hif8)
SPELL(fp8_e4m3fn_t, e4m3) SPELL(fp8_e5m2_t, e5m2) SPELL(fp4x2_e1m2_t, e1m2x2)
SPELL(fp4x2_e2m1_t, e2m1x2) SPELL(int4x2_t, int4x2) SPELL(int8_t, int8) SPELL(uint8_t, uint8)
SPELL(int16_t, int16) SPELL(uint16_t, uint16) SPELL(int32_t, int32) SPELL(uint32_t, uint32)
SPELL(int64_t, int64)

std::string Spell(const char* to, const char* from, RoundMode round, SatMode sat, RegLayout place) {
  // clang-format on
  using enum RoundMode;
  std::string name = std::string("asc_") + from + "2" + to;
  for (const auto& [mode, suffix] : {std::pair{CAST_RINT, "_rn"},
                                     {CAST_ROUND, "_rna"},
                                     {CAST_FLOOR, "_rd"},
                                     {CAST_CEIL, "_ru"},
                                     {CAST_TRUNC, "_rz"},
                                     {CAST_ODD, "_ro"},
                                     {CAST_HYBRID, "_rh"}}) {
    if (mode == round) name += suffix;
  }
  if (sat == SatMode::SAT) name += "_sat";
  return place > RegLayout::ZERO ? name + "_v" + std::to_string(static_cast<int>(place) + 1) : name;
}

template <class To, class From, auto kRound, auto kSat, auto kPlace>
void ConvertAs(asctwin::c_api::Conversion<To, From, kRound, kSat, kPlace> /*form*/, Speller& dst,
               int /*src*/, const vector_bool& /*mask*/) {
  dst.name = Spell(kSpelling<To>, kSpelling<From>, kRound, kSat, kPlace);
}

void ExpectName(const Speller& speller, std::string_view name) { EXPECT_EQ(speller.name, name); }

TEST(CRegisters, EachConversionIsWhatItsNameSays) {
  Speller speller;
  const vector_bool mask;
#define EXPECT_NAME(name, ...) name(speller, 0, mask), ExpectName(speller, #name);
  ASCTWIN_FOR_EACH_REGISTER_CONVERSION(EXPECT_NAME)
}

}  // namespace
