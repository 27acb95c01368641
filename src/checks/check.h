// What every check is: an observer of the device's events, and of accesses once they are located.
#pragma once

#include "asctwin/device/observer.h"
#include "checks/finding_log.h"
#include "checks/memory_map.h"

namespace asctwin::checks {

class Ordering;

struct CheckContext {
  FindingLog& log;
  MemoryMap& memory;
  Ordering& ordering;
  bool auto_sync;
};

// The Checker calls a check by its final type, so the methods that it leaves alone cost nothing.
// Memory events do not reach it raw: it gets the ones that are in bounds through these.
class Check : public device::Observer {
 public:
  explicit Check(const CheckContext& context) : log_(context.log), memory_(context.memory) {}

  virtual void OnAccess(Core&, const Access&) {}
  // These follow the OnAccess calls for the same instruction. Null is an end out of bounds.
  virtual void OnCopied(Core&, const Access* /*to*/, const Access* /*from*/) {}
  virtual void OnRegisterAccess(Core&, const Access&, const device::RegisterAccess&,
                                uint64_t /*token*/) {}
  // The order between the core's pipes is about to change.
  virtual void BeforeSynchronization(Core&) {}

 protected:
  FindingLog& log_;
  MemoryMap& memory_;
};

}  // namespace asctwin::checks
