// Which buffer a byte of a local memory belongs to, and the words for a stretch of any memory.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "asctwin/device/group.h"
#include "asctwin/device/queue.h"
#include "asctwin/device/unified_buffer.h"
#include "checks/finding_log.h"
#include "checks/per_core.h"

namespace asctwin::checks {

using device::Access, device::AccessForm, device::AccessKind;
using device::Core, device::GmRegion, device::Pipe, device::Space;

// A local memory of the running core, or a region of GM.
struct Memory {
  Space space;
  const GmRegion* region = nullptr;
};

inline Memory MemoryOf(const Access& access) { return {access.space, access.region}; }

// The core whose memory a local access touches.
inline const Core& HolderOf(const Core& core, const Access& access) {
  return access.partner != nullptr ? *access.partner : core;
}

// What messages call the core with this number, in the launch that `core` is in.
inline std::string NameOf(const Core& core, int64_t number) {
  return device::CoreName(core.group, number);
}

// Within vector functions, as Membars numbers them.
struct LatestAccesses {
  uint64_t load = 0;
  uint64_t store = 0;
  uint64_t other_store = 0;  // Through another register than the latest store's.
  const void* store_reg = nullptr;
  uint64_t scalar = 0;
};

// The line of a vector function that has loaded a register from lowest in a buffer.
struct LeadingLoad {
  uint64_t vector_scope = 0;
  int64_t offset = 0;
  const void* return_address = nullptr;
};

struct LocalBuffer {
  device::BufferKind kind;
  Space space;
  int64_t begin;
  int64_t end;
  Site placed{};
  const device::QueueSlot* slot = nullptr;
  bool address_taken = false;      // Since it was last allocated.
  uint64_t last_vector_scope = 0;  // The last that had a register access in it.
  bool is_overlaid = false;  // Another buffer has owned some of its bytes since it was placed.
  LatestAccesses latest{};
  LeadingLoad leading_load{};
};

class MemoryMap {
 public:
  void BeginCore(const Core& core);
  LocalBuffer& Place(const Core& core, device::BufferKind kind, const device::Origin& origin);
  // The buffer that a tensor came from. It becomes the owner of its bytes, which buffers may share.
  LocalBuffer* Claim(const Core& core, const device::Origin& origin);

  bool HasBuffers(const Core& core, Space space) const { return !Of(core, space).buffers.empty(); }
  LocalBuffer* BufferAt(const Core& core, Space space, int64_t offset) const {
    const std::vector<LocalBuffer*>& owners = Of(core, space).owners;
    const auto block = static_cast<uint64_t>(offset) / kUbBlockBytes;
    return block < owners.size() ? owners[block] : nullptr;
  }

  // "bytes [0, 64) of the 512-byte queue buffer at UB offset 1024". Adds a note of where the buffer
  // was set up.
  std::string Describe(const Core& core, Memory memory, int64_t begin, int64_t end,
                       RawFinding& finding) const;
  static std::string Describe(const LocalBuffer& buffer, int64_t begin, int64_t end,
                              RawFinding& finding);

 private:
  struct SpaceMap {
    std::map<std::pair<int64_t, int64_t>, LocalBuffer> buffers;  // By offset and length.
    std::vector<LocalBuffer*> owners;                            // For each 32 bytes.
  };

  SpaceMap& Of(const Core& core, Space space) const {
    return cores_[core][static_cast<int>(space)];
  }
  static void Paint(SpaceMap& map, LocalBuffer& buffer);

  PerCore<std::array<SpaceMap, arch::kLocalSpaceCount>> cores_;
};

// "DataCopy", or "a raw pointer access".
const char* Subject(const Site& site);
// "reads", "writes" or "atomically updates".
const char* Verb(AccessKind kind);

}  // namespace asctwin::checks
