// The stream of synchronization: which pipe waits for which, and for how much of its work.
//
// An edge with no channel makes `to` wait for all that `from` has been given so far. Otherwise it
// waits for what had been given when the channel was last signalled: at a SetFlag, say. Only a
// meeting's channel joins cores, and its edges wait for the signals of all that took part.
#pragma once

#include <cstdint>

#include "asctwin/arch/generations.h"
#include "asctwin/device/access.h"

namespace asctwin::device {

enum class Cause : uint8_t { kBarrier, kAutoSync, kFlag, kMutex, kQueue, kMeeting, kLibrary };

enum class MeetingKind : uint8_t {
  kBarrier,
  kSyncAll,  // The hardware's barrier, which takes some of the cross-core flags.
  kCounted,  // A cross-core flag, which counts the sets that a core has not yet waited for.
  kHandOff,  // One core's set is used up by one wait.
};

inline constexpr int kMaxEventIds =
    arch::MostOfAny([](const arch::Generation& chip) { return chip.sync.event_ids; });
inline constexpr int kMaxMutexIds =
    arch::MostOfAny([](const arch::Generation& chip) { return chip.sync.mutex_ids; });
inline constexpr int kMaxQueueBuffers =
    arch::MostOfAny([](const arch::Generation& chip) { return chip.buffers.per_pipe; });
// The events that a library routine takes for its own buffers, which no kernel's can clash with.
inline constexpr int kLibraryChannels = 32;

struct Edge {
  Cause cause;
  Pipe from;  // Either may be kAll.
  Pipe to;    // A signal knows it only for a flag.
  // The channel: an event ID, a mutex's ID, a queue buffer's number, or a meeting's key and round.
  uint64_t id = 0;
  int64_t round = 0;
  MeetingKind meeting = MeetingKind::kBarrier;
  // Of a cross-core flag: its counter, and the cores whose counter a set adds to. In a mode that
  // joins cores of one kind, the setting core stands for all.
  int16_t counter = 0;
  int16_t target_count = 0;
  int32_t first_target = 0;

  bool has_channel() const { return cause != Cause::kBarrier && cause != Cause::kAutoSync; }
};

[[gnu::always_inline]] constexpr Edge FlagEdge(Pipe from, Pipe to, int id) {
  return {Cause::kFlag, from, to, static_cast<uint64_t>(id)};
}

}  // namespace asctwin::device
