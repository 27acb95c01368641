#include "asctwin/base/thread_pool.h"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <thread>
#include <vector>

#include "asctwin/base/error.h"

namespace asctwin {
namespace {

// Returns only if all members run at the same time.
int MeetAndCount(int wanted) {
  std::atomic<int> arrived{0};
  RunTeam(wanted, [&](int, int team_size) {
    ++arrived;
    while (arrived < team_size) std::this_thread::yield();
  });
  return arrived;
}

TEST(ThreadPool, TeamIsBoundedByRequestAndSetting) {
  SetNumThreads(4);
  EXPECT_EQ(MeetAndCount(1), 1);
  EXPECT_EQ(MeetAndCount(3), 3);
  EXPECT_EQ(MeetAndCount(9), 4);
  EXPECT_THROW(SetNumThreads(0), InvalidArgument);
}

TEST(ThreadPool, NestedCallRunsAlone) {
  SetNumThreads(2);
  RunTeam(2, [](int, int) { EXPECT_EQ(MeetAndCount(2), 1); });
}

TEST(ThreadPool, WorkerExceptionReachesCallerAndPoolSurvives) {
  SetNumThreads(3);
  const auto fail = [](int member, int) {
    if (member == 2) throw InvalidArgument("from a worker");
  };
  EXPECT_THROW(RunTeam(3, fail), InvalidArgument);
  EXPECT_EQ(MeetAndCount(3), 3);
}

TEST(ThreadPool, MembersRoundToNearestAndCallerKeepsItsMode) {
  SetNumThreads(6);
  std::fesetround(FE_UPWARD);
  const auto add_tiny = [] {
    const volatile float tiny = 1e-20F;
    const volatile float sum = 1.0F + tiny;
    return sum;
  };
  RunTeam(6, [&](int, int) { EXPECT_EQ(add_tiny(), 1.0F); });
  EXPECT_GT(add_tiny(), 1.0F);
  std::fesetround(FE_TONEAREST);
}

TEST(ThreadPool, ConcurrentCallersEachGetAWholeTeam) {
  SetNumThreads(3);
  std::vector<std::jthread> callers(4);
  for (std::jthread& caller : callers) {
    caller = std::jthread([] {
      for (int call = 0; call < 200; ++call) {
        const int members = MeetAndCount(3);
        EXPECT_TRUE(members == 1 || members == 3) << members;
      }
    });
  }
}

TEST(ThreadPool, ForkedChildGetsNewWorkers) {
  SetNumThreads(2);
  ASSERT_EQ(MeetAndCount(2), 2);
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    _exit(MeetAndCount(2));
  }
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == 2) << status;
}

}  // namespace
}  // namespace asctwin
