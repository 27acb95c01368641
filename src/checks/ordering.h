// Happens-before between pipes and between cores, from the stream of edges. No verdict depends on
// timing. Within a core the clocks are device::PipeClocks. Between cores, each core keeps a clock
// for every other one that it has heard from, at a meeting or through an atomic.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "checks/check.h"
#include "device/pipe_clocks.h"

namespace asctwin::checks {

using device::Clock;
using device::Epoch;

// Who made an access, and when.
struct Stamp {
  int32_t core;  // Its number.
  Epoch epoch;
  Pipe pipe;
  AccessKind kind;
  Site site;
};

class Ordering final : public Check {
 public:
  using Check::Check;

  Epoch Now(const Core& core, Pipe pipe) const { return cores_[core].clocks.Now(pipe); }

  // The last epoch of `earlier` that is complete before `later` starts its next instruction.
  Epoch Completed(const Core& core, Pipe earlier, Pipe later) const {
    return cores_[core].clocks.Completed(earlier, later);
  }

  bool HappensBefore(const Stamp& stamp, const Core& core, Pipe pipe) const {
    if (stamp.core == core.number) return stamp.epoch <= Completed(core, stamp.pipe, pipe);
    return stamp.epoch <= CompletedOn(stamp.core, stamp.pipe, core, pipe);
  }

  // As Completed, for a pipe of the other core with this number.
  Epoch CompletedOn(int32_t number, Pipe earlier, const Core& core, Pipe later) const {
    const State& state = cores_[core];
    const Epoch epoch = number < std::ssize(state.others) ? state.others[number][earlier] : 0;
    if (!state.has_held_news) [[likely]]
      return epoch;
    return std::max(epoch, HeldEpoch(number, earlier, state, later));
  }

  // All that is complete, at one time, before a pipe's next instruction.
  struct Knowledge {
    bool Includes(const Stamp& stamp) const {
      return stamp.core < std::ssize(cores) && stamp.epoch <= cores[stamp.core][stamp.pipe];
    }
    bool operator==(const Knowledge&) const = default;

    std::vector<Clock> cores;
  };
  Knowledge KnownTo(const Core& core, Pipe pipe) const;

  // Whether the next atomic write of the core's threads publishes what came before it.
  bool IsFenced(const Core& core) const { return cores_[core].fenced; }

  // An atomic on GM, by a scalar or a SIMT thread.
  void OnAtomic(const Core& core, const Access& access);

  // The core's scalar writes leave its cache. One that then sees such a write comes after it.
  void OnWriteBack(const Core& core);
  // The core copies out what may be a flag. Returns what its pipes have finished before that.
  Clock OnFlagCopied(const Core& core, Pipe pipe);
  void OnPolled(const Core& core, int64_t writer, const Clock& finished);

  void OnCoreBegin(Core& core) override;
  void OnAccess(Core& core, const Access& access) override {
    if (core.id.kind == arch::CoreKind::kCube)
      cores_[core].last_access[access.pipe] = Now(core, access.pipe);
  }
  void OnSignal(Core& core, const device::Edge& edge) override;
  void OnEdge(Core& core, const device::Edge& edge) override;
  void OnFence(Core& core) override { cores_[core].fenced = true; }

 private:
  // What a wait that holds one pipe has brought it. Another pipe learns that by waiting for it.
  struct HeldNews {
    Epoch since;
    std::vector<Clock> cores;  // With all that the pipe's earlier waits brought.
  };

  struct State {
    device::PipeClocks clocks;
    std::vector<Clock> others;  // By core. All of this one's pipes share it.
    std::array<std::vector<HeldNews>, device::kPipeCount> held_news;  // Oldest first.
    bool has_held_news;
    Clock last_access;  // Of a cube core's pipes.
    bool fenced;
    uint64_t news_seen;  // The last version of News that it took in.
  };

  // What cores have published through one meeting, one cache, or atomics on one allocation.
  struct News {
    std::vector<Clock> cores;
    uint64_t version = 0;
  };

  // Calls visit(clocks by core) for the latest of each pipe's held news that `pipe` has.
  template <class Visit>
  static void ForEachHeld(const State& state, Pipe pipe, Visit visit);
  static Epoch HeldEpoch(int32_t number, Pipe earlier, const State& state, Pipe later);
  static void KeepUnusedNews(State& state, Pipe pipe);
  void Publish(const Core& core, Pipe pipe, News& news);
  void Receive(const Core& core, Pipe pipe, const News& news);

  Epoch last_epoch_ = 0;
  uint64_t last_version_ = 0;
  PerCore<State> cores_;
  std::map<std::pair<uint64_t, int64_t>, News> meetings_;
  std::map<size_t, News> atomics_;
  std::map<int64_t, News> write_backs_;  // By core.
};

}  // namespace asctwin::checks
