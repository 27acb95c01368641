// A TQue's buffers and their cycle: allocate, enqueue, dequeue, free.
#pragma once

#include <array>
#include <cstdint>

#include "asctwin/device/access.h"
#include "asctwin/device/edge.h"
#include "asctwin/device/event_ids.h"

namespace asctwin::device {

// Each step is named for the state that it leads to.
enum class SlotState : uint8_t { kFree, kAllocated, kEnqueued, kDequeued };

// One buffer of a queue.
struct QueueSlot {
  Origin origin;
  SlotState state = SlotState::kFree;
  // False once its TPipe or TBufPool was reset. Its queue works on until another takes the slot.
  bool in_use = false;
  // Freed while it was in the queue. It can be allocated again, and still be dequeued and used.
  bool freed_early = false;
  uint8_t position = 0;   // The vendor's number for it.
  uint8_t mutex_ids = 0;  // How many it takes.
  uint32_t queue = 0;
  int32_t tag = 0;  // The user's, passed from EnQue to DeQue.
  Site last_step;
  Pipe signalled_by = Pipe::kAll;  // At its last EnQue or FreeTensor. kAll before the first.
  // On a chip whose queues take event IDs, in a checked launch: the one that this step has set, and
  // those that a queue of depth 0 keeps, for its EnQue and its FreeTensor.
  Event raised = {};
  std::array<Event, 2> kept = {};
};

// A step that cannot be taken ends the launch with queue-misuse. `pipe` is the one that the step
// makes wait (Allocate, Dequeue) or waits for (Enqueue, Free). `waiter` is the pipe that will wait.
class Queue {
 public:
  // Depth 0, the in-place form, sets no limit on waiting buffers.
  void Reset(int depth, uint8_t position);
  void AddBuffer(Space space, int64_t offset, int64_t bytes, int mutex_ids = 0);

  const QueueSlot& Allocate(Pipe pipe);
  // False if `depth` buffers are waiting already.
  bool Enqueue(const Origin& tensor, Pipe pipe, Pipe waiter, int32_t tag);
  const QueueSlot& Dequeue(Pipe pipe);
  void Free(const Origin& tensor, Pipe pipe, Pipe waiter);
  // Holds `pipe` until every freed buffer is no longer in use.
  void AwaitFreed(Pipe pipe) const;

  int waiting() const { return waiting_count_; }
  bool HasFreeBuffer() const;

 private:
  QueueSlot& SlotOf(const Origin& tensor, const char* step) const;
  void RequireBuffers(const char* step) const;
  void RaiseEvent(QueueSlot& slot, SlotState step, Pipe pipe, Pipe waiter) const;

  uint8_t slots_[kMaxQueueBuffers] = {};
  uint8_t waiting_[kMaxQueueBuffers] = {};
  uint32_t id_ = 0;
  int slot_count_ = 0;
  int next_slot_ = 0;
  int first_waiting_ = 0;
  int waiting_count_ = 0;
  int depth_ = 0;
  uint8_t position_ = 0;
  bool keeps_events_ = false;
};

// Gives back the event IDs of a buffer that is released.
void ReturnEvents(QueueSlot& slot);

// Complains if queue buffers and AllocMutexID have together taken more IDs than the chip has.
void CheckMutexIds();

}  // namespace asctwin::device
