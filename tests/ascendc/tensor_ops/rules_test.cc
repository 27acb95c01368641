// The rules on the operands of LocalTensor instructions.
#include "asctwin/ascendc/vector_api.h"
#include "checks/verdict.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

template <class T>
LocalTensor<T> Filled(uint32_t address, uint32_t count, T value) {
  const auto tensor = Local<T>(address, count);
  Duplicate(tensor, value, count);
  return tensor;
}

LocalTensor<uint32_t> Offsets(uint32_t address, int32_t step) {
  const auto offsets = Local<int32_t>(address, 128);
  CreateVecIndex(offsets, 0, 128);
  Muls(offsets, offsets, step, 128);
  return offsets.ReinterpretCast<uint32_t>();
}

TEST(Overlap, OfElementwiseOperands) {
  ExpectCaught(Fault::kOverlap, "repeat 1 reads what an earlier one wrote", {}, [](bool broken) {
    const auto x = Local<float>(0, 1024);
    Adds(x[broken ? 64 : 256], x, 1.0F, 256);  // error
  });
  ExpectCaught(Fault::kOverlap, "in part, +32 bytes", {}, [](bool broken) {
    const auto x = Local<float>(0, 1024);
    Abs(x[8], x, broken ? 9 : 8, 1, {});  // error
  });
  ExpectWarned(Fault::kOverlap, "in part, -32 bytes", {}, [](bool broken) {
    const auto x = Local<float>(0, 1024);
    Abs(x, x[broken ? 8 : 0], 256);  // warning
  });
  ExpectCaught(Fault::kOverlap, "earlier one wrote", {}, [](bool broken) {
    const auto sum = Local<float>(0, 64);
    const auto rows = Local<float>(256, 256);
    if (broken) Add(sum, sum, rows, 64, 4, {1, 1, 1, 0, 0, 8});  // error
    Add(sum, rows, sum, 64, 4, {1, 1, 1, 0, 8, 0});
  });
  ExpectCaught(Fault::kOverlap, "overlaps its source", {}, [](bool broken) {
    const auto x = Local<float>(0, 256);
    Subs(x, x, x[broken ? 5 : 128], 128);  // error
  });
}

TEST(Overlap, InterleavedOperandsLieApart) {
  EXPECT_TRUE(RunsClean(1, [] {
    const auto x = Local<float>(0, 1024);
    Abs(x[8], x, 64, 4, {2, 2, 16, 16});
    Add(x, x, x[32], 32, 8, {1, 1, 1, 8, 8, 8});
  }));
}

TEST(Overlap, OfCasts) {
  ExpectCaught(Fault::kOverlap, "widens float16 to float32", {}, [](bool broken) {
    const auto x = Local<float>(0, 256);
    const auto narrow = x.ReinterpretCast<half>();
    Cast(narrow, x, RoundMode::CAST_RINT, 256);
    Cast(x, narrow[broken ? 0 : 256], RoundMode::CAST_NONE, 256);  // error
  });
}

TEST(Overlap, OfRearrangements) {
  ExpectCaught(Fault::kOverlap, "Gather has a dst that overlaps", {}, [](bool broken) {
    const auto x = Local<float>(0, 256);
    Gather(x[broken ? 64 : 128], x, Offsets(1024, 4), 0, 128);  // error
  });
  ExpectCaught(Fault::kOverlap, "Brcb", {}, [](bool broken) {
    const auto x = Local<float>(0, 256);
    Brcb(x, x[broken ? 0 : 128], 2, {1, 8});  // error
  });
  ExpectCaught(Fault::kOverlap, "Interleave", {}, [](bool broken) {
    const auto x = Local<float>(0, 512);
    Interleave(x, x[128], x[256], x[broken ? 128 : 384], 128);  // error
  });
  ExpectCaught(Fault::kOverlap, "repeat 1 reads", {}, [](bool broken) {
    const auto x = Local<float>(0, 512);
    WholeReduceSum(x[broken ? 64 : 0], x, 64, 4, 1, 1, 8);  // error
  });
  ExpectCaught(Fault::kOverlap, "repeat 1 reads", {}, [](bool broken) {
    const auto x = Local<half>(0, 2048);
    LocalTensor<half> to[16], from[16];
    for (int i = 0; i < 16; ++i) {
      from[i] = x[16 * i];
      to[i] = x[16 * i + (broken ? 256 : 0)];
    }
    TransDataTo5HD(to, from, {false, false, 2, 16, 16});  // error
  });
}

