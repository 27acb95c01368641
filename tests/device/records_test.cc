// What observers are told, with no checker among them.
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "asctwin/base/error.h"
#include "asctwin/device/dma.h"
#include "asctwin/device/launch.h"
#include "asctwin/device/observer.h"
#include "asctwin/device/trace.h"

namespace asctwin::device {
namespace {

using Lines = std::vector<std::string>;

struct Recorder : Observer {
  bool WantsInstructions() const override { return true; }
  void OnInstruction(Core&, const Instruction& instruction) override {
    instructions.push_back(Concat(PipeName(instruction.pipe), " x", instruction.repeats));
  }
  void OnAccess(Core& core, const Access& access) override {
    accesses.push_back(Concat(CoreKindName(core.id.kind), " ", core.id.block, ".",
                              core.id.sub_block, access.writes() ? " writes " : " reads ",
                              SpaceName(access.space), " ", access.offset, "-", access.end()));
  }
  void OnEdge(Core&, const Edge& edge) override {
    edges.push_back(Concat(edge.cause == Cause::kAutoSync ? "auto " : "", PipeName(edge.from), "_",
                           PipeName(edge.to)));
  }

  Lines instructions, accesses, edges;
};

class RecordsTest : public ::testing::Test {
 protected:
  ~RecordsTest() override { FreeGm(gm); }

  void CopyIn(Space space, int64_t offset, int64_t bytes, int64_t count = 1,
              int64_t pitch = 0) const {
    Copy({{Space::kGm, space},
          {CurrentCore().memory(space).base + offset},
          {gm},
          bytes,
          count,
          pitch,
          pitch});
  }
  static void ScalarAccess(AccessKind kind, int64_t offset) {
    TraceValue(CurrentCore(), kind, {CurrentCore().ub().base + offset, 4});
  }
  static Lines EdgesOf(bool auto_sync, FunctionRef<void()> kernel) {
    Recorder recorder;
    EXPECT_FALSE(Launch({.auto_sync = auto_sync}, kernel, &recorder));
    return recorder.edges;
  }

  uint8_t* const gm = AllocateGm(1 << 16);
};

TEST_F(RecordsTest, EveryObserverGetsEveryRecord) {
  Recorder first, second;
  const std::vector<Observer*> both{&first, &second};
  const auto kernel = [&] {
    CopyIn(Space::kUb, 64, 32, 3, 64);
    TraceWait(CurrentCore(), Pipe::kMte2, Pipe::kScalar);
    ScalarAccess(AccessKind::kRead, 64);
  };
  ASSERT_FALSE(Launch({}, kernel, both));
  for (const Recorder* recorder : {&first, &second}) {
    EXPECT_EQ(recorder->instructions, (Lines{"MTE2 x3", "S x1"}));
    EXPECT_EQ(recorder->accesses, (Lines{"vector 0.0 reads GM 0-160", "vector 0.0 writes UB 64-224",
                                         "vector 0.0 reads UB 64-68"}));
    EXPECT_EQ(recorder->edges, Lines{"MTE2_S"});
  }
}

TEST_F(RecordsTest, EachKindOfCoreHasItsOwnMemories) {
  Recorder recorder;
  const auto kernel = [&] {
    const Core& core = CurrentCore();
    if (core.id.block == 1)
      CopyIn(core.id.kind == CoreKind::kCube ? Space::kL1 : Space::kUb, 32, 32);
  };
  ASSERT_FALSE(Launch({.blocks = 2, .group = {1, 2}}, kernel, &recorder));
  EXPECT_EQ(recorder.accesses, (Lines{"cube 1.0 reads GM 0-32", "cube 1.0 writes L1 32-64",
                                      "vector 1.0 reads GM 0-32", "vector 1.0 writes UB 32-64",
                                      "vector 1.1 reads GM 0-32", "vector 1.1 writes UB 32-64"}));
  const auto failure = Launch(
      {.group = {1, 0}}, [&] { CopyIn(Space::kL0a, 0, 512); }, &recorder);
  ASSERT_TRUE(failure);
  EXPECT_EQ(failure->message, "the Ascend 950 cannot copy from GM to L0A");
}

TEST_F(RecordsTest, AutoSyncAddsAnEdgeJustWhereDataPasses) {
  const auto kernel = [&] {
    CopyIn(Space::kUb, 0, 32, 2, 64);
    ScalarAccess(AccessKind::kWrite, 32);  // Between the runs.
    ScalarAccess(AccessKind::kAtomic, 0);
    ScalarAccess(AccessKind::kRead, 64);
    ScalarAccess(AccessKind::kRead, 0);
    CopyIn(Space::kUb, 128, 32);
    CopyIn(Space::kUb, 32, 32);
  };
  EXPECT_EQ(EdgesOf(true, kernel), (Lines{"auto MTE2_S", "auto S_MTE2"}));
  EXPECT_EQ(EdgesOf(false, kernel), Lines{});
}

TEST_F(RecordsTest, AutoSyncForgetsNoneOfManyRanges) {
  for (const int wanted : {0, 100, 299}) {
    const auto kernel = [&] {
      for (int tile = 0; tile < 300; ++tile) CopyIn(Space::kUb, tile * 64, 32);
      ScalarAccess(AccessKind::kRead, wanted * 64);
    };
    EXPECT_EQ(EdgesOf(true, kernel), Lines{"auto MTE2_S"});
  }
}

}  // namespace
}  // namespace asctwin::device
