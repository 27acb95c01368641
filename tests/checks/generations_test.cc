// One source gets each generation's own verdict, and its own results.
#include <cmath>

#include "checks/verdict.h"
#include "kernel_operator.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

constexpr Conditions k910b = {.chip = &arch::kAscend910b};
constexpr Conditions k910bUnaided = {.auto_sync = false, .chip = &arch::kAscend910b};

// The broken kernel is an error on the 910B, and sound on the 950.
void ExpectCaughtOnlyOn910b(Fault fault, const char* text, FunctionRef<void(bool)> kernel) {
  ExpectCaught(fault, text, k910bUnaided, kernel);
  EXPECT_EQ(Check({.auto_sync = false}, [&] { kernel(true); }).report, "") << text;
}

// Each `index` has its own kibibyte of UB.
template <class T = float>
LocalTensor<T> Filled(uint32_t index, std::type_identity_t<T> value) {
  const LocalTensor<T> tensor = Local<T>(1024 * index, 1024 / sizeof(T));
  for (uint32_t i = 0; i < tensor.GetSize(); ++i) tensor.SetValue(i, value);
  PipeBarrier<PIPE_ALL>();
  return tensor;
}

TEST(VectorBarrierTest, AResultIsNotReadyWithoutOne) {
  const auto kernel = [](bool broken) {
    const auto x = Filled(0, 1), y = Filled(1, 1);
    Adds(y, x, 1.0F, 64);  // other
    if (!broken) PipeBarrier<PIPE_V>();
    Muls(y[64], y, 2.0F, 64);  // error
  };
  ExpectCaughtOnlyOn910b(Fault::kPipeRace, "needs PipeBarrier<PIPE_V>", kernel);
  EXPECT_EQ(Check(k910b, [&] { kernel(true); }).report, "");
}

TEST(VectorBarrierTest, TwoWritesNeedOne) {
  ExpectCaughtOnlyOn910b(Fault::kPipeRace, "needs PipeBarrier<PIPE_V>", [](bool broken) {
    const auto y = Filled(0, 1);
    Duplicate(y, 0.0F, 64);                    // other
    Duplicate(y[broken ? 56 : 64], 1.0F, 64);  // error
  });
}

TEST(VectorBarrierTest, AWriteAfterAReadIsAWarning) {
  ExpectWarned(Fault::kPipeRace, "needs PipeBarrier<PIPE_V>", k910bUnaided, [](bool broken) {
    const auto x = Filled(0, 1), y = Filled(1, 1);
    Adds(y, x, 1.0F, 64);
    if (!broken) pipe_barrier(PIPE_V);
    Duplicate(x, 0.0F, 64);  // warning
  });
}

TEST(VectorBarrierTest, AChainThroughAnotherPipeServes) {
  ExpectCaughtOnlyOn910b(Fault::kPipeRace, "needs PipeBarrier<PIPE_V>", [](bool broken) {
    const auto x = Filled(0, 1);
    Abs(x, x, 64);  // other
    const pipe_t waiter = broken ? PIPE_MTE3 : PIPE_S;
    set_flag(PIPE_V, waiter, EVENT_ID0);
    wait_flag(PIPE_V, waiter, EVENT_ID0);
    Abs(x, x, 64);  // error
  });
}

TEST(VectorBarrierTest, AHighLevelFunctionOrdersOnlyItsOwnSteps) {
  ExpectCaughtOnlyOn910b(Fault::kPipeRace, "needs PipeBarrier<PIPE_V>", [](bool broken) {
    const auto x = Filled(0, 1), y = Filled(1, 1);
    Tanh(y, x, Local<uint8_t>(4096, 1024), 64);  // other
    if (!broken) PipeBarrier<PIPE_V>();
    Abs(y[64], y, 64);  // error
  });
}

