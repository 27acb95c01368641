// Ordering between one core's pipes. Here instructions run in program order, so these calls only
// tell the checker what the card would wait for.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/language/builtins.h"
#include "asctwin/device/argument_limits.h"
#include "asctwin/device/events.h"
#include "asctwin/device/sync.h"

namespace asctwin {

ASCTWIN_INLINE void RequireEventId(const char* what, int id) {
  RequireInRange(what, id, 0, device::CurrentChip().sync.event_ids - 1);
}
// A flag changes no value, so the kernel can go on with the low bits, as the card would.
ASCTWIN_INLINE int LowBitsOfEventId(const char* what, int id) {
  const int last = device::CurrentChip().sync.event_ids - 1;
  if (kChecked && (id < 0 || id > last)) {
    device::Complain(device::Severity::kError, device::Fault::kInvalidArgument,
                     "%s is %d; expected 0 to %d", what, id, last);
  }
  return id & last;
}
ASCTWIN_INLINE void CheckHandPickedEventId(int id) {
  const auto& rules = device::CurrentChip().sync;
  const int usable = rules.hand_picked_event_ids;
  if (id < usable || id >= rules.event_ids || device::CurrentCore().tpipe != nullptr) return;
  device::Complain(device::Severity::kWarning, device::Fault::kFlagMisuse,
                   "event ID %d is reserved for the toolkit; pick one below %d", id, usable);
}
ASCTWIN_INLINE void RequireMutexId(const char* what, int id) {
  ASCTWIN_NEEDS("Mutex");
  RequireInRange(what, id, 0, device::CurrentChip().sync.mutex_ids - 1);
}

constexpr device::Pipe PipeNamed(pipe_t pipe) {
  using enum device::Pipe;
  constexpr device::Pipe kPipes[] = {kScalar, kVector, kMatrix, kMte1, kMte2, kMte3, kAll};
  return pipe == PIPE_FIX ? kFixpipe : pipe <= PIPE_ALL ? kPipes[pipe] : kAll;
}

template <pipe_t kPipe>
inline constexpr device::Pipe kPipeOf = PipeNamed(kPipe);

constexpr uint8_t EventCode(pipe_t from, pipe_t to) { return from << 4 | to; }

}  // namespace asctwin

