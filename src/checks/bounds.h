// Locates each access, and reports out-of-bounds, misaligned and use-after-free.
#pragma once

#include "checks/check.h"

namespace asctwin::checks {

class Bounds {
 public:
  explicit Bounds(const CheckContext& context) : log_(context.log), memory_(context.memory) {}

  // Fills in where `access` lies, and returns whether the other checks should see it. Ends the
  // launch rather than let it touch memory that is not the device's.
  bool Locate(Core& core, const device::Range& range, Access& access);

  // The same for a register access. One that may overrun is cut at its buffer's end.
  bool LocateRegister(Core& core, const void* address, Access& access);

  void CheckAlignment(Core& core, const void* address, int32_t alignment);
  void OnAddressTaken(Core& core, const device::Origin& origin);
  void OnVectorScopeEdge() { ++vector_scope_; }

  // The last raw access that was to neither UB nor GM. If it crashed, it was out of bounds.
  const void* last_foreign_address() const { return last_foreign_address_; }

 private:
  bool LocateTensor(Core& core, const device::Origin& origin, Access& access);
  bool LocateRawUb(Core& core, Access& access);
  bool LocateGm(Core& core, const device::Range& range, Access& access);
  bool CheckLease(Core& core, const UbBuffer& buffer, uint16_t lease, const Access& access);
  // Always returns false. `buffer` may be null.
  bool ReportUbOverrun(Core& core, const UbBuffer* buffer, const Access& access);
  bool ReportGmOverrun(Core& core, const Access& access);
  [[noreturn]] void ReportNowhere(Core& core, const device::Range& range, const Access& access);

  FindingLog& log_;
  MemoryMap& memory_;
  uint64_t vector_scope_ = 1;
  const void* last_foreign_address_ = nullptr;
};

}  // namespace asctwin::checks
