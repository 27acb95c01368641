// Hands out a core's UB. Running out of a pool ends the launch with ub-overflow. Running out of UB
// itself is a warning, until the bytes that are not there are touched.
#pragma once

#include <cstdint>

#include "asctwin/device/access.h"

namespace asctwin::device {

enum class BufferKind : uint8_t { kQueue, kScratch, kTensor, kArray };

// A stretch of UB that buffers are cut from, lowest address first: a TPipe's, a TBufPool's or a
// LocalMemAllocator's.
struct UbArena {
  int64_t begin = 0;
  int64_t next = 0;
  int64_t end = 0;
  int buffers = 0;
};

// All of UB that static arrays do not hold.
UbArena WholeUb();

// Returns the offset of `bytes`, rounded up to 32, taken from the arena.
int64_t TakeUb(UbArena& arena, int64_t bytes);

// Declares that the kernel uses these bytes as one buffer. A tensor that starts in UB is cut at
// UB's end, with a warning.
Origin PlaceBuffer(BufferKind kind, int64_t offset, int64_t bytes);

// Ends the launch if any of these bytes were given to a buffer though UB lacks them.
void RefuseOverallocated(const void* address, int64_t bytes);

// Forgets the buffers cut from the arena and empties it.
void ReleaseArena(UbArena& arena);

// The block's one copy of the `__ubuf__` array that `key` stands for. Static arrays grow down from
// the top of UB, since their total is unknown until they have all been reached.
void* StaticUbArray(const void* key, int64_t bytes, int64_t alignment);

// The start of the block's `extern __ubuf__` array, whose size the launch gave.
void* DynamicUbArray();

}  // namespace asctwin::device
