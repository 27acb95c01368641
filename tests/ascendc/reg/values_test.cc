// The values of the register functions, under their present, earlier and C names.
#include <functional>

#include "c_api/asc_simd.h"
#include "support/value_rows.h"

namespace {

using namespace AscendC::Reg;
using namespace asctwin::testing;
using Ints = RegTensor<int32_t>;

CORE_TEST(RegValues, Floats) {
  const RegisterRows<float> rows(kEighths);
  MaskReg mask = rows.Mask();
  EXPECT_ROW(rows, Maxs(y, a, 1.5F, mask), fmax(a, 1.5));
  EXPECT_ROW(rows, Prelu(y, a, b, mask), a > 0 ? a : a * b);
  EXPECT_ROW(rows, MulDstAdd(y, a, b, mask), y * a + b);
  EXPECT_ROW(rows, Mula(y, a, b, mask), a * b + y);
  EXPECT_ROW(rows, FusedAbsSub(y, a, b, mask), fabs(a - b));
  EXPECT_ROW(rows, asc_add(y, a, b, mask), a + b);
  EXPECT_ROW(rows, asc_mul(y, a, b, mask), a * b);
  EXPECT_ROW(rows, asc_max(y, a, b, mask), fmax(a, b));
  EXPECT_ROW(rows, asc_min(y, a, b, mask), fmin(a, b));
  EXPECT_ROW(rows, asc_min_scalar(y, a, 1.5F, mask), fmin(a, 1.5));
  EXPECT_ROW(rows, asc_neg(y, a, mask), -a);

  const RegisterRows<float> positive({.lowest = 1, .step = 0.125, .tolerance = 2e-7});
  EXPECT_ROW(positive, Ln(y, a, mask), log(a));
  EXPECT_ROW(positive, Log(y, a, mask), log(a));
  EXPECT_ROW(positive, Log10(y, a, mask), log10(a));
  EXPECT_ROW(positive, FusedExpSub(y, a, b, mask), exp(a - b));
}

CORE_TEST(RegValues, Integers) {
  const RegisterRows<int32_t> rows;
  MaskReg mask = rows.Mask();
  EXPECT_ROW(rows, Not(y, a, mask), ~a);
  EXPECT_ROW(rows, And(y, a, b, mask), a & b);
  EXPECT_ROW(rows, Or(y, a, b, mask), a | b);
  EXPECT_ROW(rows, Xor(y, a, b, mask), a ^ b);
  EXPECT_ROW(rows, ShiftRights(y, a, int16_t{2}, mask), floor(a / 4.0));
  EXPECT_ROW(rows, asc_not(y, a, mask), ~a);
  EXPECT_ROW(rows, asc_or(y, a, b, mask), a | b);
}

struct Comparison {
  void (*of_registers)(MaskReg&, Ints&, Ints&, MaskReg&);
  void (*with_scalar)(MaskReg&, Ints&, int32_t&, MaskReg&);
  std::function<bool(int, int)> holds;
};

#define COMPARISON_IN_C(name, holds)                                                          \
  Comparison {                                                                                \
    [](MaskReg& y, Ints& a, Ints& b, MaskReg& mask) { name(y, a, b, mask); },                 \
        [](MaskReg& y, Ints& a, int32_t& b, MaskReg& mask) { name##_scalar(y, a, b, mask); }, \
        holds                                                                                 \
  }

CORE_TEST(RegValues, ComparisonsInC) {
  const Comparison comparisons[] = {
      COMPARISON_IN_C(asc_eq, std::equal_to()), COMPARISON_IN_C(asc_ne, std::not_equal_to()),
      COMPARISON_IN_C(asc_lt, std::less()),     COMPARISON_IN_C(asc_le, std::less_equal()),
      COMPARISON_IN_C(asc_gt, std::greater()),  COMPARISON_IN_C(asc_ge, std::greater_equal())};
  int32_t pivot = 20;
  Ints a = RegisterOf<int32_t>(kIndex), b = RegisterOf<int32_t>([](int) { return 20; });
  MaskReg first = MaskOf<int32_t>([](int i) { return i < 40; }), got;
  for (const Comparison& row : comparisons) {
    const MaskReg expected = MaskOf<int32_t>([&](int i) { return i < 40 && row.holds(i, 20); });
    row.of_registers(got, a, b, first);
    EXPECT_EQ(CodesOf(got), CodesOf(expected)) << &row - comparisons;
    row.with_scalar(got, a, pivot, first);
    EXPECT_EQ(CodesOf(got), CodesOf(expected)) << &row - comparisons;
  }
}

bool A(int bit) { return bit % 3 == 0; }
bool B(int bit) { return bit % 5 < 2; }
bool M(int bit) { return bit % 7 < 4; }

// `call` sets the mask y, whose bit i must be `bit`.
#define EXPECT_BITS(call, bit) \
  call;                        \
  EXPECT_EQ(CodesOf(y), Tabulate<bool>(256, []([[maybe_unused]] int i) { return bit; })) << #call

CORE_TEST(RegValues, Masks) {
  MaskReg a = MaskOf<int8_t>(A), b = MaskOf<int8_t>(B), m = MaskOf<int8_t>(M), y, spare;
  EXPECT_BITS(Not(y, a, m), !A(i) && M(i));
  EXPECT_BITS(And(y, a, b, m), A(i) && B(i) && M(i));
  EXPECT_BITS(MaskAnd(y, b, a, m), A(i) && B(i) && M(i));
  EXPECT_BITS(Xor(y, a, b, m), A(i) != B(i) && M(i));
  EXPECT_BITS(MaskOr(y, a, b, m), (A(i) || B(i)) && M(i));
  EXPECT_BITS(MaskSel(y, a, b, m), M(i) ? A(i) : B(i));
  EXPECT_BITS(Move(y, a, m), A(i) && M(i));
  EXPECT_BITS(MaskMov(y, b), B(i));
  EXPECT_BITS(Pack(y, b), i < 128 && B(2 * i));
  EXPECT_BITS(MaskUnPack(y, b), i % 2 == 0 && B(i / 2));
  EXPECT_BITS(MaskDeInterleave<int8_t>(y, spare, a, b), i < 128 ? A(2 * i) : B(2 * i - 256));
  EXPECT_BITS(MaskDeInterleave<int8_t>(spare, y, a, b), i < 128 ? A(2 * i + 1) : B(2 * i - 255));
}

CORE_TEST(RegValues, MasksFromCountsAndPatterns) {
  MaskReg y;
  EXPECT_BITS(y = pset_b16(PAT_ALL), i % 2 == 0);
  EXPECT_BITS(y = pset_b32(PAT_ALL), i % 4 == 0);
  uint32_t count = 256 + 128 + 256 + 5;
  EXPECT_BITS(y = asc_update_mask_b8(count), true);
  EXPECT_BITS(y = asc_update_mask_b16(count), i % 2 == 0);
  EXPECT_BITS(y = plt_b8(count, POST_UPDATE), true);
  EXPECT_BITS(y = plt_b16(count, POST_UPDATE), i % 2 == 0 && i < 10);
  EXPECT_EQ(count, 0U);
}

static_assert(AscendC::AscendCUtils::GetBitSize(2) == 16);
static_assert(AscendC::AscendCUtils::GetC0Count(2) == 16 &&
              AscendC::AscendCUtils::GetC0Count(4) == 8);

// `call` sets the register y, whose lane i must be `value`.
#define EXPECT_LANES(call, value) \
  call;                           \
  EXPECT_EQ(CodesOf(y), Tabulate<int32_t>(64, [](int i) { return value; })) << #call

CORE_TEST(RegValues, Rearrangements) {
  Ints x = RegisterOf<int32_t>([](int i) { return 100 + i; }), y = RegisterOf<int32_t>(kIndex);
  MaskReg thirds = MaskOf<int32_t>(kThirds);
  EXPECT_LANES(Copy(y, x, thirds), i % 3 == 0 ? 100 + i : i);
  EXPECT_LANES(Squeeze(y, x, thirds), i < 22 ? 100 + 3 * i : 0);
  EXPECT_LANES(PrefixSum(y, thirds), (i + 2) / 3);
}

CORE_TEST(RegValues, Reductions) {
  Ints x = RegisterOf<int32_t>([](int i) { return 100 - i; }), y;
  MaskReg even = MaskOf<int32_t>([](int i) { return i % 2 == 0; });
  EXPECT_LANES(ReduceMin(y, x, even), i == 0 ? 38 : i == 1 ? 62 : 0);
  EXPECT_LANES(ReduceMaxWithDataBlock(y, x, even), i < 8 ? 100 - 8 * i : 0);
  EXPECT_LANES(ReduceMinWithDataBlock(y, x, even), i < 8 ? 94 - 8 * i : 0);
  EXPECT_LANES(ReduceSumWithDataBlock(y, x, even), i < 8 ? 388 - 32 * i : 0);
}

CORE_TEST(RegValues, CarriesChainIntoSixtyFourBits) {
  const Codes a = RandomCodes(64, 64, 1), b = RandomCodes(64, 64, 2);
  const auto words = [](auto value, int shift) {
    return Tabulate<uint32_t>(64, [&](int i) { return value(i) >> shift; });
  };
  const auto first = [&](int i) { return a[i]; };
  const auto second = [&](int i) { return b[i]; };
  auto a_low = RegisterOf<uint32_t>(words(first, 0)),
       a_high = RegisterOf<uint32_t>(words(first, 32));
  auto b_low = RegisterOf<uint32_t>(words(second, 0)),
       b_high = RegisterOf<uint32_t>(words(second, 32));
  RegTensor<uint32_t> low, high;
  MaskReg carry, spare, all = CreateMask<uint32_t>();
  const auto expect = [&](auto exact) {
    EXPECT_EQ(CodesOf(low), words(exact, 0));
    EXPECT_EQ(CodesOf(high), words(exact, 32));
  };
  AddCarryOut(carry, low, a_low, b_low, all);
  AddCarryOuts(spare, high, a_high, b_high, carry, all);
  expect([&](int i) { return a[i] + b[i]; });
  SubCarryOut(carry, low, a_low, b_low, all);
  SubCarryOuts(spare, high, a_high, b_high, carry, all);
  expect([&](int i) { return a[i] - b[i]; });
}

CORE_TEST(RegValues, LoadsAndStores) {
  const auto memory = TensorOf<int32_t>(128, kIndex), out = Blank<int32_t>(72);
  MaskReg all = CreateMask<int32_t>();
  auto offsets = RegisterOf<uint32_t>([](int block) { return block < 8 ? 64 * block : 0; });
  auto backward = RegisterOf<uint32_t>([](int i) { return 63 - i; });
  Ints y;
  EXPECT_LANES(DataCopyGatherB(y, memory.data(), offsets, all), i / 8 * 16 + i % 8);
  EXPECT_LANES(asc_load(y, memory.data() + 3), i + 3);
  DataCopyScatter(out.data(), y, backward, all);
  EXPECT_EQ(CodesOf(out, 64), Tabulate<int32_t>(64, [](int i) { return 66 - i; }));
  asc_store(out.data() + 1, y, 2);
  EXPECT_EQ(CodesOf(out, 4), (Codes{66, 3, 4, 63}));
}

void Triple(int* value) { *value *= 3; }

CORE_TEST(RegValues, AVectorFunctionGetsItsArguments) {
  int value = 14;
  AscendC::VF_CALL<Triple>(&value);
  EXPECT_EQ(value, 42);
}

}  // namespace
