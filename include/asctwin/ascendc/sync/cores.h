// Ordering between cores: barriers, flags and the scalar data cache.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/memory/tensors.h"
#include "asctwin/ascendc/sync/pipes.h"
#include "asctwin/ascendc/system/registers.h"
#include "asctwin/device/sync.h"

namespace asctwin {

// Rendezvous keys. The others are GM addresses, which are never this small.
inline constexpr uint64_t kSyncAllKey = 256;  // Cross-core flags have their IDs.

inline namespace ASCTWIN_ABI {

ASCTWIN_INLINE void Meet(const device::Rendezvous& rendezvous, device::Pipe trigger,
                         device::Pipe waiter) {
  device::Arrive(rendezvous, trigger);
  device::Await(rendezvous, waiter);
}

ASCTWIN_INLINE device::Rendezvous CrossCoreFlag(uint16_t id) {
  const uint64_t flags = device::CurrentChip().sync.cross_core_flags;
  return {"CrossCoreWaitFlag", id % flags, AscendC::GetBlockNum()};
}

// Each core has 32 bytes of the workspace for each event.
ASCTWIN_INLINE device::Rendezvous BlockFlag(const AscendC::GlobalTensor<int32_t>& workspace,
                                            int32_t block, int32_t event) {
  RequireInRange("IBSet or IBWait: the block index", block, 0, AscendC::GetBlockNum() - 1);
  const int32_t* flag = workspace.GetPhyAddr((AscendC::GetBlockNum() * event + block) * 8 + 1);
  return {"IBWait", reinterpret_cast<uint64_t>(flag), 1};
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin

namespace AscendC {

struct SyncAllConfig {
  pipe_t triggerPipe;
  pipe_t waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

inline namespace ASCTWIN_ABI {

template <bool kVectorOnly = true, SyncAllConfig kConfig = DEFAULT_SYNC_ALL_CONFIG>
ASCTWIN_API void SyncAll() {
  static_assert(kVectorOnly, "SyncAll<false> waits for cube cores, which asctwin lacks");
  ASCTWIN_ENTER();
  asctwin::Meet({"SyncAll", asctwin::kSyncAllKey, GetBlockNum()},
                asctwin::kPipeOf<kConfig.triggerPipe>, asctwin::kPipeOf<kConfig.waitPipe>);
}

// The software form. It waits like the hardware one, and leaves both workspaces as they are.
template <bool kVectorOnly = true>
ASCTWIN_API void SyncAll(const GlobalTensor<int32_t>& gm_workspace, const LocalTensor<int32_t>&,
                         int32_t used_cores = 0) {
  ASCTWIN_ENTER();
  asctwin::RequireInRange("SyncAll: usedCores", used_cores, 0, GetBlockNum());
  asctwin::Meet({"SyncAll", reinterpret_cast<uint64_t>(gm_workspace.GetPhyAddr()),
                 used_cores == 0 ? GetBlockNum() : used_cores},
                asctwin::device::Pipe::kAll, asctwin::device::Pipe::kAll);
}

template <uint8_t kMode, pipe_t kPipe>
ASCTWIN_API void CrossCoreSetFlag(uint16_t id) {
  static_assert(kMode == 0, "CrossCoreSetFlag modes 1, 2 and 4 need a kernel with cube cores");
  ASCTWIN_ENTER();
  asctwin::device::Arrive(asctwin::CrossCoreFlag(id), asctwin::kPipeOf<kPipe>);
}

template <uint8_t kMode = 0, pipe_t kPipe = PIPE_S>
ASCTWIN_API void CrossCoreWaitFlag(uint16_t id) {
  static_assert(kMode == 0, "CrossCoreWaitFlag modes 1, 2 and 4 need a kernel with cube cores");
  ASCTWIN_ENTER();
  asctwin::device::Await(asctwin::CrossCoreFlag(id), asctwin::kPipeOf<kPipe>);
}

template <bool kVectorOnly = true>
ASCTWIN_API void IBSet(const GlobalTensor<int32_t>& gm_workspace, const LocalTensor<int32_t>&,
                       int32_t block, int32_t event) {
  ASCTWIN_ENTER();
  asctwin::device::Arrive(asctwin::BlockFlag(gm_workspace, block, event),
                          asctwin::device::Pipe::kAll);
}

template <bool kVectorOnly = true>
ASCTWIN_API void IBWait(const GlobalTensor<int32_t>& gm_workspace, const LocalTensor<int32_t>&,
                        int32_t block, int32_t event) {
  ASCTWIN_ENTER();
  asctwin::device::Await(asctwin::BlockFlag(gm_workspace, block, event),
                         asctwin::device::Pipe::kAll);
}

// Scalars reach GM directly here, so there is nothing to write back. A kernel that polls through a
// raw pointer calls this on each turn, which lets the other cores run.
template <class T, CacheLine kLines, DcciDst kTarget = DcciDst::CACHELINE_OUT>
ASCTWIN_API void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor) {
  ASCTWIN_ENTER();
  ASCTWIN_EMIT(OnFence);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  asctwin::device::YieldIfPolling(asctwin::device::CurrentCore(), tensor.GetPhyAddr());
}

template <class T, CacheLine kLines, DcciDst kTarget>
void DataCacheCleanAndInvalid(const LocalTensor<T>&) {}

template <class T>
void DataCachePreload(const GlobalTensor<uint64_t>&, T) {}

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
