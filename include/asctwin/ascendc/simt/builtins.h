// What SIMT code has without any include, and what the compile driver's rewriting calls.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/arch/target.h"
#include "asctwin/device/events.h"
#include "asctwin/device/thread_memory.h"
#include "asctwin/device/threads.h"

// The compile driver defines these two as themselves, and turns them into RequireLaunchBound.
#ifndef __simt_vf__
#define __simt_vf__
#endif
#ifndef __launch_bounds__
#define __launch_bounds__(threads)
#endif
#define LAUNCH_BOUND(threads) __launch_bounds__(threads)
#define __simt_callee__ __aicore__
#define __callee__ __aicore__

using dim3 = asctwin::device::Dim3;

// Whenever a function runs, these have the values that they had when it began. As constants they
// stay in registers, and the checker is spared their loads.
#if ASCTWIN_CHECKED
extern __thread const dim3 threadIdx ASCTWIN_THREAD_LOCAL(thread_position);
#else
extern __thread dim3 threadIdx ASCTWIN_THREAD_LOCAL(thread_position);  // Set by RunRow's loop.
#endif
extern __thread const dim3 blockDim ASCTWIN_THREAD_LOCAL(block_extent);
extern __thread const dim3 blockIdx ASCTWIN_THREAD_LOCAL(block_position);
extern __thread const dim3 gridDim ASCTWIN_THREAD_LOCAL(grid_extent);
extern __thread const int64_t block_idx ASCTWIN_THREAD_LOCAL(block_index);
extern __thread const int64_t block_num ASCTWIN_THREAD_LOCAL(block_count);
inline constexpr int32_t warpSize = asctwin::device::kWarpSize;

namespace asctwin::simt {

// Zero outside a SIMT call.
extern __thread const uint32_t thread_count ASCTWIN_THREAD_LOCAL(thread_count);

// As a default argument, `ASCTWIN_CALLER` is the line of the call.
enum class Line : int {};
#define ASCTWIN_CALLER ::asctwin::simt::Line(__builtin_LINE())

// How much of a thread's turn each act takes. The likelier it is a wait, the more.
enum TurnCost : int32_t { kOrdinaryAccess = 1, kLoopTurn = 8, kNothingChanged = 64 };

inline namespace ASCTWIN_ABI {

ASCTWIN_INLINE uint32_t ThreadRank() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

template <class Body>
__attribute__((flatten, no_sanitize("thread"))) void RunRow(const void* closure,
                                                            [[maybe_unused]] uint32_t x) {
#if ASCTWIN_CHECKED
  (*static_cast<const Body*>(closure))();
#else
  // No store of the kernel's can change a copy, so the arguments stay in registers.
  const Body body = *static_cast<const Body*>(closure);
  do {
    threadIdx.x = x;
    body();
  } while (++x < device::row_end);
#endif
}

// Inlined into RunRow, as clang would have it, the kernel's code would lose the checker's hooks.
template <class Call, class... Arguments>
__attribute__((noinline)) void CallWithHooks(Call call, Arguments... arguments) {
  call(arguments...);
}

// Calls `call(arguments...)` once for each thread.
template <class Call, class... Arguments>
ASCTWIN_INLINE void RunThreads(dim3 grid, dim3 threads, Call call, Arguments... arguments) {
  const VectorScope scope;
  const auto body = [=]() __attribute__((always_inline)) {
    ASCTWIN_CHECKED ? CallWithHooks(call, arguments...) : void(call(arguments...));
  };
  device::RunThreads(grid, threads, RunRow<decltype(body)>, &body);
}

// The first statement of a function that threads start in, or may.
template <int64_t kBound, bool kNeedsThreads>
ASCTWIN_INLINE void RequireLaunchBound() {
  static_assert(1 <= kBound && kBound <= device::kMaxBlockThreads, "a launch bound is 1 to 2048");
  if (kNeedsThreads ? thread_count - 1 >= kBound : thread_count > kBound) {
    device::FailLaunchBound(kBound);
  }
}

ASCTWIN_API_INLINE void SpendTurn(TurnCost amount) {
  if ((device::turn_left -= amount) < 0) [[unlikely]] {
    device::LetOthersRun();
  }
}

// In the condition of a loop that may be polling volatile memory.
constexpr void CountLoopTurn() {
  if (!std::is_constant_evaluated()) SpendTurn(kLoopTurn);
}

ASCTWIN_API void NoteArithmeticHere(device::ThreadArithmetic arithmetic) {
  device::Core* const core = device::current_core;
  if (core != nullptr && core->arithmetic_observer != nullptr) [[unlikely]]
    device::TraceThreadArithmetic(*core, __builtin_return_address(0), arithmetic);
}

// Starts a stretch of a thread's code, for the timing model.
[[gnu::always_inline]] constexpr void NoteArithmetic(uint16_t plain, uint16_t slow,
                                                     uint16_t divisions, uint16_t series) {
  if (kChecked && !std::is_constant_evaluated())
    NoteArithmeticHere({plain, slow, divisions, series});
}

// Follows the declaration of a local array that has no initializer.
template <class T>
[[gnu::always_inline]] constexpr void MarkArrayUnwritten(T* array, [[maybe_unused]] size_t bytes) {
  if constexpr (kChecked && std::is_trivially_default_constructible_v<T> &&
                !std::is_volatile_v<T>) {
    if (!std::is_constant_evaluated())
      device::MarkArrayUnwritten(const_cast<std::remove_cv_t<T>*>(array), bytes);
  }
}

// Lives for a statement that holds a warp operation.
class Divergence {
 public:
  ASCTWIN_INLINE constexpr explicit Divergence(int statement) : statement_(statement) {
    if (!std::is_constant_evaluated()) outside_ = device::EnterDivergence(statement);
  }
  ASCTWIN_INLINE constexpr ~Divergence() {
    if (!std::is_constant_evaluated()) device::Reconverge(statement_, outside_);
  }
  Divergence(const Divergence&) = delete;
  Divergence& operator=(const Divergence&) = delete;

 private:
  int statement_;
  device::Nesting outside_;
};

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::simt

// The home of the vendor's global functions, which need the inline namespace.
namespace asctwin::intrinsics {}
using namespace asctwin::intrinsics;
