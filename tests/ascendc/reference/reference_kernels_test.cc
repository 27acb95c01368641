// Two of the vendor's kernels, unedited. They are not part of this project, so these tests are
// built only if ASCTWIN_REFERENCE_DIR was set when CMake ran.
#include <cmath>

#include "support/kernel_tensors.h"

#if !__has_include("seeds/002_floor_bf16.h")

TEST(ReferenceKernelsTest, NeedTheReferenceFolder) {
  GTEST_SKIP() << "ASCTWIN_REFERENCE_DIR was not set when CMake ran";
}

#else

struct FloorTilingData {
  int64_t dim0, blockFormer, ubFormer;
  int64_t ubLoopOfFormerBlock, ubLoopOfTailBlock;
  int64_t ubTailOfFormerBlock, ubTailOfTailBlock;
  int64_t elemNum;
};

#include "seeds/001_quantize.h"
#include "seeds/002_floor_bf16.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

uint16_t FlooredCode(uint16_t code) {
  const float value = std::bit_cast<float>(uint32_t{code} << 16);
  return std::isnan(value) ? code | 0x7FFF : std::bit_cast<uint32_t>(std::floor(value)) >> 16;
}

TEST(ReferenceFloorTest, FloorsEveryBfloat16WithRaggedTails) {
  constexpr int64_t kCount = 65536 + 77;
  const GmArray<uint16_t> input(Iota<uint16_t>(kCount));
  std::vector<uint16_t> expected = input.values();
  std::ranges::transform(expected, expected.begin(), FlooredCode);
  for (const auto& [cores, tile] : {std::pair{1, 31744}, {7, 1001}, {64, 300}}) {
    const int64_t share = CeilDiv(kCount, cores), last_share = kCount - (cores - 1) * share;
    const FloorTilingData tiling{kCount,
                                 share,
                                 tile,
                                 CeilDiv(share, tile),
                                 CeilDiv(last_share, tile),
                                 (share - 1) % tile + 1,
                                 (last_share - 1) % tile + 1,
                                 tile};
    const GmArray<uint16_t> output(kCount);
    const launch::Outcome outcome = launch::Run({kChecked, false}, {.blocks = cores}, [&] {
      TPipe pipe;
      ::Floor::FloorBf16 kernel;
      kernel.Init(input.bytes(), output.bytes(), nullptr, &tiling, &pipe);
      kernel.Process();
    });
    EXPECT_EQ(outcome.report, "");
    EXPECT_TRUE(output.values() == expected) << cores << " cores";
  }
}

// Divides one register of floats by 2, and converts it with the base class's own traits.
template <class Out, uint64_t kRounding = TPL_ROUND_MODE_NONE>
class Quantizer : QuantizeOp::QuantizeBase<float, float, float, Out, TPL_DIV_MODE_DIV, kRounding,
                                           TPL_NO_SQRT_MODE> {
 public:
  void Run(const GmArray<float>& input, const GmArray<Out>& output, bool clear_bit_60) {
    const QuantizeTilingData tiling{.numCore = 1,
                                    .blockAxis = 1,
                                    .ubAxis = 1,
                                    .dim0 = 1,
                                    .dim1 = input.size(),
                                    .dim2 = 1,
                                    .blockUnion = 1,
                                    .blockFactor = 64,
                                    .blockTailFactor = input.size(),
                                    .baseN = 1,
                                    .baseLen = 64,
                                    .hasZeroPoint = 0,
                                    .axis = 0,
                                    .roundMode = 0,
                                    .sqrtMode = 0};
    TPipe pipe;
    this->SetFloatOverflowModeForRegbase();
    if (clear_bit_60) SetCtrlSpr<60, 60>(0);
    int64_t rows = 0, length = 0;
    this->ParseCoreBlocks(tiling, 0, rows, length);
    const auto in = Local<float>(0, 64);
    const auto out = Local<Out>(256, 64);
    DataCopyExtParams params;
    this->GetXInCopyParams(tiling, rows, length, params);
    DataCopyPad(in, Global(input), params, {});
    SetAndWait<HardEvent::MTE2_V>();
    Convert(reinterpret_cast<Out*>(out.GetPhyAddr()), reinterpret_cast<float*>(in.GetPhyAddr()),
            length);
    SetAndWait<HardEvent::V_MTE3>();
    this->GetOutCopyParams(tiling, rows, length, params);
    DataCopyPad(Global(output), out, params);
  }

 private:
  static void Convert(Out* to, float* from, uint32_t count) {
    using Base = Quantizer;
    Reg::RegTensor<float> value, scale;
    Reg::RegTensor<Out> result;
    Reg::MaskReg mask = Reg::UpdateMask<float>(count);
    Reg::LoadAlign(value, from);
    Reg::Duplicate(scale, 2.0F);
    Reg::Div(value, value, scale, mask);
    if constexpr (std::is_same_v<Out, int32_t>) {
      Reg::Cast<Out, float, Base::CAST_TRAIT_FP32_TO_INT32>(result, value, mask);
    } else if constexpr (std::is_same_v<Out, hifloat8_t>) {
      Reg::Cast<Out, float, Base::CAST_TRAIT_FP32_TO_HIFP8>(result, value, mask);
    } else if constexpr (std::is_same_v<Out, fp8_e5m2_t>) {
      Reg::Cast<Out, float, Base::CAST_TRAIT_FP32_TO_FP8E5M2>(result, value, mask);
    } else if constexpr (std::is_same_v<Out, fp8_e4m3fn_t>) {
      Reg::Cast<Out, float, Base::CAST_TRAIT_FP32_TO_FP8E4M3>(result, value, mask);
    } else {
      Reg::RegTensor<int16_t> whole;
      Reg::RegTensor<half> narrow;
      Reg::Cast<int16_t, float, Base::CAST_TRAIT_FP32_TO_INT16>(whole, value, mask);
      Reg::Cast<half, int16_t, Base::CAST_TRAIT_INT16_TO_HALF>(narrow, whole, mask);
      if constexpr (std::is_signed_v<Out>) {
        Reg::Cast<Out, half, Base::CAST_TRAIT_HALF_TO_INT8>(result, narrow, mask);
      } else {
        Reg::Cast<Out, half, Base::CAST_TRAIT_HALF_TO_UINT8>(result, narrow, mask);
      }
    }
    constexpr auto kLayout =
        sizeof(Out) == 1 ? Reg::StoreDist::DIST_PACK4_B32 : Reg::StoreDist::DIST_NORM;
    Reg::StoreAlign<Out, kLayout>(to, result, mask);
  }
};

