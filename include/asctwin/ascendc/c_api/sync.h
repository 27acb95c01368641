// The C spelling of flags, mutexes and barriers, where a pipe is an argument.
#pragma once

#include "asctwin/ascendc/compat/core_builtins.h"
#include "asctwin/ascendc/simt/builtins.h"
#include "asctwin/ascendc/sync/pipes.h"
#include "asctwin/ascendc/system/registers.h"

#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_AIC ASCEND_IS_AIC

namespace asctwin::intrinsics {
inline namespace ASCTWIN_ABI {

ASCTWIN_INLINE void asc_init() { AscendC::InitSocState(); }
ASCTWIN_INLINE void asc_sync() { AscendC::PipeBarrier<PIPE_ALL>(); }

ASCTWIN_INLINE void asc_sync_vec() { asc_sync(); }
ASCTWIN_INLINE void asc_sync_pipe(pipe_t pipe) { pipe_barrier(pipe); }
ASCTWIN_INLINE void asc_sync_data_barrier(mem_dsb_t memory) { dsb(memory); }
ASCTWIN_INLINE void asc_sync_notify(pipe_t from, pipe_t to, int32_t id) { set_flag(from, to, id); }
ASCTWIN_INLINE void asc_sync_wait(pipe_t from, pipe_t to, int32_t id) { wait_flag(from, to, id); }

// Every pipe waits for that one.
ASCTWIN_API_INLINE void asc_sync_mte2(int id) {
  ASCTWIN_ENTER();
  RequireEventId("asc_sync_mte2: the ID", id);
  ASCTWIN_TRACE(Wait, device::Pipe::kMte2, device::Pipe::kAll);
}
ASCTWIN_API_INLINE void asc_sync_mte3(int id) {
  ASCTWIN_ENTER();
  RequireEventId("asc_sync_mte3: the ID", id);
  ASCTWIN_TRACE(Wait, device::Pipe::kMte3, device::Pipe::kAll);
}

ASCTWIN_API_INLINE void asc_lock(pipe_t pipe, uint8_t id) {
  ASCTWIN_ENTER();
  RequireMutexId("asc_lock: the ID", id);
  const device::Pipe single = c_api::SinglePipe(pipe);
  ASCTWIN_TRACE(Lock, single, id);
}

ASCTWIN_API_INLINE void asc_unlock(pipe_t pipe, uint8_t id) {
  ASCTWIN_ENTER();
  RequireMutexId("asc_unlock: the ID", id);
  const device::Pipe single = c_api::SinglePipe(pipe);
  ASCTWIN_TRACE(Unlock, single, id);
}

// Each pair is CrossCoreSetFlag and CrossCoreWaitFlag in one mode.
#define ASCTWIN_CROSS_CORE_PAIR(scope, mode)                                         \
  ASCTWIN_API void asc_sync_##scope##_arrive(pipe_t pipe, int64_t id) {              \
    ASCTWIN_ENTER();                                                                 \
    core_sync::SetCrossCoreFlag(mode, PipeNamed(pipe), static_cast<uint16_t>(id));   \
  }                                                                                  \
  ASCTWIN_API void asc_sync_##scope##_wait(pipe_t pipe, int64_t id) {                \
    ASCTWIN_ENTER();                                                                 \
    core_sync::AwaitCrossCoreFlag(mode, PipeNamed(pipe), static_cast<uint16_t>(id)); \
  }
ASCTWIN_CROSS_CORE_PAIR(inter, 0)
ASCTWIN_CROSS_CORE_PAIR(subblock, 1)
ASCTWIN_CROSS_CORE_PAIR(block, 2)
ASCTWIN_CROSS_CORE_PAIR(intra, 4)
#undef ASCTWIN_CROSS_CORE_PAIR

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::intrinsics
