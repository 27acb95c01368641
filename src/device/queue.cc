#include "asctwin/device/queue.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "asctwin/device/observer.h"
#include "asctwin/device/trace.h"
#include "device/core_internals.h"

namespace asctwin::device {
namespace {

QueueSlot& Slot(int index) { return CurrentInternals().slots[index]; }

void LowerEvent(QueueSlot& slot) {
  const Event event = std::exchange(slot.raised, {});
  if (event.has_id() && std::ranges::count(slot.kept, event) == 0) ReturnEvent(event);
}

void AwaitSlot(Core& core, QueueSlot& slot, Pipe pipe) {
  if (slot.signalled_by == Pipe::kAll) return;
  LowerEvent(slot);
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

bool CanBeAllocated(const QueueSlot& slot) {
  return slot.state == SlotState::kFree || (slot.freed_early && slot.state == SlotState::kDequeued);
}

void CheckHeldTensors(const CoreInternals& self, uint8_t position) {
  const int limit = self.core.chip->buffers.held_per_position;
  if (self.slots_touched <= limit) return;
  const auto is_held = [&](const QueueSlot& slot) {
    return slot.in_use && slot.position == position && !CanBeAllocated(slot);
  };
  if (std::count_if(self.slots.begin(), self.slots.begin() + self.slots_touched, is_held) > limit) {
    Complain(Severity::kWarning, Fault::kQueueMisuse,
             "more than %d tensors of one position are allocated and not yet freed, which the "
             "reference forbids",
             limit);
  }
}

}  // namespace

void ReturnEvents(QueueSlot& slot) {
  LowerEvent(slot);
  for (Event& event : slot.kept) {
    if (event.has_id()) ReturnEvent(std::exchange(event, {}));
  }
}

void CheckMutexIds() {
  const CoreInternals& self = CurrentInternals();
  int taken = std::popcount(self.core.mutex_ids);
  for (const QueueSlot& slot : std::span(self.slots).first(self.slots_touched)) {
    taken += slot.in_use ? slot.mutex_ids : 0;
  }
  const arch::Generation& chip = *self.core.chip;
  if (taken <= chip.sync.user_mutex_ids) return;
  Complain(Severity::kError, Fault::kQueueMisuse,
           "each queue buffer takes a mutex ID on the %s, and all %d are taken; use fewer buffers, "
           "or a TBuf where no ordering is needed",
           chip.names.product, chip.sync.user_mutex_ids);
}

void Queue::Reset(int depth, uint8_t position) {
  *this = {};
  position_ = position;
  keeps_events_ = depth == 0;
  id_ = ++CurrentInternals().block.queues;
  depth_ = depth == 0 ? kMaxQueueBuffers : depth;
}

void Queue::AddBuffer(Space space, int64_t offset, int64_t bytes, int mutex_ids) {
  CoreInternals& self = CurrentInternals();
  const int index = TakeSlot(self);
  QueueSlot& slot = self.slots[index];
  Origin origin = PlaceBuffer(BufferKind::kQueue, space, offset, bytes);
  if (!Owns(self.core, space)) mutex_ids = 0;
  origin.slot = index + 1;
  origin.lease = slot.origin.lease;
  slot = {.origin = origin,
          .in_use = true,
          .position = position_,
          .mutex_ids = static_cast<uint8_t>(mutex_ids),
          .queue = id_,
          .last_step = {}};
  self.slots_touched = std::max(self.slots_touched, index + 1);
  slots_[slot_count_++] = index;
  if (mutex_ids > 0 && self.core.observed()) CheckMutexIds();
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

void Queue::RaiseEvent(QueueSlot& slot, SlotState step, Pipe pipe, Pipe waiter) const {
  const Core& core = CurrentCore();
  if (!core.observed() || !core.chip->buffers.take_event_ids() || pipe == waiter) return;
  LowerEvent(slot);
  Event& kept = slot.kept[step == SlotState::kFree];
  slot.raised = kept.has_id() ? kept : FreeEvent(pipe, waiter);
  if (keeps_events_) kept = slot.raised;
  if (slot.raised.has_id()) return TakeEvent(slot.raised);
  Complain(
      Severity::kError, Fault::kQueueMisuse,
      "on the %s this takes an ID of the event %s_%s until the buffer's next %s, and all %d are "
      "taken; use fewer buffers, or FreeAllEvent on a queue that is done with",
      core.chip->names.product, PipeName(pipe), PipeName(waiter),
      step == SlotState::kFree ? "AllocTensor" : "DeQue", core.chip->sync.event_ids);
}

bool Queue::HasFreeBuffer() const {
  return std::any_of(slots_, slots_ + slot_count_,
                     [](int index) { return CanBeAllocated(Slot(index)); });
}

const QueueSlot& Queue::Allocate(Pipe pipe) {
  RequireBuffers("AllocTensor");
  for (int tried = 0; tried < slot_count_; ++tried) {
    QueueSlot& slot = Slot(slots_[next_slot_]);
    if (++next_slot_ == slot_count_) next_slot_ = 0;
    if (!CanBeAllocated(slot)) continue;
    ++slot.origin.lease;
    slot.freed_early = false;
    Step(slot, SlotState::kAllocated, pipe);
    if (CurrentCore().observed()) CheckHeldTensors(CurrentInternals(), position_);
    return slot;
  }
  Fail(Fault::kQueueMisuse,
       "AllocTensor on a queue with no free buffer (it has %d); a FreeTensor is missing, or "
       "InitBuffer needs a larger count",
       slot_count_);
}

bool Queue::Enqueue(const Origin& tensor, Pipe pipe, Pipe waiter, int32_t tag) {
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
  RaiseEvent(slot, SlotState::kEnqueued, pipe, waiter);
  Step(slot, SlotState::kEnqueued, pipe);
  waiting_[(first_waiting_ + waiting_count_++) % kMaxQueueBuffers] = tensor.slot - 1;
  return true;
}

const QueueSlot& Queue::Dequeue(Pipe pipe) {
  RequireBuffers("DeQue");
  if (waiting_count_ == 0) {
    constexpr const char* kMessage = "DeQue on an empty queue; an EnQue is missing";
    const QueueSlot& last =
        Slot(waiting_[(first_waiting_ + kMaxQueueBuffers - 1) % kMaxQueueBuffers]);
    // A loop may take the tensor that it still holds again, and can go on with that.
    const bool is_held = last.queue == id_ && last.state == SlotState::kDequeued;
    if (!is_held) Fail(Fault::kQueueMisuse, "%s", kMessage);
    ComplainOrFail(Fault::kQueueMisuse, kMessage);
    return last;
  }
  QueueSlot& slot = Slot(waiting_[first_waiting_]);
  first_waiting_ = (first_waiting_ + 1) % kMaxQueueBuffers;
  --waiting_count_;
  Step(slot, SlotState::kDequeued, pipe);
  return slot;
}

void Queue::Free(const Origin& tensor, Pipe pipe, Pipe waiter) {
  QueueSlot& slot = SlotOf(tensor, "FreeTensor");
  if (slot.state == SlotState::kFree) {
    return ComplainOrFail(Fault::kQueueMisuse, "FreeTensor of a tensor that was freed already");
  }
  if (slot.state == SlotState::kEnqueued) {
    Complain(
        Severity::kWarning, Fault::kQueueMisuse,
        "FreeTensor of a tensor that is still in the queue, so its next user will not wait for "
        "what follows the DeQue; DeQue it first");
    // The signal replaces that of the EnQue, which is therefore awaited first.
    if (CurrentCore().observed()) AwaitSlot(CurrentCore(), slot, pipe);
    Step(slot, SlotState::kFree, pipe);
    slot.state = SlotState::kEnqueued;
    slot.freed_early = true;
    return;
  }
  RaiseEvent(slot, SlotState::kFree, pipe, waiter);
  Step(slot, SlotState::kFree, pipe);
}

void Queue::AwaitFreed(Pipe pipe) const {
  Core& core = CurrentCore();
  for (int index = 0; core.observed() && index < slot_count_; ++index) {
    QueueSlot& slot = Slot(slots_[index]);
    if (slot.state == SlotState::kFree) AwaitSlot(core, slot, pipe);
  }
}

}  // namespace asctwin::device
