#include "asctwin/device/vector/issue.h"

#include <algorithm>
#include <utility>

#include "asctwin/base/arithmetic.h"
#include "asctwin/device/observer.h"
#include "asctwin/device/trace.h"
#include "device/tracer.h"
#include "device/vector/walk.h"

namespace asctwin::vec {

namespace {

// The table stays half empty, so that a search ends soon.
int NumberFor(device::InstructionNumbers& known, uint64_t key) {
  constexpr uint64_t kVacant = device::InstructionNumbers::kVacant;
  if (key == kVacant || known.taken == device::InstructionNumbers::kCount / 2) return -1;
  const int number = known.Find(key);
  known.taken += std::exchange(known.keys[number], key) == kVacant;
  return number;
}

}  // namespace

void IssueOnRegisters(const device::Site& site, RegisterForm form,
                      const InstructionOperand* operands, int count, int active_bytes,
                      uint64_t key) {
  device::Core& core = device::CurrentCore();
  if (core.api_depth == 0) core.site = site;
  if (core.id.kind == device::CoreKind::kCube) return;
  FlushInstructions(core);
  // Clearing and copying a whole record would take longer than the instruction does.
  device::Instruction& instruction = core.tracer->register_instruction;
  instruction.opcode = form.opcode;
  instruction.dtype = form.dtype;
  instruction.repeats = form.registers;
  instruction.active_lane_bytes = int64_t{form.registers} * active_bytes;
  instruction.site = core.site;
  instruction.number =
      core.instruction_batch != nullptr ? NumberFor(*core.instruction_batch->known, key) : -1;
  static constexpr InstructionOperand kAbsent;
  instruction.result = operands[0];
  instruction.second_result = form.results == 2 ? operands[1] : kAbsent;
  int next = form.results;
  for (InstructionOperand& source : instruction.sources) {
    source = next < count ? operands[next++] : kAbsent;
  }
  const device::ScopedApiDepth busy(core, device::kLibraryDepth);
  device::TellAtOnce<&device::Observer::OnInstruction>(core, instruction);
}

void TellRegisterComputed() {
  device::Core& core = device::CurrentCore();
  const device::ScopedApiDepth busy(core, device::kLibraryDepth);
  device::Tell<&device::Observer::OnRegisterComputed>(core);
}

void IssueOnTensors(const Formula& formula, Coverage coverage, const InstructionOperand& result,
                    std::initializer_list<InstructionOperand> sources,
                    const InstructionOperand& second_result) {
  device::Instruction instruction = {.opcode = {},
                                     .dtype = result.dtype,
                                     .repeats = CeilDiv(coverage.bytes, kRegisterBytes),
                                     .active_lane_bytes = coverage.active_bytes,
                                     .result = result,
                                     .second_result = second_result};
  std::ranges::copy(sources, instruction.sources.begin());
  for (const InstructionOperand& source : sources) {
    // Offsets do not say what kind of data is moved.
    const bool is_data = &source == sources.begin() || IsFloat(source.dtype);
    if (is_data && Bits(source.dtype) > Bits(instruction.dtype)) instruction.dtype = source.dtype;
  }
  for (const Opcode opcode : std::span(formula.steps, formula.size)) {
    instruction.opcode = opcode;
    device::TraceInstruction(device::CurrentCore(), instruction);
  }
}

InstructionOperand Plan::Describe(const Operand& operand) const {
  using enum device::OperandPlace;
  if (operand.kind == Operand::kAbsent) return {};
  InstructionOperand described = InUb(operand.start, operand.dtype, CeilDiv(operand.bits, 8));
  if (operand.kind == Operand::kValue) {
    return {.place = kScalar,
            .address = &operand.value,
            .bytes = ItemBytes(operand.dtype),
            .dtype = operand.dtype};
  }
  if (operand.kind == Operand::kFirstElement) return described;
  if (operand.start.address == CompareMask().address) described.place = kMask;
  if (counted_ && operand.strides.block == 1 && operand.strides.repeat == kDense) {
    described.bytes = CeilDiv(ActiveElements() * operand.bits, 8);
    return described;
  }
  described.bytes = lanes_ * operand.bits / 8;
  described.count = Repeats();
  described.pitch =
      operand.strides.repeat == kDense ? described.bytes : operand.strides.repeat * kBlockBytes;
  described.block_pitch = operand.strides.block * kBlockBytes;
  return described;
}

}  // namespace asctwin::vec
