// A core's SIMT threads. They take turns, and each runs until it ends or waits.
#pragma once

#include <cstdint>

#include "asctwin/arch/generations.h"

// The thread-local variables that kernels read have fixed symbols, so that a kernel can declare
// them under the vendor's names, and as constants. The library alone sets them.
#define ASCTWIN_THREAD_LOCAL(symbol) \
  __asm__("asctwin_" #symbol) __attribute__((tls_model("initial-exec")))

namespace asctwin::device {

inline constexpr int kWarpSize =
    arch::MostOfAny([](const arch::Generation& chip) { return chip.simt.warp_threads; });
inline constexpr int kMaxBlockThreads =
    arch::MostOfAny([](const arch::Generation& chip) { return chip.simt.block_threads; });

struct Dim3 {
  constexpr Dim3(unsigned first = 1, unsigned second = 1, unsigned third = 1)
      : x(first), y(second), z(third) {}

  unsigned x, y, z;
};

// Stops at the largest int64_t.
constexpr int64_t Volume(Dim3 extent) {
  int64_t volume = 0;
  return __builtin_mul_overflow(uint64_t{extent.x} * extent.y, extent.z, &volume) ? INT64_MAX
                                                                                  : volume;
}

// Runs the threads of one row from `first_x`, for as long as x is below `row_end`.
using RowFunction = void (*)(const void* closure, uint32_t first_x);
extern __thread uint32_t row_end ASCTWIN_THREAD_LOCAL(row_end);

// Returns when every thread has. The launch's blocks are laid out as `grid`.
void RunThreads(Dim3 grid, Dim3 threads, RowFunction run_row, const void* closure);

// The running thread's linear index in its block, or -1.
int RunningThread();

// Ends the launch: the running function allows at most `bound` threads, or has none.
[[noreturn]] void FailLaunchBound(int bound);

bool IsOnThreadStack(const void* address);

// Holds the thread until the whole block is at this barrier, which `line` identifies.
void AwaitBlock(int line);

// Lets the other threads, and the other cores, run. Does nothing outside a kernel.
void LetOthersRun();
// What is left of the running thread's turn. Acts that it might repeat until another thread does
// something use it up.
extern __thread int32_t turn_left ASCTWIN_THREAD_LOCAL(turn_left);

// Combines `values[lane]` for each of `lanes`.
using WarpFold = uint64_t (*)(const uint64_t* values, uint32_t lanes);

// One lane's part in a warp operation.
struct WarpStep {
  int line = 0;
  // The lanes that must come. With none, those that are at the same place take part.
  uint32_t members = 0;
  uint64_t value = 0;
  // The result is `fold` of all values or, without one, the value of lane `source`.
  WarpFold fold = nullptr;
  int source = 0;
};

// What a shuffle reads from a lane that takes no part: NaN as a float, and -1 as an integer.
inline constexpr uint64_t kAbsentLaneValue = ~uint64_t{0};

// Holds the thread until no lane of its warp can go further, and returns its result.
uint64_t MeetWarp(const WarpStep& step);

// The statements that a thread is inside, of those in which lanes may part ways.
struct Nesting {
  int depth = 0;
  uint32_t path = 0;  // A hash of which they are.

  bool operator==(const Nesting&) const = default;
};

// These enclose such a statement, which has a positive number. Lanes go on together from its end.
// Neither does anything outside a SIMT thread.
Nesting EnterDivergence(int statement);
void Reconverge(int statement, Nesting outside);

}  // namespace asctwin::device
