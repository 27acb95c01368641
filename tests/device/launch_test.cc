#include "asctwin/device/launch.h"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <thread>

#include "asctwin/base/error.h"
#include "asctwin/base/thread_pool.h"
#include "asctwin/device/fiber.h"
#include "asctwin/device/global_memory.h"
#include "asctwin/device/observer.h"
#include "asctwin/device/sync.h"

namespace asctwin::device {
namespace {

void Barrier() {
  const Rendezvous all{"SyncAll", 0, CurrentCore().block_count};
  Arrive(all, Pipe::kAll);
  Await(all, Pipe::kAll);
}

// Each round, every block adds its neighbour's number, which it keeps in UB across the barrier.
bool RingSumIsRight(int64_t blocks) {
  constexpr int kRounds = 5;
  std::vector<int64_t> numbers(blocks, 1), expected = numbers;
  numbers[0] = expected[0] = 1000;
  const auto failure = Launch({.blocks = blocks}, [&] {
    const Core& core = CurrentCore();
    for (int round = 0; round < kRounds; ++round) {
      std::memcpy(core.ub().base, &numbers[(core.id.block + 1) % blocks], sizeof(int64_t));
      Barrier();
      numbers[core.id.block] += *reinterpret_cast<int64_t*>(CurrentCore().ub().base);
      Barrier();
    }
  });
  for (int round = 0; round < kRounds; ++round) {
    const std::vector<int64_t> before = expected;
    for (int64_t block = 0; block < blocks; ++block)
      expected[block] += before[(block + 1) % blocks];
  }
  return !failure && numbers == expected;
}

class LaunchTest : public ::testing::TestWithParam<int> {
 protected:
  void SetUp() override { SetNumThreads(GetParam()); }

  static void ExpectFailure(const LaunchOptions& options, Fault fault, const char* text,
                            int64_t block, FunctionRef<void()> kernel) {
    const std::optional<Failure> failure = Launch(options, kernel);
    ASSERT_TRUE(failure);
    EXPECT_STREQ(FaultName(failure->fault), FaultName(fault));
    EXPECT_NE(failure->message.find(text), std::string::npos) << failure->message;
    EXPECT_TRUE(block < 0 || failure->block == block) << failure->block;
    EXPECT_TRUE(RingSumIsRight(64)) << "the next launch must work";
  }
};
INSTANTIATE_TEST_SUITE_P(Threads, LaunchTest, ::testing::Values(1, 3));

TEST_P(LaunchTest, RunsEveryBlockOnceWithAFreshCore) {
  std::vector<int> runs(1000);
  EXPECT_FALSE(Launch({.blocks = 1000, .tiling_key = 100000000001000}, [&] {
    Core& core = CurrentCore();
    runs[core.id.block] += core.control == 0x1001000000000008 && core.block_count == 1000 &&
                           core.tiling_key == 100000000001000 && core.ub().bytes == 253952;
    core.control = 0;
  }));
  EXPECT_EQ(std::ranges::count(runs, 1), 1000);
}

TEST_P(LaunchTest, BarriersOrderAllCores) {
  for (const int64_t blocks : {1, 2, 7, 64}) EXPECT_TRUE(RingSumIsRight(blocks)) << blocks;
}

TEST_P(LaunchTest, PollingSeveralAddressesLetsLaterBlocksRun) {
  std::array<std::atomic<int>, 8> ready{};
  EXPECT_FALSE(Launch({.blocks = 8, .timeout_seconds = 60}, [&] {
    ready[CurrentCore().id.block] = 1;
    for (int seen = 0; seen < 8;) {
      seen = 0;
      for (const auto& flag : ready) {
        YieldIfPolling(CurrentCore(), &flag);
        seen += flag;
      }
    }
  }));
}

TEST_P(LaunchTest, ABarrierThatACoreSkipsIsADeadlock) {
  ExpectFailure({.blocks = 8}, Fault::kDeadlock, "7 of 8 cores have arrived, 1 have returned", -1,
                [] {
                  if (CurrentCore().id.block != 5) Barrier();
                });
}

TEST_P(LaunchTest, ABarrierWithMoreBlocksThanCoresIsADeadlock) {
  ExpectFailure({.blocks = 9, .platform = {.cores = 8}}, Fault::kDeadlock,
                "9 blocks were launched on 8 cores", -1, [] { Barrier(); });
}

TEST_P(LaunchTest, ACrashNamesTheCore) {
  ExpectFailure({.blocks = 8}, Fault::kCrash, "invalid memory access", 5, [] {
    Barrier();
    if (CurrentCore().id.block == 5)
      *static_cast<volatile uint8_t*>(CurrentCore().ub().base - 1) = 0;
    Barrier();
  });
}

[[gnu::noinline]] int Recurse(const volatile int* depth) {
  const volatile int deeper = *depth + 1;
  return deeper < 0 ? 0 : Recurse(&deeper) + deeper;
}

TEST_P(LaunchTest, AStackOverflowIsACrash) {
  const volatile int depth = 0;
  ExpectFailure({}, Fault::kCrash, "stack overflow", 0, [&] { Recurse(&depth); });
}

TEST_P(LaunchTest, AnExceptionIsACrash) {
  ExpectFailure({}, Fault::kCrash, "no such tile", 0,
                [] { throw std::runtime_error("no such tile"); });
}

TEST_P(LaunchTest, AnEndlessLoopTimesOutAtTheCoreThatLoops) {
  const volatile bool forever = true;
  ExpectFailure({.blocks = 4, .timeout_seconds = 0.2}, Fault::kTimeout, "after 0.2 s", 2, [&] {
    while (CurrentCore().id.block == 2 && forever) {
    }
    Barrier();
  });
  ExpectFailure({.timeout_seconds = 0.01}, Fault::kTimeout, "still running", 0, [&] {
    while (forever) Yield();
  });
}

// The timer lands somewhere else each time: in the kernel, in an allocator, or in its own handler.
TEST_P(LaunchTest, ATimeoutEndsALaunchWhereverItLands) {
  const volatile bool forever = true;
  for (int launch = 0; launch < 200; ++launch) {
    const auto failure = Launch({.blocks = 2, .timeout_seconds = 0.001}, [&] {
      while (forever) {
        if (launch % 2 == 0) Barrier();
      }
    });
    ASSERT_TRUE(failure);
    ASSERT_STREQ(FaultName(failure->fault), "timeout");
  }
}

// Stands for any code outside the library that the library calls, such as a replaced malloc.
struct SlowObserver : Observer {
  enum Event { kBegin, kArrive, kEnd };

