// Normalization, softmax, TopK, quantization, masking, formats, and the undocumented names.
#include "support/vector_test.h"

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

CORE_TEST(Normalization, BatchAndGroupScaleEachRow) {
  const auto y = Blank<float>(16), mean = Blank<float>(4), variance = Blank<float>(4);
  const auto gamma = Of<float>({1, 2}), beta = Of<float>({0, 10});
  BatchNorm(y, mean, variance, Of<float>({1, 0, 3, 8}), gamma, beta, 0, BatchNormTiling{2, 2});
  ExpectNear(y, {-1, -1, 12, 12});
  ExpectNear(mean, {2, 4});
  ExpectNear(variance, {1, 16});

  GroupNorm(y, mean, variance, TwoRows(), gamma, beta, 0.5, GroupNormTiling{1, 2, 4, 1, 2, 8});
  ExpectNear(mean, {2});
  ExpectNear(variance, {8.5});
  ExpectNear(y, {-1.0 / 3, 1.0 / 3, 1, 5.0 / 3, kUntouched});
  ExpectNear(y[8], {10 - 8.0 / 3, 10});
}

CORE_TEST(Normalization, DeepNormWeighsTheResidual) {
  const auto y = Blank<float>(16), mean = Blank<float>(2), variance = Blank<float>(2);
  const auto ones = TensorOf<float>(16, [](int) { return 1; });
  DeepNorm(y, mean, variance, TwoRows(), ones, ones, TensorOf<float>(8, kIndex), 2, 0,
           DeepNormTiling{1, 2, 8, 4});
  ExpectNear(mean, {9, 1});
  ExpectNear(variance, {20, 16});
  ExpectNear(y[8], {1, 2, -1, 4});
}

CORE_TEST(Normalization, GradientsEqualDifferenceQuotients) {
  const auto slope = [](int at) {
    const auto loss = [&](double step) {
      double x[] = {1, 3, 5, 7};
      x[at] += step;
      const double mean = (x[0] + x[1] + x[2] + x[3]) / 4;
      double variance = 4;
      for (const double value : x) variance += (value - mean) * (value - mean) / 4;
      return (2 * (x[0] - mean) - 15 * (x[2] - mean)) / std::sqrt(variance);
    };
    return (loss(1e-6) - loss(-1e-6)) / 2e-6;
  };
  const auto dx = Blank<float>(8), normalized = Blank<float>(8), dy = Of<float>({1, 0, -3, 0});
  LayerNormGrad(dx, normalized, dy, TwoRows(), Of<float>({5}), Of<float>({4}),
                Of<float>({2, 3, 5, 7}), 4, LayerNormGradTiling{1, 1, 4, 4});
  ExpectNear(dx, {slope(0), slope(1), slope(2), slope(3)});
  ExpectNear(normalized, {-1, -1.0 / 3, 1.0 / 3, 1});

  const auto dgamma = Blank<float>(2), dbeta = Blank<float>(2);
  LayerNormGradBeta(dgamma, dbeta, normalized, dy, LayerNormGradBetaTiling{1, 2, 2, 2});
  ExpectNear(dgamma, {-2, 0});
  ExpectNear(dbeta, {-2, 0});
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

  const auto piece_maxima = Blank<float>(8);
  SoftmaxFlashV2<float, true>(y, piece_maxima, sums, maxima, Logits(0), factors, sums, maxima,
                              SoftMaxTiling(), kOneRow);
  ExpectNear(piece_maxima, {std::log(5)});
  ExpectNear(maxima, {std::log(20)});
}

CORE_TEST(Softmax, TheFirstFlashGivesSharesOfAllSoFar) {
  const auto y = Blank<float>(8), sums = Blank<float>(8), maxima = Blank<float>(8);
  const auto factors = Blank<float>(8);
  SoftmaxFlash<float>(y, sums, maxima, Logits(0), factors, sums, maxima, {}, false, kOneRow);
  ExpectNear(y, {0.1, 0.2, 0.5, 0.2});
  SoftmaxFlash(y, sums, maxima, Logits(std::log(4.0F)), factors, sums, maxima, {}, true, kOneRow);
  ExpectNear(y, {0.08, 0.16, 0.4, 0.16});
  ExpectNear(factors, {0.2});
}

