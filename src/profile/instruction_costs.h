// What an instruction costs where that depends on nothing but itself and its core.
#pragma once

#include "asctwin/device/core.h"
#include "asctwin/device/instruction.h"
#include "profile/machine.h"
#include "profile/times.h"

namespace asctwin::profile {

inline bool ReachesUb(arch::VectorUnit unit) {
  return unit == arch::VectorUnit::kLoad || unit == arch::VectorUnit::kStore;
}

// For one register of 32-bit integers.
inline double WordCycles(const arch::VectorRate& rate) {
  return rate.integer_cycles != 0 ? rate.integer_cycles : rate.cycles;
}

// Null if the chip has an instruction for it.
const arch::Sequence* SequenceFor(const Machine& machine, const device::Instruction& instruction);
// How often the instruction runs its sequence.
int64_t SequenceRuns(const device::Instruction& instruction);
// Of one run, before dual issue.
double CyclesOf(const Machine& machine, const arch::Sequence& sequence);

// For one register's worth, before dual issue and bank conflicts.
double CyclesPerRegister(const Machine& machine, const device::Instruction& instruction);

// The cycles of arithmetic that it needs, if nothing holds its unit back.
double ArithmeticCycles(const Machine& machine, const device::Core& core,
                        const device::Instruction& instruction);

// A load to L0, an Mmad, or any other instruction of the cube that stays out of GM.
Cost CostWithinCube(const Machine& machine, const device::Core& core,
                    const device::Instruction& instruction);

// What a copy to or from GM moves.
int64_t BytesMoved(const device::Instruction& instruction);

// Vector instructions on tensors. Several of them may make up one call.
class TensorCalls {
 public:
  Cost CostOf(const Machine& machine, const device::Core& core,
              const device::Instruction& instruction);

 private:
  // On a chip with registers, a call is one loop whose arithmetic overlaps its loads and stores.
  uint32_t call_ = 0;
  Times ub_cycles_;
  double arithmetic_cycles_ = 0;
  Times charged_cycles_;
};

}  // namespace asctwin::profile
