// Device and host memory. Both kinds are GM allocations, so that their bounds are known.
#include <algorithm>
#include <cstring>
#include <limits>
#include <new>
#include <optional>
#include <vector>

#include "acl/capture.h"
#include "acl/device.h"
#include "acl/findings.h"
#include "acl/status.h"
#include "acl/stream_races.h"
#include "asctwin/acl/runtime.h"
#include "asctwin/device/global_memory.h"

// The C function that this stands in, and the user's call of it.
#define ASCTWIN_THIS_CALL (device::Site{__builtin_return_address(0), __func__})

namespace asctwin::acl {
namespace {

using device::GmSource;
using device::Site;

void Allocate(const Site& call, void** address, size_t bytes, GmSource source) {
  Required(address, "the pointer to fill") = nullptr;
  if (bytes == 0) throw InvalidArgument("the size is 0");
  if (bytes > std::numeric_limits<int64_t>::max() / 2) throw std::bad_alloc();
  const auto contents = source == GmSource::kDeviceMalloc ? device::GmContents::kUninitialized
                                                          : device::GmContents::kInitialized;
  *address = device::AllocateGm(static_cast<int64_t>(bytes), contents, source, call.return_address);
  NoteAllocation(device::FindGm(*address).value_or(device::GmAllocation()));
}

void Free(const char* name, void* address, GmSource expected) {
  if (const auto allocation = device::FindGm(address); allocation && allocation->base == address) {
    CheckFree(name, *allocation);
    if (allocation->source != expected && allocation->source != GmSource::kOther) {
      Complain(
          Severity::kError, Fault::kHostMisuse,
          Concat(name, " is given memory from ",
                 expected == GmSource::kHostMalloc ? "aclrtMalloc, which needs aclrtFree"
                                                   : "aclrtMallocHost, which needs aclrtFreeHost"),
          {{allocation->allocated_at, "the memory was allocated here"}});
    }
  }
  device::FreeGm(address);
}

// Nothing for ordinary host memory, which the system may page out.
std::optional<GmSource> SourceOf(const void* address) {
  const auto allocation = device::FindGm(address);
  return allocation ? std::optional(allocation->source) : std::nullopt;
}

// Adds the range to `uses` if it is in an allocation.
void AddRange(std::vector<GmUse>& uses, AccessKind kind, const void* address, size_t bytes) {
  const char* role = kind == AccessKind::kRead ? "source" : "destination";
  if (address == nullptr) throw InvalidArgument(Concat("the ", role, " is null"));
  const auto allocation = device::FindGm(address);
  if (!allocation) return;
  const int64_t offset = static_cast<const uint8_t*>(address) - allocation->base;
  if (allocation->owned && (offset < 0 || offset > allocation->bytes ||
                            bytes > static_cast<size_t>(allocation->bytes - offset))) {
    throw InvalidArgument(Concat("the ", role, ", ", bytes, " bytes at offset ", offset,
                                 ", leaves its allocation of ", allocation->bytes, " bytes"));
  }
  uses.push_back({*allocation, kind, {{offset, offset + static_cast<int64_t>(bytes)}}});
}

std::vector<GmUse> CheckedDestination(void* to, size_t capacity, size_t bytes) {
  if (bytes > capacity) {
    throw InvalidArgument(Concat(bytes, " bytes exceed the destination's stated ", capacity));
  }
  std::vector<GmUse> uses;
  AddRange(uses, AccessKind::kWrite, to, bytes);
  return uses;
}

std::vector<GmUse> Copy(const Site& call, void* to, size_t capacity, const void* from,
                        size_t bytes) {
  if (bytes == 0) return {};
  std::vector<GmUse> uses = CheckedDestination(to, capacity, bytes);
  const bool fills_gm = !uses.empty() && uses[0].allocation.source != GmSource::kHostMalloc;
  AddRange(uses, AccessKind::kRead, from, bytes);
  std::memmove(to, from, bytes);
  if (fills_gm) device::MarkGmCopied(uses[0], from, call);
  return uses;
}

std::vector<GmUse> Fill(const Site& call, void* to, size_t capacity, int32_t value, size_t bytes) {
  if (bytes == 0) return {};
  std::vector<GmUse> uses = CheckedDestination(to, capacity, bytes);
  std::memset(to, value, bytes);
  if (uses.empty()) {
    Complain(Severity::kError, Fault::kHostMisuse,
             Concat(call.function,
                    " is given memory from neither aclrtMalloc nor aclrtMallocHost, "
                    "for which its result is undefined"));
  } else {
    device::MarkGmWritten(uses[0], call);
  }
  return uses;
}

// The direction that the pointers have. Nothing if GmAlloc's memory, which is both kinds, hides it.
std::optional<aclrtMemcpyKind> DirectionOf(const void* to, const void* from) {
  const std::optional<GmSource> target = SourceOf(to), source = SourceOf(from);
  if (target == GmSource::kOther || source == GmSource::kOther) return std::nullopt;
  if (source == GmSource::kDeviceMalloc) {
    return target == source ? ACL_MEMCPY_DEVICE_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_HOST;
  }
  return target == GmSource::kDeviceMalloc ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_HOST_TO_HOST;
}

void CheckDirection(const char* name, Severity severity, aclrtMemcpyKind stated, const void* to,
                    const void* from) {
  constexpr const char* kNames[] = {"HOST_TO_HOST", "HOST_TO_DEVICE", "DEVICE_TO_HOST",
                                    "DEVICE_TO_DEVICE"};
  if (!ChecksHost() || static_cast<size_t>(stated) >= std::size(kNames)) return;
  const aclrtMemcpyKind actual = DirectionOf(to, from).value_or(stated);
  if (actual == stated) return;
  Complain(severity, Fault::kHostMisuse,
           Concat(name, " is told ACL_MEMCPY_", kNames[stated], ", but its pointers make it ",
                  "ACL_MEMCPY_", kNames[actual]));
}

struct Transfer {
  void* to;
  size_t capacity;
  const void* from;
  size_t bytes;
  aclrtMemcpyKind kind;
};
using Transfers = std::vector<Transfer>;

std::vector<GmUse> CopyAll(const Site& call, const Transfers& transfers) {
  std::vector<GmUse> uses;
  for (const auto& [to, capacity, from, bytes, kind] : transfers) {
    for (GmUse& use : Copy(call, to, capacity, from, bytes)) {
      // The rows of one matrix make one use.
      const auto same = std::ranges::find_if(uses, [&](const GmUse& earlier) {
        return earlier.allocation.base == use.allocation.base && earlier.kind == use.kind &&
               earlier.spans.back().end <= use.spans[0].begin;
      });
      same != uses.end() ? same->spans.push_back(use.spans[0]) : uses.push_back(std::move(use));
    }
  }
  return uses;
}

void CopyNow(const Site& call, const Transfers& transfers) {
  CheckBlockingCall(call.function);
  CheckHostUses(call.function, CopyAll(call, transfers));
  // Such a call goes by its pointers alone.
  for (const auto& [to, capacity, from, bytes, kind] : transfers) {
    if (bytes != 0) CheckDirection(call.function, Severity::kWarning, kind, to, from);
  }
}

void CopyOnStream(const Site& call, const Transfers& transfers, aclrtStream stream) {
  // With ordinary host memory the call returns only when the copy, and so the stream, is done.
  const bool blocks = std::ranges::any_of(transfers, [](const Transfer& transfer) {
    return transfer.bytes != 0 && !(SourceOf(transfer.to) && SourceOf(transfer.from));
  });
  Submit(stream, call.function, [=](const Placement& placement) {
    AddTask(placement.lane, call.function, CopyAll(call, transfers));
    if (blocks) FinishLane(placement.lane);
  });
  for (const auto& [to, capacity, from, bytes, kind] : transfers) {
    if (bytes == 0) continue;
    if (kind == ACL_MEMCPY_HOST_TO_HOST) {
      Complain(Severity::kError, Fault::kHostMisuse,
               Concat(call.function, " does not take ACL_MEMCPY_HOST_TO_HOST; use aclrtMemcpy"));
    } else {
      CheckDirection(call.function, Severity::kError, kind, to, from);
    }
  }
  if (blocks && IsCapturing(stream)) {
    Complain(
        Severity::kError, Fault::kHostMisuse,
        Concat(call.function, " is captured, so its host memory must be from aclrtMallocHost"));
  } else if (blocks) {
    CheckBlockingCall(
        Concat(call.function, " with memory that is not from aclrtMallocHost").c_str());
  }
}

Transfers RowsOf(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                 size_t height, aclrtMemcpyKind kind) {
  if (to == nullptr || from == nullptr) throw InvalidArgument("an address is null");
  if (width > std::min(to_pitch, from_pitch)) {
    throw InvalidArgument(Concat("the width, ", width, " bytes, exceeds a pitch"));
  }
  Transfers rows;
  for (size_t row = 0; row < height; ++row) {
    rows.push_back({static_cast<char*>(to) + row * to_pitch, width,
                    static_cast<const char*>(from) + row * from_pitch, width, kind});
  }
  // A later row may lie past the slack, where it would pass for host memory.
  std::vector<GmUse> ignored;
  if (height != 0) {
    AddRange(ignored, AccessKind::kWrite, to, (height - 1) * to_pitch + width);
    AddRange(ignored, AccessKind::kRead, from, (height - 1) * from_pitch + width);
  }
  return rows;
}

Transfers BatchOf(void** to, const size_t* capacities, void** from, const size_t* bytes,
                  size_t count, const aclrtMemcpyBatchAttr* places, const size_t* starts,
                  size_t place_count, size_t* failed) {
  size_t& culprit = Required(failed, "failIndex") = SIZE_MAX;
  if (!to || !capacities || !from || !bytes || !places || !starts) {
    throw InvalidArgument("an array is null");
  }
  if (place_count == 0 || starts[0] != 0 || !std::is_sorted(starts, starts + place_count)) {
    throw InvalidArgument("attrsIndexes must start at 0, and rise");
  }
  Transfers batch;
  for (size_t i = 0; i < count; ++i) {
    const auto& place = places[std::upper_bound(starts, starts + place_count, i) - starts - 1];
    if (place.dstLoc.type == place.srcLoc.type) {
      culprit = i;
      throw InvalidArgument(Concat("copy ", i, " is not between the host and the device"));
    }
    const bool uploads = place.dstLoc.type == ACL_MEM_LOCATION_TYPE_DEVICE;
    batch.push_back({to[i], capacities[i], from[i], bytes[i],
                     uploads ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_HOST});
  }
  return batch;
}

}  // namespace
}  // namespace asctwin::acl