TEST(Ascend910bTest, ItLacksTypesAndCalls) {
  ExpectCaughtOnlyOn910b(Fault::kUnsupported, "does not take bfloat16_t on the Ascend 910B",
                         [](bool broken) {
                           const auto x = Filled<bfloat16_t>(0, 1);
                           if (broken) Add(x, x, x, 64);  // error
                         });
  ExpectCaughtOnlyOn910b(Fault::kUnsupported, "Neg", [](bool broken) {
    const auto x = Filled(0, 1);
    if (broken) Neg(x, x, 64);  // error
  });
  ExpectCaughtOnlyOn910b(Fault::kUnsupported, "AllocMutexID", [](bool broken) {
    if (broken) AllocMutexID();  // error
  });
  ExpectCaughtOnlyOn910b(Fault::kUnsupported, "bit 59", [](bool broken) {
    broken ? SetCtrlSpr<59, 59>(0) : SetCtrlSpr<48, 48>(0);  // error
  });
  ExpectCaughtOnlyOn910b(Fault::kUnsupported, "int32_t", [](bool broken) {
    const auto x = Filled<int32_t>(0, 1);
    Compare(Local<uint8_t>(1024, 32), x, x, broken ? CMPMODE::LT : CMPMODE::EQ, 64);  // error
  });
  ExpectCaught(Fault::kUnsupported, "SetSaturationFlag", {}, [](bool broken) {
    if (broken) SetSaturationFlag<SaturationMode::FLOAT>(true);  // error
  });
}

TEST(Ascend910bTest, AStrideInGmIsUnsigned) {
  const GmArray<float> input(32);
  ExpectCaughtOnlyOn910b(Fault::kUnsupported, "is unsigned", [&](bool broken) {
    const DataCopyExtParams runs(2, 32, broken ? -32 : 32, 0, 0);
    DataCopyPad(Local<float>(0, 16), Global(input), runs, {});  // error
  });
}

TEST(Ascend910bTest, EveryTensorHasABlockToSpareForReading) {
  const GmArray<float> input(3);
  ExpectWarned(Fault::kOutOfBounds, "rounds its size up to 64", k910b, [&](bool broken) {
    const DataCopyExtParams run(1, broken ? 64 : 12, 0, 0, 0);
    DataCopyPad(Local<float>(0, 16), Global(input), run, {});  // warning
  });
  const auto errors_of = [&](auto copy) { return Check(k910b, copy).errors; };
  EXPECT_EQ(errors_of([&] { DataCopy(Local<float>(0, 24), Global(input), 24); }), 1);
  EXPECT_EQ(errors_of([&] { DataCopy(Global(input), Filled(0, 1), 8); }), 1);
}

TEST(Ascend910bTest, ItsUbIsSmallerAndItsTopIsReserved) {
  const auto select_at = [](uint32_t kibibytes) {
    TPipe pipe;
    TBuf<> below, top;
    pipe.InitBuffer(below, kibibytes * 1024);
    pipe.InitBuffer(top, 1024);
    const auto x = Filled(0, 1);
    Select(top.Get<float>(), Filled<uint8_t>(1, 5), x, 0.0F,  // warning
           SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
  };
  ExpectWarned(Fault::kOverlap, "the last 8192 bytes of UB", k910b,
               [&](bool broken) { select_at(broken ? 184 : 183); });
  EXPECT_NE(Check(k910b, [&] { select_at(192); }).report.find("error: ub-overflow"),
            std::string::npos);
  EXPECT_EQ(Check({}, [&] { select_at(192); }).report, "");
}

TEST(Ascend910bTest, QueuesTakeEventIds) {
  ExpectCaughtOnlyOn910b(Fault::kQueueMisuse, "all 8 are taken", [](bool broken) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queues[9];
    for (auto& queue : queues) {
      pipe.InitBuffer(queue, 1, 32);
      const auto tensor = queue.AllocTensor<float>();
      queue.EnQue(tensor);
      EXPECT_NE(queue.DeQue(), nullptr);
      queue.FreeTensor(tensor);  // error
      if (!broken) queue.FreeAllEvent();
    }
  });
  ExpectCaughtOnlyOn910b(Fault::kFlagMisuse, "both here and by a queue", [](bool broken) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 32);
    queue.FreeTensor(queue.AllocTensor<float>());
    const TEventID id = broken ? 0 : pipe.FetchEventID(HardEvent::V_MTE2);
    SetFlag<HardEvent::V_MTE2>(id);  // error
    WaitFlag<HardEvent::V_MTE2>(id);
  });
}

TEST(Ascend910bTest, ScratchIsReallyWritten) {
  const GmArray<float> output(8);
  ExpectCaughtOnlyOn910b(Fault::kUninitialized, "", [&](bool broken) {
    const auto x = Filled(0, 1), y = Filled(1, 1), scratch = Filled(2, 1);
    Sigmoid(y, x, scratch.ReinterpretCast<uint8_t>(), 64);
    PipeBarrier<PIPE_ALL>();
    DataCopy(Global(output), broken ? scratch : y, 8);  // error
  });
}

