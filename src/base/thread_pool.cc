#include "asctwin/base/thread_pool.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <deque>
#include <exception>
#include <string_view>
#include <system_error>
#include <thread>

#include "asctwin/base/error.h"
#include "asctwin/base/float_mode.h"

namespace asctwin {
namespace {

using Task = FunctionRef<void(int, int)>;

// Back-to-back calls find their worker awake; an idle pool sleeps.
constexpr std::chrono::microseconds kSpinTime{50};

void AwaitValue(const std::atomic<int>& state, int wanted) {
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  for (int seen = state.load(); seen != wanted; seen = state.load()) {
    if (std::chrono::steady_clock::now() > deadline) state.wait(seen);
  }
}

class Pool {
 public:
  bool TryAcquire() { return !busy_.exchange(true); }

  // Needs TryAcquire(), and releases the pool.
  void Run(int wanted, Task task) {
    team_size_ = Hire(wanted - 1) + 1;
    task_ = &task;
    failed_ = false;
    unfinished_ = team_size_ - 1;
    for (int worker = 0; worker < team_size_ - 1; ++worker) {
      has_work_[worker] = 1;
      has_work_[worker].notify_one();
    }
    RunMember(0);
    AwaitValue(unfinished_, 0);
    const std::exception_ptr failure = std::exchange(failure_, nullptr);
    busy_ = false;
    if (failure) std::rethrow_exception(failure);
  }

 private:
  // Returns how many workers are at hand: fewer than asked if the system refuses a thread.
  int Hire(int workers) {
    while (std::ssize(has_work_) < workers) {
      std::atomic<int>& has_work = has_work_.emplace_back(0);
      try {
        std::thread(&Pool::Work, this, std::ref(has_work), has_work_.size()).detach();
      } catch (const std::system_error&) {
        has_work_.pop_back();
        return static_cast<int>(has_work_.size());
      }
    }
    return workers;
  }

  void Work(std::atomic<int>& has_work, int member) {
    for (;;) {
      AwaitValue(has_work, 1);
      has_work = 0;
      RunMember(member);
      if (--unfinished_ == 0) unfinished_.notify_one();
    }
  }

  void RunMember(int member) {
    const ScopedFloatMode float_mode;
    try {
      (*task_)(member, team_size_);
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  std::atomic<bool> busy_{false};
  std::deque<std::atomic<int>> has_work_;
  const Task* task_ = nullptr;
  int team_size_ = 1;
  std::atomic<int> unfinished_{0};
  std::atomic<bool> failed_{false};
  std::exception_ptr failure_;
};

// Never destroyed: its workers outlive main(), and a forked child has none to join.
Pool* pool = [] {
  pthread_atfork(nullptr, nullptr, [] { pool = new Pool; });
  return new Pool;
}();

std::atomic<int> configured_threads{0};

int DefaultThreads() {
  if (const char* setting = std::getenv("ASCTWIN_NUM_THREADS"); setting && *setting) {
    const std::string_view text = setting;
    int threads = 0;
    const char* end = std::from_chars(text.begin(), text.end(), threads).ptr;
    if (end != text.end() || threads < 1 || threads > kMaxThreads) {
      throw InvalidArgument(
          Concat("ASCTWIN_NUM_THREADS is '", text, "'; expected a number from 1 to ", kMaxThreads));
    }
    return threads;
  }
  cpu_set_t allowed;
  const int cpus = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? CPU_COUNT(&allowed)
                       : static_cast<int>(std::thread::hardware_concurrency());
  return std::clamp(cpus, 1, kMaxThreads);
}

}  // namespace

int NumThreads() {
  if (configured_threads == 0) configured_threads = DefaultThreads();
  return configured_threads;
}

void SetNumThreads(int threads) {
  if (threads < 1 || threads > kMaxThreads) {
    throw InvalidArgument(
        Concat("set_num_threads: got ", threads, "; expected a number from 1 to ", kMaxThreads));
  }
  configured_threads = threads;
}

void RunTeam(int wanted, Task task) {
  wanted = std::min(wanted, NumThreads());
  if (wanted > 1 && pool->TryAcquire()) return pool->Run(wanted, task);
  const ScopedFloatMode float_mode;
  task(0, 1);
}

}  // namespace asctwin
