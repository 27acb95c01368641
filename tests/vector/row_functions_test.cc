// Normalization, softmax, TopK, quantization and masking, and the undocumented names.
#include "vector/vector_test.h"

namespace {

using namespace AscendC;
using namespace asctwin::testing;

// Two rows of four, padded to eight: means 4 and 0, variances 5 and 4.
template <class T = float>
LocalTensor<T> TwoRows() {
  return Of<T>({1, 3, 5, 7, 50, 50, 50, 50, -2, 2, -2, 2, 50, 50, 50, 50});
}

constexpr LayerNormConfig kBareWithVariance = {true, true, false, false};

CORE_TEST(Normalization, LayerNormLeavesThePaddingOut) {
  const auto y = Blank<float>(16), mean = Blank<float>(2), spread = Blank<float>(2);
  const auto gamma = Of<float>({1, 2, 3, 4}), beta = Of<float>({10, 10, 10, 10});
  LayerNorm(y, mean, spread, TwoRows(), gamma, beta, 4.0F, {2, 4, 8}, LayerNormSeparateTiling());
  ExpectNear(y, {9, 10 - 2.0 / 3, 11, 14, kUntouched});
  ExpectNear(mean, {4, 0});
  ExpectNear(spread, {1.0 / 3, std::sqrt(0.125)});

  const auto narrow = Blank<bfloat16_t>(16);
  LayerNorm<float, bfloat16_t, false, kBareWithVariance>(
      narrow, mean, spread, TwoRows<bfloat16_t>(), {}, {}, 0.0F, Blank<uint8_t>(32), {2, 4, 8}, {});
  ExpectNear(narrow[8], {-1, 1, -1, 1});
  ExpectNear(spread, {5, 4});
}

CORE_TEST(Normalization, TheTilingGivesTheShape) {
  const auto x = TwoRows(), mean = Blank<float>(2), variance = Blank<float>(2);
  const auto twos = TensorOf<float>(8, [](int) { return 2; });
  LayerNorm(x, mean, variance, x, twos, twos, 0, LayerNormTiling{1, 2, 8, 4});
  ExpectNear(x[8], {0, 4, 0, 4});
  ExpectNear(variance, {5, 4});

  RmsNorm(x, TwoRows(), twos, 4, RmsNormTiling{2, 1, 8, 4});
  ExpectNear(x, {0.4, 1.2, 2, 2.8});
}

constexpr WelfordFinalizeConfig kCorrected = {true};
constexpr NormalizeConfig kBare = {ReducePattern::AR, -1, true, true};

CORE_TEST(Normalization, WelfordInPiecesEqualsOnePass) {
  const auto x = TensorOf<float>(24, kIndex);
  const auto zeros = [] { return TensorOf<float>(8, [](int) { return 0; }); };
  const auto means = zeros(), squares = zeros(), mean = Blank<float>(1), variance = Blank<float>(1);
  for (uint32_t piece = 0; piece < 3; ++piece) {
    WelfordUpdate(means, squares, means, squares, x[8 * piece],
                  {1, 8, piece < 2 ? 8U : 3U, 1.0F / static_cast<float>(piece + 1)});
  }
  const WelfordFinalizePara params = {3, 8, 3, 3, 2, 5, 1.0F / 8, 1.0F / 19, 1.0F / 18};
  WelfordFinalize(mean, variance, means, squares, params);
  ExpectNear(mean, {9});
  ExpectNear(variance, {30});

  const auto y = Blank<float>(24), rstd = Blank<float>(1);
  Normalize<float, float, false, kBare>(y, rstd, mean, variance, x, {}, {}, 6, {1, 19, 24});
  ExpectNear(y, {-1.5, -8.0 / 6});
  ExpectNear(rstd, {1.0 / 6});

  WelfordFinalize<false, kCorrected>(mean, variance, means, squares,
                                     Of<int32_t>({3, 3, 3, 2, 2, 2, 2, 2}), params);
  ExpectNear(variance, {30.0 * 19 / 18});
}

// exp(x) is proportional to 1, 2, 5 and 2.
LocalTensor<float> Logits(float shift) {
  const float shares[] = {1, 2, 5, 2, 100, 100, 100, 100};
  return TensorOf<float>(8, [&](int i) { return std::log(shares[i]) + shift; });
}
constexpr SoftMaxShapeInfo kOneRow = {1, 8, 1, 4};

CORE_TEST(Softmax, SumsAndMaximaFillABlock) {
  const auto y = Blank<float>(8), sums = Blank<float>(16), maxima = Blank<float>(8);
  SoftMax(y, sums, maxima, Logits(100), SoftMaxTiling(), kOneRow);
  ExpectNear(y, {0.1, 0.2, 0.5, 0.2}, 1e-5);
  ExpectNear(sums, {2, 2, 2, 2, 2, 2, 2, 2, kUntouched}, 1e-5);
  ExpectNear(maxima, {100 + std::log(5)});

  SimpleSoftMax(y, sums, maxima, Logits(100 + std::log(2.0F)), SoftMaxTiling(), kOneRow);
  ExpectNear(y, {0.2, 0.4, 1, 0.4}, 1e-4);
  LogSoftMax(y, sums, maxima, Logits(0), Blank<uint8_t>(32), LogSoftMaxTiling(), kOneRow);
  ExpectNear(y, {-1, std::log10(0.2)});

  const auto x = TensorOf<half>(32, [](int) { return 3; });
  SoftMax(x, x, SoftMaxFlashV2TilingFunc({2, 16, 2, 16}, 2, 2, 0));
  ExpectNear(x[16], {0.0625, 0.0625});
}

CORE_TEST(Softmax, FlashCorrectsTheEarlierSum) {
  const auto y = Blank<float>(8), sums = Blank<float>(8), maxima = Blank<float>(8);
  const auto factors = Blank<float>(8);
  SoftmaxFlashV2<float>(y, sums, maxima, Logits(0), factors, sums, maxima, {}, kOneRow);
  ExpectNear(y, {0.2, 0.4, 1, 0.4});
  ExpectNear(factors, {kUntouched});
  SoftmaxFlashV2<float, true>(y, sums, maxima, Logits(std::log(4.0F)), factors, sums, maxima,
                              SoftMaxTiling(), kOneRow);
  ExpectNear(factors, {0.25});
  ExpectNear(sums, {2.5});
}

CORE_TEST(Softmax, GradientAndAdjustment) {
  const auto dx = Blank<float>(8), dy = Of<float>({1, 2, 3, 4, 0, 0, 0, 0});
  const auto y = Of<float>({0.5, 0.25, 0.25, 0, 0, 0, 0, 0});
  SoftmaxGrad(dx, dy, y, SoftMaxTiling(), false, kOneRow);
  ExpectNear(dx, {-0.375, 0.0625, 0.3125, 0});
  SoftmaxGradFront(dx, dy, y, SoftMaxTiling(), kOneRow);
  ExpectNear(dx, {1.75, 1.75});

  const auto rows = Blank<float>(16), maxima = TensorOf<float>(16, [](int i) { return i / 8; });
  EXPECT_FALSE(AdjustSoftMaxRes(rows, maxima, 0x40000000, 7, {2, 8, 2, 8}));
  EXPECT_TRUE(AdjustSoftMaxRes(rows, maxima, 0x3F800000, 7, {2, 8, 2, 8}));
  EXPECT_EQ(CodesOf(rows), Tabulate<float>(16, [](int i) { return i < 8 ? kUntouched : 7; }));
}

constexpr TopKConfig kRadixSmallest = {TopKAlgo::RADIX_SELECT, TopKOrder::SMALLEST};

CORE_TEST(TopK, IsStableAndPadsItsRows) {
  const auto x =
      TensorOf<float>(64, [](int i) { return i == 34 ? kNan : static_cast<float>(i % 4); });
  const auto top = Blank<float>(16);
  const auto order = Blank<int32_t>(16);
  TopK(top, order, x, {}, {}, 3, {}, {2, 32, 6});
  EXPECT_EQ(CodesOf(top, 4), List<float>({3, 2, 1, kUntouched}));
  EXPECT_EQ(CodesOf(order, 3), List<int32_t>({3, 2, 1}));
  TopK(top, order, x, {}, {}, 3, {}, {2, 32, 6}, false);
  EXPECT_EQ(CodesOf(order[8], 3), List<int32_t>({2, 0, 4}));

  const auto labels = TensorOf<int32_t>(64, [](int i) { return 100 + i; });
  TopK<float, true, true>(top, order, x, labels, Of<uint8_t>({1, 0}).ReinterpretCast<bool>(), 1, {},
                          {2, 32, 6});
  EXPECT_EQ(CodesOf(order)[0], 6);
  EXPECT_EQ(CodesOf(order)[8], 102);

  const auto least = Blank<int8_t>(4);
  TopK<int8_t, true, false, false, TopKMode::TOPK_NSMALL, kRadixSmallest>(
      least, order, TensorOf<int8_t>(64, [](int i) { return -i; }), labels, {}, 2, TopkTiling(),
      {2, 32, 32});
  EXPECT_EQ(CodesOf(least), List<int8_t>({-31, -30, -63, -62}));
  EXPECT_EQ(CodesOf(order, 4), List<int32_t>({131, 130, 163, 162}));
}

constexpr QuantizeConfig kWhole = {QuantizePolicy::PER_TENSOR, true};
constexpr QuantizeConfig kByRowFloor = {QuantizePolicy::PER_TOKEN, false, RoundMode::CAST_FLOOR};
constexpr AntiQuantizeConfig kByColumn = {AntiQuantizePolicy::PER_CHANNEL, true};
constexpr DequantizeConfig kByGroup = {DequantizePolicy::PER_GROUP};

CORE_TEST(Quantization, EachPolicyPicksItsFactors) {
  const auto x = Of<float>({0.25, 0.75, -0.25, 300}), y = Blank<float>(4);
  const auto bytes = Blank<int8_t>(4);
  Quantize<kWhole>(bytes, x, 2.0F, 1.0F, {2, 2});
  EXPECT_EQ(CodesOf(bytes), List<int8_t>({2, 2, 0, 127}));
  Quantize<kByRowFloor>(bytes, x, Of<float>({2, 0.25}), 0, {2, 2});
  EXPECT_EQ(CodesOf(bytes), List<int8_t>({0, 1, -1, 75}));
  AntiQuantize<kByColumn>(y, bytes, Of<half>({2, 3}), Of<half>({5, -1}), {2, 2});
  ExpectNear(y, {10, 0, 8, 222});

  const auto wide = Blank<float>(128);
  Dequantize<kByGroup>(wide, Blank<int32_t>(128), Of<float>({0, 1, 2, 3}), 0, {2, 64, 32});
  EXPECT_EQ(CodesOf(wide), Tabulate<float>(128, [](int i) { return i / 32 * kUntouched; }));
}

CORE_TEST(Masking, ByBytesOrBits) {
  const auto x = TensorOf<float>(16, kIndex), y = Blank<float>(16);
  const auto thirds = TensorOf<uint8_t>(64, kThirds);
  DropOut(y, x, thirds, 0.5, {2, 8, 32});
  ExpectNear(y[8], {0, 18, 0, 0, 24});
  DropOut(y, x, Of<uint8_t>({0x06, 0x01}), 0.25, {2, 8, 1});
  ExpectNear(y, {0, 4, 8, 0, 0, 0, 0, 0, 32, 0});
  Select(y, x, -1.0F, thirds, thirds, SelectWithBytesMaskShapeInfo{2, 8, 32});
  ExpectNear(y, {-1, 1, 2, -1});
  Select(y, -1.0F, x, TensorOf<int16_t>(16, [](int i) { return i % 2 * 256; }), thirds, {1, 8, 16});
  ExpectNear(y, {-1, 1, -1, 3});
}

CORE_TEST(Intrinsics, TheHelpersShareTheCoresState) {
  const auto x = TensorOf<float>(64, kIndex), y = Blank<float>(64);
  AscendCUtils::SetMask<float>(2);
  Abs<float, false>(y, x, MASK_PLACEHOLDER, 1, {});
  ExpectNear(y, {0, 1, kUntouched});
  uint64_t kept = 0;
  GatherMask(y, x, 1, false, 0, {1, 1, 8, 0}, kept);
  EXPECT_EQ(AscendCUtils::GetRsvdCnt(), 32);
}

CORE_TEST(Intrinsics, EqualTheDocumentedFunctions) {
  uint32_t count = 67;
  plt_b32(count, POST_UPDATE);
  const vector_bool three = plt_b32(count, POST_UPDATE);
  EXPECT_EQ(count, 0);
  Reg::TypeGet<float>::T value;
  vdup(value, 1, pset_b8(PAT_ALL), MODE_ZEROING);
  vdup(value, 2, three, MODE_MERGING);
  mem_bar(VST_VLD);
  EXPECT_EQ(CodesOf(value, 5), List<float>({2, 2, 2, 1, 1}));

  set_ctrl(sbitset0(sbitset1(get_ctrl(), 50), 60));
  EXPECT_EQ((GetCtrlSpr<50, 50>()), 1);
  EXPECT_EQ((GetCtrlSpr<60, 60>()), 0);
  static_assert(bcnt1(0xF1) == 5 && clz(0xF1) == 56);

  const auto from = TensorOf<int16_t>(256, kIndex), to = Blank<int16_t>(256);
  int16_t *sources[16], *results[16];
  for (int i = 0; i < 16; ++i) {
    sources[i] = from.data() + 16 * i;
    results[i] = to.data() + 16 * i;
  }
  TransDataTo5HDImpl(results, sources, {false, false, 1, 0, 0});
  EXPECT_EQ(CodesOf(to), Tabulate<int16_t>(256, [](int i) { return i % 16 * 16 + i / 16; }));
}

}  // namespace
