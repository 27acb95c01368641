// How a memory access is described to observers.
#pragma once

#include <cstdint>

namespace asctwin::device {

// A core's instruction streams, which run side by side on the card. SIMT threads are on kVector.
enum class Pipe : uint8_t { kScalar, kVector, kMte2, kMte3, kAll };
inline constexpr int kPipeCount = 4;

// "S", "V", "MTE2", "MTE3" or "ALL".
const char* PipeName(Pipe pipe);

// Where a tensor came from, which bounds its accesses however far it was offset. All zero for a raw
// pointer.
struct Origin {
  uint8_t* base = nullptr;  // UB: the buffer's start. GM: what SetGlobalBuffer was given.
  uint32_t bytes = 0;       // UB only.
  uint16_t slot = 0;        // A queue's buffer, counted from 1.
  uint16_t lease = 0;       // Which AllocTensor of that buffer.
};

// `count` runs of `bytes` bytes, whose starts are `pitch` (zero or more) bytes apart.
struct Range {
  const void* address = nullptr;
  int64_t bytes = 0;
  int64_t count = 1;
  int64_t pitch = 0;
  Origin origin = {};
  int32_t alignment = 1;  // What the instruction demands of `address`.
  bool signals = false;   // A volatile or uncached access, by which threads and cores talk.
};

enum class AccessKind : uint8_t { kRead, kWrite, kAtomic };

// One load or store of a vector register.
struct RegisterAccess {
  const void* address = nullptr;
  int32_t bytes = 0;  // At most 512.
  int32_t alignment = 1;
  // One bit per byte, lowest first. Null for a store of every byte, and for a contiguous load,
  // which has no mask and may run past its data.
  const uint64_t* active = nullptr;
  const void* reg = nullptr;  // Accesses through one register stay in order.
  uint64_t loads = 0;         // A store: the OR of the tokens of the loads that fed it.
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

}  // namespace asctwin::device
