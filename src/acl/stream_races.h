// stream-race: work that touches the bytes of a stream's task while that may still be running.
// Only memory from aclrtMalloc and aclrtMallocHost is followed. Thread-safe.
#pragma once

#include <mutex>
#include <vector>

#include "acl/stream_order.h"
#include "device/global_memory_internals.h"

namespace asctwin::acl {

using device::AccessKind;
using device::GmUse;

// The process's order, for one thread at a time: `LockedOrder()->FinishAll()`.
class LockedOrder {
 public:
  LockedOrder();
  StreamOrder* operator->() const;

 private:
  std::lock_guard<std::mutex> lock_;
};

// The host waits for all that the lane has been given.
void FinishLane(Lane lane);

// Checks a task against the other lanes' tasks, and remembers it.
void AddTask(Lane lane, const char* name, std::vector<GmUse> uses);

// The host touches these bytes now.
void CheckHostUses(const char* name, const std::vector<GmUse>& uses);

// The host's own loads and stores of device memory, and of what a task still uses, are findings.
void NoteAllocation(const device::GmAllocation& allocation);
void CheckFree(const char* name, const device::GmAllocation& allocation);

}  // namespace asctwin::acl