TEST(Offsets, AreAlignedInRangeAndDistinct) {
  ExpectCaught(Fault::kMisaligned, "has 1 as offset number 1", {}, [](bool broken) {
    const auto offsets = Offsets(512, broken ? 1 : 4);
    Gather(Local<float>(0, 64), Local<float>(256, 64), offsets, 0, 64);  // error
  });
  ExpectCaught(Fault::kMisaligned, "a base of 2", {}, [](bool broken) {
    Gather(Local<float>(0, 8), Local<float>(256, 64), Offsets(512, 4), broken ? 2 : 4, 8);  // error
  });
  ExpectCaught(Fault::kInvalidArgument, "below 65536", {}, [](bool broken) {
    const auto offsets = Offsets(0, broken ? 65536 : 65535);
    Gather(Local<int8_t>(512, 32), Local<int8_t>(1024, 70000), offsets, 0, 2);  // error
  });
  ExpectCaught(Fault::kOverlap, "either may win", {}, [](bool broken) {
    const auto offsets = Offsets(1024, broken ? 0 : 4);
    Scatter(Local<uint32_t>(0, 64), Offsets(512, 1), offsets, 0, 64);  // error
  });
}

TEST(Counts, ThatTheReferenceRestricts) {
  ExpectWarned(Fault::kInvalidArgument, "count or repeatTime of 0", {}, [](bool broken) {
    Duplicate(Local<float>(0, 64), 1.0F, broken ? 0 : 1);  // warning
  });
  ExpectWarned(Fault::kInvalidArgument, "multiple of 64", {}, [](bool broken) {
    const auto x = Local<float>(0, 64);
    Compare(Local<uint8_t>(256, 32), x, x, CMPMODE::LT, broken ? 40 : 64);  // warning
  });
  ExpectWarned(Fault::kInvalidArgument, "dst of 128 bytes", {}, [](bool broken) {
    GetCmpMask(Local<uint8_t>(0, broken ? 32 : 128));  // warning
  });
  ExpectCaught(Fault::kInvalidArgument, "pair of 4-bit elements", {}, [](bool broken) {
    const int count = broken ? 7 : 8;
    Cast(Local<int4b_t>(0, 64), Local<half>(256, 64), RoundMode::CAST_RINT, count);  // error
  });
  ExpectCaught(Fault::kInvalidArgument, "dstBlkStride of 0", {}, [](bool broken) {
    Brcb(Local<float>(0, 64), Local<float>(256, 8), 1, {uint16_t{!broken}, 8});  // error
  });
  ExpectCaught(Fault::kInvalidArgument, "must be even", {}, [](bool broken) {
    const auto x = Local<float>(0, 256);
    DeInterleave(x, x[64], x[128], x[192], broken ? 7 : 6);  // error
  });
  ExpectCaught(Fault::kInvalidArgument, "planes of 24 bytes", {}, [](bool broken) {
    const TransposeParamsExt shape(1, 2, 2, broken ? 3 : 4, TransposeType::TRANSPOSE_NCHW2NHWC);
    const auto scratch = Local<uint8_t>(512, 4096);
    Transpose(Local<float>(0, 64), Local<float>(256, 64), scratch, shape);  // error
  });
}