CORE_TEST(Softmax, TheThirdFlashUndoesAShiftByTheMean) {
  // With alpha 1/2, the logits 0 and 2 arrive as 0 and 1.
  const auto x = TensorOf<half>(512, [](int i) { return i / 256; });
  const auto y = Blank<half>(512), factors = Blank<half>(16);
  const auto means = Blank<float>(8), sums = Blank<float>(8), maxima = Blank<float>(8);
  SoftmaxFlashV3(y, means, sums, maxima, x, factors, means, sums, maxima, {},
                 {1, 512, 1, 512, 1, 8, 0.5});
  ExpectNear(y[255], {std::exp(-2), 1}, 1e-3);
  ExpectNear(means, {0.5});
  SoftmaxFlashV3<half, float, true>(y, means, sums, maxima,
                                    TensorOf<half>(512, [](int) { return 2; }), factors, means,
                                    sums, maxima, {}, {1, 512, 1, 512, 2, 8, 0.5});
  ExpectNear(factors, {std::exp(2 - 4)}, 1e-3);
  ExpectNear(sums, {256 * (std::exp(-4) + std::exp(-2)) + 512});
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

constexpr AscendQuantConfig kGroupedRows = {true, 0, RoundMode::CAST_FLOOR};
constexpr AscendQuantPolicy kGroups = AscendQuantPolicy::PER_GROUP;

CORE_TEST(Quantization, AscendQuantToInt8ComputesInHalf) {
  const auto bytes = Blank<int8_t>(4);
  // The first rounds to the tie 2.5.
  AscendQuant(bytes, Of<float>({2.5001F, -300, 7, 7}), 1.0F, 0.0F, 3);
  EXPECT_EQ(CodesOf(bytes), List<int8_t>({2, -128, 7, kUntouched}));
  AscendQuant<half>(bytes, Of<half>({1, 2, 3, 4}), Blank<uint8_t>(32), Of<half>({2, 3}),
                    Of<half>({0, 1}), 2, 2, 4);
  EXPECT_EQ(CodesOf(bytes), List<int8_t>({2, 7, 6, 13}));
}

CORE_TEST(Quantization, FourBitFloatsArePackedAndTakeNoOffset) {
  const auto codes = Blank<uint8_t>(4);
  const auto packed = codes.ReinterpretCast<fp4x2_e2m1_t>();
  AscendQuant<fp4x2_e2m1_t, half, half, false, kGroupedRows, kGroups>(
      packed, Of<half>({0.5, 2.5, -1, 9}), Of<half>({2, 1}), half(5), {2, 2, 4, 32});
  EXPECT_EQ(CodesOf(codes, 3), List<uint8_t>({0x42, 0x7C, kUntouched}));

  const auto y = Blank<bfloat16_t>(8);
  AscendAntiQuant<fp4x2_e2m1_t, bfloat16_t, true>(y, packed, Of<fp8_e8m0_t>({4, 0.5, 1, 1}), 2);
  ExpectNear(y, {4, 8, -1, 3});
}

CORE_TEST(Quantization, AscendDequantPadsRowsAndAntiQuantGroupsThem) {
  const auto y = Blank<half>(32);
  const auto scales = Of<uint64_t>({0xFFFFFFFF'40000000, 0x1'BF800000});  // 2 and -1
  AscendDequant(y, TensorOf<int32_t>(16, kIndex), scales, {2, 8, 2});
  ExpectNear(y, {0, -1, kUntouched});
  ExpectNear(y[16], {16, -9, kUntouched});

  AscendAntiQuant<int8_t, half, false>(y, TensorOf<int8_t>(8, kIndex), Of<half>({1, 0, 0, -7}),
                                       Of<half>({1, 2, 3, 4}), 4, {2, 2, 2, 2});
  ExpectNear(y, {1, 2, 3, 6, 12, -8, 18, 0});

  auto shaped_offsets = Of<half>({2, 0, 0, -7});
  const uint32_t shape[] = {2, 2};
  shaped_offsets.SetShapeInfo(ShapeInfo(2, shape, DataFormat::ND));
  AscendAntiQuant<int8_t, half, false>(y, TensorOf<int8_t>(8, kIndex), shaped_offsets,
                                       Of<half>({1, 2, 3, 4}), 4);
  ExpectNear(y, {2, 2, 4, 6, 12, -8, 18, 0});
}

CORE_TEST(Quantization, CastDequantFillsHalfOfEachBlock) {
  const auto x = TensorOf<int16_t>(32, [](int i) { return 10 * i; });
  const auto y = Blank<int8_t>(64);
  SetDeqScale(0.5F, -3, true);
  CastDequant<int8_t, int16_t, false, false>(y, x, 31);
  float scales[16];
  int16_t offsets[16];
  bool are_signed[16];
  for (int16_t i = 0; i < 16; ++i) {
    scales[i] = -1;
    offsets[i] = i;
    are_signed[i] = true;
  }
  SetDeqScale(Blank<uint64_t>(16), VdeqInfo(scales, offsets, are_signed));
  CastDequant(y, x, 16, 1, {1, 1, 8, 8});
  EXPECT_EQ(CodesOf(y), Tabulate<int8_t>(64, [](int i) {
              if (i >= 47) return kUntouched;
              return i / 16 == 1 ? std::max(-9 * (i - 16), -128)
                                 : std::min(5 * (i < 16 ? i : i - 16) - 3, 127);
            }));
}

CORE_TEST(Formats, PadAndUnPad) {
  const auto y = Blank<int32_t>(16);
  Pad(y, TensorOf<int32_t>(16, kIndex), {1, 2, -1}, PadTiling{2, 5, 5});
  EXPECT_EQ(CodesOf(y), List<int32_t>({-1, 0, 1, 2, 3, 4, -1, -1, -1, 5, 6, 7, 8, 9, -1, -1}));
  UnPad(y, y, {0, 5}, UnPadTiling{2, 8});
  EXPECT_EQ(CodesOf(y, 6), List<int32_t>({-1, 0, 1, -1, 5, 6}));
}

constexpr TransDataConfig kToStrips = {DataFormat::NCDHW, DataFormat::NDC1HWC0};
constexpr TransDataConfig kToFractals = {DataFormat::NCDHW, DataFormat::FRACTAL_Z_3D};
constexpr TransDataConfig kFromFractals = {DataFormat::FRACTAL_Z_3D, DataFormat::NCDHW};

CORE_TEST(Formats, TransDataSplitsChannelsAndBatches) {
  const auto plain = MakeLayout(MakeShape(2, 3, 1, 1, 2), MakeStride());
  using Shapes = TransDataParams<decltype(plain), decltype(plain)>;
  const auto x = TensorOf<int16_t>(96, kIndex), y = Blank<int16_t>(512), back = Blank<int16_t>(96);
  TransData<kToStrips>(y, x, Shapes{plain, plain});
  EXPECT_EQ(CodesOf(y[48], 4), List<int16_t>({49, 65, 81, 0}));
  TransData<kToFractals>(y, x, Shapes{plain, plain});
  EXPECT_EQ(CodesOf(y[256 + 16], 4), List<int16_t>({49, 65, 81, 0}));
  TransData<kFromFractals>(back, y, Shapes{plain, plain});
  EXPECT_EQ(CodesOf(back),
            Tabulate<int16_t>(96, [](int i) { return i % 16 < 2 ? i : kUntouched; }));
}

CORE_TEST(Formats, TransposeSwapsAxes) {
  using enum TransposeType;
  const auto x = TensorOf<int16_t>(512, kIndex), y = Blank<int16_t>(512), z = Blank<int16_t>(512);
  Transpose(y, x, TRANSPOSE_ND2ND_021, {1, 2, 2, 3});
  EXPECT_EQ(CodesOf(y, 8), List<int16_t>({0, 3, 1, 4, 2, 5, 6, 9}));
  Transpose(y, x, TRANSPOSE_ND2ND_102, {1, 2, 2, 3});
  EXPECT_EQ(CodesOf(y, 8), List<int16_t>({0, 1, 2, 6, 7, 8, 3, 4}));
  Transpose(y, x, TRANSPOSE_ND2ND_210, {1, 2, 2, 3});
  EXPECT_EQ(CodesOf(y, 8), List<int16_t>({0, 6, 3, 9, 1, 7, 4, 10}));
  Transpose(y, x, TRANSPOSE_NZ2ND_0213, {1, 2, 16, 16});
  EXPECT_EQ(CodesOf(y),
            Tabulate<int16_t>(512, [](int i) { return i / 16 % 2 * 256 + i / 32 * 16 + i % 16; }));
  Transpose(y, x, TRANSPOSE_NZ2NZ_012_WITH_N, {1, 2, 16, 8});
  EXPECT_EQ(CodesOf(y[256 + 16], 2), List<int16_t>({24, 25}));
  Transpose(z, y, TRANSPOSE_NZ2NZ_012_WITHOUT_N, {1, 2, 16, 8});
  EXPECT_EQ(CodesOf(z, 256), CodesOf(x, 256));
}

TEST(Formats, ALayoutMapsNestedCoordinates) {
  constexpr auto kTiles =
      MakeLayout(MakeShape(MakeShape(2, 3), 4), MakeStride(MakeStride(1, 100), 10));
  static_assert(kTiles(MakeCoord(MakeCoord(1, 2), 3)) == 231);
  static_assert(kTiles(MakeCoord(5, 3)) == 231);
  static_assert(Crd2Idx(23, kTiles) == 231);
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
  AscendCUtils::SetOverflow(1);
  EXPECT_FALSE(GetSaturationFlag<SaturationMode::FLOAT>());
  AscendCUtils::SetOverflow(0);
  EXPECT_TRUE(GetSaturationFlag<SaturationMode::FLOAT>());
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

  Reg::RegTensor<int32_t> whole;
  Reg::Cast<int32_t, float, layoutZSatSMrgZRndR>(whole, RegisterOf<float>(List<float>({2.5, 3e9})),
                                                 three);
  EXPECT_EQ(CodesOf(whole, 2), List<int32_t>({2, INT32_MAX}));
  EXPECT_EQ(get_block_num() - get_block_idx(), 1);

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
