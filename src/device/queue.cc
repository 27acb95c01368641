#include "asctwin/device/queue.h"

#include <algorithm>

#include "asctwin/device/observer.h"
#include "asctwin/device/trace.h"
#include "device/core_internals.h"

namespace asctwin::device {
namespace {

QueueSlot& Slot(int index) { return CurrentInternals().slots[index]; }

void AwaitSlot(Core& core, const QueueSlot& slot, Pipe pipe) {
  if (slot.signalled_by == Pipe::kAll) return;
  TraceEdge(core, {Cause::kQueue, slot.signalled_by, pipe, slot.origin.slot});
}

void Step(QueueSlot& slot, SlotState step, Pipe pipe) {
  Core& core = CurrentCore();
  if (core.observed()) {
    Tell<&Observer::OnQueueStep>(core, slot, step, pipe);
    if (step == SlotState::kEnqueued || step == SlotState::kFree) {
      slot.signalled_by = pipe;
      TraceSignal(core, {Cause::kQueue, pipe, Pipe::kAll, slot.origin.slot});
    } else {
      AwaitSlot(core, slot, pipe);
    }
  }
  slot.state = step;
  slot.last_step = core.site;
}

// Goes round, so that a released slot is the last to be taken again.
int TakeSlot(CoreInternals& self) {
  const int limit = self.core.chip->buffers.per_pipe;
  for (int tried = 0; tried < limit; ++tried) {
    const int index = self.block.next_slot++ % limit;
    if (!self.slots[index].in_use) return index;
  }
  Fail(Fault::kQueueMisuse, "InitBuffer: a kernel may have at most %d queue buffers", limit);
}

}  // namespace

void Queue::Reset(int depth) {
  *this = {};
  id_ = ++CurrentInternals().block.queues;
  depth_ = depth == 0 ? kMaxQueueBuffers : depth;
}

void Queue::AddBuffer(int64_t ub_offset, int64_t bytes) {
  CoreInternals& self = CurrentInternals();
  const int index = TakeSlot(self);
  QueueSlot& slot = self.slots[index];
  Origin origin = PlaceBuffer(BufferKind::kQueue, ub_offset, bytes);
  origin.slot = index + 1;
  origin.lease = slot.origin.lease;
  slot = {origin, SlotState::kFree, true, id_, 0, {}};
  self.slots_touched = std::max(self.slots_touched, index + 1);
  slots_[slot_count_++] = index;
}

void Queue::RequireBuffers(const char* step) const {
  if (slot_count_ == 0 || Slot(slots_[0]).queue != id_) {
    Fail(Fault::kQueueMisuse, "%s on a queue that has no buffers; call InitBuffer first", step);
  }
}

QueueSlot& Queue::SlotOf(const Origin& tensor, const char* step) const {
  RequireBuffers(step);
  if (std::find(slots_, slots_ + slot_count_, tensor.slot - 1) == slots_ + slot_count_) {
    Fail(Fault::kQueueMisuse, "%s of a tensor that did not come from this queue", step);
  }
  return Slot(tensor.slot - 1);
}

bool Queue::HasFreeBuffer() const {
  return std::any_of(slots_, slots_ + slot_count_,
                     [](int index) { return Slot(index).state == SlotState::kFree; });
}

const QueueSlot& Queue::Allocate(Pipe pipe) {
  RequireBuffers("AllocTensor");
  for (int tried = 0; tried < slot_count_; ++tried) {
    QueueSlot& slot = Slot(slots_[next_slot_]);
    if (++next_slot_ == slot_count_) next_slot_ = 0;
    if (slot.state != SlotState::kFree) continue;
    ++slot.origin.lease;
    Step(slot, SlotState::kAllocated, pipe);
    return slot;
  }
  Fail(Fault::kQueueMisuse,
       "AllocTensor on a queue with no free buffer (it has %d); a FreeTensor is missing, or "
       "InitBuffer needs a larger count",
       slot_count_);
}

bool Queue::Enqueue(const Origin& tensor, Pipe pipe, int32_t tag) {
  QueueSlot& slot = SlotOf(tensor, "EnQue");
  if (slot.state == SlotState::kFree) Fail(Fault::kQueueMisuse, "EnQue of a tensor that was freed");
  if (slot.state == SlotState::kEnqueued) {
    Fail(Fault::kQueueMisuse, "EnQue of a tensor that is in the queue already");
  }
  if (waiting_count_ == depth_) {
    Complain(Severity::kError, Fault::kQueueMisuse,
             "EnQue on a full queue (its depth is %d) drops the tensor; DeQue first, or declare a "
             "deeper TQue",
             depth_);
    return false;
  }
  slot.tag = tag;
  Step(slot, SlotState::kEnqueued, pipe);
  waiting_[(first_waiting_ + waiting_count_++) % kMaxQueueBuffers] = tensor.slot - 1;
  return true;
}

const QueueSlot& Queue::Dequeue(Pipe pipe) {
  RequireBuffers("DeQue");
  if (waiting_count_ == 0)
    Fail(Fault::kQueueMisuse, "DeQue on an empty queue; an EnQue is missing");
  QueueSlot& slot = Slot(waiting_[first_waiting_]);
  first_waiting_ = (first_waiting_ + 1) % kMaxQueueBuffers;
  --waiting_count_;
  Step(slot, SlotState::kDequeued, pipe);
  return slot;
}

void Queue::Free(const Origin& tensor, Pipe pipe) {
  QueueSlot& slot = SlotOf(tensor, "FreeTensor");
  if (slot.state == SlotState::kFree) {
    Fail(Fault::kQueueMisuse, "FreeTensor of a tensor that was freed already");
  }
  if (slot.state == SlotState::kEnqueued) {
    Fail(Fault::kQueueMisuse, "FreeTensor of a tensor that is still in the queue; DeQue it first");
  }
  Step(slot, SlotState::kFree, pipe);
}

void Queue::AwaitFreed(Pipe pipe) const {
  Core& core = CurrentCore();
  for (int index = 0; core.observed() && index < slot_count_; ++index) {
    const QueueSlot& slot = Slot(slots_[index]);
    if (slot.state == SlotState::kFree) AwaitSlot(core, slot, pipe);
  }
}

}  // namespace asctwin::device
