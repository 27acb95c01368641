// How a memory access is described: as a Range by the code that makes it, and as an Access, which
// says where that lies, to observers.
#pragma once

#include <cstddef>
#include <cstdint>

#include "asctwin/arch/units.h"
#include "asctwin/device/global_memory.h"

namespace asctwin::device {

using arch::CoreGroup;
using arch::CoreKind, arch::kPipeCount, arch::Pipe, arch::PipeName, arch::Space, arch::SpaceName;

// Where a tensor came from, which bounds its accesses however far it was offset. All zero for a raw
// pointer.
struct Origin {
  uint8_t* base = nullptr;  // A local buffer's start, or what SetGlobalBuffer was given.
  uint32_t bytes = 0;       // Of a local buffer.
  uint8_t slot = 0;         // A queue's buffer, counted from 1.
  bool skips_l2 = false;    // A hint for GM, which changes only the predicted time.
  uint16_t lease = 0;       // Which AllocTensor of that buffer.
};

// Which of the core's caches an access to GM passes through.
enum class CachePath : uint8_t {
  kUsual,  // A value goes through its pipe's cache, and a copy through none.
  kBypass,
  kNdCache,
};

// What a write leaves behind: data, or the working values of a library function. Free UB is what
// the TPipe has not given out, so no buffer bounds it.
enum class Purpose : uint8_t { kData, kScratch, kFreeUb };

// `count` runs of `bytes` bytes, whose starts are `pitch` (zero or more) bytes apart.
struct Range {
  const void* address = nullptr;
  int64_t bytes = 0;
  int64_t count = 1;
  int64_t pitch = 0;
  Origin origin = {};
  int32_t alignment = 1;  // What the instruction demands of `address`.
  bool signals = false;   // A volatile or uncached access, by which threads and cores talk.
  CachePath path = CachePath::kUsual;
  Purpose purpose = Purpose::kData;
};

enum class AccessKind : uint8_t { kRead, kWrite, kAtomic };

// One load or store of a vector register.
struct RegisterAccess {
  const void* address = nullptr;
  int32_t bytes = 0;  // At most 512, unless it is a batch.
  int32_t alignment = 1;
  // One bit per byte, lowest first. Null for a store of every byte, and for a contiguous load,
  // which has no mask and may run past its data.
  const uint64_t* active = nullptr;
  const void* reg = nullptr;  // Accesses through one register stay in order.
  // A load has a token of one bit. A store has the tokens of the loads that fed it.
  uint64_t loads = 0;
  // A load's copy of the shadow of its bytes, in which an observer may poison more.
  uint8_t* shadow = nullptr;
  bool is_batch = false;  // It stands for many, all from one line and within one buffer.
};

struct ByteSpan {
  bool empty() const { return begin >= end; }
  bool operator==(const ByteSpan&) const = default;

  int64_t begin = 0;
  int64_t end = 0;
};

class GmActivity;
struct Core;

// A GM allocation that the launch has touched.
struct GmRegion : GmAllocation {
  size_t index = 0;            // In the order in which they were first touched.
  const char* name = nullptr;  // Of the kernel's first argument that points into it.
  bool written = false;        // In this launch, before the access at hand.
  GmActivity* activity = nullptr;
};

enum class AccessForm : uint8_t { kValue, kTensor, kCopy, kRegister };

// A range in a local memory, or in GM. It may be out of bounds.
struct Access : Range {
  AccessForm form = AccessForm::kValue;
  Pipe pipe = Pipe::kScalar;
  AccessKind kind = AccessKind::kRead;
  Space space = Space::kGm;
  // Set for a register load with no mask, of which only the start is sure to be wanted.
  int32_t sure_bytes = 0;
  int64_t offset = 0;          // From the start of the local memory, or of the region.
  GmRegion* region = nullptr;  // In GM. Null there if the address is in no allocation.
  const RegisterAccess* whole_register = nullptr;  // Of which this is one run of active bytes.
  Core* partner = nullptr;  // The other core of the group, if the memory is that one's.

  bool in_gm() const { return space == Space::kGm; }
  bool writes() const { return kind != AccessKind::kRead; }
  int64_t end() const { return offset + (count - 1) * pitch + bytes; }
  bool may_overrun() const { return sure_bytes != 0; }
  int64_t sure_end() const { return may_overrun() ? offset + sure_bytes : end(); }

  // Calls visit(begin, end) for each run.
  template <class Visit>
  void ForEachRun(Visit visit) const {
    if (pitch <= bytes) return visit(offset, end());
    for (int64_t begin = offset; begin < end(); begin += pitch) visit(begin, begin + bytes);
  }
};

// The sides of a LocalMemBar are sets of these.
inline constexpr unsigned kVectorLoads = 1;
inline constexpr unsigned kVectorStores = 2;
inline constexpr unsigned kScalarLoads = 4;
inline constexpr unsigned kScalarStores = 8;

// The API call in progress.
struct Site {
  const void* return_address = nullptr;
  const char* function = nullptr;
};

// Spreads the few sites of an inner loop over a small cache.
[[gnu::always_inline]] inline size_t SiteHash(const Site& site, size_t cache_size) {
  // Only these bits are the same in every run, and so must a finding's range and count be.
  const uintptr_t in_page = reinterpret_cast<uintptr_t>(site.return_address) & 0xFFF;
  return (in_page * 0x9E3779B97F4A7C15 >> 40) % cache_size;
}

}  // namespace asctwin::device
