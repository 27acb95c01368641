// TPipe, TBufPool and LocalMemAllocator: the ways to divide a core's memories.
#pragma once

#include <cstdint>
#include <tuple>

#include "asctwin/ascendc/memory/queues.h"
#include "asctwin/ascendc/sync/pipes.h"
#include "asctwin/ascendc/system/registers.h"
#include "asctwin/base/arithmetic.h"
#include "asctwin/device/unified_buffer.h"

namespace asctwin {
inline namespace ASCTWIN_ABI {

// What a TPipe and a TBufPool have in common.
class BufferSource {
 public:
  template <AscendC::TPosition kFrom, AscendC::TPosition kTo, int32_t kDepth, auto kMask>
  ASCTWIN_API bool InitBuffer(AscendC::TQueBind<kFrom, kTo, kDepth, kMask>& queue, uint8_t count,
                              uint32_t bytes) {
    ASCTWIN_ENTER();
    queue.Reset();
    CountBuffers(count);
    const int64_t rounded = RoundUp(bytes, kUbBlockBytes);
    constexpr device::Space kSpace = QueueRoute{kFrom, kTo}.space();
    const int64_t offset = kTo == AscendC::TPosition::TSCM && !IsSharedByBlock<kMask>()
                               ? TakeOwnShare(ArenaIn(kSpace), count * rounded)
                               : device::TakeBytes(ArenaIn(kSpace), count * rounded);
    for (int index = 0; index < count; ++index) {
      queue.queue_.AddBuffer(kSpace, offset + index * rounded, rounded, MutexIdsOf<kMask>());
    }
    return true;
  }

  // Each tuple is a buffer's address and length.
  template <AscendC::TPosition kFrom, AscendC::TPosition kTo, int32_t kDepth, auto kMask,
            class... Address, class... Length>
  ASCTWIN_API bool InitBuffer(AscendC::TQueBind<kFrom, kTo, kDepth, kMask>& queue,
                              const std::tuple<Address, Length>&... buffers) {
    ASCTWIN_ENTER();
    queue.Reset();
    CountBuffers(sizeof...(buffers));
    (queue.queue_.AddBuffer(QueueRoute{kFrom, kTo}.space(), std::get<0>(buffers),
                            RoundUp(std::get<1>(buffers), kUbBlockBytes), MutexIdsOf<kMask>()),
     ...);
    return true;
  }

  template <AscendC::TPosition kPosition>
  ASCTWIN_API bool InitBuffer(AscendC::TBuf<kPosition>& buffer, uint32_t bytes) {
    ASCTWIN_ENTER();
    CountBuffers(1);
    constexpr device::Space kSpace = SpaceAt(kPosition);
    buffer.origin_ = device::PlaceBuffer(device::BufferKind::kScratch, kSpace,
                                         device::TakeBytes(ArenaIn(kSpace), bytes),
                                         RoundUp(bytes, kUbBlockBytes));
    return true;
  }

  template <class Pool>
  ASCTWIN_API bool InitBufPool(Pool& pool, uint32_t bytes) {
    ASCTWIN_ENTER();
    CutPool(ArenaOf(pool), ArenaIn(ArenaOf(pool).space), bytes);
    return true;
  }

  // The new pool lies over `shared`.
  template <class Pool, class Shared>
  ASCTWIN_API bool InitBufPool(Pool& pool, uint32_t bytes, Shared& shared) {
    ASCTWIN_ENTER();
    device::Arena room = ArenaOf(shared);
    room.next = room.begin;
    RequireSameMemory(room.space, ArenaOf(pool).space);
    CutPool(ArenaOf(pool), room, bytes);
    return true;
  }

 protected:
  // A pool's only one, or a TPipe's in UB. It counts the buffers of all.
  device::Arena arena_;
  device::Arena cube_arenas_[arch::kLocalSpaceCount - 1];  // A TPipe's others, once they are used.
  int pool_buffers_ = 0;        // A TBufPool's bufIDSize, and 0 for a TPipe.
  bool has_given_way_ = false;  // To a second TPipe, before this one had any buffer.

  ASCTWIN_INLINE device::Arena& ArenaIn(device::Space space) {
    if (pool_buffers_ > 0) RequireSameMemory(arena_.space, space);
    if (pool_buffers_ > 0 || space == device::Space::kUb) return arena_;
    device::Arena& arena = cube_arenas_[static_cast<int>(space) - 1];
    if (arena.end == 0) arena = device::WholeMemory(space);
    return arena;
  }

 private:
  ASCTWIN_INLINE static void RequireSameMemory(device::Space of_pool, device::Space wanted) {
    if (of_pool == wanted) return;
    device::Fail(device::Fault::kQueueMisuse, "a TBufPool in %s cannot give out %s",
                 SpaceName(of_pool), SpaceName(wanted));
  }

  ASCTWIN_INLINE static void CutPool(device::Arena& pool, device::Arena& from, int64_t bytes) {
    const int64_t begin = device::TakeBytes(from, bytes);
    pool = {.begin = begin, .next = begin, .end = from.next, .space = from.space};
  }

  ASCTWIN_INLINE void CountBuffers(int count) {
    const arch::BufferLimits& limits = device::CurrentChip().buffers;
    arena_.buffers += count;
    if (has_given_way_ && device::CurrentCore().tpipe != nullptr) {
      device::Complain(device::Severity::kError, device::Fault::kQueueMisuse,
                       "a buffer from the first of two live TPipes, which lies over the second's");
    }
    if (pool_buffers_ > limits.per_pool) {
      device::Complain(device::Severity::kWarning, device::Fault::kQueueMisuse,
                       "this TBufPool's bufIDSize is %d, and the reference allows %d",
                       pool_buffers_, limits.per_pool);
    }
    const int limit = pool_buffers_ > 0 ? pool_buffers_ : limits.per_pipe;
    if (arena_.buffers <= limit) return;
    device::Complain(device::Severity::kError, device::Fault::kQueueMisuse,
                     "this makes %d buffers, counting each of a queue's and each TBuf, but %s %d",
                     arena_.buffers,
                     pool_buffers_ > 0 ? "the TBufPool's bufIDSize is" : "a TPipe holds", limit);
  }

  template <auto kMask>
  static constexpr bool IsSharedByBlock() {
    if constexpr (requires { kMask->scmBlockGroup; }) {
      return kMask->scmBlockGroup;
    } else {
      return (kMask & 0b100) != 0;
    }
  }

  // The vector cores that a cube core serves have its one L1 between them.
  ASCTWIN_INLINE static int64_t TakeOwnShare(device::Arena& arena, int64_t bytes) {
    const device::Core& core = device::CurrentCore();
    if (!core.in_service) return device::TakeBytes(arena, bytes);
    return device::TakeBytes(arena, core.group.vector_cores * bytes) + core.id.sub_block * bytes;
  }

  // For each buffer of a queue with this mask, which may point to a TQueConfig.
  template <auto kMask>
  ASCTWIN_INLINE int MutexIdsOf() const {
    if (pool_buffers_ > 0 || !device::CurrentChip().buffers.take_mutex_ids) return 0;
    if constexpr (requires { kMask->consumerSize; }) {
      return kMask->consumerSize > 1 ? 2 : 1;
    } else {
      return 1;
    }
  }

  template <class Pool>
  static auto& ArenaOf(Pool& pool) {
    if constexpr (requires { pool.asctwin_pool; }) {
      return pool.asctwin_pool.arena;
    } else {
      return pool.BufferSource::arena_;
    }
  }
};

}  // namespace ASCTWIN_ABI
}  // namespace asctwin

