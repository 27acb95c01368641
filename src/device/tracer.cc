#include "device/tracer.h"

#include <algorithm>

#include "asctwin/device/group.h"
#include "device/core_internals.h"

namespace asctwin::device {

Tracer::Tracer(const LaunchOptions& options, std::span<Observer* const> observers)
    : auto_sync(options.auto_sync),
      marks_vector_functions(options.marks_vector_functions),
      has_registers(!arch::Lacks(*options.chip, kRegisterApi)),
      gm(options),
      thread_batch(observers),
      observers_(observers.begin(), observers.end()),
      wants_instructions_(std::ranges::any_of(observers, &Observer::WantsInstructions)) {
  observers_.push_back(nullptr);
  const auto wants_each = [](const Observer* observer) {
    return observer->WantsInstructions() && !observer->TakesInstructionBatches();
  };
  if (wants_instructions_ && std::ranges::none_of(observers, wants_each))
    instruction_numbers_ = std::make_unique<InstructionNumbers>();
  const auto interested = std::ranges::find_if(observers, &Observer::WantsThreadArithmetic);
  if (interested != observers.end()) arithmetic_observer_ = *interested;
  host_words_.fill(this);  // Not null, which a kernel may read by mistake.
}

void Tracer::Attach(Core& core) {
  core.tracer = this;
  core.observers = observers_.data();
  core.traces_instructions = wants_instructions_;
  core.arithmetic_observer = arithmetic_observer_;
}

void Tracer::BeginCore(Core& core) {
  if (vacant_.empty()) {
    vacant_.push_back(residents_.size());
    residents_.push_back(std::make_unique<Resident>());
  }
  core.resident_index = vacant_.back();
  vacant_.pop_back();
  resident(core).auto_sync.Begin(*core.chip);
  core.batches = resident(core).batches.data();
  if (instruction_numbers_ && core.id.kind == CoreKind::kVector) {
    core.instruction_batch = &resident(core).instruction_batch;
    core.instruction_batch->known = instruction_numbers_.get();
    core.instruction_batch->stack_top =
        reinterpret_cast<uintptr_t>(core.internals->fiber.stack_top());
  }
  resident(core).unlocked_by.fill(Pipe::kAll);
  Tell<&Observer::OnCoreBegin>(core);
}

void Tracer::BeginBlock(Core& first) {
  for (Core* member : MembersOf(first)) BeginCore(*member);
}

void Tracer::EndCore(Core& core) { Tell<&Observer::OnCoreEnd>(core); }

void Tracer::EndBlock(const Core& first) {
  // In reverse, so that each core of the next block inherits from one of its own kind.
  for (int index = first.group.size(); index-- > 0;) {
    vacant_.push_back(first.members[index]->resident_index);
  }
}

}  // namespace asctwin::device
