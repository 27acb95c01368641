// Which UB buffer or GM allocation an address belongs to.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "asctwin/arch/platform.h"
#include "asctwin/device/global_memory.h"
#include "asctwin/device/queue.h"
#include "asctwin/device/unified_buffer.h"
#include "checks/finding_log.h"
#include "checks/per_core.h"

namespace asctwin::checks {

using device::AccessKind;
using device::Core;
using device::Pipe;

struct GmRegion : device::GmAllocation {
  size_t index = 0;
  bool written = false;  // In this launch, before the access at hand.
};

struct UbBuffer {
  device::BufferKind kind;
  int64_t begin;
  int64_t end;
  Site placed{};
  const device::QueueSlot* slot = nullptr;
  bool address_taken = false;      // Since it was last allocated.
  uint64_t last_vector_scope = 0;  // The last that had a register access in it.
};

enum class AccessForm : uint8_t { kValue, kTensor, kCopy, kRegister };

// An access that has been located: `count` runs of `bytes` bytes, `pitch` apart.
struct Access {
  AccessForm form;
  Pipe pipe;
  AccessKind kind;
  int64_t offset = 0;  // From the start of the GM region, or of UB.
  int64_t bytes = 0;
  int64_t count = 1;
  int64_t pitch = 0;
  GmRegion* gm = nullptr;
  // Set for a register load with no mask, of which only the start is sure to be wanted.
  int32_t sure_bytes = 0;
  bool signals = false;

  int64_t end() const { return offset + (count - 1) * pitch + bytes; }
  bool may_overrun() const { return sure_bytes != 0; }
  int64_t sure_end() const { return may_overrun() ? offset + sure_bytes : end(); }
  bool writes() const { return kind != AccessKind::kRead; }

  // Between threads and between cores, a signal counts as an atomic. Reading one changes nothing,
  // so such a read is not remembered.
  AccessKind race_kind() const { return signals && writes() ? AccessKind::kAtomic : kind; }
  bool is_remembered() const { return !signals || writes(); }
  bool ConflictsWith(AccessKind earlier) const {
    if (earlier == AccessKind::kWrite) return true;
    return is_remembered() && earlier != race_kind();
  }

  // Calls visit(begin, end) for each run.
  template <class Visit>
  void ForEachRun(Visit visit) const {
    if (pitch <= bytes) return visit(offset, end());
    for (int64_t begin = offset; begin < end(); begin += pitch) visit(begin, begin + bytes);
  }
};

class MemoryMap {
 public:
  MemoryMap();

  void BeginCore(const Core& core);
  UbBuffer& Place(const Core& core, device::BufferKind kind, const device::Origin& origin);
  // The buffer that a tensor came from. It becomes the owner of its bytes, which buffers may share.
  UbBuffer* Claim(const Core& core, const device::Origin& origin);

  bool HasBuffers(const Core& core) const { return !cores_[core].buffers.empty(); }
  UbBuffer* BufferAt(const Core& core, int64_t offset) const {
    const std::vector<UbBuffer*>& owners = cores_[core].owners;
    const auto block = static_cast<uint64_t>(offset) / kUbBlockBytes;
    return block < owners.size() ? owners[block] : nullptr;
  }

  // The region that holds the address, or that has it in its slack.
  GmRegion* RegionAt(const void* address);
  std::vector<GmRegion>& regions() { return regions_; }

  // "bytes [0, 64) of a 512-byte queue buffer (UB 1024)". A null `gm` stands for UB. Adds a note of
  // where the buffer was set up.
  std::string Describe(const Core& core, const GmRegion* gm, int64_t begin, int64_t end,
                       RawFinding& finding) const;
  static std::string Describe(const UbBuffer& buffer, int64_t begin, int64_t end,
                              RawFinding& finding);

 private:
  struct CoreMap {
    std::map<std::pair<int64_t, int64_t>, UbBuffer> buffers;  // By offset and length.
    std::vector<UbBuffer*> owners;                            // For each 32 bytes.
  };

  static void Paint(CoreMap& map, UbBuffer& buffer);

  PerCore<CoreMap> cores_;
  std::vector<GmRegion> regions_;  // Sorted, and disjoint.
};

// "DataCopy", or "a raw pointer access".
const char* Subject(const Site& site);
// "reads", "writes" or "atomically updates".
const char* Verb(AccessKind kind);

}  // namespace asctwin::checks
