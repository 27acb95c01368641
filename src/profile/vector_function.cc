#include "profile/vector_function.h"

#include <algorithm>
#include <cstring>

#include "profile/banks.h"
#include "profile/instruction_costs.h"

namespace asctwin::profile {
namespace {

using arch::VectorUnit;
using device::InstructionOperand, device::OperandPlace;

// Longer than the instructions in one window can take, and more than a function has.
constexpr size_t kCyclesKept = 4096;
constexpr size_t kRegistersKept = 1024;

bool IsRegister(const InstructionOperand& operand) {
  return operand.place == OperandPlace::kRegister || operand.place == OperandPlace::kMask;
}

int IndexedCycles(const Machine& machine, int64_t base, const device::Instruction& instruction) {
  const InstructionOperand& indices = instruction.sources[1];
  if (indices.place != OperandPlace::kRegister) return 0;
  const int64_t element_bytes = ItemBytes(instruction.dtype), width = ItemBytes(indices.dtype);
  std::array<uint64_t, kVectorRegisterBytes / 2> offsets{};
  const int64_t lanes = std::min({instruction.active_lane_bytes / element_bytes,
                                  kVectorRegisterBytes / width, std::ssize(offsets)});
  for (int64_t lane = 0; lane < lanes; ++lane) {
    std::memcpy(&offsets[lane], static_cast<const uint8_t*>(indices.address) + lane * width, width);
    offsets[lane] = base + offsets[lane] * element_bytes;
  }
  return SubBankTurns(machine, std::span(offsets).first(lanes), /*each_alone=*/false);
}

}  // namespace

VectorFunction::VectorFunction(const Machine& machine, Lines& lines)
    : machine_(machine),
      lines_(lines),
      window_(machine.vector.window),
      slots_(kCyclesKept),
      registers_(kRegistersKept) {}

VectorFunction::Cycle VectorFunction::Take(VectorUnit unit, Cycle earliest, int cycles) {
  const bool is_single = unit == VectorUnit::kStore || unit == VectorUnit::kAcrossLanes;
  const int width = is_single ? 1 : machine_.vector.issue_width;
  Cycle first = -1;
  for (Cycle cycle = earliest;; ++cycle) {
    Slots& slots = slots_[cycle % kCyclesKept];
    if (slots.cycle != cycle) slots = {cycle};
    uint8_t& taken = slots.taken[static_cast<int>(unit)];
    if (taken == width) continue;
    ++taken;
    if (first < 0) first = cycle;
    if (--cycles > 0) continue;
    end_ = std::max(end_, cycle + 1);
    return first;
  }
}

VectorFunction::Register& VectorFunction::Find(const void* address) {
  for (size_t index = reinterpret_cast<uintptr_t>(address) * 0x9E3779B97F4A7C15 >> 40;; ++index) {
    Register& entry = registers_[index % kRegistersKept];
    if (entry.ready < start_ || entry.address == address) return entry;
  }
}

int VectorFunction::BankCycles(const device::Core& core,
                               const device::Instruction& instruction) const {
  const bool writes = instruction.result.place == OperandPlace::kLocal;
  const InstructionOperand& place = writes ? instruction.result : instruction.sources[0];
  const int64_t offset = core.ub().OffsetOf(place.address);
  if (place.place != OperandPlace::kLocal || place.block_pitch == 0) return 0;
  if (instruction.opcode == Opcode::kGather || instruction.opcode == Opcode::kScatter)
    return IndexedCycles(machine_, offset, instruction);
  if (place.block_pitch == kUbBlockBytes) return 0;
  BlockSet blocks(machine_.vector.banks);
  blocks.Add(offset, instruction.active_lane_bytes, place.block_pitch);
  return writes ? blocks.WriteCycles() : blocks.ReadCycles();
}

void VectorFunction::Add(const device::Core& core, const device::Instruction& instruction,
                         LineIndex line) {
  const bool is_value = instruction.opcode <= Opcode::kValueAtomic;
  const bool writes_ub = instruction.result.place == OperandPlace::kLocal;
  const arch::VectorRate& rate = machine_.RateOf(!is_value   ? instruction.opcode
                                                 : writes_ub ? Opcode::kStore
                                                             : Opcode::kLoad);
  dispatched_ = std::max(dispatched_, window_[oldest_]);
  Cycle issue = dispatched_;
  for (const InstructionOperand& source : instruction.sources) {
    if (IsRegister(source)) issue = std::max(issue, Find(source.address).ready);
  }
  const bool moves_two_registers =
      instruction.second_result.bytes == kVectorRegisterBytes ||
      (writes_ub && instruction.result.bytes > instruction.repeats * kVectorRegisterBytes);
  int cycles = CyclesPerRegister(machine_, instruction) * instruction.repeats *
               (moves_two_registers ? 2 : 1);
  if (rate.unit == VectorUnit::kLoad || rate.unit == VectorUnit::kStore) {
    const int conflict = std::max(BankCycles(core, instruction) - cycles, 0);
    // Loads that take turns at a bank leave no room for another beside them.
    cycles += conflict * (writes_ub ? 1 : machine_.vector.issue_width);
    conflict_cycles_ += conflict;
    lines_[line].bank_conflict_ns += conflict == 0 ? 0 : machine_.Nanoseconds(conflict);
    issue = std::max(issue, writes_ub ? stores_from_ : loads_from_);
  }
  if (rate.unit != VectorUnit::kNone) {
    // A store also takes the place of a load, and any other instruction that of an addition.
    if (rate.unit == VectorUnit::kStore) {
      issue = Take(VectorUnit::kLoad, issue, 1);
    } else if (rate.unit > VectorUnit::kArithmetic) {
      issue = Take(VectorUnit::kArithmetic, issue, 1);
    }
    issue = Take(rate.unit, issue, cycles);
    ++instructions_;
    window_[oldest_] = issue;
    if (++oldest_ == window_.size()) oldest_ = 0;
  }

  const Cycle ready = issue + rate.latency;
  end_ = std::max(end_, ready);
  if (rate.unit == VectorUnit::kLoad) loads_end_ = std::max(loads_end_, ready);
  if (rate.unit == VectorUnit::kStore) stores_end_ = std::max(stores_end_, ready);
  for (const InstructionOperand* result : {&instruction.result, &instruction.second_result}) {
    if (!IsRegister(*result)) continue;
    Register& entry = Find(result->address);
    if (entry.ready < start_ && ++register_count_ > kRegistersKept / 2) continue;
    entry = {result->address, ready};
  }
  shares_.Add(line, cycles);
}

void VectorFunction::AddBarrier(unsigned earlier, unsigned later) {
  const Cycle end = std::max((earlier & device::kVectorLoads) != 0 ? loads_end_ : 0,
                             (earlier & device::kVectorStores) != 0 ? stores_end_ : 0);
  if ((later & device::kVectorLoads) != 0) loads_from_ = std::max(loads_from_, end);
  if ((later & device::kVectorStores) != 0) stores_from_ = std::max(stores_from_, end);
}

Cost VectorFunction::Finish() {
  const double cycles = end_ - start_, overhead = machine_.vector.overhead_cycles;
  const double least = static_cast<double>(instructions_) / machine_.vector.issue_width;
  const double without_conflicts = std::min(cycles, std::max(cycles - conflict_cycles_, least));
  dispatched_ = start_ = ++end_;
  instructions_ = conflict_cycles_ = 0;
  register_count_ = 0;
  return {Times(machine_.Nanoseconds(cycles + overhead))
              .With(kNoBankConflicts, machine_.Nanoseconds(without_conflicts + overhead))};
}

}  // namespace asctwin::profile
