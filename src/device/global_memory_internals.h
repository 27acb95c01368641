// What launches and the host runtime ask of the process's GM allocations.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "asctwin/device/access.h"
#include "asctwin/device/global_memory.h"
#include "device/byte_set.h"

namespace asctwin::device {

// The bytes of one allocation that some work touches in one way.
struct GmUse {
  GmAllocation allocation;
  AccessKind kind;
  std::vector<ByteSpan> spans;  // In order, and apart.
};

// The latest host call that wrote to an allocation, for a finding to point at.
struct HostWrite {
  Site site;
  ByteSpan span;
};

// The written bytes now hold data.
void MarkGmWritten(const GmUse& use, const Site& host_call = {});
// The bytes of `to` now hold data where those at `from` do, as all memory but GM does.
void MarkGmCopied(const GmUse& to, const void* from, const Site& host_call);

// Nobody sees what such a launch writes, so every existing allocation now counts as initialized.
void NoteUnobservedLaunch();

// While alive, the calling thread itself marks what its unobserved launches write.
class ScopedKnownWrites {
 public:
  ScopedKnownWrites();
  ~ScopedKnownWrites();
  ScopedKnownWrites(const ScopedKnownWrites&) = delete;
  ScopedKnownWrites& operator=(const ScopedKnownWrites&) = delete;
};

// No allocation so far has had more bytes.
int64_t LargestGmBytes();

// An allocation with its slack, or the gap between two.
struct GmStretch {
  uintptr_t begin;
  uintptr_t end;
  std::optional<GmAllocation> allocation;
  std::shared_ptr<const ByteSet> data{};  // Unless the allocation is initialized. May be null.
  HostWrite last_host_write{};
};

// Registered ranges that overlap count as one allocation, since views of an array share its bytes.
GmStretch GmStretchAt(uintptr_t address);

}  // namespace asctwin::device
