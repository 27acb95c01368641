// flag-misuse and leak: what is set must be waited for, and what is taken must be given back.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "checks/check.h"

namespace asctwin::checks {

class Protocol final : public Check {
 public:
  using Check::Check;

  void OnCoreBegin(Core& core) override { cores_.Begin(core) = {}; }
  void OnCoreEnd(Core& core) override;
  void OnQueueStep(Core& core, const device::QueueSlot& slot, device::SlotState step,
                   Pipe) override;
  void OnArenaReleased(Core& core, const device::Arena& arena) override;
  void OnSignal(Core& core, const device::Edge& edge) override;
  void OnEdge(Core& core, const device::Edge& edge) override;
  void OnLock(Core& core, Pipe pipe, int id) override;
  void OnUnlock(Core& core, Pipe pipe, int id) override;

 private:
  using Flag = std::tuple<Pipe, Pipe, int>;

  struct Lock {
    Pipe pipe;
    Site site;
  };

  struct State {
    std::map<Flag, std::vector<Site>> raised_flags;
    std::map<int, Lock> locks;
    std::map<int, const device::QueueSlot*> held_slots;
    std::map<Flag, const device::QueueSlot*> queue_flags;  // The last buffer that set each.
  };

  static Flag FlagOf(const device::Event& event) { return {event.from, event.to, event.id}; }
  static std::string Name(const Flag& flag);
  void ReportSharedId(Core& core, const Flag& flag, const Site& by_hand, const Site& by_queue);
  void ReportLeak(Core& core, const device::QueueSlot& slot);

  PerCore<State> cores_;
};

}  // namespace asctwin::checks