namespace AscendC {

using TEventID = int8_t;
using MutexID = uint8_t;

#define ASCTWIN_EVENT(from, to) from##_##to = asctwin::EventCode(PIPE_##from, PIPE_##to)
#define ASCTWIN_EVENTS(a, b) ASCTWIN_EVENT(a, b), ASCTWIN_EVENT(b, a)
// FROM_TO: the second pipe waits for the first.
enum class HardEvent : uint8_t {
  ASCTWIN_EVENTS(S, V),
  ASCTWIN_EVENTS(S, MTE2),
  ASCTWIN_EVENTS(S, MTE3),
  ASCTWIN_EVENTS(V, MTE2),
  ASCTWIN_EVENTS(V, MTE3),
  ASCTWIN_EVENTS(MTE2, MTE3),
  ASCTWIN_EVENT(V, V),
  ASCTWIN_EVENTS(M, V),
  ASCTWIN_EVENTS(M, MTE1),
  ASCTWIN_EVENTS(M, MTE2),
  ASCTWIN_EVENTS(M, FIX),
  ASCTWIN_EVENTS(MTE1, V),
  ASCTWIN_EVENTS(MTE1, MTE2),
  ASCTWIN_EVENTS(MTE1, MTE3),
  ASCTWIN_EVENTS(FIX, MTE1),
  ASCTWIN_EVENTS(FIX, MTE2),
  ASCTWIN_EVENTS(FIX, MTE3),
  ASCTWIN_EVENTS(FIX, V),
  ASCTWIN_EVENTS(FIX, S),
  ASCTWIN_EVENTS(M, S),
  ASCTWIN_EVENTS(MTE1, S),
  ASCTWIN_EVENT(FIX, FIX),
  MAX = 0xFF,
};
#undef ASCTWIN_EVENTS
#undef ASCTWIN_EVENT

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

inline namespace ASCTWIN_ABI {

template <pipe_t kFrom, pipe_t kTo>
class TQueSync {
  static_assert(kFrom != PIPE_ALL && kTo != PIPE_ALL, "a flag joins two single pipes");

 public:
  static ASCTWIN_API_INLINE void SetFlag(int32_t id) {
    ASCTWIN_ENTER();
    if constexpr (asctwin::kChecked) asctwin::CheckHandPickedEventId(id);
    id = asctwin::LowBitsOfEventId("SetFlag: the event ID", id);
    ASCTWIN_TRACE(SetFlag, asctwin::kPipeOf<kFrom>, asctwin::kPipeOf<kTo>, id);
  }
  static ASCTWIN_API_INLINE void WaitFlag(int32_t id) {
    ASCTWIN_ENTER();
    id = asctwin::LowBitsOfEventId("WaitFlag: the event ID", id);
    ASCTWIN_TRACE(WaitFlag, asctwin::kPipeOf<kFrom>, asctwin::kPipeOf<kTo>, id);
  }
};

template <HardEvent kEvent>
using HardEventSync = TQueSync<static_cast<pipe_t>(static_cast<int>(kEvent) >> 4),
                               static_cast<pipe_t>(static_cast<int>(kEvent) & 0xF)>;

template <HardEvent kEvent>
ASCTWIN_API_INLINE void SetFlag(int32_t id) {
  ASCTWIN_ENTER();
  HardEventSync<kEvent>::SetFlag(id);
}

template <HardEvent kEvent>
ASCTWIN_API_INLINE void WaitFlag(int32_t id) {
  ASCTWIN_ENTER();
  HardEventSync<kEvent>::WaitFlag(id);
}

template <pipe_t kPipe>
ASCTWIN_API_INLINE void PipeBarrier() {
  static_assert(kPipe != PIPE_S, "PipeBarrier does not take PIPE_S, which orders itself");
  ASCTWIN_ENTER();
  ASCTWIN_TRACE(Wait, asctwin::kPipeOf<kPipe>, asctwin::kPipeOf<kPipe>);
}

template <MemDsbT kMemory>
ASCTWIN_API_INLINE void DataSyncBarrier() {
  ASCTWIN_ENTER();
  ASCTWIN_TRACE(Wait, asctwin::device::Pipe::kScalar, asctwin::device::Pipe::kAll);
  if constexpr (kMemory != MemDsbT::UB) __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

class Mutex {
 public:
  template <pipe_t kPipe>
  static ASCTWIN_API_INLINE void Lock(MutexID id) {
    static_assert(kPipe != PIPE_ALL, "Mutex::Lock takes a single pipe");
    ASCTWIN_ENTER();
    asctwin::RequireMutexId("Mutex::Lock: the ID", id);
    ASCTWIN_TRACE(Lock, asctwin::kPipeOf<kPipe>, id);
  }
  template <pipe_t kPipe>
  static ASCTWIN_API_INLINE void Unlock(MutexID id) {
    static_assert(kPipe != PIPE_ALL, "Mutex::Unlock takes a single pipe");
    ASCTWIN_ENTER();
    asctwin::RequireMutexId("Mutex::Unlock: the ID", id);
    ASCTWIN_TRACE(Unlock, asctwin::kPipeOf<kPipe>, id);
  }
};

ASCTWIN_API MutexID AllocMutexID() {
  ASCTWIN_ENTER();
  ASCTWIN_NEEDS("AllocMutexID");
  uint32_t& taken = asctwin::device::CurrentCore().mutex_ids;
  const int id = __builtin_ctz(~taken);
  if (id == asctwin::device::CurrentChip().sync.user_mutex_ids) {
    asctwin::device::Fail(asctwin::device::Fault::kFlagMisuse,
                          "AllocMutexID: all %d are taken; a ReleaseMutexID is missing", id);
  }
  taken |= 1U << id;
  if constexpr (asctwin::kChecked) asctwin::device::CheckMutexIds();
  return id;
}

ASCTWIN_API void ReleaseMutexID(MutexID id) {
  ASCTWIN_ENTER();
  uint32_t& taken = asctwin::device::CurrentCore().mutex_ids;
  if (id >= asctwin::device::kMaxMutexIds || (taken >> id & 1) == 0) {
    asctwin::device::Fail(asctwin::device::Fault::kFlagMisuse,
                          "ReleaseMutexID: ID %d did not come from AllocMutexID", id);
  }
  taken &= ~(1U << id);
}

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
