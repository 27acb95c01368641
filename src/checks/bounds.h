// out-of-bounds, misaligned and use-after-free: whether an access stays where it belongs.
#pragma once

#include <utility>

#include "checks/check.h"

namespace asctwin::checks {

class Bounds {
 public:
  explicit Bounds(const CheckContext& context) : log_(context.log), memory_(context.memory) {}

  // Whether the other checks should see the access. Ends the launch rather than let it touch memory
  // that is not the device's.
  bool Admit(Core& core, const Access& access) {
    if (access.in_gm() && access.region == nullptr) [[unlikely]]
      ReportNowhere(core, access);
    CheckAlignment(core, access, access.address, access.alignment);
    if (!access.in_gm()) return AdmitLocal(core, access);
    if (access.region->source == device::GmSource::kHostMalloc) [[unlikely]] {
      ReportHostMemory(core, access);
    }
    const int64_t bytes = access.region->bytes;
    return (access.offset >= 0 && access.offset < bytes && access.end() <= bytes) ||
           AdmitGmOverrun(core, access);
  }

  // The same for a register's. One that may overrun is cut at its buffer's end.
  bool AdmitRegister(Core& core, Access& access);

  // The buffer of a register's access, if every access that lies within it would be admitted.
  const LocalBuffer* SafeBufferOf(const Core& core, const Access& access) const;

  void OnAddressTaken(Core& core, const device::Origin& origin);
  void OnVectorScopeEdge() { ++vector_scope_; }

 private:
  void CheckAlignment(Core& core, const Access& access, const void* address, int32_t alignment) {
    if ((reinterpret_cast<uintptr_t>(address) & (alignment - 1)) != 0) [[unlikely]] {
      ReportMisaligned(core, access, address, alignment);
    }
  }
  bool AdmitLocal(Core& core, const Access& access);
  bool AdmitRaw(Core& core, const Access& access);
  bool CheckLease(Core& core, const LocalBuffer& buffer, uint16_t lease, const Access& access);
  // For a load without a mask that starts past the end of `owner`, which may be null. Returns
  // false.
  bool JudgeStrayLoad(Core& core, const LocalBuffer* owner, const Access& access);
  void ReportMisaligned(Core& core, const Access& access, const void* address, int32_t alignment);
  // Always returns false. `buffer` may be null.
  bool ReportLocalOverrun(Core& core, const LocalBuffer* buffer, const Access& access);
  // Always reports, and admits what the allocator's rounding covers.
  bool AdmitGmOverrun(Core& core, const Access& access);
  void ReportHostMemory(Core& core, const Access& access);
  [[noreturn]] void ReportNowhere(Core& core, const Access& access);

  FindingLog& log_;
  MemoryMap& memory_;
  uint64_t vector_scope_ = 1;
};

// The offsets [first, second) around a raw access to a local memory, in which any other is in
// bounds too. Both are 0 if it is in no buffer that the kernel holds.
std::pair<int64_t, int64_t> FreelyUsableAround(const MemoryMap& memory, const Core& core,
                                               const Access& access);

}  // namespace asctwin::checks