using namespace asctwin;
using namespace asctwin::acl;

aclError aclrtMalloc(void** address, size_t bytes, aclrtMemMallocPolicy /*policy*/) {
  const Site call = ASCTWIN_THIS_CALL;
  return OnDevice(__func__, [&] { Allocate(call, address, bytes, GmSource::kDeviceMalloc); });
}

aclError aclrtMallocAlign32(void** address, size_t bytes, aclrtMemMallocPolicy /*policy*/) {
  const Site call = ASCTWIN_THIS_CALL;
  return OnDevice(__func__, [&] { Allocate(call, address, bytes, GmSource::kDeviceMalloc); });
}

aclError aclrtFree(void* address) {
  return Releasing(__func__, [&] { Free("aclrtFree", address, GmSource::kDeviceMalloc); });
}

aclError aclrtMallocHost(void** address, size_t bytes) {
  const Site call = ASCTWIN_THIS_CALL;
  return OnDevice(__func__, [&] { Allocate(call, address, bytes, GmSource::kHostMalloc); });
}

aclError aclrtFreeHost(void* address) {
  return Releasing(__func__, [&] { Free("aclrtFreeHost", address, GmSource::kHostMalloc); });
}

aclError aclrtMemcpy(void* to, size_t capacity, const void* from, size_t bytes,
                     aclrtMemcpyKind kind) {
  const Site call = ASCTWIN_THIS_CALL;
  return OnDevice(__func__, [&] { CopyNow(call, {{to, capacity, from, bytes, kind}}); });
}

