// Register arithmetic, comparison, conversion and reduction.
#include "support/vector_test.h"

namespace {

using namespace AscendC;
using namespace AscendC::Reg;
using namespace asctwin::testing;
using asctwin::CodeOf;
using asctwin::FromCode;

CORE_TEST(RegMask, PatternsAndCountsSetTheFirstByteOfEachElement) {
  const auto bits = [](int width, int lanes) {
    return Tabulate<bool>(256, [&](int i) { return i % width == 0 && i < width * lanes; });
  };
  EXPECT_EQ(CodesOf(CreateMask<float>()), bits(4, 64));
  EXPECT_EQ(CodesOf(CreateMask<half, MaskPattern::H>()), bits(2, 64));
  EXPECT_EQ(CodesOf(CreateMask<int64_t, MaskPattern::VL3>()), bits(8, 3));
  EXPECT_EQ(CodesOf(CreateMask<int64_t, MaskPattern::Q, RegTraitNumTwo>()), bits(4, 16));
  EXPECT_EQ(CodesOf(CreateMask<int8_t, MaskPattern::ALLF>()), bits(1, 0));
  EXPECT_EQ(CodesOf(CreateMask<half, MaskPattern::M3>()), bits(6, 43));
  uint32_t count = 150;
  EXPECT_EQ(CodesOf(UpdateMask<half>(count)), bits(2, 128));
  EXPECT_EQ(count, 22U);
  EXPECT_EQ(CodesOf(UpdateMask<half>(count)), bits(2, 22));
  EXPECT_EQ(CodesOf(UpdateMask<half>(count)), bits(2, 0));
  EXPECT_EQ(count, 0U);
  SetVectorMask<float>(5);
  EXPECT_EQ(CodesOf(MoveMask<float>()), bits(1, 20));
}

CORE_TEST(RegMask, LogicAndRearrangement) {
  const MaskReg a = MaskOf<int8_t>(kThirds);
  const MaskReg b = MaskOf<int8_t>([](int i) { return i % 5 < 2; });
  const MaskReg first = CreateMask<int8_t, MaskPattern::H>();
  const auto expect = [](const MaskReg& mask, auto bit) {
    EXPECT_EQ(CodesOf(mask), Tabulate<bool>(256, bit));
  };
  MaskReg x;
  MaskReg y;
  MaskXor(x, a, b, first);
  expect(x, [](int i) { return i < 128 && (i % 3 == 0) != (i % 5 < 2); });
  Or(x, a, b, first);
  expect(x, [](int i) { return i < 128 && (i % 3 == 0 || i % 5 < 2); });
  MaskNot(x, a, first);
  expect(x, [](int i) { return i < 128 && i % 3 != 0; });
  Select(x, a, b, first);
  expect(x, [](int i) { return i < 128 ? i % 3 == 0 : i % 5 < 2; });
  MaskPack<HighLowPart::HIGHEST>(x, b);
  expect(x, [](int i) { return i >= 128 && (i - 128) * 2 % 5 < 2; });
  UnPack<HighLowPart::HIGHEST>(x, b);
  expect(x, [](int i) { return i % 2 == 0 && (128 + i / 2) % 5 < 2; });
  MaskInterleave<half>(x, y, a, b);
  expect(y, [](int i) {
    const int from = 128 + i / 4 * 2 + i % 2;
    return i % 4 < 2 ? from % 3 == 0 : from % 5 < 2;
  });
  DeInterleave<half>(x, y, x, y);
  EXPECT_EQ(CodesOf(x), CodesOf(a));
  EXPECT_EQ(CodesOf(y), CodesOf(b));
  MaskGenWithRegTensor<uint32_t, 3>(x, RegisterOf<uint32_t>([](int i) { return i == 6 ? 2 : 0; }));
  expect(x, [](int i) { return i / 4 == 1; });
}

CORE_TEST(RegArithmetic, InactiveLanesAreZeroedOrKept) {
  auto x = RegisterOf<float>(kIndex);
  auto sum = RegisterOf<float>([](int) { return -1; });
  Add<float, MaskMergeMode::MERGING>(sum, x, x, MaskOf<float>(kThirds));
  EXPECT_EQ(CodesOf(sum), Tabulate<float>(64, [](int i) { return i % 3 == 0 ? 2 * i : -1; }));
  Add(x, x, x, MaskOf<float>(kThirds));
  EXPECT_EQ(CodesOf(x), Tabulate<float>(64, [](int i) { return i % 3 == 0 ? 2 * i : 0; }));

  auto narrow = RegisterOf<int16_t>(kIndex);
  Adds(narrow, narrow, 1, CreateMask<float>());
  EXPECT_EQ(CodesOf(narrow), Tabulate<int16_t>(128, [](int i) { return i % 2 == 0 ? i + 1 : 0; }));
  Move(narrow, RegisterOf<int16_t>(Codes{7}), CreateMask<half, MaskPattern::VL1>());
  EXPECT_EQ(CodesOf(narrow, 3), (Codes{7, 0, 3}));
}

// Doubles hold sums and products of 16-bit floats exactly, or closely enough to round once.
template <class T>
void ExpectOneRounding() {
  for (int seed = 0; seed < 300; ++seed) {
    const Codes a = RandomCodes(128, 16, seed);
    Codes b = RandomCodes(128, 16, seed + 1000);
    if (seed % 2 == 0) b = Tabulate<uint16_t>(128, [&](int i) { return a[i] ^ (b[i] & 0x83FF); });
    const auto expect = [&](const RegTensor<T>& got, double (*exact)(double, double)) {
      EXPECT_EQ(CodesOf(got), Tabulate<T>(128, [&](int i) {
                  return exact(FromCode<T>(a[i]), FromCode<T>(b[i]));
                }));
    };
    RegTensor<T> result;
    Sub(result, RegisterOf<T>(a), RegisterOf<T>(b), All());
    expect(result, [](double x, double y) { return x - y; });
    Mul(result, RegisterOf<T>(a), RegisterOf<T>(b), All());
    expect(result, [](double x, double y) { return x * y; });
    Max(result, RegisterOf<T>(a), RegisterOf<T>(b), All());
    expect(result, [](double x, double y) -> double { return asctwin::Max(x, y); });
    Min(result, RegisterOf<T>(a), RegisterOf<T>(b), All());
    expect(result, [](double x, double y) -> double { return asctwin::Min(x, y); });
  }
}

CORE_TEST(RegArithmetic, NarrowFloatsRoundOnce) {
  ExpectOneRounding<half>();
  ExpectOneRounding<bfloat16_t>();
}

CORE_TEST(RegArithmetic, FusedFormsRoundOnce) {
  // 1.5 * 683 is halfway between two halves, and f32 loses the tiny addend that decides.
  auto sum = RegisterOf<half>(List<half>({0x1p-24, -0x1p-24, 0}));
  MulAddDst(sum, RegisterOf<half>([](int) { return 1.5; }),
            RegisterOf<half>([](int) { return 683; }), All());
  EXPECT_EQ(CodesOf(sum, 3), List<half>({1025, 1024, 1024}));

  const auto x = RegisterOf<float>(List<float>({1 + 0x1p-20F}));
  auto y = RegisterOf<float>(List<float>({-1}));
  Axpy(y, x, 1 - 0x1p-20F, All());
  EXPECT_EQ(CodesOf(y, 1), List<float>({-0x1p-40F}));
  auto z = RegisterOf<int32_t>(Codes{3});
  FusedMulDstAdd(z, RegisterOf<int32_t>(Codes{5}), RegisterOf<int32_t>(Codes{7}), All());
  EXPECT_EQ(CodesOf(z, 1), Codes{22});
}

CORE_TEST(RegArithmetic, SpecialValues) {
  const auto a = RegisterOf<float>(List<float>({-0.0F, kInf, -kNan, -2}));
  const auto b = RegisterOf<float>(List<float>({0.0F, -kInf, 1, 3}));
  RegTensor<float> r;
  Max(r, a, b, All());
  EXPECT_EQ(CodesOf(r, 4), List<float>({0.0F, kInf, kNan, 3}));
  Mins(r, a, 0, All());
  EXPECT_EQ(CodesOf(r, 4), List<float>({-0.0F, 0, kNan, -2}));
  Add(r, a, b, All());
  EXPECT_EQ(CodesOf(r, 4), List<float>({0, kNan, kNan, 1}));
  Relu(r, a, All());
  EXPECT_EQ(CodesOf(r, 4), List<float>({0, kInf, kNan, 0}));
  LeakyRelu(r, a, 0.25F, All());
  EXPECT_EQ(CodesOf(r, 4), List<float>({-0.0F, kInf, kNan, -0.5F}));
  Neg(r, b, All());
  EXPECT_EQ(CodesOf(r, 4), List<float>({-0.0F, kInf, -1, -3}));
  AbsSub(r, a, b, All());
  EXPECT_EQ(CodesOf(r, 4), List<float>({0, kInf, kNan, 5}));
}

constexpr DivSpecificMode kExactDiv = {MaskMergeMode::ZEROING, true,
                                       DivAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr SqrtSpecificMode kExactSqrt = {MaskMergeMode::ZEROING, false, SqrtAlgo::FAST_INVERSE};
constexpr ExpSpecificMode kGradualExp = {MaskMergeMode::ZEROING, ExpAlgo::PRECISION_1ULP_FTZ_FALSE};

CORE_TEST(RegArithmetic, SubnormalsFlushUnlessTheModeKeepsThem) {
  const auto a = RegisterOf<float>(Codes{0x3F800000, 0x0014440B});
  const auto b = RegisterOf<float>(Codes{0x8036A794, 0x0053E3CF});
  RegTensor<float> r;
  Div(r, a, b, All());
  EXPECT_EQ(CodesOf(r, 2), (Codes{0xFF800000, 0x7FFFFFFF}));
  Div<float, &kExactDiv>(r, a, b, All());
  EXPECT_EQ(CodesOf(r, 2), (Codes{0xFF15E301, 0x3E775FBC}));
  Sqrt<float, &kExactSqrt>(r, RegisterOf<float>(Codes{0x00776672}), All());
  EXPECT_EQ(CodesOf(r, 1), Codes{0x1FF7402B});
  Sqrt(r, RegisterOf<float>(Codes{0x00776672}), All());
  EXPECT_EQ(CodesOf(r, 1), Codes{0});
  const auto tiny = RegisterOf<half>(List<half>({-16.640625}));
  RegTensor<half> h;
  Exp(h, tiny, All());
  EXPECT_EQ(CodesOf(h, 2), (Codes{0, 0x3C00}));
  Exp<half, &kGradualExp>(h, tiny, All());
  EXPECT_EQ(CodesOf(h, 1), Codes{1});
  Log2(r, RegisterOf<float>(List<float>({8, 0x1p-130F, -1})), All());
  EXPECT_EQ(CodesOf(r, 3), List<float>({3, -kInf, kNan}));
}

CORE_TEST(RegArithmetic, TheControlRegisterSaturates) {
  const auto big = RegisterOf<half>(List<half>({60000, -kInf, kNan}));
  const auto edge = RegisterOf<int16_t>(List<int16_t>({32767, -32768}));
  RegTensor<half> h;
  RegTensor<int16_t> n;
  Add(h, big, big, All());
  Add(n, edge, edge, All());
  EXPECT_EQ(CodesOf(h, 3), List<half>({kInf, -kInf, kNan}));
  EXPECT_EQ(CodesOf(n, 2), List<int16_t>({-2, 0}));
  SetCtrlSpr<48, 48>(0);
  SetCtrlSpr<53, 53>(1);
  Add(h, big, big, All());
  Add(n, edge, edge, All());
  EXPECT_EQ(CodesOf(h, 3), List<half>({65504, -65504, 0}));
  EXPECT_EQ(CodesOf(n, 2), List<int16_t>({32767, -32768}));
}

CORE_TEST(RegArithmetic, Integers) {
  RegTensor<int8_t> byte;
  Abs(byte, RegisterOf<int8_t>(List<int8_t>({-128, -3})), All());
  EXPECT_EQ(CodesOf(byte, 2), List<int8_t>({-128, 3}));
  auto a = RegisterOf<int32_t>(List<int32_t>({-7, INT32_MIN, 1 << 30}));
  auto b = RegisterOf<int32_t>(List<int32_t>({2, -1, -8}));
  RegTensor<int32_t> r;
  Div(r, a, b, All());
  EXPECT_EQ(CodesOf(r, 3), List<int32_t>({-3, INT32_MIN, -(1 << 27)}));
  Mull(a, b, a, b, All());
  EXPECT_EQ(CodesOf(a, 3), List<int32_t>({-14, INT32_MIN, 0}));
  EXPECT_EQ(CodesOf(b, 3), List<int32_t>({-1, 0, -2}));

  // -1 - 8 and -1 + 8 in 64 bits.
  const auto ones = RegisterOf<uint32_t>(Codes{UINT32_MAX});
  const auto eight = RegisterOf<uint32_t>(Codes{8});
  const auto zero = RegisterOf<uint32_t>(Codes{0});
  RegTensor<uint32_t> low;
  RegTensor<uint32_t> high;
  MaskReg carry;
  Sub(carry, low, ones, eight, All());
  SubC(carry, high, ones, zero, carry, All());
  EXPECT_EQ(CodesOf(high)[0] << 32 | CodesOf(low)[0], CodeOf(int64_t{-9}));
  Add(carry, low, ones, eight, All());
  AddC(carry, high, ones, zero, carry, All());
  EXPECT_EQ(CodesOf(high)[0] << 32 | CodesOf(low)[0], 7U);
  EXPECT_EQ(CodesOf(carry), Tabulate<bool>(256, [](int i) { return i == 0; }));
}

CORE_TEST(RegArithmetic, Shifts) {
  const auto pattern = RegisterOf<int16_t>([](int) { return 0xAAAA; });
  const auto counts = RegisterOf<int16_t>(Codes{1, 3, 16, 300});
  RegTensor<int16_t> r;
  ShiftLeft(r, pattern, counts, All());
  EXPECT_EQ(CodesOf(r, 4), (Codes{0xD554, 0xD550, 0, 0}));
  ShiftRight(r, pattern, counts, All());
  EXPECT_EQ(CodesOf(r, 4), (Codes{0xD555, 0xF555, 0xFFFF, 0xFFFF}));
  auto bytes = RegisterOf<uint8_t>([](int) { return 0xAA; });
  ShiftRight(bytes, bytes, RegisterOf<int8_t>(Codes{1, 7, 8}), All());
  EXPECT_EQ(CodesOf(bytes, 4), (Codes{0x55, 1, 0, 0xAA}));
  ShiftLefts(bytes, bytes, int16_t{2}, All());
  EXPECT_EQ(CodesOf(bytes, 2), (Codes{0x54, 4}));
  ShiftLefts(bytes, bytes, int16_t{256}, All());
  EXPECT_EQ(CodesOf(bytes, 2), (Codes{0, 0}));
}

CORE_TEST(RegArithmetic, TwoRegistersHoldLowAndHighHalves) {
  const auto wide = [](int i) { return (int64_t{i} - 20) * 0x123456789; };
  const auto memory = TensorOf<int64_t>(64, wide);
  RegTensor<int64_t, RegTraitNumTwo> x;
  LoadAlign(x, memory.data());
  EXPECT_EQ(CodesOf(reinterpret_cast<RegTensor<int32_t>&>(x.reg[1])),
            Tabulate<int32_t>(64, [&](int i) { return wide(i) >> 32; }));
  uint32_t count = 41;
  const MaskReg mask = UpdateMask<int64_t, RegTraitNumTwo>(count);
  MaskReg negative;
  Compares<int64_t, CMPMODE::LT>(negative, x, 0, mask);
  EXPECT_EQ(CodesOf(negative), CodesOf(MaskOf<float>([](int i) { return i < 20; })));
  RegTensor<int64_t, RegTraitNumTwo> largest;
  Reduce<ReduceType::MAX>(largest, x, mask);
  EXPECT_EQ(CodesOf(reinterpret_cast<RegTensor<int32_t>&>(largest), 2),
            List<int32_t>({static_cast<int32_t>(wide(40)), 40}));
  static constexpr CastTrait kTrait = {RegLayout::ZERO, SatMode::UNKNOWN, MaskMergeMode::ZEROING,
                                       RoundMode::CAST_RINT};
  RegTensor<float> floats;
  Cast<float, int64_t, kTrait>(floats, x, mask);
  EXPECT_EQ(CodesOf(floats), Tabulate<float>(64, [&](int i) { return i < 41 ? wide(i) : 0; }));
  Muls(x, x, 3, mask);
  StoreAlign(memory.data(), x, mask);
  EXPECT_EQ(CodesOf(memory),
            Tabulate<int64_t>(64, [&](int i) { return wide(i) * (i < 41 ? 3 : 1); }));
}

CORE_TEST(RegArithmetic, ComplexNumbers) {
  auto z = RegisterOf<complex64>(List<complex64>({{1, 2}, {3, 4}}));
  RegTensor<float> size;
  Abs(size, z, CreateMask<complex64>());
  EXPECT_EQ(CodesOf(size, 2), List<float>({std::sqrt(5.0F), 5}));
  Mul(z, z, z, All());
  EXPECT_EQ(CodesOf(z, 2), List<complex64>({{-3, 4}, {-7, 24}}));
  Div(z, z, RegisterOf<complex64>([](int) { return complex64(3, 4); }), All());
  EXPECT_EQ(CodesOf(z)[1], CodeOf(complex64(3, 4)));
  // As NumPy gives them.
  constexpr float kInf = std::numeric_limits<float>::infinity();
  Div(z, RegisterOf<complex64>([](int) { return complex64(4, 2); }),
      RegisterOf<complex64>(List<complex64>({{kInf, 1}, {0, 0}, {2, 0}})), All());
  EXPECT_EQ(CodesOf(z, 3), List<complex64>({{0, 0}, {kInf, kInf}, {2, 1}}));
}

CORE_TEST(RegSelect, ComparisonsWithNanAreFalseExceptNotEqual) {
  const auto a = RegisterOf<half>(List<half>({1, 2, 3, kNan, -0.0F}));
  const auto b = RegisterOf<half>(List<half>({2, 2, 2, 2, 0}));
  uint32_t five = 5;
  const MaskReg mask = UpdateMask<half>(five);
  const auto lanes = [](unsigned bits) {
    return CodesOf(MaskOf<half>([&](int i) { return i < 5 && (bits >> i & 1) != 0; }));
  };
  MaskReg r;
  Compare<half, CMPMODE::LT>(r, a, b, mask);
  EXPECT_EQ(CodesOf(r), lanes(0b00001));
  Compare<half, CMPMODE::GE>(r, a, b, mask);
  EXPECT_EQ(CodesOf(r), lanes(0b10110));
  Compare<half, CMPMODE::NE>(r, a, b, mask);
  EXPECT_EQ(CodesOf(r), lanes(0b01101));
  CompareScalar<uint16_t, CMPMODE::GT>(r, RegisterOf<uint16_t>(Codes{1, 40000, 2}), 1, mask);
  EXPECT_EQ(CodesOf(r), lanes(0b00110));
  RegTensor<half> chosen;
  Select(chosen, a, b, r);
  EXPECT_EQ(CodesOf(chosen, 4), List<half>({2, 2, 3, 2}));
}

CORE_TEST(RegSelect, FillsAndSequences) {
  RegTensor<int8_t> bytes;
  Arange(bytes, 100);
  EXPECT_EQ(CodesOf(bytes), Tabulate<int8_t>(256, [](int i) { return 100 + i; }));
  RegTensor<float> x;
  Arange<float, IndexOrder::DECREASE_ORDER>(x, 10);
  EXPECT_EQ(CodesOf(x), Tabulate<float>(64, [](int i) { return 73 - i; }));
  Duplicate<float, MaskMergeMode::MERGING>(x, 0.5, MaskOf<float>([](int i) { return i > 0; }));
  EXPECT_EQ(CodesOf(x, 2), List<float>({73, 0.5}));
  Duplicate(x, x, MaskOf<float>(kThirds));
  EXPECT_EQ(CodesOf(x), Tabulate<float>(64, [](int i) { return i % 3 == 0 ? 73 : 0; }));
}

template <RegLayout kLayout, RoundMode kRound = RoundMode::UNKNOWN, SatMode kSat = SatMode::NO_SAT>
constexpr CastTrait kCast = {kLayout, kSat, MaskMergeMode::ZEROING, kRound};

// No argument depends on kRound, so compilers resolve the call before they know the trait.
template <RoundMode kRound>
Codes RoundedThroughInt32(float value) {
  static constexpr CastTrait kTrait = {RegLayout::ZERO, SatMode::NO_SAT, MaskMergeMode::ZEROING,
                                       kRound};
  RegTensor<float> x;
  const MaskReg all = CreateMask<float>();
  Duplicate(x, value);
  Cast<int32_t, float, kTrait>(reinterpret_cast<RegTensor<int32_t>&>(x), x, all);
  return CodesOf(reinterpret_cast<RegTensor<int32_t>&>(x), 1);
}

CORE_TEST(RegCast, ATraitMayBeATemplatesLocalStatic) {
  EXPECT_EQ(RoundedThroughInt32<RoundMode::CAST_FLOOR>(2.5F), List<int32_t>({2}));
  EXPECT_EQ(RoundedThroughInt32<RoundMode::CAST_CEIL>(2.5F), List<int32_t>({3}));
}

CORE_TEST(RegCast, LayoutsPickTheSlotAndTheMaskIsTheSources) {
  RegTensor<float> wide;
  Cast<float, half, kCast<RegLayout::ONE>>(wide, RegisterOf<half>(kIndex), MaskOf<half>(kThirds));
  EXPECT_EQ(CodesOf(wide),
            Tabulate<float>(64, [](int i) { return (2 * i + 1) % 3 == 0 ? 2 * i + 1 : 0; }));
  RegTensor<uint8_t> narrow;
  Cast<uint8_t, int32_t, kCast<RegLayout::TWO>>(narrow, RegisterOf<int32_t>(kIndex),
                                                MaskOf<float>(kThirds));
  EXPECT_EQ(CodesOf(narrow), Tabulate<uint8_t>(256, [](int i) { return i % 12 == 2 ? i / 4 : 0; }));
  RegTensor<half> halves;
  Cast<half, int8_t, kCast<RegLayout::ONE>>(halves, RegisterOf<int8_t>(kIndex), All());
  EXPECT_EQ(CodesOf(halves),
            Tabulate<half>(128, [](int i) { return static_cast<int8_t>(2 * i + 1); }));
  RegTensor<int64_t> longs;
  Cast<int64_t, int32_t, kCast<RegLayout::ONE>>(
      longs, RegisterOf<int32_t>([](int i) { return -i; }), All());
  EXPECT_EQ(CodesOf(longs), Tabulate<int64_t>(32, [](int i) { return -2 * i - 1; }));
}

CORE_TEST(RegCast, FourBitValuesMoveInPairs) {
  const auto values = RegisterOf<half>([](int i) { return i % 20 - 10; });
  RegTensor<int4x2_t> pairs;
  Cast<int4x2_t, half, kCast<RegLayout::ONE, RoundMode::CAST_RINT>>(pairs, values,
                                                                    CreateMask<float>());
  EXPECT_EQ(CodesOf(pairs, 8), (Codes{0, 0x88, 0, 0, 0, 0x98, 0, 0}));
  RegTensor<half> back;
  Cast<half, int4x2_t, kCast<RegLayout::ONE>>(back, pairs, All());
  EXPECT_EQ(CodesOf(back),
            Tabulate<half>(128, [](int i) { return std::clamp(i % 20 - 10, -8, 7); }));
}

// In place, under a 32-bit mask, as quantizing kernels do it.
Codes ToInt8(const Codes& floats) {
  auto x = RegisterOf<float>(floats);
  auto& shorts = reinterpret_cast<RegTensor<int16_t>&>(x);
  auto& halves = reinterpret_cast<RegTensor<half>&>(x);
  const MaskReg mask = CreateMask<float>();
  constexpr const CastTrait& kTrait = kCast<RegLayout::ZERO, RoundMode::CAST_RINT>;
  Cast<int16_t, float, kTrait>(shorts, x, mask);
  Cast<half, int16_t, kTrait>(halves, shorts, mask);
  Cast<int8_t, half, kTrait>(reinterpret_cast<RegTensor<int8_t>&>(x), halves, mask);
  return CodesOf(x, floats.size());
}

CORE_TEST(RegCast, SatModeCountsOnlyWhileBit60IsClear) {
  const Codes inputs = List<float>({200, 300, -129, 2049, 40000, kInf, -kInf, kNan});
  const auto huge = RegisterOf<float>(List<float>({1000, kNan}));
  const auto to_fp8 = [&] {
    RegTensor<fp8_e4m3fn_t> codes;
    Cast<fp8_e4m3fn_t, float, kCast<RegLayout::ZERO, RoundMode::CAST_RINT, SatMode::SAT>>(
        codes, huge, All());
    return CodesOf(reinterpret_cast<RegTensor<uint32_t>&>(codes), 2);
  };
  EXPECT_EQ(ToInt8(inputs), List<int8_t>({127, 127, -128, 127, 127, 127, -128, 0}));
  EXPECT_EQ(to_fp8(), (Codes{0x7F, 0x7F}));
  SetCtrlSpr<60, 60>(0);
  EXPECT_EQ(ToInt8(inputs), List<int8_t>({-56, 44, 127, 0, 64, 0, 0, 0}));
  EXPECT_EQ(to_fp8(), (Codes{0x7E, 0}));
  SetCtrlSpr<50, 50>(1);
  EXPECT_EQ(to_fp8(), (Codes{0x7E, 0x7F}));
}

CORE_TEST(RegCast, TruncateAndTheFusedCasts) {
  auto x = RegisterOf<bfloat16_t>(List<bfloat16_t>({-1.5, 2.5, -0.0F, kInf}));
  Truncate<bfloat16_t, RoundMode::CAST_FLOOR>(x, x, All());
  EXPECT_EQ(CodesOf(x, 4), List<bfloat16_t>({-2, 2, 0, kInf}));
  RegTensor<half> rounded;
  MulsCast<half, float, float, RegLayout::ONE>(rounded, RegisterOf<float>(List<float>({683})), 3.0F,
                                               All());
  EXPECT_EQ(CodesOf(rounded, 2), List<half>({0, 2050}));
  RegTensor<float> powers;
  ExpSub<float, half, RegLayout::ONE>(powers, RegisterOf<half>(List<half>({9, 3})),
                                      RegisterOf<half>(List<half>({0, 2})), All());
  EXPECT_EQ(CodesOf(powers, 2), List<float>({asctwin::Exp(1), 1}));
}

float TreeSum(const float* values, int count) {
  return count == 1 ? values[0]
                    : TreeSum(values, count / 2) + TreeSum(values + count / 2, count / 2);
}

CORE_TEST(RegReduce, SumsNeighboursFirst) {
  const auto value = [](int i) { return std::ldexp(std::sin(static_cast<float>(i)), i % 13); };
  float active[64];
  for (int i = 0; i < 64; ++i) active[i] = i % 3 != 0 ? value(i) : 0;
  const MaskReg mask = MaskOf<float>([](int i) { return i % 3 != 0; });
  const auto sums = [&](int size) {
    return Tabulate<float>(
        64, [&](int i) { return i * size < 64 ? TreeSum(active + i * size, size) : 0; });
  };
  auto x = RegisterOf<float>(value);
  RegTensor<float> r;
  ReduceDataBlock<ReduceType::SUM>(r, x, mask);
  EXPECT_EQ(CodesOf(r), sums(8));
  PairReduceElem(r, x, mask);
  EXPECT_EQ(CodesOf(r), sums(2));
  Reg::ReduceSum(x, x, mask);
  EXPECT_EQ(CodesOf(x), sums(64));
  RegTensor<int32_t> total;
  Reduce<ReduceType::SUM>(total, RegisterOf<int16_t>([](int) { return -30000; }), All());
  EXPECT_EQ(CodesOf(total, 2), List<int32_t>({-30000 * 128, 0}));
}

CORE_TEST(RegReduce, ExtremesComeWithTheirFirstIndex) {
  const auto x = RegisterOf<half>(List<half>({9, -1, 5, 5, -0.0F, -kNan}));
  RegTensor<half> r;
  Reduce<ReduceType::MAX>(r, x, MaskOf<half>([](int i) { return i >= 1 && i <= 4; }));
  EXPECT_EQ(CodesOf(r, 3), (Codes{CodeOf(half(5)), 2, 0}));
  Reduce<ReduceType::MIN>(r, x, All());
  EXPECT_EQ(CodesOf(r, 2), (Codes{0x7FFF, 5}));
  Reduce<ReduceType::MAX>(r, x, MaskOf<half>([](int i) { return i == 4 || i == 77; }));
  EXPECT_EQ(CodesOf(r, 2), (Codes{0, 77}));
  Reduce<ReduceType::MAX>(r, x, CreateMask<half, MaskPattern::ALLF>());
  EXPECT_EQ(CodesOf(r, 1), List<half>({-kInf}));
}

CORE_TEST(RegReduce, HistogramsAddToTheirCounters) {
  const auto bytes = RegisterOf<uint8_t>([](int i) { return i / 2 * 2; });
  auto counts = RegisterOf<uint16_t>([](int) { return 10; });
  Histograms<uint8_t, uint16_t, HistogramsBinType::BIN0, HistogramsType::FREQUENCY>(counts, bytes,
                                                                                    All());
  EXPECT_EQ(CodesOf(counts, 3), (Codes{12, 10, 12}));
  Histograms<uint8_t, uint16_t, HistogramsBinType::BIN1, HistogramsType::ACCUMULATE>(counts, bytes,
                                                                                     All());
  EXPECT_EQ(CodesOf(counts, 3), (Codes{142, 140, 144}));
}

}  // namespace
