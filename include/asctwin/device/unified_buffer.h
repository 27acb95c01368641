// Hands out a core's local memories. Running out of a pool ends the launch with an overflow.
// Running out of the memory itself is a warning, until the bytes that are not there are touched.
#pragma once

#include <cstdint>

#include "asctwin/device/access.h"
#include "asctwin/device/fault.h"

namespace asctwin::device {

enum class BufferKind : uint8_t { kQueue, kScratch, kTensor, kArray };

constexpr Fault OverflowOf(Space space) {
  return space == Space::kUb ? Fault::kUbOverflow : Fault::kBufferOverflow;
}

// A stretch of one memory that buffers are cut from, lowest address first: a TPipe's, a TBufPool's
// or a LocalMemAllocator's.
struct Arena {
  int64_t begin = 0;
  int64_t next = 0;
  int64_t end = 0;
  int buffers = 0;
  Space space = Space::kUb;
  ByteSpan shared = {};  // What Matmul objects have taken. They use it in turn.
};
using UbArena = Arena;

// All of the memory that static arrays do not hold.
Arena WholeMemory(Space space);

// Returns the offset of `bytes`, rounded up to 32, taken from the arena.
int64_t TakeBytes(Arena& arena, int64_t bytes);

// Declares that the kernel uses these bytes as one buffer. A tensor that starts in its memory is
// cut at the end of that, with a warning.
Origin PlaceBuffer(BufferKind kind, Space space, int64_t offset, int64_t bytes);

// Ends the launch if any of these bytes were given to a buffer though its memory lacks them.
void RefuseOverallocated(const void* address, int64_t bytes);

// Forgets the buffers cut from the arena and empties it.
void ReleaseArena(Arena& arena);

// The block's one copy of the `__ubuf__` array that `key` stands for. Static arrays grow down from
// the top of UB, since their total is unknown until they have all been reached.
void* StaticUbArray(const void* key, int64_t bytes, int64_t alignment);

// The same in a memory of the cube core's, where arrays grow up from the start.
void* StaticCubeArray(Space space, const void* key, int64_t bytes, int64_t alignment);

// The start of the block's `extern __ubuf__` array, whose size the launch gave.
void* DynamicUbArray();

}  // namespace asctwin::device
