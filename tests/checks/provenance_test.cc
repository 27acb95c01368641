// The last note of an `uninitialized` finding must be at the line that ends in "// origin".
#include "checks/verdict.h"
#include "kernel_operator.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

class ProvenanceTest : public ::testing::Test {
 protected:
  void CopyOut(const LocalTensor<float>& tile, uint32_t count) const {
    PipeBarrier<PIPE_ALL>();
    DataCopy(Global(output), tile, count);
  }

  static void ExpectOrigin(const char* text, FunctionRef<void()> kernel) {
    const launch::Outcome outcome = Check({}, kernel);
    ASSERT_EQ(outcome.findings.size(), 1) << outcome.report;
    const report::Finding& finding = outcome.findings[0];
    EXPECT_TRUE(finding.fault == Fault::kUninitialized &&
                IsMarked(finding.notes.back().place, "// origin") &&
                finding.notes.back().message.find(text) != std::string::npos)
        << outcome.report;
  }

  const GmArray<float> input{256}, output{256};
};

TEST_F(ProvenanceTest, AShortCopyBehindSeveralInstructions) {
  ExpectOrigin("DataCopy stops short of them here: it writes bytes [0, 96)", [&] {
    const auto whole = Local<float>(0, 64), part = Local<float>(256, 64),
               sum = Local<float>(512, 64);
    DataCopy(whole, Global(input), 64);
    DataCopy(part, Global(input), 24);  // origin
    PipeBarrier<PIPE_ALL>();
    Add(sum, whole, part, 64);
    Muls(sum, sum, 2.0f, 64);
    DataCopy(whole, sum, 64);
    CopyOut(whole, 64);
  });
}

TEST_F(ProvenanceTest, AStoreUnderAnEmptyOrShortMask) {
  for (const uint32_t count : {64U, 100U}) {
    ExpectOrigin(count == 64 ? "its mask is empty" : "its mask has too few lanes", [&] {
      const auto tile = Local<float>(0, 128);
      auto* const data = reinterpret_cast<float*>(tile.GetPhyAddr());
      __VEC_SCOPE__ {
        Reg::RegTensor<float> ones;
        Reg::Duplicate(ones, 1.0f);
        uint32_t left = count;
        for (int at = 0; at < 128; at += 64) {
          Reg::StoreAlign(data + at, ones, Reg::UpdateMask<float>(left));  // origin
        }
      }
      CopyOut(tile, 128);
    });
  }
}

TEST_F(ProvenanceTest, ThroughRegistersPastALoadThatFedNothing) {
  ExpectOrigin("stops short", [&] {
    const auto part = Local<float>(0, 64), unused = Local<float>(256, 64),
               copy = Local<float>(512, 64);
    DataCopy(part, Global(input), 8);  // origin
    PipeBarrier<PIPE_ALL>();
    const auto pointer = [](const LocalTensor<float>& tile) {
      return reinterpret_cast<float*>(tile.GetPhyAddr());
    };
    float *const from = pointer(part), *const other = pointer(unused), *const to = pointer(copy);
    __VEC_SCOPE__ {
      Reg::RegTensor<float> value, ignored;
      Reg::LoadAlign(value, from);
      Reg::LoadAlign(ignored, other);
      Reg::StoreAlign(to, value, Reg::CreateMask<float>());
    }
    CopyOut(copy, 64);
  });
}

TEST_F(ProvenanceTest, ABufferThatNothingWrote) {
  for (const bool from_queue : {false, true}) {
    ExpectOrigin(from_queue ? "allocated here, and nothing" : "set up here, and nothing", [&] {
      TPipe pipe;
      TQue<TPosition::VECOUT, 1> queue;
      TBuf<TPosition::VECCALC> buffer;
      pipe.InitBuffer(queue, 1, 256);
      pipe.InitBuffer(buffer, 256);  // origin
      const auto earlier = queue.AllocTensor<float>();
      Duplicate(earlier, 1.0f, 64);
      queue.FreeTensor(earlier);
      const auto tile = queue.AllocTensor<float>();  // origin
      CopyOut(from_queue ? tile : buffer.Get<float>(), 64);
      queue.FreeTensor(tile);
    });
  }
}

TEST_F(ProvenanceTest, ScratchThatACallLeftBehind) {
  ExpectOrigin("used them as scratch", [&] {
    const auto x = Local<float>(0, 64), y = Local<float>(256, 64), kept = Local<float>(512, 256);
    Duplicate(x, 1.0f, 64);
    Duplicate(kept, 2.0f, 64);
    Exp<float, 10>(y, x, kept.ReinterpretCast<uint8_t>(), 64);  // origin
    Add(y, y, kept, 64);
    CopyOut(y, 64);
  });
}

TEST(WrappedOffsetTest, A32BitIndexIntoMoreElementsThanItCounts) {
  constexpr int64_t kFar = int64_t{1} << 32;
  const GmArray<int8_t> huge(kFar + 1024), small(1024);
  const auto findings = [](const GmArray<int8_t>& array, auto index, bool also_reads_far) {
    return Check({},
                 [&] {
                   GlobalTensor<int8_t> x;
                   x.SetGlobalBuffer(array.data());
                   x[index].GetValue(0);  // error
                   if (also_reads_far) x.GetValue(kFar + 512);
                 })
        .findings;
  };
  const volatile uint32_t row = 1 << 22;
  const std::vector<report::Finding> wrapped = findings(huge, row * 1024, /*also_reads_far=*/false);
  ASSERT_EQ(wrapped.size(), 1);
  EXPECT_TRUE(wrapped[0].fault == Fault::kOutOfBounds && IsMarked(wrapped[0].place, "// error"));
  EXPECT_TRUE(findings(huge, uint64_t{row} * 1024, /*also_reads_far=*/false).empty());
  EXPECT_TRUE(findings(huge, row * 1024, /*also_reads_far=*/true).empty());
  EXPECT_TRUE(findings(small, row * 2654435761U % 1024, /*also_reads_far=*/false).empty());
}

}  // namespace
}  // namespace asctwin::testing
