#include <random>

#include "checks/verdict.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

class StaleCacheTest : public ::testing::Test {
 protected:
  void Clean(int index) const {
    DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(Global(data)[index]);
  }
  LocalTensor<int32_t> Tile() const {
    DataCopy(Local<int32_t>(0, 16), Global(source), 16);
    PipeBarrier<PIPE_ALL>();
    return Local<int32_t>(0, 16);
  }

  const GmArray<int32_t> data{256}, source{Iota<int32_t>(16, 1)};
};

TEST_F(StaleCacheTest, TwoCoresWriteOneLine) {
  ExpectCaught(Fault::kStaleCache, "in a 64-byte line that core 0's scalar cache", {4},
               [&](bool broken) {
                 const int index = GetBlockIdx() * (broken ? 15 : 16);
                 Global(data).SetValue(index, 1);  // error
                 Clean(index);
               });
}

TEST_F(StaleCacheTest, CoresMayShareALineInTurnsOrPastTheCache) {
  EXPECT_TRUE(RunsClean(4, [&] {
    WriteGmByPassDCache(&data[16 + GetBlockIdx()], 1);
    for (int turn = 0; turn < 4; ++turn) {
      if (turn == GetBlockIdx()) Global(data).SetValue(turn, 1);
      Clean(0);
      SyncAll();
    }
  }));
}

TEST_F(StaleCacheTest, AWriteIsReadElsewhereBeforeItsClean) {
  for (const int reader : {0, 1}) {
    ExpectCaught(Fault::kStaleCache, "may still be only in core 0's scalar cache", {2},
                 [&](bool broken) {
                   if (GetBlockIdx() == 0) Global(data).SetValue(20, 1);  // error
                   Clean(broken ? 15 : 16);
                   SyncAll();
                   if (GetBlockIdx() == reader) DataCopy(Local<int32_t>(0, 8), Global(data)[16], 8);
                 });
  }
}

TEST_F(StaleCacheTest, ALineThatWasCachedBeforeACopyWroteIt) {
  for (const int writer : {0, 1}) {
    for (const int reader : {0, 1}) {
      ExpectCaught(Fault::kStaleCache, "the scalar cache may hold an older copy", {2},
                   [&](bool broken) {
                     if (GetBlockIdx() == reader) Global(data).GetValue(15);
                     if (GetBlockIdx() == writer) DataCopy(Global(data), Tile(), 8);
                     SyncAll();
                     if (!broken) Clean(0);
                     if (GetBlockIdx() == reader) Global(data).GetValue(0);  // error
                   });
    }
  }
}

TEST_F(StaleCacheTest, AWriteBackUndoesACopyToTheSameLine) {
  ExpectCaught(Fault::kStaleCache, "this core's scalar cache may write back", {}, [&](bool broken) {
    Global(data).SetValue(8, 1);
    if (!broken) Clean(0);
    DataCopy(Global(data), Tile(), 8);  // error
  });
  ExpectCaught(Fault::kStaleCache, "may put older data in bytes [0, 32)", {}, [&](bool broken) {
    DataCopy(Global(data), Tile(), 8);
    if (!broken) SetAndWait<HardEvent::MTE3_S>();
    Global(data).SetValue(8, 1);  // error
  });
}

TEST_F(StaleCacheTest, ABuildWithoutTheFinalCleanLosesWrites) {
  ExpectCaught(Fault::kStaleCache, "which are lost", {.cleans_cache_at_end = false},
               [&](bool broken) {
                 Global(data).SetValue(0, 1);  // error
                 if (!broken)
                   DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(Global(source));
               });
}

// Cores take turns at random steps. A plain model of write-back caches that never evict, and one
// that evicts at once, must agree on every read and on the end wherever the checker is silent.
TEST_F(StaleCacheTest, SilenceMeansThatEvictionCannotMatter) {
  enum Act { kRead, kWrite, kCopyOut, kClean };
  struct Step {
    int core, act, index;
  };
  std::mt19937 random(2);
  int silent = 0, differing = 0;
  for (int trial = 0; trial < 500; ++trial) {
    std::vector<Step> steps(5);
    for (Step& step : steps) step = {int(random() % 2), int(random() % 4), int(random() % 3 * 8)};

    using Line = std::array<int, 2>;
    int direct[4] = {}, memory[4] = {};
    std::map<std::pair<int, int>, std::pair<Line, bool>> cached;  // With whether it is dirty.
    const auto clean = [&](int core, int line) {
      const auto held = cached.extract({core, line});
      if (held && held.mapped().second) std::ranges::copy(held.mapped().first, memory + 2 * line);
    };
    bool differs = false;
    for (int value = 1; const auto [core, act, index] : steps) {
      const int cell = index / 8, line = cell / 2;
      if (act == kWrite || act == kCopyOut) direct[cell] = ++value;
      if (act == kCopyOut) memory[cell] = value;
      if (act == kClean) clean(core, line);
      if (act != kRead && act != kWrite) continue;
      auto& [copy, dirty] =
          cached.try_emplace({core, line}, Line{memory[2 * line], memory[2 * line + 1]}, false)
              .first->second;
      if (act == kWrite) copy[cell % 2] = value;
      dirty |= act == kWrite;
      differs |= copy[cell % 2] != direct[cell];
    }
    for (int each = 0; each < 4; ++each) clean(each % 2, each / 2);
    differs |= !std::ranges::equal(memory, direct);

    const launch::Outcome outcome = Check({2}, [&] {
      const auto tile = Tile();
      for (const auto [core, act, index] : steps) {
        if (core == GetBlockIdx()) {
          if (act == kRead) Global(data).GetValue(index);
          if (act == kWrite) Global(data).SetValue(index, 1);
          if (act == kCopyOut) DataCopy(Global(data)[index], tile, 8);
          if (act == kClean) Clean(index);
        }
        SyncAll();
      }
    });
    ASSERT_FALSE(differs && outcome.ok()) << "trial " << trial;
    silent += outcome.ok();
    differing += differs;
  }
  // The rest hinge on an eviction between those two extremes, or on which core ends last.
  EXPECT_GT(differing, 100);
  EXPECT_GT(silent + differing, 400);
}

TEST_F(StaleCacheTest, TheNdCopyHasACacheOfItsOwn) {
  ExpectCaught(Fault::kStaleCache, "needs NdDmaDci", {2}, [&](bool broken) {
    const NdDmaParams<int32_t, 1> row{{{1}, {1}, {16}}};
    DataCopy(Local<int32_t>(64, 16), Global(data), row);
    SyncAll();
    if (GetBlockIdx() == 1) DataCopy(Global(data)[8], Tile(), 16);
    SyncAll();
    DataCopy(Local<int32_t>(128, 16), Global(data)[16], row);
    if (!broken) NdDmaDci();
    DataCopy(Local<int32_t>(192, 16), Global(data), row);  // error
  });
}

}  // namespace
}  // namespace asctwin::testing
