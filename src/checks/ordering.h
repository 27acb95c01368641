// Happens-before between pipes and between cores, by vector clocks. No verdict depends on timing.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "checks/check.h"

namespace asctwin::checks {

// A stretch of one pipe's instructions that no other pipe can see the middle of. Epochs are
// numbered through the whole launch, so a new block's are later than all that its seat saw before.
using Epoch = uint32_t;

// For each pipe, the last epoch that is known to be complete.
using Clock = std::array<Epoch, device::kPipeCount>;

// Who made an access, and when.
struct Stamp {
  int32_t block;
  Epoch epoch;
  Pipe pipe;
  AccessKind kind;
  Site site;
};

class Ordering final : public Check {
 public:
  using Check::Check;

  Epoch Now(const Core& core, Pipe pipe) const { return cores_[core].now[Index(pipe)]; }

  // The last epoch of `earlier` that is complete before `later` starts its next instruction. The
  // scalar pipe orders itself, and on the 950 so does the vector pipe.
  Epoch Completed(const Core& core, Pipe earlier, Pipe later) const {
    const State& state = cores_[core];
    const bool in_order = earlier == later && (later == Pipe::kScalar || later == Pipe::kVector);
    return in_order ? state.now[Index(later)] : state.known[Index(later)][Index(earlier)];
  }

  bool HappensBefore(const Stamp& stamp, const Core& core, Pipe pipe) const {
    if (stamp.block == core.block_index) return stamp.epoch <= Completed(core, stamp.pipe, pipe);
    const std::vector<Clock>& others = cores_[core].others;
    return stamp.block < std::ssize(others) &&
           stamp.epoch <= others[stamp.block][Index(stamp.pipe)];
  }

  // As a flag set on one pipe and waited for on the other.
  void Join(const Core& core, Pipe from, Pipe to);

  // An atomic on GM, by a scalar or a SIMT thread.
  void OnAtomic(const Core& core, const Access& access);

  // The core's scalar writes leave its cache. One that then sees such a write comes after it.
  void OnWriteBack(const Core& core);
  void OnPolled(const Core& core, int64_t writer_block);

  void OnCoreBegin(Core& core) override;
  void OnQueueStep(Core& core, const device::QueueSlot& slot, device::SlotState step,
                   Pipe pipe) override;
  void OnAwaitFreed(Core& core, const device::QueueSlot& slot, Pipe pipe) override;
  void OnSetFlag(Core& core, Pipe from, Pipe to, int id) override;
  void OnWaitFlag(Core& core, Pipe from, Pipe to, int id) override;
  void OnLock(Core& core, Pipe pipe, int id) override;
  void OnUnlock(Core& core, Pipe pipe, int id) override;
  void OnPipeBarrier(Core& core, Pipe pipe) override { Join(core, pipe, pipe); }
  void OnDataSyncBarrier(Core& core) override { Join(core, Pipe::kScalar, Pipe::kAll); }
  void OnArrive(Core& core, uint64_t key, int64_t round, Pipe pipe) override;
  void OnDepart(Core& core, uint64_t key, int64_t round, Pipe pipe) override;
  void OnFence(Core& core) override { cores_[core].fenced = true; }

 private:
  static int Index(Pipe pipe) { return static_cast<int>(pipe); }

  struct MutexState {
    Clock clock{};
    Pipe last_holder = Pipe::kAll;
  };

  struct State {
    Clock now;
    std::array<Clock, device::kPipeCount> known;
    std::vector<Clock> others;  // By block. All of a core's pipes share it.
    std::array<Clock, device::kMaxQueueBuffers + 1> slots;
    Clock flags[device::kPipeCount][device::kPipeCount][8];
    std::array<MutexState, 32> mutexes;
    bool fenced;
    uint64_t signals_seen;  // The last version of a Signal that it took in.
  };

  // What cores have published through one meeting, one cache, or atomics on one allocation.
  struct Signal {
    std::vector<Clock> blocks;
    uint64_t version = 0;
  };

  Clock Release(State& state, Pipe pipe);
  static void Acquire(State& state, Pipe pipe, const Clock& clock);
  void Publish(const Core& core, Pipe pipe, Signal& signal);
  void Receive(const Core& core, Pipe pipe, const Signal& signal);

  Epoch last_epoch_ = 0;
  uint64_t last_version_ = 0;
  PerCore<State> cores_;
  std::map<std::pair<uint64_t, int64_t>, Signal> meetings_;
  std::map<size_t, Signal> atomics_;
  std::map<int64_t, Signal> write_backs_;  // By block.
};

}  // namespace asctwin::checks
