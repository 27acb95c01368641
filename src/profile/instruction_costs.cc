#include "profile/instruction_costs.h"

#include <algorithm>

#include "asctwin/arch/cube.h"
#include "asctwin/base/arithmetic.h"
#include "asctwin/device/cube/registers.h"
#include "asctwin/device/dma.h"
#include "profile/banks.h"

namespace asctwin::profile {
namespace {

using device::Core, device::Instruction, device::InstructionOperand, device::OperandPlace;

bool IsTensor(const InstructionOperand& operand) { return operand.place == OperandPlace::kLocal; }

// Only a copy within UB has runs of any length.
int64_t RegistersOf(const Instruction& instruction) {
  if (instruction.opcode != Opcode::kCopy) return instruction.repeats;
  const InstructionOperand &to = instruction.result, &from = instruction.sources[0];
  return to.pitch == to.bytes && from.pitch == from.bytes
             ? CeilDiv(to.bytes * to.count, kVectorRegisterBytes)
             : to.count * CeilDiv(to.bytes, kVectorRegisterBytes);
}

void AddRepeat(BlockSet& blocks, const Core& core, const InstructionOperand& operand,
               int64_t repeat) {
  if (!IsTensor(operand)) return;
  const int64_t per_run = std::max<int64_t>(CeilDiv(operand.bytes, kVectorRegisterBytes), 1);
  const int64_t within = repeat % per_run * kVectorRegisterBytes;
  blocks.Add(core.ub().OffsetOf(operand.address) + repeat / per_run * operand.pitch +
                 within / kUbBlockBytes * operand.block_pitch,
             operand.bytes - within, operand.block_pitch);
}

bool IsDense(const InstructionOperand& operand) {
  return !IsTensor(operand) || (operand.block_pitch == kUbBlockBytes &&
                                (operand.count == 1 || operand.pitch == kVectorRegisterBytes));
}

// For each repeat, where all operands are read at once. It is the mean over the first few.
double BankCycles(const arch::BankLayout& layout, const Core& core, const Instruction& instruction,
                  int64_t repeats) {
  const bool is_dense =
      IsDense(instruction.result) && std::ranges::all_of(instruction.sources, IsDense);
  const int64_t sampled = std::min<int64_t>(repeats, is_dense ? 2 : layout.groups);
  // All repeats of dense operands are alike, but for the first, which follows no write.
  const int64_t first = is_dense ? sampled - 1 : 0;
  double sum = 0;
  for (int64_t repeat = first; repeat < sampled; ++repeat) {
    BlockSet reads(layout), writes(layout);
    for (const InstructionOperand& source : instruction.sources) {
      AddRepeat(reads, core, source, repeat);
    }
    AddRepeat(writes, core, instruction.result, std::max<int64_t>(repeat - 1, 0));
    const bool collides = repeat > 0 && reads.SharesBankWith(writes);
    sum += std::max<double>(std::max(reads.ReadCycles(), writes.WriteCycles()),
                            collides ? layout.read_write_cycles : 1);
  }
  return sum / (sampled - first);
}

// For each register, where each operand takes a load or a store of its own.
Times LoadStoreCycles(const Machine& machine, const Core& core, const Instruction& instruction) {
  const auto cycles_of = [&](const InstructionOperand& operand, bool writes) -> Times {
    if (!IsTensor(operand)) return 0;
    if (operand.block_pitch == kUbBlockBytes) return 1;
    BlockSet blocks(machine.vector.banks);
    AddRepeat(blocks, core, operand, 0);
    const double strided = machine.RateOf(Opcode::kStridedLoad).cycles;
    return Times(std::max<double>(strided, writes ? blocks.WriteCycles() : blocks.ReadCycles()))
        .With(kNoBankConflicts, strided);
  };
  Times loads;
  for (const InstructionOperand& source : instruction.sources) {
    const bool is_repeated =
        &source != instruction.sources.data() && source.address == instruction.sources[0].address;
    if (!is_repeated) loads += cycles_of(source, /*writes=*/false);
  }
  loads.RaiseTo(cycles_of(instruction.result, /*writes=*/true) +
                cycles_of(instruction.second_result, /*writes=*/true));
  return loads;
}

Times Scaled(Times times, double factor) {
  for (double& value : times.values) value *= factor;
  return times;
}

double ProductCycles(const Machine& machine, const Core& core, const Instruction& instruction) {
  const auto& [a, b, third, fourth] = instruction.sources;
  double cycles_per_line = 1;
  if (instruction.dtype == Dtype::kF32) {
    const bool is_hf32 = (core.control >> device::cube::kHf32Bit & 1) != 0;
    cycles_per_line = static_cast<double>(arch::LineElements(Dtype::kF32)) /
                      (is_hf32 ? machine.cube.hf32_k : machine.cube.float_k);
  }
  return CeilDiv(a.count, arch::kFractalLines) * CeilDiv(b.count, arch::kFractalLines) *
         CeilDiv(a.bytes, arch::kLineBytes) * cycles_per_line;
}

// Each instruction reads and writes UB itself.
Cost CostWithoutRegisters(const Machine& machine, const Core& core,
                          const Instruction& instruction) {
  const int64_t repeats = std::max<int64_t>(RegistersOf(instruction), 1);
  const double rate = CyclesPerRegister(machine, instruction);
  if (rate == 0) return {0};
  const double latency = machine.Nanoseconds(machine.vector.overhead_cycles);
  // A step of a high-level routine has no operands, and needs the step before it.
  if (!IsTensor(instruction.result) && !IsTensor(instruction.sources[0])) {
    const double usual = std::max<double>(rate, machine.RateOf(instruction.opcode).routine_cycles);
    return {machine.Nanoseconds(repeats * usual) + latency};
  }
  const double banks = BankCycles(machine.vector.banks, core, instruction, repeats);
  return {Times(machine.Nanoseconds(repeats * std::max(rate, banks)))
              .With(kNoBankConflicts, machine.Nanoseconds(repeats * rate)),
          latency};
}

const arch::RouteCosts& CostsOfRoute(const Machine& machine, arch::Route route) {
  const auto known = std::ranges::find(machine.routes, route, &arch::RouteCosts::route);
  return known != machine.routes.end() ? *known : machine.routes.back();
}

}  // namespace

const arch::Sequence* SequenceFor(const Machine& machine, const Instruction& instruction) {
  if (!IsInteger(instruction.dtype)) return nullptr;
  const std::span<const arch::Sequence> all = machine.vector.sequences;
  const auto found = std::ranges::find_if(all, [&](const arch::Sequence& sequence) {
    return sequence.opcode == instruction.opcode && Bits(instruction.dtype) >= sequence.least_bits;
  });
  return found != all.end() ? &*found : nullptr;
}

// A run works on 32-bit lanes. It takes 64-bit ones as two registers, one for each half.
int64_t SequenceRuns(const Instruction& instruction) {
  return CeilDiv(instruction.repeats * 32, Bits(instruction.dtype));
}

double CyclesOf(const Machine& machine, const arch::Sequence& sequence) {
  double cycles = 0;
  for (const auto [opcode, count] : sequence.parts)
    cycles += count * WordCycles(machine.RateOf(opcode));
  return cycles;
}

double CyclesPerRegister(const Machine& machine, const Instruction& instruction) {
  const arch::VectorRate& rate = machine.RateOf(instruction.opcode);
  const auto is_wide_float = [](Dtype dtype) { return IsFloat(dtype) && Bits(dtype) >= 16; };
  bool is_integer = IsInteger(instruction.dtype);
  if (instruction.opcode == Opcode::kCast && instruction.result.place != OperandPlace::kNone) {
    is_integer =
        !is_wide_float(instruction.result.dtype) || !is_wide_float(instruction.sources[0].dtype);
  }
  if (is_integer && rate.integer_cycles != 0) return rate.integer_cycles;
  return Bits(instruction.dtype) < 32 ? rate.narrow_cycles : rate.cycles;
}

double ArithmeticCycles(const Machine& machine, const Core& core, const Instruction& instruction) {
  if (instruction.opcode == Opcode::kMultiply) return ProductCycles(machine, core, instruction);
  if (const arch::Sequence* sequence = SequenceFor(machine, instruction))
    return SequenceRuns(instruction) * CyclesOf(machine, *sequence) / machine.vector.issue_width;
  const arch::VectorUnit unit = machine.RateOf(instruction.opcode).unit;
  const double cycles = RegistersOf(instruction) * CyclesPerRegister(machine, instruction);
  if (unit == arch::VectorUnit::kAcrossLanes) return cycles;
  const bool computes =
      unit == arch::VectorUnit::kArithmetic || unit == arch::VectorUnit::kSlowArithmetic;
  return computes ? cycles / machine.vector.issue_width : 0;
}

Cost CostWithinCube(const Machine& machine, const Core& core, const Instruction& instruction) {
  if (instruction.opcode == Opcode::kMultiply) {
    return {machine.Nanoseconds(ProductCycles(machine, core, instruction) +
                                machine.cube.overhead_cycles)};
  }
  const auto space_of = [&](const InstructionOperand& operand) {
    return operand.address == nullptr ? arch::Space::kL1 : SpaceOf(core, operand.address);
  };
  const arch::RouteCosts& route =
      CostsOfRoute(machine, {space_of(instruction.sources[0]), space_of(instruction.result)});
  const bool loads_scales =
      instruction.opcode == Opcode::kFractalLoad && instruction.dtype == Dtype::kE8m0;
  const double bytes_per_cycle =
      loads_scales ? machine.cube.scale_bytes_per_cycle : route.bytes_per_cycle;
  const double gap = instruction.pipe == Pipe::kMte1 ? machine.cube.load_gap_cycles : 0;
  return {machine.Nanoseconds(BytesMoved(instruction) / bytes_per_cycle + gap),
          machine.Nanoseconds(route.latency_cycles - gap)};
}

int64_t BytesMoved(const Instruction& instruction) {
  return instruction.result.bytes * instruction.result.count;
}

Cost TensorCalls::CostOf(const Machine& machine, const Core& core, const Instruction& instruction) {
  if (!machine.vector.has_registers) return CostWithoutRegisters(machine, core, instruction);
  const int64_t registers = std::max<int64_t>(RegistersOf(instruction), 1);
  const double rate = CyclesPerRegister(machine, instruction);
  const double overhead = machine.Nanoseconds(machine.vector.overhead_cycles);
  const bool starts_call = call_ != core.api_calls;
  if (starts_call) *this = {};
  call_ = core.api_calls;
  const Times operand_cycles = Scaled(LoadStoreCycles(machine, core, instruction), registers);
  if (ReachesUb(machine.RateOf(instruction.opcode).unit)) {
    Times cycles = operand_cycles;
    cycles.RaiseTo(registers * rate);
    ub_cycles_ += cycles;
  } else if (instruction.opcode == Opcode::kCopy) {
    ub_cycles_ += operand_cycles;
  } else {
    ub_cycles_.RaiseTo(operand_cycles);  // A call's steps all name the same operands.
  }
  arithmetic_cycles_ += ArithmeticCycles(machine, core, instruction);
  Times total = ub_cycles_;
  total.RaiseTo(arithmetic_cycles_);
  const Times added = total + Scaled(std::exchange(charged_cycles_, total), -1);
  return {Scaled(added, machine.Nanoseconds(1)) + (starts_call ? overhead : 0)};
}

}  // namespace asctwin::profile
