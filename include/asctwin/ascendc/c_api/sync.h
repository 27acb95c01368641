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

ASCTWIN_INLINE device::Edge Flag(const char* id_name, pipe_t from, pipe_t to, int32_t id) {
  RequireEventId(id_name, id);
  return device::FlagEdge(SinglePipe(from), SinglePipe(to), id);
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
  ASCTWIN_TRACE(Wait, single, single);
}

ASCTWIN_INLINE void asc_sync_data_barrier(mem_dsb_t memory) {
  if (memory == DSB_UB) return AscendC::DataSyncBarrier<AscendC::MemDsbT::UB>();
  AscendC::DataSyncBarrier<AscendC::MemDsbT::ALL>();
}

ASCTWIN_API_INLINE void asc_sync_notify(pipe_t from, pipe_t to, int32_t id) {
  ASCTWIN_ENTER();
  const device::Edge flag = c_api::Flag("asc_sync_notify: the event ID", from, to, id);
  ASCTWIN_TRACE(Signal, flag);
}

ASCTWIN_API_INLINE void asc_sync_wait(pipe_t from, pipe_t to, int32_t id) {
  ASCTWIN_ENTER();
  const device::Edge flag = c_api::Flag("asc_sync_wait: the event ID", from, to, id);
  ASCTWIN_TRACE(Edge, flag);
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

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::intrinsics
