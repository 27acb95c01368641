// Ordering between cores: barriers, flags and the scalar data cache.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/memory/tensors.h"
#include "asctwin/ascendc/sync/pipes.h"
#include "asctwin/ascendc/system/registers.h"
#include "asctwin/device/sync.h"

// These check a call's arguments and workspaces against the reference, and then meet. They leave
// the workspaces' values as they are.
namespace asctwin::core_sync {

using device::Endpoint, device::Pipe;

void SyncVectorCores(Pipe trigger, Pipe waiter);
void SyncBothKinds();
void SyncThroughWorkspace(const Endpoint& gm, const Endpoint& ub, int64_t used_cores);
void SetCrossCoreFlag(int mode, Pipe pipe, int id);
void AwaitCrossCoreFlag(int mode, Pipe pipe, int id);
void HandOff(const Endpoint& gm, const Endpoint& ub, int32_t block, int32_t event);
void AwaitHandOff(const Endpoint& gm, const Endpoint& ub, int32_t block, int32_t event);

// Each core has its turn after the one before.
void PrepareTurns(const Endpoint& gm, const Endpoint& ub);
void AwaitTurn(const Endpoint& gm);
void PassTurn(const Endpoint& gm);

}  // namespace asctwin::core_sync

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
  ASCTWIN_ENTER();
  if constexpr (kVectorOnly) {
    asctwin::core_sync::SyncVectorCores(asctwin::kPipeOf<kConfig.triggerPipe>,
                                        asctwin::kPipeOf<kConfig.waitPipe>);
  } else {
    asctwin::core_sync::SyncBothKinds();
  }
}

// The software form.
template <bool kVectorOnly = true>
ASCTWIN_API void SyncAll(const GlobalTensor<int32_t>& gm_workspace,
                         const LocalTensor<int32_t>& ub_workspace, int32_t used_cores = 0) {
  ASCTWIN_ENTER();
  asctwin::core_sync::SyncThroughWorkspace(gm_workspace.endpoint(), ub_workspace.endpoint(),
                                           used_cores);
}

template <uint8_t kMode, pipe_t kPipe>
ASCTWIN_API void CrossCoreSetFlag(uint16_t id) {
  ASCTWIN_ENTER();
  asctwin::core_sync::SetCrossCoreFlag(kMode, asctwin::kPipeOf<kPipe>, id);
}

template <uint8_t kMode = 0, pipe_t kPipe = PIPE_S>
ASCTWIN_API void CrossCoreWaitFlag(uint16_t id) {
  ASCTWIN_ENTER();
  asctwin::core_sync::AwaitCrossCoreFlag(kMode, asctwin::kPipeOf<kPipe>, id);
}

template <bool kVectorOnly = true>
ASCTWIN_API void IBSet(const GlobalTensor<int32_t>& gm_workspace,
                       const LocalTensor<int32_t>& ub_workspace, int32_t block, int32_t event) {
  ASCTWIN_ENTER();
  asctwin::core_sync::HandOff(gm_workspace.endpoint(), ub_workspace.endpoint(), block, event);
}

template <bool kVectorOnly = true>
ASCTWIN_API void IBWait(const GlobalTensor<int32_t>& gm_workspace,
                        const LocalTensor<int32_t>& ub_workspace, int32_t block, int32_t event) {
  ASCTWIN_ENTER();
  asctwin::core_sync::AwaitHandOff(gm_workspace.endpoint(), ub_workspace.endpoint(), block, event);
}

// Scalars reach GM directly here, so only the checker has a cache to clean. A kernel that polls
// through a raw pointer calls this on each turn, which lets the other cores run.
template <class T, CacheLine kLines, DcciDst kTarget = DcciDst::CACHELINE_OUT>
ASCTWIN_API void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor) {
  ASCTWIN_ENTER();
  if constexpr (kTarget != DcciDst::CACHELINE_UB) {
    const void* const line =
        kLines == CacheLine::SINGLE_CACHE_LINE ? tensor.endpoint().address : nullptr;
    ASCTWIN_EMIT(OnScalarCacheClean, line);
  }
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
