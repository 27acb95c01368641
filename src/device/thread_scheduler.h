// Runs one core's SIMT calls.
//
// Threads run in a plain loop on one stack. When one waits, its frames (a few hundred bytes) are
// copied off that stack and a new loop starts with the next thread. A stack for each would take two
// memory mappings per thread, and 64 waiting blocks need four times as many as Linux allows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "asctwin/device/core.h"
#include "asctwin/device/threads.h"
#include "device/thread_stack.h"
#include "device/warp.h"

namespace asctwin::device {

class ThreadScheduler {
 public:
  explicit ThreadScheduler(Core& core) : core_(core) {}

  // Cores share the thread-local indices. Call these as this one starts and stops running.
  void LoadIndices();
  void StoreIndices();

  void Run(Dim3 grid, Dim3 extent, RowFunction run_row, const void* closure);

  // The rest is for the running thread.
  int count() const { return call_.count; }
  int RunningThread() const;
  void AwaitBlock(int line);
  uint64_t MeetWarp(const WarpStep& step);
  void LetOthersRun();
  bool IsOnStack(const void* address) const { return stack_->Holds(address); }
  const Fiber* fiber() const { return stack_ ? &stack_->fiber() : nullptr; }

  Nesting nesting;

 private:
  // Kept only for a thread that has waited.
  struct Thread {
    ThreadStack::Frames frames;
    Dim3 position;
    int barrier_line = 0;
  };

  struct Call {
    Dim3 grid;
    Dim3 extent;
    int count = 0;
    RowFunction run_row = nullptr;
    const void* closure = nullptr;

    int started = 0;
    Dim3 next_position{0, 0, 0};
    bool has_waited = false;
    int suspended = -1;     // The thread that has just left the stack to wait, if one has.
    bool advanced = false;  // Whether any thread did more than spin in this round.
    bool owes_cores_a_turn = false;
    int at_barrier = 0;
    int barrier_line = 0;  // Of the first thread there.
    bool at_two_barriers = false;
    int missed_line = 0;    // Of the last barrier that was opened without every thread.
    bool is_stuck = false;  // In a deadlock that no thread can go on from.
  };

  static void RunNewThreads(void* scheduler);
  void RunRows();
  void KeepThrown(const char* what);
  void PublishCall() const;
  void CountAsStarted(uint32_t threads);

  bool FindWork();
  int LoadNext();
  void AfterTurn(int first_thread);
  void MakeReady(int thread);
  void SettleWarp(int index);
  void OpenBarrier();

  int PrepareToWait();
  void BeginWaiting();
  void Wait(int thread);
  std::optional<int> FirstWaitingThread() const;
  std::string WhereIs(int thread) const;
  void DescribeDeadlock(int blamed);
  void ReportDeadlock();

  Core& core_;
  Call call_;
  std::optional<ThreadStack> stack_;
  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  std::vector<int> ready_;  // Taken from the back.
  std::vector<int> spinning_;
  std::string deadlock_;
  std::string thrown_;

  Dim3 stored_position_;
  uint32_t stored_row_end_ = 0;
};

}  // namespace asctwin::device
