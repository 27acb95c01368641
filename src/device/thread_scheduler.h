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
#include "asctwin/device/fiber.h"
#include "asctwin/device/threads.h"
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
  bool IsOnStack(const void* address) const;
  const Fiber* fiber() const { return fiber_ ? &*fiber_ : nullptr; }

  Nesting nesting;

 private:
  // Kept only for a thread that has waited.
  struct Thread {
    std::vector<uint8_t> frames;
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
    bool advanced = false;  // Whether any thread did more than spin in this round.
    bool owes_cores_a_turn = false;
    int at_barrier = 0;
  };

  static void RunNewThreads(void* scheduler);
  void RunRows();
  void PublishCall() const;
  void CountAsStarted(uint32_t threads);

  bool RunNext();
  void RunUntilWait(int first_thread);
  void MakeReady(int thread);
  void SettleWarp(int index);
  bool OpenBarrier();

  int PrepareToWait();
  void Wait();
  std::optional<int> FirstWaitingThread() const;
  std::string WhereIs(int thread) const;
  void DescribeDeadlock(int blamed);

  Core& core_;
  Call call_;
  std::optional<Fiber> fiber_;
  const void* stack_top_ = nullptr;
  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  std::vector<int> ready_;  // Taken from the back.
  std::vector<int> spinning_;
  std::string deadlock_;

  Dim3 stored_position_;
  uint32_t stored_row_end_ = 0;
};

}  // namespace asctwin::device
