// Happens-before between one core's pipes, by vector clocks.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "asctwin/device/edge.h"

namespace asctwin::device {

// A stretch of one pipe's instructions that no other pipe can see the middle of. Epochs are
// numbered through the whole launch, so a core's are later than all from before it began.
using Epoch = uint32_t;

// For each pipe, the last epoch that is known to be complete.
struct Clock {
  Epoch& operator[](Pipe pipe) { return epochs[static_cast<int>(pipe)]; }
  Epoch operator[](Pipe pipe) const { return epochs[static_cast<int>(pipe)]; }

  bool operator==(const Clock&) const = default;

  void Merge(const Clock& other) {
    for (size_t index = 0; index < epochs.size(); ++index) {
      epochs[index] = std::max(epochs[index], other.epochs[index]);
    }
  }

  std::array<Epoch, kPipeCount + 1> epochs{};  // The spare one makes it a whole SIMD vector.
};

class PipeClocks {
 public:
  // What channels still hold from an earlier core is older than anything that this one does.
  void Begin(Epoch& last_epoch, arch::PipeSet self_ordering) {
    last_epoch_ = &last_epoch;
    self_ordering_ = self_ordering;
    for (Clock& clock : known_) clock.epochs.fill(last_epoch);
    now_.epochs.fill(++last_epoch);
  }

  Epoch Now(Pipe pipe) const { return now_[pipe]; }

  // The last epoch of `earlier` that is complete before `later` starts its next instruction.
  Epoch Completed(Pipe earlier, Pipe later) const {
    const bool in_order = earlier == later && self_ordering_.Has(later);
    return in_order ? now_[later] : known_[static_cast<int>(later)][earlier];
  }

  const Clock& KnownTo(Pipe pipe) const { return known_[static_cast<int>(pipe)]; }

  // Ends the pipe's epoch, and returns all that is complete when that is.
  Clock Release(Pipe pipe) {
    Clock clock = pipe == Pipe::kAll ? now_ : known_[static_cast<int>(pipe)];
    if (pipe == Pipe::kAll) {
      now_.epochs.fill(++*last_epoch_);
    } else {
      clock[pipe] = std::exchange(now_[pipe], ++*last_epoch_);
    }
    return clock;
  }

  void Acquire(Pipe pipe, const Clock& clock) {
    if (pipe != Pipe::kScalar && pipe != Pipe::kAll) {
      return known_[static_cast<int>(pipe)].Merge(clock);
    }
    // The scalar pipe issues every instruction, so while it waits nothing later starts.
    for (Clock& known : known_) known.Merge(clock);
  }

  // These two are for any cause but a meeting.
  void Signal(const Edge& edge) { Channel(edge) = Release(edge.from); }
  void Wait(const Edge& edge) {
    Acquire(edge.to, edge.has_channel() ? Channel(edge) : Release(edge.from));
  }

 private:
  Clock& Channel(const Edge& edge) {
    if (edge.cause == Cause::kMutex) return mutexes_[edge.id];
    if (edge.cause == Cause::kQueue) return queue_buffers_[edge.id];
    if (edge.cause == Cause::kLibrary) return library_channels_[edge.id];
    return flags_[static_cast<int>(edge.from)][static_cast<int>(edge.to)][edge.id];
  }

  Epoch* last_epoch_ = nullptr;
  arch::PipeSet self_ordering_;
  Clock now_;
  Clock known_[kPipeCount];
  Clock flags_[kPipeCount][kPipeCount][kMaxEventIds];
  Clock mutexes_[kMaxMutexIds];
  Clock queue_buffers_[kMaxQueueBuffers + 1];
  Clock library_channels_[kLibraryChannels];
};

}  // namespace asctwin::device
