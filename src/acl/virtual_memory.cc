// Mapping copies the physical memory's bytes to the address, and unmapping copies them back.
#include "asctwin/acl/virtual_memory.h"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "acl/device.h"
#include "acl/handles.h"
#include "acl/status.h"
#include "acl/stream_races.h"

namespace asctwin::acl {
namespace {

constexpr size_t kHugePageBytes = 2 << 20;

struct PhysicalMemory {
  size_t bytes;
  bool is_mapped = false;
  std::vector<uint8_t> contents{};  // While it is not mapped. Empty until it has been.
};

HandleTable<std::shared_ptr<PhysicalMemory>> physical_memories("physical memory");
std::mutex mappings_mutex;
std::map<uint8_t*, std::shared_ptr<PhysicalMemory>> mappings;

void RequireOnDevice(const aclrtPhysicalMemProp* properties) {
  if (Required(properties, "prop").location.type != ACL_MEM_LOCATION_TYPE_DEVICE) {
    throw InvalidArgument("asctwin has physical memory only on the device");
  }
}

GmUse ReservedRange(uint8_t* first, size_t bytes) {
  const auto allocation = device::FindGm(first);
  const int64_t offset = allocation ? first - allocation->base : -1;
  if (offset < 0 || offset > allocation->bytes ||
      bytes > static_cast<size_t>(allocation->bytes - offset)) {
    throw InvalidArgument("the range is not inside one from aclrtReserveMemAddress");
  }
  return {*allocation, AccessKind::kWrite, {{offset, offset + static_cast<int64_t>(bytes)}}};
}

// The caller holds the lock.
bool IsAnyMapped(const uint8_t* first, size_t bytes) {
  return std::ranges::any_of(mappings, [&](const auto& mapping) {
    return mapping.first < first + bytes && first < mapping.first + mapping.second->bytes;
  });
}

}  // namespace
}  // namespace asctwin::acl

using namespace asctwin;
using namespace asctwin::acl;

aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp* properties,
                                          aclrtMemGranularityOptions /*option*/, size_t* bytes) {
  return Guarded(__func__, [&] {
    RequireOnDevice(properties);
    Required(bytes, "granularity") = kHugePageBytes;
  });
}

aclError aclrtReserveMemAddress(void** address, size_t bytes, size_t alignment, void* wished,
                                uint64_t /*flags*/) {
  if (alignment != 0 || wished != nullptr) {
    return PrintFailure(ACL_ERROR_INVALID_PARAM, __func__, "alignment and expectPtr must be 0");
  }
  return aclrtMalloc(address, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
}

aclError aclrtReleaseMemAddress(void* address) {
  const aclError status = Guarded(__func__, [&] {
    const device::GmAllocation whole = ReservedRange(static_cast<uint8_t*>(address), 0).allocation;
    const std::lock_guard lock(mappings_mutex);
    if (IsAnyMapped(whole.base, whole.bytes)) throw InvalidArgument("needs aclrtUnmapMem first");
  });
  return status == ACL_SUCCESS ? aclrtFree(address) : status;
}

aclError aclrtMallocPhysical(aclrtDrvMemHandle* handle, size_t bytes,
                             const aclrtPhysicalMemProp* properties, uint64_t flags) {
  return OnDevice(__func__, [&] {
    RequireOnDevice(properties);
    if (bytes == 0 || flags != 0) throw InvalidArgument("the size is 0, or the flags are not");
    Required(handle, "handle") =
        physical_memories.Create(std::make_shared<PhysicalMemory>(PhysicalMemory{bytes}));
  });
}

aclError aclrtFreePhysical(aclrtDrvMemHandle handle) {
  return Releasing(__func__, [&] { physical_memories.Destroy(handle); });
}

aclError aclrtMapMem(void* address, size_t bytes, size_t offset, aclrtDrvMemHandle handle,
                     uint64_t flags) {
  return OnDevice(__func__, [&] {
    const std::shared_ptr<PhysicalMemory> memory = physical_memories.Get(handle);
    if (offset != 0 || flags != 0) throw InvalidArgument("the offset and the flags must be 0");
    if (bytes != memory->bytes || bytes % kHugePageBytes != 0) {
      throw InvalidArgument(
          "the size must be that of the physical memory, and a multiple of 2 MiB");
    }
    auto* first = static_cast<uint8_t*>(address);
    const GmUse range = ReservedRange(first, bytes);
    const std::lock_guard lock(mappings_mutex);
    if (IsAnyMapped(first, bytes)) throw InvalidArgument("the range is already mapped");
    if (memory->is_mapped) throw InvalidArgument("asctwin maps memory at one place at a time");
    std::ranges::copy(memory->contents, first);
    if (!memory->contents.empty()) device::MarkGmWritten(range);
    *memory = {.bytes = bytes, .is_mapped = true};
    mappings[first] = memory;
  });
}

aclError aclrtUnmapMem(void* address) {
  return Releasing(__func__, [&] {
    const std::lock_guard lock(mappings_mutex);
    const auto mapping = mappings.extract(static_cast<uint8_t*>(address));
    if (!mapping) throw InvalidArgument("no mapping starts at this address");
    uint8_t* first = mapping.key();
    PhysicalMemory& memory = *mapping.mapped();
    CheckHostUses("aclrtUnmapMem", {ReservedRange(first, memory.bytes)});
    memory.is_mapped = false;
    memory.contents.assign(first, first + memory.bytes);
    std::fill_n(first, memory.bytes, 0);
  });
}
