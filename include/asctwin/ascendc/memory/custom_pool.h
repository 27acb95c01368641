// EXTERN_IMPL_BUFPOOL: makes a class a pool that places its buffers itself.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/memory/tensors.h"
#include "asctwin/ascendc/sync/pipes.h"
#include "asctwin/device/argument_limits.h"
#include "asctwin/device/unified_buffer.h"

namespace AscendC {
using TBufHandle = uint8_t*;
}

namespace asctwin {
inline namespace ASCTWIN_ABI {

template <AscendC::TPosition kPosition, int kMaxBuffers>
struct CustomPool {
  static_assert(SpaceAt(kPosition) != device::Space::kGm, "a pool cannot be in GM");

  ASCTWIN_API void Reset() {
    ASCTWIN_ENTER();
    AscendC::PipeBarrier<PIPE_ALL>();
    device::ReleaseArena(arena);
    buffers = 0;
  }

  // A queue keeps its buffers' state itself, so a handle only has to be distinct.
  ASCTWIN_API AscendC::TBufHandle Handle(int index) {
    ASCTWIN_ENTER();
    RequireInRange("GetBufHandle: the offset", index, 0, kMaxBuffers - 1);
    return &handles[index];
  }

  ASCTWIN_INLINE void RequireRoomFor(int64_t offset, int64_t bytes) const {
    if (offset >= arena.begin && offset + bytes <= arena.end) return;
    device::Fail(device::OverflowOf(arena.space),
                 "a buffer at %s bytes [%ld, %ld) leaves its pool, which has [%ld, %ld)",
                 SpaceName(arena.space), offset, offset + bytes, arena.begin, arena.end);
  }

  device::Arena arena{.space = SpaceAt(kPosition)};
  uint8_t buffers = 0;
  uint8_t handles[kMaxBuffers] = {};
};

}  // namespace ASCTWIN_ABI
}  // namespace asctwin

#define EXTERN_IMPL_BUFPOOL(Pool, position, max_buffers)                                     \
 public:                                                                                     \
  void Init() { asctwin_pool = {}; }                                                         \
  void Reset() { asctwin_pool.Reset(); }                                                     \
  ::AscendC::TBufHandle GetBufHandle(uint8_t offset) { return asctwin_pool.Handle(offset); } \
  uint32_t GetCurAddr() const { return asctwin_pool.arena.next; }                            \
  void SetCurAddr(uint32_t address) { asctwin_pool.arena.next = address; }                   \
  uint8_t GetCurBufSize() const { return asctwin_pool.buffers; }                             \
  void SetCurBufSize(uint8_t count) { asctwin_pool.buffers = count; }                        \
  ::asctwin::CustomPool<position, max_buffers> asctwin_pool;
