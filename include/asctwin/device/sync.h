// Waiting for other cores.
#pragma once

#include <cstdint>

#include "asctwin/device/access.h"
#include "asctwin/device/core.h"
#include "asctwin/device/edge.h"

namespace asctwin::device {

// Lets the launch's other cores run. A SIMT thread's fiber may call it too.
void Yield();
// The same, but the core goes on only once every other block that is under way has had a turn.
void YieldToAllBlocks();

// Call before each read that a kernel might repeat until another core writes the address.
ASCTWIN_INLINE void YieldIfPolling(Core& core, const void* address) {
  constexpr int32_t kHitsBeforeYield = 256;
  constexpr int32_t kMissesBeforeMovingOn = 1024;
  PollDetector& polling = core.polling;
  if (address == polling.watched) {
    polling.misses = 0;
    if (++polling.hits % kHitsBeforeYield == 0) Yield();
  } else if (++polling.misses == kMissesBeforeMovingOn) {
    polling = {address, 0, 0};
  }
}

// A meeting point, used round after round. A round is complete when `participants` cores have
// arrived at it; a core's n-th Await waits for the n-th round.
struct Rendezvous {
  const char* name;  // For messages.
  uint64_t key;
  int64_t participants;
  MeetingKind kind = MeetingKind::kBarrier;
};

// Arrives once `pipe` has finished its earlier instructions. Does not block.
void Arrive(const Rendezvous& rendezvous, Pipe pipe);

// Holds `pipe` until the round is complete. If it never can be, the launch ends with deadlock.
void Await(const Rendezvous& rendezvous, Pipe pipe);

// The cores, by their numbers, whose counter goes up when all that take part have set a flag.
struct FlagTargets {
  int counter;
  int64_t first;
  int64_t per_block;
  int64_t blocks = 1;
};

// Like Arrive. `setters.key` is the same for just those cores that have to set it.
void SetCountedFlag(const Rendezvous& setters, const FlagTargets& targets, Pipe pipe);

// Holds `pipe` until this core's counter is above zero, and takes one off. `name` is for messages.
void AwaitCountedFlag(const char* name, int counter, Pipe pipe);

// These two order nothing. Each Wake ends one Sleep of that core, be it a later one. Sleep returns
// false if no core is left to wake it, unless it leaves that for another core to find.
enum class OnDeadlock : uint8_t { kReturn, kSleepOn };
void Wake(const Core& sleeper);
bool Sleep(OnDeadlock on_deadlock);

}  // namespace asctwin::device
