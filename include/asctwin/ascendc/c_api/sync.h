// The C spelling of flags, mutexes and barriers, where a pipe is an argument.
#pragma once

#include "asctwin/ascendc/simt/builtins.h"
#include "asctwin/ascendc/sync/pipes.h"
#include "asctwin/ascendc/system/registers.h"

#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_AIC ASCEND_IS_AIC

enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

namespace asctwin::c_api {
inline namespace ASCTWIN_ABI {

ASCTWIN_INLINE device::Pipe SinglePipe(pipe_t pipe) {
  if (pipe == PIPE_S) return kPipeOf<PIPE_S>;
  if (pipe == PIPE_V) return kPipeOf<PIPE_V>;
  if (pipe == PIPE_MTE2) return kPipeOf<PIPE_MTE2>;
  if (pipe == PIPE_MTE3) return kPipeOf<PIPE_MTE3>;
  device::Fail(device::Fault::kInvalidArgument,
               "the pipe is number %d; expected PIPE_S, PIPE_V, PIPE_MTE2 or PIPE_MTE3", pipe);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::c_api

namespace asctwin::intrinsics {
inline namespace ASCTWIN_ABI {

ASCTWIN_INLINE void asc_init() { AscendC::InitSocState(); }
ASCTWIN_INLINE void asc_sync() { AscendC::PipeBarrier<PIPE_ALL>(); }

ASCTWIN_API_INLINE void asc_sync_pipe(pipe_t pipe) {
  ASCTWIN_ENTER();
  if (pipe == PIPE_ALL) return asc_sync();
  if (pipe == PIPE_S) {
    device::Fail(device::Fault::kInvalidArgument, "asc_sync_pipe does not take PIPE_S");
  }
  const device::Pipe single = c_api::SinglePipe(pipe);
  ASCTWIN_EMIT(OnPipeBarrier, single);
}

ASCTWIN_INLINE void asc_sync_data_barrier(mem_dsb_t memory) {
  if (memory == DSB_UB) return AscendC::DataSyncBarrier<AscendC::MemDsbT::UB>();
  AscendC::DataSyncBarrier<AscendC::MemDsbT::ALL>();
}

#define ASCTWIN_FLAG(name, Event)                                    \
  ASCTWIN_API_INLINE void name(pipe_t from, pipe_t to, int32_t id) { \
    ASCTWIN_ENTER();                                                 \
    RequireInRange(#name ": the event ID", id, 0, kEventIds - 1);    \
    const device::Pipe first = c_api::SinglePipe(from);              \
    const device::Pipe second = c_api::SinglePipe(to);               \
    ASCTWIN_EMIT(Event, first, second, id);                          \
  }
ASCTWIN_FLAG(asc_sync_notify, OnSetFlag)
ASCTWIN_FLAG(asc_sync_wait, OnWaitFlag)
#undef ASCTWIN_FLAG

#define ASCTWIN_MUTEX(name, Event)                          \
  ASCTWIN_API_INLINE void name(pipe_t pipe, uint8_t id) {   \
    ASCTWIN_ENTER();                                        \
    RequireInRange(#name ": the ID", id, 0, kMutexIds - 1); \
    const device::Pipe single = c_api::SinglePipe(pipe);    \
    ASCTWIN_EMIT(Event, single, id);                        \
  }
ASCTWIN_MUTEX(asc_lock, OnLock)
ASCTWIN_MUTEX(asc_unlock, OnUnlock)
#undef ASCTWIN_MUTEX

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::intrinsics
