// The cost of a copy to or from GM, which is known once its accesses have been seen.
#pragma once

#include "asctwin/device/instruction.h"
#include "profile/lines.h"
#include "profile/shared_memory.h"

namespace asctwin::profile {

class GmCopy {
 public:
  GmCopy(const Machine& machine, SharedMemory& memory) : machine_(machine), memory_(memory) {}

  void Begin(const device::Core& core, const device::Instruction& instruction);
  void Add(const device::Access& access) { memory_.AddCopy(access, traffic_); }
  // Takes its bandwidth, and tells its line what larger copies would save, if it repeats.
  Cost Finish(double start, Line& line, bool is_repeat);

 private:
  const Machine& machine_;
  SharedMemory& memory_;
  int64_t bytes_ = 0;
  double streaming_ns_ = 0;  // That its core's own path needs.
  double row_ns_ = 0;
  bool reads_ = false;
  Traffic traffic_;
};

}  // namespace asctwin::profile
