// The block barrier and the memory fences.
#pragma once

#include "asctwin/ascendc/simt/builtins.h"

namespace asctwin::intrinsics {
inline namespace ASCTWIN_ABI {

// Every thread of the block must reach this same call.
ASCTWIN_API_INLINE void asc_syncthreads(simt::Line line = ASCTWIN_CALLER) {
  ASCTWIN_ENTER();
  device::AwaitBlock(static_cast<int>(line));
}

// A block's threads share one host thread, so only the compiler could reorder their accesses.
ASCTWIN_API_INLINE void asc_threadfence_block() {
  ASCTWIN_ENTER();
  ASCTWIN_EMIT(OnFence);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  simt::SpendTurn(simt::kNothingChanged);
}

ASCTWIN_API_INLINE void asc_threadfence() {
  ASCTWIN_ENTER();
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  asc_threadfence_block();
}

ASCTWIN_INLINE void __syncthreads(simt::Line line = ASCTWIN_CALLER) { asc_syncthreads(line); }
ASCTWIN_INLINE void __sync_workitems(simt::Line line = ASCTWIN_CALLER) { asc_syncthreads(line); }
ASCTWIN_INLINE void __threadfence() { asc_threadfence(); }
ASCTWIN_INLINE void __threadfence_block() { asc_threadfence_block(); }

// No effect: it changes timing only. It belongs in loops that wait, so other threads get a turn.
ASCTWIN_INLINE void asc_nop() { simt::SpendTurn(simt::kNothingChanged); }

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::intrinsics
