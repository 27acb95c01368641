// Compute on LocalTensors.
#include "support/vector_test.h"

namespace {

using namespace AscendC;
using namespace asctwin::testing;
using asctwin::CodeOf;

CORE_TEST(TensorExtent, ACountWritesNothingBeyondIt) {
  for (const int count : {0, 1, 63, 64, 65, 200}) {
    const auto x = TensorOf<float>(208, kIndex);
    Add(x, x, x, count);
    EXPECT_EQ(CodesOf(x), Tabulate<float>(208, [&](int i) { return i < count ? 2 * i : i; }))
        << count;
  }
}

CORE_TEST(TensorExtent, RandomMasksAndStridesMatchTheDefinition) {
  std::mt19937_64 random(5);
  const auto a = TensorOf<int16_t>(2048, kIndex);
  const auto b = TensorOf<int16_t>(2048, [](int i) { return 7 * i; });
  const auto dst = Blank<int16_t>(2048);
  for (int trial = 0; trial < 200; ++trial) {
    const auto below = [&](int limit) { return static_cast<uint8_t>(random() % limit); };
    const BinaryRepeatParams p(1 + below(3), below(3), below(3), below(26), below(26), below(26));
    const int repeats = below(4);
    const int leading = below(140);
    uint64_t bits[2] = {random(), random()};
    Codes expected = CodesOf(dst);
    for (int r = 0; r < repeats; ++r) {
      for (int i = 0; i < 128; ++i) {
        const auto at = [&](int block, int repeat) {
          return (r * repeat + i / 16 * block) * 16 + i % 16;
        };
        if (trial % 2 == 0 ? i >= leading : (bits[i / 64] >> i % 64 & 1) == 0) continue;
        expected[at(p.dstBlkStride, p.dstRepStride)] = static_cast<uint16_t>(
            at(p.src0BlkStride, p.src0RepStride) - 7 * at(p.src1BlkStride, p.src1RepStride));
      }
    }
    if (trial % 2 == 0) {
      Sub(dst, a, b, leading, repeats, p);
    } else {
      Sub(dst, a, b, bits, repeats, p);
    }
    EXPECT_EQ(CodesOf(dst), expected) << trial;
  }
}

CORE_TEST(TensorExtent, TheCoresMaskAndCounterMode) {
  const auto x = TensorOf<half>(512, kIndex);
  auto y = Blank<half>(512);
  SetVectorMask<half>(1, 2);
  Adds<half, false>(y, x, half(1), MASK_PLACEHOLDER, 2, {});
  EXPECT_EQ(CodesOf(y), Tabulate<half>(512, [](int i) {
              return i < 256 && (i % 128 == 1 || i % 128 == 64) ? i + 1 : kUntouched;
            }));
  y = Blank<half>(512);
  SetMaskCount();
  SetVectorMask<half, MaskMode::COUNTER>(130);
  Adds<half, false>(y, x, half(1), MASK_PLACEHOLDER, 1, {1, 1, 16, 8});
  EXPECT_EQ(CodesOf(y), Tabulate<half>(512, [](int i) {
              return i < 128 ? i + 1 : i == 256 || i == 257 ? i - 127 : kUntouched;
            }));
  y = Blank<half>(64);
  Copy(y, x, 3, 2, {1, 1, 1, 2});
  EXPECT_EQ(CodesOf(y), Tabulate<half>(64, [](int i) {
              return i < 32 && i % 16 < 3 ? i / 16 * 32 + i % 16 : kUntouched;
            }));
}

CORE_TEST(TensorExtent, ARepeatIsReadBeforeItIsWritten) {
  const auto x = TensorOf<int32_t>(72, kIndex);
  Adds(x[8], x, 0, 64);
  EXPECT_EQ(CodesOf(x), Tabulate<int32_t>(72, [](int i) { return i < 8 ? i : i - 8; }));
  const auto narrow = TensorOf<half>(128, kIndex);
  Cast(narrow.ReinterpretCast<float>(), narrow, RoundMode::CAST_NONE, 64);
  EXPECT_EQ(CodesOf(narrow.ReinterpretCast<float>()), Tabulate<float>(64, kIndex));
}

TEST(TensorExtent, BadArgumentsEndTheLaunch) {
  const auto fails = [](const char* text, void (*use)(const LocalTensor<float>&)) {
    next_ub_address = 0;
    return FailsWith(text, 1, [&] { use(NewTensor<float>(64)); });
  };
  EXPECT_TRUE(fails("repeatTime is 256", [](auto& x) { Add(x, x, x, 64, 256, {}); }));
  EXPECT_TRUE(fails("elements is -1", [](auto& x) { Add(x, x, x, -1); }));
  EXPECT_TRUE(fails("outside UB", [](auto& x) { Add(x, x, x, 1 << 20); }));
  EXPECT_TRUE(fails("has no buffer", [](auto& x) { Add(x, x, LocalTensor<float>(), 1); }));
  EXPECT_TRUE(
      fails("writes nothing with CAST_ODD", [](auto& x) { Cast(x, x, RoundMode::CAST_ODD, 1); }));
  EXPECT_TRUE(fails("Cast from float to uint8_t", [](const LocalTensor<float>& x) {
    Cast(x.ReinterpretCast<uint8_t>(), x, RoundMode::CAST_NONE, 1);
  }));
}

constexpr BinaryConfig kScalarFirst = {0};
constexpr DivConfig kGradual = {DivAlgo::PRECISION_0ULP_FTZ_FALSE};

CORE_TEST(TensorArithmetic, TheScalarIsOnEitherSide) {
  const auto x = Of<float>({2, 8});
  const auto y = Blank<float>(2);
  Subs(y, 10, x, 2);
  EXPECT_EQ(CodesOf(y), List<float>({8, 2}));
  Divs(y, x, x[1], 2);
  EXPECT_EQ(CodesOf(y), List<float>({0.25, 1}));
  Divs<BinaryDefaultType, true, kScalarFirst>(y, x[1], x, 2);
  EXPECT_EQ(CodesOf(y), List<float>({4, 1}));
  Maxs<float, float, true>(y, x, 3.0F, 2);
  EXPECT_EQ(CodesOf(y), List<float>({3, 8}));
}

CORE_TEST(TensorArithmetic, Values) {
  const auto a = Of<float>({4, -2});
  const auto b = Of<float>({3, 5});
  const auto y = Of<float>({10, 10});
  FusedMulAdd(y, a, b, 2);
  EXPECT_EQ(CodesOf(y), List<float>({43, -15}));
  MulAddDst(y, a, b, 2);
  EXPECT_EQ(CodesOf(y), List<float>({55, -25}));
  Axpy(y, Of<half>({2048, 1}), 3, 2);
  EXPECT_EQ(CodesOf(y), List<float>({6199, -22}));
  SubRelu(y, a, b, 2);
  EXPECT_EQ(CodesOf(y), List<float>({1, 0}));
  Rsqrt(y, a, 2);
  EXPECT_EQ(CodesOf(y), List<float>({0.5, kNan}));
  Reciprocal(y, a, 2);
  EXPECT_EQ(CodesOf(y), List<float>({0.25, -0.5}));
  Ln(y, Of<float>({1, 2}), 2);
  EXPECT_EQ(CodesOf(y), List<float>({0, asctwin::kLn2}));
  Div<float, kGradual>(y, Of<float>({0x1p-126F}), a, 1);
  EXPECT_EQ(CodesOf(y, 1), List<float>({0x1p-128F}));
  Abs(y, Of<complex64>({{3, 4}, {-5, 12}}), 2);
  EXPECT_EQ(CodesOf(y), List<float>({5, 13}));
  const auto n = Of<int32_t>({-8, 1 << 30});
  const auto high = Blank<int32_t>(2);
  Mull(n, high, n, Of<int32_t>({2, 5}), 2);
  EXPECT_EQ(CodesOf(high), List<int32_t>({-1, 1}));
  ShiftRight(n, n, 2, 2);
  EXPECT_EQ(CodesOf(n), List<int32_t>({-4, 1 << 28}));
}

CORE_TEST(TensorCast, RoundsAndSaturates) {
  const auto x = Of<half>({2.5, -2.5, 300, kNan});
  const auto bytes = Blank<int8_t>(5);
  Cast(bytes, x, RoundMode::CAST_ROUND, 4);
  EXPECT_EQ(CodesOf(bytes), List<int8_t>({3, -3, 127, 0, kUntouched}));
  Cast(bytes, x, RoundMode::CAST_NONE, 4);
  EXPECT_EQ(CodesOf(bytes, 2), List<int8_t>({2, -2}));
  Cast(bytes.ReinterpretCast<int4b_t>(), x, RoundMode::CAST_FLOOR, 4);
  EXPECT_EQ(CodesOf(bytes, 3), (Codes{0xD2, 0x07, 127}));
  Cast(x, bytes.ReinterpretCast<int4b_t>(), RoundMode::CAST_NONE, 4);
  EXPECT_EQ(CodesOf(x), List<half>({2, -3, 7, 0}));
  SetDeqScale(half(0.25));
  Cast(x, Of<int32_t>({200000, -6}), RoundMode::CAST_NONE, 2);
  EXPECT_EQ(CodesOf(x, 2), List<half>({50000, -1.5}));
  AddReluCast(bytes, Of<half>({1, 100, 3}), Of<half>({-2, 100, 0.5}), 3);
  EXPECT_EQ(CodesOf(bytes, 3), List<int8_t>({0, 127, 4}));
  const auto floats = Of<float>({0, -1.5});
  Cast(floats, floats, RoundMode::CAST_CEIL, 2);
  EXPECT_EQ(CodesOf(floats), List<float>({0, -1}));
  Cast(floats, Of<int64_t>({16777217}), RoundMode::CAST_CEIL, 1);
  EXPECT_EQ(CodesOf(floats, 1), List<float>({16777218}));
}

CORE_TEST(TensorCast, ARepeatIsThatOfTheWiderType) {
  const auto wide = Blank<float>(128);
  Cast(wide, TensorOf<half>(128, kIndex), RoundMode::CAST_NONE, 32, 2, {1, 1, 8, 4});
  EXPECT_EQ(CodesOf(wide),
            Tabulate<float>(128, [](int i) { return i % 64 < 32 ? i : kUntouched; }));
}

CORE_TEST(TensorSelect, ComparesIntoBitsAndChoosesByThem) {
  const auto x = TensorOf<float>(140, [](int i) { return i % 5; });
  const auto bits = Blank<uint8_t>(32);
  CompareScalar(bits, x, 2.0F, CMPMODE::LT, 140);
  EXPECT_EQ(CodesOf(bits, 2), (Codes{0b01100011, 0b10001100}));
  EXPECT_EQ(CodesOf(bits[17], 2), (Codes{0b0001, kUntouched}));
  const auto other = TensorOf<float>(140, [](int i) { return -1 - i; });
  const auto y = Blank<float>(140);
  Select(y, bits, x, other, SELMODE::VSEL_TENSOR_TENSOR_MODE, 140);
  EXPECT_EQ(CodesOf(y), Tabulate<float>(140, [](int i) { return i % 5 < 2 ? i % 5 : -1 - i; }));
  Select(y, bits, x, 7, SELMODE::VSEL_TENSOR_SCALAR_MODE, 140);
  EXPECT_EQ(CodesOf(y), Tabulate<float>(140, [](int i) { return i % 5 < 2 ? i % 5 : 7; }));
  const Codes by_first_repeat =
      Tabulate<float>(128, [](int i) { return i % 64 % 5 < 2 ? i % 5 : -1 - i; });
  Select(y, bits, x, other, SELMODE::VSEL_CMPMASK_SPR, 64, 2, {});
  EXPECT_EQ(CodesOf(y, 128), by_first_repeat);

  const auto z = Blank<float>(128);
  Compare(x, TensorOf<float>(64, [](int) { return 1; }), CMPMODE::LE, 64, {});
  Select<float, SELMODE::VSEL_CMPMASK_SPR>(z, x, other, 2, {});
  EXPECT_EQ(CodesOf(z), by_first_repeat);
  const auto saved = Blank<uint8_t>(16);
  GetCmpMask(saved);
  EXPECT_EQ(CodesOf(saved, 8), CodesOf(bits, 8));
  SetCmpMask(Of<uint64_t>({bits.GetPhyAddr(), 0}));
  Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(z, x, other, 2, {});
  EXPECT_EQ(CodesOf(z), Tabulate<float>(128, [](int i) { return i % 5 < 2 ? i % 5 : -1 - i; }));
}

CORE_TEST(TensorReduce, OfBlocksPairsAndRepeats) {
  const auto x = TensorOf<float>(128, [](int i) { return i % 50; });
  const auto y = Blank<float>(64);
  BlockReduceMax(y, x, 1, 12, 1, 1, 8);
  EXPECT_EQ(CodesOf(y, 9),
            List<float>({7, 11, -kInf, -kInf, -kInf, -kInf, -kInf, -kInf, kUntouched}));
  ReducePairElem<ReduceType::SUM>(y, x, 3, 1, 1, 1, 8);
  EXPECT_EQ(CodesOf(y, 3), List<float>({1, 2, 0}));
  WholeReduceSum(y, x, 4, 2, 2, 1, 8);
  EXPECT_EQ(CodesOf(y, 3), List<float>({6, 2, 62}));
  WholeReduceMax(y, x, 64, 2, 1, 1, 8, ReduceOrder::ORDER_INDEX_VALUE);
  EXPECT_EQ(CodesOf(y, 4), (Codes{49, CodeOf(49.0F), 35, CodeOf(49.0F)}));
  const auto total = Blank<int32_t>(1);
  ReduceRepeat<ReduceType::SUM>(total, TensorOf<int16_t>(128, [](int) { return -30000; }), 100, 1,
                                1, 1, 8);
  EXPECT_EQ(CodesOf(total), List<int32_t>({-3000000}));
}

CORE_TEST(TensorReduce, OfEverything) {
  // In order, half would stop growing at 2048.
  const auto ones = TensorOf<half>(5000, [](int) { return 1; });
  ReduceSum(ones, ones, ones, 5000);
  EXPECT_EQ(CodesOf(ones, 2), List<half>({5000, 1}));
  EXPECT_EQ(float(GetReduceRepeatSumSpr<half>()), 5000);
  const auto x = TensorOf<float>(200, [](int i) { return i == 70 || i == 150 ? -5 : i; });
  const auto y = Blank<float>(2);
  ReduceMin(y, x, x, 200, true);
  EXPECT_EQ(CodesOf(y), (Codes{CodeOf(-5.0F), 70}));
  ReduceMax(y, x, x, 10, 2, 16);
  EXPECT_EQ(CodesOf(y, 1), List<float>({137}));
}

CORE_TEST(TensorFill, DuplicatesAndCounts) {
  const auto x = Blank<int32_t>(80);
  Duplicate(x, 5, 9, 1, 2, 8);
  EXPECT_EQ(CodesOf(x),
            Tabulate<int32_t>(80, [](int i) { return i < 8 || i == 16 ? 5 : kUntouched; }));
  CreateVecIndex(x, -3, 70);
  EXPECT_EQ(CodesOf(x), Tabulate<int32_t>(80, [](int i) { return i < 70 ? i - 3 : kUntouched; }));
  Duplicate(x, x[9], 80);
  EXPECT_EQ(CodesOf(x), Codes(80, 6));
  Brcb(x, TensorOf<int32_t>(8, kIndex), 1, {1, 8});
  EXPECT_EQ(CodesOf(x), Tabulate<int32_t>(80, [](int i) { return i < 64 ? i / 8 : 6; }));
}

CORE_TEST(TensorFill, Broadcasts) {
  const uint32_t from[] = {2, 1, 3, 1};
  const uint32_t to[] = {2, 4, 3, 5};
  const auto source = TensorOf<half>(6, kIndex);
  const auto y = Blank<half>(121);
  BroadcastTiling tiling;
  GetBroadcastTilingInfo<half>(4, to, from, false, tiling);
  Broadcast(y, source, to, from, &tiling);
  EXPECT_EQ(CodesOf(y), Tabulate<half>(121, [](int i) {
              return i < 120 ? i / 60 * 3 + i / 5 % 3 : kUntouched;
            }));
  Broadcast<half, 2, 0>(y, source, to + 1, from + 1);
  EXPECT_EQ(CodesOf(y, 12), Tabulate<half>(12, [](int i) { return i % 3; }));
}

CORE_TEST(TensorRearrange, GathersAndScattersByBytes) {
  const auto x = TensorOf<half>(256, kIndex);
  const auto offsets = TensorOf<uint32_t>(130, [](int i) { return 2 * (129 - i); });
  const auto y = Blank<half>(140);
  Gather(y, x, offsets, 6, 130);
  EXPECT_EQ(CodesOf(y), Tabulate<half>(140, [](int i) { return i < 130 ? 132 - i : kUntouched; }));
  Scatter(y, x, offsets, 20, 130);
  EXPECT_EQ(CodesOf(y), Tabulate<half>(140, [](int i) { return i < 10 ? 132 - i : 139 - i; }));
  Gatherb(y, x, TensorOf<uint32_t>(8, [](int i) { return 64 * i; }), 1, {1, 8});
  EXPECT_EQ(CodesOf(y, 128), Tabulate<half>(128, [](int i) { return i / 16 * 32 + i % 16; }));
  uint64_t kept = 0;
  GatherMask(y, x, 4, false, 0, {1, 2, 8, 0}, kept);
  EXPECT_EQ(CodesOf(y, kept), Tabulate<half>(64, [](int i) { return 4 * i + 1; }));
  GatherMask(y, x, Of<uint16_t>({0b100101}), true, 5, {1, 2, 1, 0}, kept);
  EXPECT_EQ(CodesOf(y, kept), List<half>({0, 2, 16, 18}));
}

CORE_TEST(TensorRearrange, InterleavesAndTransposes) {
  const auto a = Of<int32_t>({1, 2, 3, 4});
  const auto b = Of<int32_t>({5, 6, 7, 8});
  Interleave(a, b, a, b, 4);
  EXPECT_EQ(CodesOf(b), (Codes{3, 7, 4, 8}));
  DeInterleave(a, b, a, b, 4);
  EXPECT_EQ(CodesOf(b), (Codes{5, 6, 7, 8}));
  const auto square = TensorOf<half>(256, kIndex);
  Transpose(square, square);
  EXPECT_EQ(CodesOf(square), Tabulate<half>(256, [](int i) { return i % 16 * 16 + i / 16; }));
  const auto x = TensorOf<int32_t>(256, kIndex);
  const auto y = Blank<int32_t>(256);
  Transpose(y, x, {}, {2, 3, 2, 4, TransposeType::TRANSPOSE_NCHW2NHWC});
  EXPECT_EQ(CodesOf(y, 48),
            Tabulate<int32_t>(48, [](int i) { return i / 24 * 24 + i % 3 * 8 + i % 24 / 3; }));
  uint64_t to[16];
  uint64_t from[16];
  for (int i = 0; i < 16; ++i) {
    to[i] = y.GetPhyAddr(8 * i);
    from[i] = x.GetPhyAddr(16 * i);
  }
  TransDataTo5HD<int32_t>(to, from, {false, false, 2, 16, 1});
  EXPECT_EQ(CodesOf(y), Tabulate<int32_t>(256, [](int i) { return i % 16 * 16 + i / 16; }));
}

}  // namespace