namespace AscendC {
inline namespace ASCTWIN_ABI {

class TPipe : public asctwin::BufferSource {
 public:
  ASCTWIN_API TPipe() {
    ASCTWIN_ENTER();
    Init();
  }
  ASCTWIN_API ~TPipe() {
    ASCTWIN_ENTER();
    Destroy();
  }
  // Some kernels keep a copy of the entry's pipe, and take their buffers from that.
  TPipe(const TPipe&) = default;
  TPipe& operator=(const TPipe&) = default;

  ASCTWIN_API void Init() {
    ASCTWIN_ENTER();
    void*& live = asctwin::device::CurrentCore().tpipe;
    if (live != nullptr && live != this) static_cast<TPipe*>(live)->GiveWay();
    live = this;
    has_given_way_ = false;
    arena_ = asctwin::device::WholeMemory(asctwin::device::Space::kUb);
    for (asctwin::device::Arena& arena : cube_arenas_) arena = {};
    asctwin::device::ReturnAllEvents();
    InitSocState();
  }

  ASCTWIN_API void Destroy() {
    ASCTWIN_ENTER();
    if (asctwin::device::CurrentCore().tpipe == this) PipeBarrier<PIPE_ALL>();
    DestroyWithoutPipeAll();
  }

  ASCTWIN_API void DestroyWithoutPipeAll() {
    ASCTWIN_ENTER();
    void*& live = asctwin::device::CurrentCore().tpipe;
    if (live != this) return;
    asctwin::device::ReleaseArena(arena_);
    for (asctwin::device::Arena& arena : cube_arenas_) {
      if (arena.end != 0) asctwin::device::ReleaseArena(arena);
    }
    live = nullptr;
  }

  ASCTWIN_API void Reset() {
    ASCTWIN_ENTER();
    Destroy();
    Init();
  }

  // The lowest ID that neither AllocEventID nor a queue has taken.
  ASCTWIN_API TEventID FetchEventID(HardEvent event) {
    ASCTWIN_ENTER();
    const asctwin::device::Event pipes = EventOf(event, 0);
    const asctwin::device::Event free = asctwin::device::FreeEvent(pipes.from, pipes.to);
    if (free.has_id()) return free.id;
    const asctwin::arch::Generation& chip = asctwin::device::CurrentChip();
    asctwin::device::Fail(
        asctwin::device::Fault::kFlagMisuse,
        "all %d IDs of this event are taken; a ReleaseEventID is missing%s", chip.sync.event_ids,
        chip.buffers.take_event_ids() ? ", or the queues have too many buffers" : "");
  }
  template <HardEvent kEvent>
  ASCTWIN_API TEventID FetchEventID() {
    ASCTWIN_ENTER();
    return FetchEventID(kEvent);
  }

  template <HardEvent kEvent>
  ASCTWIN_API TEventID AllocEventID() {
    ASCTWIN_ENTER();
    const TEventID id = FetchEventID(kEvent);
    asctwin::device::TakeEvent(EventOf(kEvent, id));
    return id;
  }

  template <HardEvent kEvent>
  ASCTWIN_API void ReleaseEventID(TEventID id) {
    ASCTWIN_ENTER();
    asctwin::RequireEventId("ReleaseEventID: the event ID", id);
    if (!asctwin::device::ReturnEvent(EventOf(kEvent, id))) {
      asctwin::device::Complain(asctwin::device::Severity::kWarning,
                                asctwin::device::Fault::kFlagMisuse,
                                "ReleaseEventID: ID %d did not come from AllocEventID", id);
    }
  }

  uint8_t* GetBaseAddr(int8_t position) const {
    using asctwin::device::Space;
    const Space space = asctwin::SpaceAt(static_cast<TPosition>(position));
    return asctwin::device::CurrentCore().memory(space == Space::kGm ? Space::kUb : space).base;
  }

  // asctwin's own: what InitBuffer has left.
  const asctwin::device::Arena& arena() const { return arena_; }
  using BufferSource::ArenaIn;

 private:
  // Many entries make a pipe that only some of their branches use, which does no harm.
  ASCTWIN_INLINE void GiveWay() {
    using asctwin::device::Severity;
    has_given_way_ = arena_.buffers == 0 && arena_.next == arena_.begin;
    asctwin::device::Complain(has_given_way_ ? Severity::kWarning : Severity::kError,
                              asctwin::device::Fault::kQueueMisuse,
                              "a second TPipe while the first is alive%s; Destroy the first",
                              has_given_way_ ? ", though it has no buffers" : "");
  }

  ASCTWIN_INLINE static asctwin::device::Event EventOf(HardEvent event, TEventID id) {
    const int code = static_cast<int>(event);
    return {asctwin::PipeNamed(static_cast<pipe_t>(code >> 4)),
            asctwin::PipeNamed(static_cast<pipe_t>(code & 0xF)), id};
  }
};

ASCTWIN_API TPipe* GetTPipePtr() {
  ASCTWIN_ENTER();
  void* live = asctwin::device::CurrentCore().tpipe;
  if (live == nullptr) {
    asctwin::device::Fail(asctwin::device::Fault::kQueueMisuse, "this core has no live TPipe");
  }
  return static_cast<TPipe*>(live);
}

// All of the position's memory that the TPipe has not given out.
template <class T, TPosition kPosition>
ASCTWIN_API bool PopStackBuffer(LocalTensor<T>& tensor) {
  ASCTWIN_ENTER();
  const asctwin::device::Arena& arena = GetTPipePtr()->ArenaIn(asctwin::SpaceAt(kPosition));
  const int64_t hidden = asctwin::device::CurrentChip().ub_reserve.hidden_from_stack;
  const int64_t end = arena.end - (arena.space == asctwin::device::Space::kUb ? hidden : 0);
  const int64_t start = min(arena.next, end);
  tensor = LocalTensor<T>(kPosition, start, (end - start) / sizeof(T));
  return arena.next < end;
}

template <TPosition kPosition, uint32_t kMaxBuffers = 4>
class TBufPool : public asctwin::BufferSource {
  static_assert(asctwin::SpaceAt(kPosition) != asctwin::device::Space::kGm,
                "a TBufPool cannot be in GM");

 public:
  ASCTWIN_INLINE TBufPool() {
    pool_buffers_ = kMaxBuffers;
    arena_.space = asctwin::SpaceAt(kPosition);
  }

  // Waits for the pool's work. Its queues stay usable, and it can also be divided anew.
  ASCTWIN_API void Reset() {
    ASCTWIN_ENTER();
    PipeBarrier<PIPE_ALL>();
    asctwin::device::ReleaseArena(arena_);
  }
};

template <Hardware kMemory = Hardware::UB>
class LocalMemAllocator {
  static constexpr asctwin::device::Space kSpace = asctwin::SpaceAt(kMemory);
  static_assert(kSpace != asctwin::device::Space::kGm, "a LocalMemAllocator cannot hand out GM");

 public:
  ASCTWIN_API LocalMemAllocator() {
    ASCTWIN_ENTER();
    void*& live = asctwin::device::CurrentCore().allocators[static_cast<int>(kSpace)];
    if (live != nullptr) {
      asctwin::device::Complain(asctwin::device::Severity::kWarning,
                                asctwin::device::Fault::kQueueMisuse,
                                "a second LocalMemAllocator hands out the same bytes as the first, "
                                "which is still alive");
    }
    live = this;
  }
  ASCTWIN_API ~LocalMemAllocator() {
    void*& live = asctwin::device::CurrentCore().allocators[static_cast<int>(kSpace)];
    if (live == this) live = nullptr;
  }
  LocalMemAllocator(const LocalMemAllocator&) = default;
  LocalMemAllocator& operator=(const LocalMemAllocator&) = default;

  uint32_t GetCurAddr() const { return arena_.next; }

  template <TPosition kPosition, class T>
  ASCTWIN_API LocalTensor<T> Alloc(uint32_t count) {
    ASCTWIN_ENTER();
    const int64_t offset = asctwin::device::TakeBytes(arena_, asctwin::BytesOf<T>(count));
    if constexpr (asctwin::SpaceAt(kPosition) != kSpace) {
      asctwin::device::Complain(asctwin::device::Severity::kError,
                                asctwin::device::Fault::kInvalidArgument,
                                "this LocalMemAllocator hands out %s, but the position is in %s",
                                SpaceName(kSpace), SpaceName(asctwin::SpaceAt(kPosition)));
    }
    return {kPosition, static_cast<uint32_t>(offset), count};
  }
  template <TPosition kPosition, class T, uint32_t kCount>
  ASCTWIN_API LocalTensor<T> Alloc() {
    ASCTWIN_ENTER();
    return Alloc<kPosition, T>(kCount);
  }
  template <class T>
  ASCTWIN_API LocalTensor<T> Alloc(uint32_t count) {
    ASCTWIN_ENTER();
    return Alloc<asctwin::UsualPositionOf(kSpace), T>(count);
  }
  template <class T, uint32_t kCount>
  ASCTWIN_API LocalTensor<T> Alloc() {
    ASCTWIN_ENTER();
    return Alloc<T>(kCount);
  }

 private:
  asctwin::device::Arena arena_ = asctwin::device::WholeMemory(kSpace);
};

}  // namespace ASCTWIN_ABI
}  // namespace AscendC

using AscendC::GetTPipePtr;