TEST(Scales, ComeFromSetDeqScale) {
  ExpectCaught(Fault::kUninitialized, "SetDeqScale(half)", {}, [](bool broken) {
    if (!broken) SetDeqScale(half(1));
    Cast(Local<half>(0, 64), Local<int32_t>(256, 64), RoundMode::CAST_NONE, 64);  // error
  });
  ExpectCaught(Fault::kInvalidArgument, "signMode must be true", {}, [](bool broken) {
    SetDeqScale(1.0F, 0, !broken);
    const auto src = Local<int16_t>(256, 128);
    CastDequant<int8_t, int16_t, false>(Local<int8_t>(0, 256), src, 128);  // error
  });
}

TEST(EarlierNames, OfTheFusedFunctions) {
  EXPECT_TRUE(RunsClean(1, [] {
    const auto x = Filled(0, 8, 3.0F);
    const auto y = Filled(32, 8, 5.0F);
    const auto narrow = Local<half>(64, 16);
    FusedAbsSub(x, x, y, 8);
    FusedExpSub(y, y, y, 8);
    FusedMulsCast(narrow, x, 4.0F, 8);
    EXPECT_EQ((std::array<float, 3>{x.GetValue(7), y.GetValue(7), narrow.GetValue(7)}),
              (std::array{2.0F, 1.0F, 8.0F}));
  }));
}

TEST(MaskRegister, IsSetByBitsAndNotByANumber) {
  EXPECT_TRUE(RunsClean(1, [] {
    const auto x = Filled(0, 64, 1);
    SetVectorMask<int32_t>(32);
    Adds(x, x, 10, 8, 1, {});
    Adds<int32_t, false>(x, x, 100, MASK_PLACEHOLDER, 1, {});
    const uint64_t bits[] = {3, 0};
    Adds(x, x, 1000, bits, 1, {});
    Adds<int32_t, false>(x, x, 10000, MASK_PLACEHOLDER, 1, {});
    EXPECT_EQ((std::array{x.GetValue(1), x.GetValue(7), x.GetValue(31), x.GetValue(32)}),
              (std::array{11111, 111, 101, 1}));
  }));
}

TEST(Shadows, FollowEachBitThroughShiftsAndMasks) {
  const GmArray<uint8_t> out(32);
  const auto run = [&](uint16_t kept, int shift) {
    const auto bytes = Local<uint8_t>(0, 32);
    const auto words = bytes.ReinterpretCast<uint16_t>();
    Duplicate(bytes, 1, 1);
    Ands(words, words, kept, 1);
    ShiftRight(words, words, shift, 1);
    SetAndWait<HardEvent::V_MTE3>();
    DataCopyPad(Global(out), bytes, {1, 1, 0, 0, 0});  // error
  };
  ExpectCaught(Fault::kUninitialized, "", {},
               [&](bool broken) { run(broken ? 0xFFFF : 0x00FF, 8); });
  ExpectCaught(Fault::kUninitialized, "", {}, [&](bool broken) { run(0xFFFF, broken ? 8 : 0); });
}

TEST(FiniteResults, NameTheFirstInstructionThatLosesThem) {
  const auto run = [](float input, bool check_finite) {
    return launch::Run({true}, {.check_finite = check_finite}, [=] {
      const auto x = Filled(0, 70, 1.0F);
      const auto narrow = Local<half>(512, 128);
      x.SetValue(69, input);
      Exp(x, x, 70);
      Cast(narrow, x, RoundMode::CAST_RINT, 70);
      Sub(narrow, narrow, narrow, 70);
    });
  };
  EXPECT_EQ(run(1, true).report, "");
  EXPECT_EQ(run(100, false).report, "");
  EXPECT_EQ(run(kF32Infinity, true).report, "");
  for (const auto& [input, message] :
       {std::pair{100.0F, "Exp makes an infinity of finite inputs, first in element 69 from 100"},
        {20.0F, "Cast makes an infinity"}}) {
    const launch::Outcome outcome = run(input, true);
    ASSERT_EQ(outcome.errors, 1) << outcome.report;
    EXPECT_TRUE(outcome.findings[0].message.starts_with(message)) << outcome.report;
  }
}

}  // namespace
}  // namespace asctwin::testing
