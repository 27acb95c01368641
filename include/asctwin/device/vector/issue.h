// How the vector unit's instructions are described to observers.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "asctwin/device/instruction.h"

namespace asctwin::vec {

using device::InstructionOperand, device::Opcode;

// The instructions that one call stands for, in order. A basic call has one.
struct Formula {
  constexpr Formula(Opcode only) : Formula({only}) {}
  constexpr Formula(std::initializer_list<Opcode> opcodes) {
    for (const Opcode opcode : opcodes) steps[size++] = opcode;
  }

  constexpr Formula Then(Opcode next) const {
    Formula longer = *this;
    longer.steps[longer.size++] = next;
    return longer;
  }

  Opcode steps[15] = {};
  uint8_t size = 0;
};

// Of a reduction that leaves so many results from each register.
constexpr Opcode ReductionOpcode(bool finds_extreme, int results) {
  if (results == 1) return finds_extreme ? Opcode::kReduceExtreme : Opcode::kReduceSum;
  return finds_extreme ? Opcode::kBlockExtreme : Opcode::kBlockSum;
}

// What is known of a register instruction when it is compiled.
struct RegisterForm {
  Opcode opcode;
  Dtype dtype = Dtype::kU8;
  uint8_t lane_bytes = 1;
  uint8_t registers = 1;
  uint8_t results = 1;  // The operands start with these.
  // If it is not negative, the last operand is a mask, and this bit of each lane switches it on.
  int8_t mask_bit = -1;
};

// Call these only while core.traces_instructions. Within another API call, `site` is ignored.
// `active_bytes` are of one register, and `key` is for the core's InstructionBatch.
void IssueOnRegisters(const device::Site& site, RegisterForm form,
                      const InstructionOperand* operands, int count, int active_bytes,
                      uint64_t key);
void TellRegisterComputed();

}  // namespace asctwin::vec
