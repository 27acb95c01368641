// A second observer turns batches off, so each random kernel can be judged both ways.
#include <random>

#include "ascendc/simt/simt_test.h"
#include "asctwin/base/error.h"
#include "checks/checker.h"
#include "checks/verdict.h"

namespace asctwin::testing::screens {
namespace {

constexpr unsigned kThreads = 96;
constexpr int kBlocks = 2;
constexpr int kValues = 2 * kBlocks * kThreads;

enum Act { kRead, kWrite, kAdd, kBarrier, kShuffle, kFence, kActs };
enum Target { kUb, kGm, kFreshGm, kTargets };

// Every thread takes each step, at its own index.
struct Step {
  Act act;
  Target target;
  int width;
  int stride;
  int shift;
  int stray_thread;  // Goes somewhere else, which may be out of bounds.
  int stray_index;
};

std::vector<Step> RandomSteps(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  std::vector<Step> steps(2 + below(8));
  for (Step& step : steps) {
    step = {static_cast<Act>(below(2) == 0 ? below(kAdd) : below(kActs)),
            static_cast<Target>(below(kTargets)),
            below(3),
            1 + below(2),
            below(4) == 0 ? below(40) : 0,
            below(3 * kThreads),
            below(kValues + 30)};
  }
  return steps;
}

template <class T>
[[gnu::noinline]] int64_t Touch(Act act, void* memory, int index) {
  T* const value = static_cast<T*>(memory) + index;
  if (act == kRead) return *value;
  if (act == kWrite) return *value = static_cast<T>(threadIdx.x + uint64_t{100} * blockIdx.x);
  return asc_atomic_add(static_cast<uint32_t*>(memory) + index, 1);
}

class AccessCounter final : public device::Observer {
 public:
  void OnAccess(device::Core&, const device::Access&) override { ++accesses; }
  int64_t accesses = 0;
};

struct Verdict {
  std::vector<std::string> findings;
  int64_t touches = 0;
};

Verdict Judge(const std::vector<Step>& steps, AccessCounter* counter) {
  const GmArray<uint64_t> gm(kValues), fresh(kValues, device::GmContents::kUninitialized);
  Verdict verdict;
  const auto thread = [&] {
    void* const targets[] = {device::StaticUbArray(&kThreads, kValues * 8, 8), gm.data(),
                             fresh.data()};
    for (const Step& step : steps) {
      const int rank = static_cast<int>(blockIdx.x * kThreads + threadIdx.x);
      const int index = rank == step.stray_thread ? step.stray_index
                                                  : (rank * step.stride + step.shift) % kValues;
      constexpr std::array kTouches{Touch<uint8_t>, Touch<uint32_t>, Touch<uint64_t>};
      if (step.act == kBarrier) asc_syncthreads();
      if (step.act == kShuffle) asc_shfl(1, 0);
      if (step.act == kFence) asc_threadfence();
      if (step.act > kAdd) continue;
      kTouches[step.width](step.act, targets[step.target], index);
      ++verdict.touches;
    }
  };
  const auto checker = checks::Checker::Make();
  std::vector<device::Observer*> observers{checker.get()};
  if (counter != nullptr) observers.push_back(counter);
  const auto failure = device::Launch(
      {.blocks = kBlocks}, [&] { RunBlock(kThreads, thread); }, observers);
  for (const checks::RawFinding& finding : checker->Finish(failure)) {
    // Of a core's own unordered accesses to a byte, either may be the one that is remembered.
    const bool may_name_another = finding.fault == Fault::kCoreRace;
    const auto site = reinterpret_cast<intptr_t>(finding.stack[0]);
    verdict.findings.push_back(
        may_name_another ? asctwin::Concat("core-race at ", site)
                         : asctwin::Concat(finding.count, " at ", site, ": ", finding.message));
  }
  std::ranges::sort(verdict.findings);
  verdict.findings.erase(std::unique(verdict.findings.begin(), verdict.findings.end()),
                         verdict.findings.end());
  return verdict;
}

TEST(ThreadScreensTest, BatchesChangeNoFinding) {
  SKIP_WITHOUT_HOOKS();
  constexpr unsigned kKernels = 400;
  unsigned clean = 0;
  for (unsigned seed = 0; seed < kKernels; ++seed) {
    const std::vector<Step> steps = RandomSteps(seed);
    AccessCounter counter;
    const Verdict singly = Judge(steps, &counter);
    ASSERT_EQ(counter.accesses, singly.touches) << seed;
    ASSERT_EQ(Judge(steps, nullptr).findings, singly.findings) << seed;
    clean += singly.findings.empty() ? 1 : 0;
  }
  EXPECT_GT(clean, kKernels / 50);
  EXPECT_LT(clean, kKernels / 2);
}

}  // namespace
}  // namespace asctwin::testing::screens
