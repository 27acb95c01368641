// A chip that does not exist, to show that its description alone decides.
#include "checks/verdict.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

constexpr arch::Memory kSmallUb[] = {{arch::Space::kUb, arch::CoreKind::kVector, 4096, 32}};

constexpr arch::Generation kImaginary = [] {
  arch::Generation chip = arch::kAscend950;
  chip.names.product = "Imaginary 1";
  chip.memories = kSmallUb;
  chip.pipes.self_ordering = {arch::Pipe::kScalar, arch::Pipe::kMte2};
  chip.caches.scalar_line_bytes = 16;
  return chip;
}();

std::string ReportOn(const arch::Generation& chip, int64_t blocks, FunctionRef<void()> kernel) {
  device::LaunchOptions options = device::OptionsFor(chip);
  options.blocks = blocks;
  return launch::Run({.checked = true, .auto_sync = false}, options, kernel).report;
}

// The kernel is silent on one chip, and on the other its report holds `text`.
void ExpectOnlyOn(const arch::Generation& chip, const char* text, int64_t blocks,
                  FunctionRef<void()> kernel) {
  const std::string report = ReportOn(chip, blocks, kernel);
  EXPECT_NE(report.find(text), std::string::npos) << report;
  EXPECT_EQ(ReportOn(&chip == &kImaginary ? arch::kAscend950 : kImaginary, blocks, kernel), "");
}

TEST(OtherChipTest, ItsUbSizeDecides) {
  const GmArray<uint8_t> input(8192);
  ExpectOnlyOn(kImaginary, "error: ub-overflow: this touches UB bytes [0, 8192), but UB has 4096",
               1, [&] {
                 TPipe pipe;
                 TBuf<> buffer;
                 pipe.InitBuffer(buffer, 8192);
                 DataCopy(buffer.Get<uint8_t>(), Global(input), 8192);
               });
}

TEST(OtherChipTest, ItsOrderingRuleDecides) {
  const GmArray<float> input(16);
  const auto two_vector_steps = [&](bool with_barrier) {
    DataCopy(Local<float>(0, 8), Global(input), 8);
    SetAndWait<HardEvent::MTE2_V>();
    DataCopy(Local<float>(32, 8), Local<float>(0, 8), 8);
    if (with_barrier) PipeBarrier<PIPE_V>();
    DataCopy(Local<float>(64, 8), Local<float>(32, 8), 8);
  };
  ExpectOnlyOn(kImaginary, "needs PipeBarrier<PIPE_V>", 1, [&] { two_vector_steps(false); });
  EXPECT_EQ(ReportOn(kImaginary, 1, [&] { two_vector_steps(true); }), "");
  ExpectOnlyOn(arch::kAscend950, "needs PipeBarrier<PIPE_MTE2>", 1, [&] {
    DataCopy(Local<float>(0, 24), Global(input), 16);
    DataCopy(Local<float>(0, 24)[8], Global(input), 16);
  });
}

TEST(OtherChipTest, ItsCacheLineDecides) {
  const GmArray<int32_t> output(8);
  ExpectOnlyOn(arch::kAscend950, "stale-cache", 2,
               [&] { Global(output).SetValue(4 * GetBlockIdx(), 1); });
}

}  // namespace
}  // namespace asctwin::testing