using Codes = std::vector<int64_t>;

// The codes of 2.5, -0.3, 200, 300, -129, 2049, 40000, infinity, -infinity and NaN.
template <class Out, uint64_t kRounding = TPL_ROUND_MODE_NONE>
Codes Quantized(bool clear_bit_60 = false) {
  const GmArray<float> input({5, -0.6F, 400, 600, -258, 4098, 80000, INFINITY, -INFINITY, NAN});
  const GmArray<Out> output(input.size());
  EXPECT_TRUE(RunsClean(1, [&] { Quantizer<Out, kRounding>().Run(input, output, clear_bit_60); }));
  Codes codes;
  for (const Out value : output.values()) {
    if constexpr (std::is_integral_v<Out>) {
      codes.push_back(value);
    } else {
      codes.push_back(value.code);
    }
  }
  return codes;
}

TEST(ReferenceQuantizeTest, TheIntegerChainClampsUnlessBit60IsCleared) {
  EXPECT_EQ(Quantized<int8_t>(), (Codes{2, 0, 127, 127, -128, 127, 127, 127, -128, 0}));
  EXPECT_EQ(Quantized<int8_t>(true), (Codes{2, 0, -56, 44, 127, 0, 64, 0, 0, 0}));
  EXPECT_EQ((Quantized<int8_t, TPL_ROUND_MODE_FLOOR>()[1]), -1);
  EXPECT_EQ(Quantized<uint8_t>(), (Codes{2, 0, 200, 255, 0, 255, 255, 255, 0, 0}));
  EXPECT_EQ(Quantized<int32_t>(),
            (Codes{2, 0, 200, 300, -129, 2049, 40000, INT32_MAX, INT32_MIN, 0}));
}

// Worked out from each format's fields.
TEST(ReferenceQuantizeTest, TheFloatTypesSaturateAndTurnNanIntoZero) {
  EXPECT_EQ(Quantized<fp8_e4m3fn_t>(),
            (Codes{0x42, 0xAA, 0x74, 0x79, 0xF0, 0x7E, 0x7E, 0x7E, 0xFE, 0}));
  EXPECT_EQ(Quantized<fp8_e5m2_t>(),
            (Codes{0x41, 0xB5, 0x5A, 0x5D, 0xD8, 0x68, 0x79, 0x7B, 0xFB, 0}));
  EXPECT_EQ(Quantized<hifloat8_t>(),
            (Codes{0x12, 0xB2, 0x4E, 0x60, 0xCC, 0x66, 0x6E, 0x6E, 0xEE, 0}));
}

}  // namespace
}  // namespace asctwin::testing

#endif