TEST(Ascend910bTest, SomeCountsMeanLess) {
  ExpectCaught(Fault::kInvalidArgument, "must be a multiple of 64", k910b, [](bool broken) {
    const auto x = Filled(0, 1);
    Compare(Local<uint8_t>(1024, 32), x, x, CMPMODE::EQ, broken ? 72 : 128);  // error
  });
  ExpectWarned(Fault::kUnsupported, "covers only 32 of these 64", k910b, [](bool broken) {
    const auto x = Filled<int32_t>(0, 1);
    const auto halves = x.ReinterpretCast<uint16_t>();
    broken ? And(x, x, x, 64) : And(halves, halves, halves, 128);  // warning
  });
}

TEST(Ascend910bTest, TheMaskLeaksFromTheLastKernel) {
  ExpectWarned(Fault::kUninitialized, "the mask that the last kernel left", k910b, [](bool broken) {
    if (!broken) InitSocState();
    Duplicate<float, false>(Filled(0, 1), 2.0F, MASK_PLACEHOLDER, 1, 1, 8);  // warning
  });
}

// What `compute` gives on the 910B and on the 950. It must be sound on both.
std::pair<float, float> OnBoth(FunctionRef<float()> compute) {
  std::pair<float, float> results;
  EXPECT_EQ(Check(k910b, [&] { results.first = compute(); }).report, "");
  EXPECT_EQ(Check({}, [&] { results.second = compute(); }).report, "");
  return results;
}

// How many elements a call changes when it goes by the mask register.
float CountOfMask() {
  const auto y = Filled(3, 0);
  Duplicate<float, false>(y, 1.0F, MASK_PLACEHOLDER, 1, 1, 8);
  float count = 0;
  for (int i = 0; i < 64; ++i) count += y.GetValue(i);
  return count;
}

TEST(GenerationsTest, OnlyThe910bsCallsGoThroughTheMaskRegister) {
  const auto mask_after = [](auto call) {
    return OnBoth([&] {
      SetVectorMask<float>(5);
      call(Filled(0, 1));
      return CountOfMask();
    });
  };
  EXPECT_EQ(mask_after([](auto x) { Abs(x, x, 10); }), std::pair(64.0F, 5.0F));
  EXPECT_EQ(mask_after([](auto x) { Abs(x, x, 10, 1, {}); }), std::pair(10.0F, 5.0F));
}

TEST(GenerationsTest, EachHasItsOwnArithmetic) {
  const auto result_of = [](float value, auto call) {
    return OnBoth([&] {
      const auto x = Filled(0, value);
      call(x);
      return x.GetValue(0);
    });
  };
  EXPECT_EQ(result_of(0x1p-140F, [](auto x) { Sqrt(x, x, 8); }), std::pair(0x1p-70F, 0.0F));
  // The reference's worked examples give 0.998 for both.
  EXPECT_EQ(result_of(1, [](auto x) { Reciprocal(x, x, 8); }), std::pair(511 / 512.0F, 1.0F));
  EXPECT_EQ(result_of(1, [](auto x) { Rsqrt(x, x, 8); }), std::pair(511 / 512.0F, 1.0F));
  // The square is 1 + 2^-11 + 2^-24, whose last term only a fused step keeps.
  EXPECT_EQ(result_of(1 + 0x1p-12F, [](auto x) { FusedMulAdd(x, x, Filled(1, -1), 8); }),
            std::pair(0x1p-11F, 0x1p-11F + 0x1p-24F));
}

TEST(GenerationsTest, The910bSumsItsRepeatsInSequence) {
  // Eight repeats. A 1 that is added to 2^24 alone is lost, but a pair of them is not.
  const auto sums = OnBoth([] {
    const auto x = Local<float>(0, 512), sum = Filled(2, 0);
    for (int i = 0; i < 512; ++i) x.SetValue(i, i == 0 ? 0x1p24F : i % 64 == 0 ? 1 : 0);
    ReduceSum(sum, x, Filled(3, 0), 512);
    return sum.GetValue(0);
  });
  EXPECT_EQ(sums, std::pair(0x1p24F, 0x1p24F + 6));
}

}  // namespace
}  // namespace asctwin::testing