  explicit SlowObserver(Event event) : slow_event(event) {}

  void OnCoreBegin(Core&) override { Handle(kBegin); }
  void OnSignal(Core&, const Edge&) override { Handle(kArrive); }
  void OnCoreEnd(Core&) override { Handle(kEnd); }

  void Handle(Event event) {
    if (event != slow_event) return;
    holds_a_lock = true;
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
    while (std::chrono::steady_clock::now() < end) {
      for (volatile int step = 0; step < 10'000;) step = step + 1;
    }
    holds_a_lock = false;
  }

  Event slow_event;
  volatile bool holds_a_lock = false;
};

TEST(TimeoutTest, WaitsForCodeThatTheLibraryCalled) {
  for (const auto event : {SlowObserver::kBegin, SlowObserver::kArrive, SlowObserver::kEnd}) {
    SlowObserver observer(event);
    const volatile bool loops = event != SlowObserver::kEnd;
    const auto kernel = [&] {
      Barrier();
      while (loops) {
      }
    };
    const auto failure = Launch({.timeout_seconds = 0.02}, kernel, &observer);
    EXPECT_TRUE(failure ? failure->fault == Fault::kTimeout : !loops) << event;
    EXPECT_FALSE(observer.holds_a_lock) << event;
  }
}

TEST_P(LaunchTest, ThreadsLaunchAtTheSameTime) {
  std::atomic<int> right{0};
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&, thread] {
      for (int launch = 0; launch < 10; ++launch) right += RingSumIsRight(5 + thread);
    });
  }
  threads.clear();
  EXPECT_EQ(right, 40);
}

TEST_P(LaunchTest, WorksInAForkedChild) {
  ASSERT_TRUE(RingSumIsRight(16));
  const pid_t child = fork();
  if (child == 0) _exit(RingSumIsRight(16) ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(LaunchOptionsTest, BadOptionsAreRejected) {
  const auto launch = [](const LaunchOptions& options) { return Launch(options, [] {}); };
  EXPECT_THROW(launch({.blocks = 0}), InvalidArgument);
  EXPECT_THROW(launch({.blocks = 65536}), InvalidArgument);
  EXPECT_THROW(launch({.dynamic_ub_bytes = 253953}), InvalidArgument);
  EXPECT_THROW(launch({.platform = {.cores = 0}}), InvalidArgument);
  EXPECT_THROW(launch({.timeout_seconds = -1}), InvalidArgument);
}

TEST(LaunchOptionsTest, TheEnvironmentSetsThePlatform) {
  setenv("ASCTWIN_CORES", "7", 1);
  setenv("ASCTWIN_UB_BYTES", "245760", 1);
  EXPECT_EQ(DefaultPlatform().cores, 7);
  EXPECT_EQ(DefaultPlatform().ub_bytes, 245760);
  setenv("ASCTWIN_CORES", "7x", 1);
  EXPECT_THROW(DefaultPlatform(), InvalidArgument);
  unsetenv("ASCTWIN_CORES");
  unsetenv("ASCTWIN_UB_BYTES");
}

TEST(FiberTest, ACoreCanYieldFromAFiberInsideIt) {
  SetNumThreads(1);
  std::string order;
  EXPECT_FALSE(Launch({.blocks = 2}, [&] {
    Fiber inner(64 << 10);
    inner.Start(
        [](void* log) {
          for (int step = 0; step < 2; ++step) {
            *static_cast<std::string*>(log) += std::to_string(CurrentCore().id.block);
            Yield();
          }
        },
        &order);
    inner.Resume();
    order += inner.finished() ? "." : "?";
  }));
  EXPECT_EQ(order, "0101..");
}

TEST(GlobalMemoryTest, KnowsExactBounds) {
  uint8_t* base = AllocateGm(100);
  for (const int offset : {-1, 0, 99, 100, 4000}) {
    EXPECT_EQ(FindGm(base + offset).value_or(GmAllocation{}).bytes, 100) << offset;
  }
  EXPECT_THROW(FreeGm(base + 1), InvalidArgument);
  FreeGm(base);
  EXPECT_FALSE(FindGm(base));
  EXPECT_THROW(FreeGm(base), InvalidArgument);

  std::array<uint8_t, 64> host{};
  {
    const RegisteredGm whole(host.data(), 64), part(host.data() + 8, 8);
    EXPECT_EQ(FindGm(&host[9]).value_or(GmAllocation{}).bytes, 64);
  }
  EXPECT_FALSE(FindGm(host.data()));
}

}  // namespace
}  // namespace asctwin::device