aclError aclrtMemcpyAsync(void* to, size_t capacity, const void* from, size_t bytes,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  const Site call = ASCTWIN_THIS_CALL;
  return OnDevice(__func__, [&] {
    CopyOnStream(call, {{to, capacity, from, bytes, kind}}, stream);
  });
}

aclError aclrtMemcpy2d(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                       size_t height, aclrtMemcpyKind kind) {
  const Site call = ASCTWIN_THIS_CALL;
  return OnDevice(__func__, [&] {
    CopyNow(call, RowsOf(to, to_pitch, from, from_pitch, width, height, kind));
  });
}

aclError aclrtMemcpy2dAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                            size_t width, size_t height, aclrtMemcpyKind kind, aclrtStream stream) {
  const Site call = ASCTWIN_THIS_CALL;
  return OnDevice(__func__, [&] {
    CopyOnStream(call, RowsOf(to, to_pitch, from, from_pitch, width, height, kind), stream);
  });
}

aclError aclrtMemcpyBatch(void** to, size_t* capacities, void** from, size_t* bytes, size_t count,
                          aclrtMemcpyBatchAttr* places, size_t* starts, size_t place_count,
                          size_t* failed) {
  const Site call = ASCTWIN_THIS_CALL;
  return OnDevice(__func__, [&] {
    CopyNow(call, BatchOf(to, capacities, from, bytes, count, places, starts, place_count, failed));
  });
}

aclError aclrtMemcpyBatchAsync(void** to, size_t* capacities, void** from, size_t* bytes,
                               size_t count, aclrtMemcpyBatchAttr* places, size_t* starts,
                               size_t place_count, size_t* failed, aclrtStream stream) {
  const Site call = ASCTWIN_THIS_CALL;
  return OnDevice(__func__, [&] {
    CopyOnStream(call,
                 BatchOf(to, capacities, from, bytes, count, places, starts, place_count, failed),
                 stream);
  });
}

aclError aclrtMemset(void* to, size_t capacity, int32_t value, size_t bytes) {
  const Site call = ASCTWIN_THIS_CALL;
  return OnDevice(__func__, [&] {
    CheckBlockingCall(call.function);
    CheckHostUses(call.function, Fill(call, to, capacity, value, bytes));
  });
}

aclError aclrtMemsetAsync(void* to, size_t capacity, int32_t value, size_t bytes,
                          aclrtStream stream) {
  const Site call = ASCTWIN_THIS_CALL;
  return OnDevice(__func__, [&] {
    Submit(stream, call.function, [=](const Placement& placement) {
      AddTask(placement.lane, call.function, Fill(call, to, capacity, value, bytes));
    });
  });
}
