// What every check is: an observer of the device's events, which sees only accesses in bounds.
#pragma once

#include "asctwin/device/observer.h"
#include "checks/finding_log.h"
#include "checks/memory_map.h"
#include "checks/store_watch.h"

namespace asctwin::checks {

class Ordering;

struct CheckContext {
  FindingLog& log;
  MemoryMap& memory;
  Ordering& ordering;
  StoreWatch& stores;
};

// The Checker calls a check by its final type, so the methods that it leaves alone cost nothing.
class Check : public device::Observer {
 public:
  explicit Check(const CheckContext& context)
      : log_(context.log), memory_(context.memory), stores_(context.stores) {}

  // Follows the OnAccess calls for a copy's two ends. Null is an end out of bounds.
  virtual void OnCopied(Core&, const Access* /*to*/, const Access* /*from*/) {}
  // The order between the core's pipes is about to change.
  virtual void BeforeSynchronization(Core&) {}
  // Every core has ended, and none has failed.
  virtual void OnLaunchEnd() {}

 protected:
  FindingLog& log_;
  MemoryMap& memory_;
  StoreWatch& stores_;
};

// Between threads and between cores, a signal counts as an atomic. Reading one changes nothing, so
// such a read is not remembered.
inline AccessKind RaceKind(const Access& access) {
  return access.signals && access.writes() ? AccessKind::kAtomic : access.kind;
}
inline bool IsRemembered(const Access& access) { return !access.signals || access.writes(); }
inline bool Conflicts(const Access& access, AccessKind earlier) {
  return earlier == AccessKind::kWrite || (IsRemembered(access) && earlier != RaceKind(access));
}

}  // namespace asctwin::checks
