// Schedules a vector function's register instructions as the vector pipe would: out of order, each
// in the first cycle in which its operands are ready and its unit is free.
#pragma once

#include <array>
#include <vector>

#include "asctwin/device/instruction.h"
#include "profile/lines.h"
#include "profile/machine.h"

namespace asctwin::profile {

class VectorFunction {
 public:
  VectorFunction(const Machine& machine, Lines& lines);

  void Add(const device::Core& core, const device::Instruction& instruction, LineIndex line);
  // The sides of a LocalMemBar.
  void AddBarrier(unsigned earlier, unsigned later);
  // Ends the function, and returns its cost. Its lines' shares of that are then in shares().
  Cost Finish();

  Shares& shares() { return shares_; }

 private:
  using Cycle = int64_t;
  static constexpr int kUnits = static_cast<int>(arch::VectorUnit::kNone);

  struct Slots {
    Cycle cycle = -1;
    std::array<uint8_t, kUnits> taken{};
  };

  struct Register {
    const void* address = nullptr;
    Cycle ready = -1;  // One that is older than the function is a free entry.
  };

  // Takes the unit for so many cycles, from the first in which it is free. Returns that cycle.
  Cycle Take(arch::VectorUnit unit, Cycle earliest, int cycles);
  Register& Find(const void* address);
  int BankCycles(const device::Core& core, const device::Instruction& instruction) const;

  const Machine& machine_;
  Lines& lines_;
  Shares shares_;
  // Cycles go on from one function to the next, so that nothing needs clearing.
  Cycle start_ = 0;
  Cycle end_ = 0;
  Cycle dispatched_ = 0;
  std::vector<Cycle> window_;  // When each of the latest instructions issued.
  size_t oldest_ = 0;
  Cycle loads_end_ = 0;
  Cycle stores_end_ = 0;
  Cycle loads_from_ = 0;
  Cycle stores_from_ = 0;
  int64_t instructions_ = 0;
  int64_t conflict_cycles_ = 0;
  std::vector<Slots> slots_;
  std::vector<Register> registers_;
  size_t register_count_ = 0;
};

}  // namespace asctwin::profile
