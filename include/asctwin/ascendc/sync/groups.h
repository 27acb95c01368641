// Ordering among some of the cores: one group after another, or each core after the one before.
#pragma once

#include <algorithm>
#include <cstdint>

#include "asctwin/ascendc/sync/cores.h"

namespace AscendC {

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

inline namespace ASCTWIN_ABI {

// Each core clears its 32 bytes of the workspace, and waits until all have.
ASCTWIN_API void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& gm_workspace,
                                               const LocalTensor<int32_t>& ub_workspace) {
  ASCTWIN_ENTER();
  asctwin::RequireInRange("InitDetermineComputeWorkspace: the size of ubWorkspace",
                          ub_workspace.GetSize(), (GetBlockNum() + 1) * 8, UINT32_MAX);
  asctwin::core_sync::PrepareTurns(gm_workspace.endpoint(), ub_workspace.endpoint());
}

// Both ends of a turn drain every pipe: the documented use has no other wait around its copies.
ASCTWIN_API void WaitPreBlock(const GlobalTensor<int32_t>& gm_workspace,
                              const LocalTensor<int32_t>& /*ub_workspace*/) {
  ASCTWIN_ENTER();
  asctwin::core_sync::AwaitTurn(gm_workspace.endpoint());
}

ASCTWIN_API void NotifyNextBlock(const GlobalTensor<int32_t>& gm_workspace,
                                 const LocalTensor<int32_t>& /*ub_workspace*/) {
  ASCTWIN_ENTER();
  asctwin::core_sync::PassTurn(gm_workspace.endpoint());
}

// The cores that Wait go on once all that Arrive have finished their copies out.
template <PipeMode kMode>
class GroupBarrier {
  static_assert(kMode == PipeMode::MTE3_MODE, "GroupBarrier takes only PipeMode::MTE3_MODE");

 public:
  ASCTWIN_API GroupBarrier(uint8_t* workspace, uint32_t arriving, uint32_t waiting)
      : arrivals_{"GroupBarrier::Wait", reinterpret_cast<uint64_t>(workspace), arriving},
        waiting_(waiting) {
    ASCTWIN_ENTER();
    if (arrivals_.key % kBytesPerCore != 0) {
      asctwin::device::Complain(asctwin::device::Severity::kError,
                                asctwin::device::Fault::kMisaligned,
                                "GroupBarrier: the workspace must start at a multiple of 512");
    }
  }

  ASCTWIN_API void Arrive(uint32_t index) {
    ASCTWIN_ENTER();
    asctwin::RequireInRange("GroupBarrier: arriveIndex", index, 0, arrivals_.participants - 1);
    asctwin::device::Arrive(arrivals_, asctwin::device::Pipe::kMte3);
  }

  ASCTWIN_API void Wait(uint32_t index) {
    ASCTWIN_ENTER();
    asctwin::RequireInRange("GroupBarrier: waitIndex", index, 0, waiting_ - 1);
    asctwin::device::Await(arrivals_, asctwin::device::Pipe::kScalar);
  }

  uint64_t GetWorkspaceLen() const {
    return std::max(arrivals_.participants, waiting_) * kBytesPerCore;
  }

 private:
  static constexpr uint64_t kBytesPerCore = 512;

  asctwin::device::Rendezvous arrivals_;
  int64_t waiting_;
};

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
