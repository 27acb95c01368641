// A high-level function tells observers of the instructions that its formula needs.
#include <map>
#include <vector>

#include "asctwin/ascendc/vector_api.h"
#include "asctwin/device/launch.h"
#include "support/kernel_tensors.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;
using arch::Opcode;

// How many registers each opcode works through.
using Registers = std::map<Opcode, int64_t>;

class StepRecorder final : public device::Observer {
 public:
  bool WantsInstructions() const override { return true; }
  void OnInstruction(device::Core&, const device::Instruction& instruction) override {
    registers[instruction.opcode] += instruction.repeats;
    seen.push_back(instruction);
  }

  Registers registers;
  std::vector<device::Instruction> seen;
};

StepRecorder Steps(FunctionRef<void()> kernel) {
  StepRecorder recorder;
  EXPECT_FALSE(device::Launch({}, kernel, &recorder).has_value());
  return recorder;
}

template <class T = float>
LocalTensor<T> Slot(int index) {
  return Local<T>(index * 32768, 32768 / sizeof(T));
}

TEST(Steps, OfSoftMaxCoverEachRegisterAndEachRow) {
  const StepRecorder steps = Steps([] {
    SoftMax<float>(Slot(0), Slot(1), Slot<uint8_t>(2), {}, {8, 512, 8, 512});
  });
  using enum Opcode;
  EXPECT_EQ(steps.registers, (Registers{{kLoad, 64},
                                        {kExtreme, 64},
                                        {kReduceExtreme, 8},
                                        {kAdd, 128},
                                        {kExp, 64},
                                        {kReduceSum, 8},
                                        {kDiv, 64},
                                        {kStore, 64}}));
  for (const auto& instruction : steps.seen) EXPECT_STREQ(instruction.site.function, "SoftMax");
  EXPECT_EQ(steps.seen.front().sources[0].bytes, 8 * 512 * 4);
  EXPECT_EQ(steps.seen.back().result.bytes, 8 * 512 * 4);
}

TEST(Steps, WidenHalvesAndCountOnlyTheLanesInUse) {
  const StepRecorder steps = Steps([] { Tanh(Slot<half>(0), Slot<half>(1), 100); });
  EXPECT_EQ(steps.registers.at(Opcode::kCast), 2 + 2);
  EXPECT_EQ(steps.registers.at(Opcode::kExp), 2);
  for (const auto& instruction : steps.seen) {
    EXPECT_EQ(instruction.dtype, Dtype::kF32);
    EXPECT_EQ(instruction.active_lane_bytes, 400);
  }
}

TEST(Steps, AreTheSameWithAndWithoutScratch) {
  const RmsNormTiling tiling = {2, 3, 128, 128};
  const Registers given =
      Steps([&] { RmsNorm(Slot(0), Slot(1), Slot(2), Slot<uint8_t>(3), 0, tiling); }).registers;
  EXPECT_EQ(given.at(Opcode::kReduceSum), 6);
  EXPECT_EQ(given.at(Opcode::kSqrt), 1);
  EXPECT_EQ(Steps([&] { RmsNorm(Slot(0), Slot(1), Slot(2), 0, tiling); }).registers, given);
}

TEST(Steps, OfASortMergeFourRunsAtATime) {
  for (const auto& [runs, rounds] : {std::pair(1, 0), {2, 1}, {4, 1}, {5, 2}, {16, 2}, {17, 3}}) {
    const int repeats = runs;
    Registers registers =
        Steps([&] {
          Sort<float, true>(Slot(0), Slot(1), Slot<uint32_t>(2), Slot(3), repeats);
        }).registers;
    EXPECT_EQ(registers[Opcode::kSort], runs);
    EXPECT_EQ(registers[Opcode::kMergeSort], runs * rounds) << runs;
  }
}

TEST(Steps, OfAReductionDownTheColumnsStayInTheirLanes) {
  static constexpr uint32_t kShape[] = {4, 128};
  using enum Opcode;
  EXPECT_EQ(Steps([] {
              ReduceSum<float, Pattern::Reduce::RA, true>(Slot(0), Slot(1), kShape, true);
            }).registers,
            (Registers{{kLoad, 8}, {kAdd, 8}, {kStore, 2}}));
  EXPECT_EQ(Steps([] {
              ReduceSum<float, Pattern::Reduce::AR, true>(Slot(0), Slot(1), kShape, true);
            }).registers,
            (Registers{{kLoad, 8}, {kAdd, 8}, {kReduceSum, 4}, {kStore, 1}}));
}

TEST(Steps, LeaveLaterCallsTheirOwn) {
  const StepRecorder steps = Steps([] {
    Floor(Slot(0), Slot(1), 64);
    Add(Slot(0), Slot(1), Slot(1), 64);
  });
  using enum Opcode;
  EXPECT_EQ(steps.registers, (Registers{{kLoad, 1}, {kCast, 1}, {kStore, 1}, {kAdd, 1}}));
}

TEST(Steps, OfFillCopyOneStagedStretchOutAgainAndAgain) {
  const GmArray<float> output(40000);
  const StepRecorder steps = Steps([&] {
    const TPipe pipe;
    Fill(Global(output), 40000, 1);
  });
  std::vector<int64_t> bytes;
  for (const auto& instruction : steps.seen) bytes.push_back(instruction.result.bytes);
  EXPECT_EQ(bytes, (std::vector<int64_t>{65280, 65280, 65280, 160000 - 2 * 65280}));
  EXPECT_EQ(steps.seen.back().pipe, arch::Pipe::kMte3);
}

}  // namespace
}  // namespace asctwin::testing
