#include "profile/vector_function.h"

#include <algorithm>
#include <cstring>
#include <string_view>
#include <utility>

#include "device/core_internals.h"
#include "profile/banks.h"
#include "profile/instruction_costs.h"

namespace asctwin::profile {
namespace {

using device::InstructionOperand, device::OperandPlace;

// A longer function is scheduled in pieces, which do not overlap.
constexpr size_t kLongestList = 1 << 16;
constexpr size_t kSchedulesKept = 1024;

int IndexedCycles(const Machine& machine, int64_t base, const device::Instruction& instruction) {
  const InstructionOperand& indices = instruction.sources[1];
  if (indices.place != OperandPlace::kRegister) return 0;
  const int64_t element_bytes = ItemBytes(instruction.dtype), width = ItemBytes(indices.dtype);
  std::array<uint32_t, kVectorRegisterBytes / 2> offsets{};
  const int64_t lanes = std::min({instruction.active_lane_bytes / element_bytes,
                                  kVectorRegisterBytes / width, std::ssize(offsets)});
  for (int64_t lane = 0; lane < lanes; ++lane) {
    const uint8_t* const index = static_cast<const uint8_t*>(indices.address) + lane * width;
    width == 2 ? std::memcpy(&offsets[lane], index, 2) : std::memcpy(&offsets[lane], index, 4);
    offsets[lane] = base + offsets[lane] * element_bytes;
  }
  return SubBankTurns(machine, std::span(offsets).first(lanes), /*each_alone=*/false);
}

// Of a load or a store. 0 if no two of its parts can meet.
int CyclesAtBanks(const Machine& machine, const device::Core& core,
                  const device::Instruction& instruction) {
  const bool writes = instruction.result.place == OperandPlace::kLocal;
  const InstructionOperand& place = writes ? instruction.result : instruction.sources[0];
  const int64_t offset = core.ub().OffsetOf(place.address);
  if (place.place != OperandPlace::kLocal || place.block_pitch == 0) return 0;
  if (instruction.opcode == Opcode::kGather || instruction.opcode == Opcode::kScatter)
    return IndexedCycles(machine, offset, instruction);
  if (place.block_pitch == kUbBlockBytes) return 0;
  BlockSet blocks(machine.vector.banks);
  blocks.Add(offset, instruction.active_lane_bytes, place.block_pitch);
  return writes ? blocks.WriteCycles() : blocks.ReadCycles();
}

}  // namespace

RegisterNumber VectorFunction::NumberOf(const device::Core& core,
                                        const InstructionOperand& operand) {
  if (operand.place != OperandPlace::kRegister && operand.place != OperandPlace::kMask)
    return kNoRegister;
  RegisterNumber& number =
      registers_[reinterpret_cast<uintptr_t>(core.internals->fiber.stack_top()) -
                 reinterpret_cast<uintptr_t>(operand.address)];
  if (number == kNoRegister) number = scheduler_.NewRegister();
  return number;
}

VectorFunction::Entry VectorFunction::EntryOf(const device::Core& core,
                                              const device::Instruction& instruction) {
  const bool writes_ub = instruction.result.place == OperandPlace::kLocal;
  Entry entry{.step = {.opcode = instruction.opcode},
              .line = lines_.Find(instruction.site, Pipe::kVector, CoreKind::kVector),
              .arithmetic_cycles = ArithmeticCycles(machine_, core, instruction)};
  VectorStep& step = entry.step;
  if (IsValueAccess(step.opcode)) step.opcode = writes_ub ? Opcode::kStore : Opcode::kLoad;
  std::ranges::transform(instruction.sources, step.sources.begin(),
                         [&](const InstructionOperand& source) { return NumberOf(core, source); });
  step.results = {NumberOf(core, instruction.result), NumberOf(core, instruction.second_result)};

  step.sequence = SequenceFor(machine_, instruction);
  if (step.sequence != nullptr) {
    step.cycles = static_cast<int>(SequenceRuns(instruction));
    entry.weight = step.cycles * CyclesOf(machine_, *step.sequence);
    return entry;
  }
  const bool moves_two_registers =
      instruction.second_result.bytes == kVectorRegisterBytes ||
      (writes_ub && instruction.result.bytes > instruction.repeats * kVectorRegisterBytes);
  step.cycles = CyclesPerRegister(machine_, instruction) * instruction.repeats *
                (moves_two_registers ? 2 : 1);
  if (ReachesUb(machine_.RateOf(step.opcode).unit)) {
    entry.conflict_cycles = std::max(CyclesAtBanks(machine_, core, instruction) - step.cycles, 0);
    // Loads that take turns at a bank leave no room for another beside them.
    step.cycles += entry.conflict_cycles * (writes_ub ? 1 : machine_.vector.issue_width);
  }
  entry.weight = step.cycles;
  return entry;
}

VectorFunction::EntryIndex VectorFunction::IndexOf(const Entry& entry) {
  const auto [known, is_new] = indices_.try_emplace(entry, entries_.size());
  if (is_new) entries_.push_back(entry);
  return known->second;
}

void VectorFunction::Append(EntryIndex index) {
  list_.push_back(index);
  if (list_.size() == kLongestList) EmptyList();
}

void VectorFunction::Add(const device::Core& core, const device::Instruction& instruction) {
  const EntryIndex index = IndexOf(EntryOf(core, instruction));
  Append(index);
  if (instruction.number < 0) return;
  by_number_.resize(device::InstructionNumbers::kCount);
  by_number_[instruction.number] = index;
}

void VectorFunction::AddRepeats(std::span<const uint16_t> numbers) {
  while (!numbers.empty()) {
    const size_t old_size = list_.size(), count = std::min(numbers.size(), kLongestList - old_size);
    list_.resize(old_size + count);
    std::ranges::transform(numbers.first(count), &list_[old_size],
                           [&](uint16_t number) { return by_number_[number]; });
    numbers = numbers.subspan(count);
    if (list_.size() == kLongestList) EmptyList();
  }
}

void VectorFunction::AddBarrier(unsigned earlier, unsigned later) {
  if (earlier != 0) Append(IndexOf({.step = {.barrier_before = earlier, .barrier_after = later}}));
}

const VectorFunction::Schedule& VectorFunction::ScheduleOfList() {
  if (schedules_.size() == kSchedulesKept) schedules_.clear();
  const std::string_view bytes(reinterpret_cast<const char*>(list_.data()),
                               list_.size() * sizeof(EntryIndex));
  const auto [known, is_new] = schedules_.try_emplace(std::hash<std::string_view>()(bytes));
  Schedule& schedule = known->second;
  if (!is_new) return schedule;
  std::vector<int64_t> counts(entries_.size());
  for (const EntryIndex index : list_) {
    scheduler_.Add(entries_[index].step);
    ++counts[index];
  }
  schedule.length = scheduler_.Finish();
  for (EntryIndex index = 0; index < counts.size(); ++index) {
    if (counts[index] != 0 && entries_[index].line != kNoLine)
      schedule.counts.emplace_back(index, counts[index]);
  }
  return schedule;
}

void VectorFunction::EmptyList() {
  const Schedule& schedule = ScheduleOfList();
  list_.clear();
  length_.cycles += schedule.length.cycles;
  length_.instructions += schedule.length.instructions;
  for (const auto& [index, count] : schedule.counts) {
    const Entry& entry = entries_[index];
    Line& line = lines_[entry.line];
    line.count += count;
    line.arithmetic_cycles += count * entry.arithmetic_cycles;
    line.bank_conflict_ns += machine_.Nanoseconds(count * entry.conflict_cycles);
    conflict_cycles_ += count * entry.conflict_cycles;
    shares_.Add(entry.line, count * entry.weight);
  }
}

Cost VectorFunction::Finish() {
  EmptyList();
  const auto [cycles, instructions] = std::exchange(length_, {});
  const int64_t least = std::min(instructions / machine_.vector.issue_width, cycles);
  const int64_t without_conflicts = std::max(cycles - std::exchange(conflict_cycles_, 0), least);
  const double overhead = machine_.vector.overhead_cycles;
  return {Times(machine_.Nanoseconds(cycles + overhead))
              .With(kNoBankConflicts, machine_.Nanoseconds(without_conflicts + overhead))};
}

}  // namespace asctwin::profile
