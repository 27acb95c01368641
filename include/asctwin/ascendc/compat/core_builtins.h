// The compiler's built-ins for a core's pipes, caches and numbers. Each acts as the documented
// function that it stands for.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/memory/atomics.h"
#include "asctwin/ascendc/simt/builtins.h"
#include "asctwin/ascendc/sync/cores.h"

enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

namespace asctwin::c_api {
inline namespace ASCTWIN_ABI {

ASCTWIN_INLINE device::Pipe SinglePipe(pipe_t pipe) {
  if (PipeNamed(pipe) != device::Pipe::kAll) return PipeNamed(pipe);
  device::Fail(device::Fault::kInvalidArgument,
               "the pipe is number %d; expected a single one, such as PIPE_V or PIPE_MTE2", pipe);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::c_api

namespace asctwin::intrinsics::inline ASCTWIN_ABI {

enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

ASCTWIN_API_INLINE void pipe_barrier(pipe_t pipe) {
  ASCTWIN_ENTER();
  if (pipe == PIPE_ALL) return AscendC::PipeBarrier<PIPE_ALL>();
  if (pipe == PIPE_S) {
    device::Fail(device::Fault::kInvalidArgument, "a barrier does not take PIPE_S");
  }
  const device::Pipe single = c_api::SinglePipe(pipe);
  ASCTWIN_TRACE(Wait, single, single);
}

ASCTWIN_INLINE void dsb(mem_dsb_t memory) {
  if (memory == DSB_UB) return AscendC::DataSyncBarrier<AscendC::MemDsbT::UB>();
  AscendC::DataSyncBarrier<AscendC::MemDsbT::ALL>();
}

ASCTWIN_API_INLINE void set_flag(pipe_t from, pipe_t to, int32_t id) {
  ASCTWIN_ENTER();
  RequireEventId("the event ID", id);
  const device::Pipe signaller = c_api::SinglePipe(from), waiter = c_api::SinglePipe(to);
  ASCTWIN_TRACE(SetFlag, signaller, waiter, id);
}

ASCTWIN_API_INLINE void wait_flag(pipe_t from, pipe_t to, int32_t id) {
  ASCTWIN_ENTER();
  RequireEventId("the event ID", id);
  const device::Pipe signaller = c_api::SinglePipe(from), waiter = c_api::SinglePipe(to);
  ASCTWIN_TRACE(WaitFlag, signaller, waiter, id);
}

ASCTWIN_API void dcci(const void* address, uint64_t lines, uint64_t target = CACHELINE_OUT) {
  ASCTWIN_ENTER();
  if (target == CACHELINE_UB) return;
  AscendC::GlobalTensor<uint8_t> line;
  line.SetGlobalBuffer(static_cast<uint8_t*>(const_cast<void*>(address)));
  if (lines == SINGLE_CACHE_LINE) {
    AscendC::DataCacheCleanAndInvalid<uint8_t, AscendC::CacheLine::SINGLE_CACHE_LINE>(line);
  } else {
    AscendC::DataCacheCleanAndInvalid<uint8_t, AscendC::CacheLine::ENTIRE_DATA_CACHE>(line);
  }
}

ASCTWIN_INLINE int64_t get_subblockid() { return AscendC::GetSubBlockIdx(); }
ASCTWIN_INLINE int64_t get_subblockdim() { return AscendC::GetSubBlockNum(); }

// The address of that offset in UB.
ASCTWIN_API uint64_t get_imm(uint64_t offset) {
  return reinterpret_cast<uint64_t>(device::CurrentCore().ub().base) + offset;
}

ASCTWIN_INLINE void set_atomic_none() { AscendC::DisableDmaAtomic(); }

}  // namespace asctwin::intrinsics::inline ASCTWIN_ABI
