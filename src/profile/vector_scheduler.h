// Schedules a vector function's register instructions as the vector pipe would: out of order, each
// in the first cycle in which its operands are ready and its unit is free.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <vector>

#include "profile/machine.h"

namespace asctwin::profile {

// Registers and masks are numbered from 1.
using RegisterNumber = uint32_t;
inline constexpr RegisterNumber kNoRegister = 0;

// An instruction, or else a LocalMemBar between two of them.
struct VectorStep {
  auto operator<=>(const VectorStep&) const = default;  // NOLINT(modernize-use-nullptr)
  bool is_barrier() const { return barrier_before != 0; }

  Opcode opcode = Opcode::kMask;
  int cycles = 0;  // For which it takes its unit.
  // If it is set, the step stands for `cycles` runs of this.
  const arch::Sequence* sequence = nullptr;
  std::array<RegisterNumber, 4> sources{};
  std::array<RegisterNumber, 2> results{};
  unsigned barrier_before = 0;  // The two sides, as in OnMemoryBarrier.
  unsigned barrier_after = 0;
};

class VectorScheduler {
 public:
  using Cycle = int64_t;

  struct Length {
    Cycle cycles;
    int64_t instructions;
  };

  explicit VectorScheduler(const Machine& machine);

  RegisterNumber NewRegister();
  void Add(const VectorStep& step);
  // Of the steps since the last call.
  Length Finish();

 private:
  static constexpr int kUnits = static_cast<int>(arch::VectorUnit::kNone);

  struct Slots {
    Cycle cycle = -1;
    std::array<uint8_t, kUnits> taken{};
  };

  // Takes the unit for so many cycles, from the first in which it is free. Returns that cycle.
  Cycle Take(arch::VectorUnit unit, Cycle earliest, int cycles);
  // These two return when the result is ready.
  Cycle Issue(const arch::VectorRate& rate, Cycle earliest, int cycles);
  Cycle IssueSequence(const arch::Sequence& sequence, Cycle earliest);
  void AddBarrier(const VectorStep& barrier);

  const Machine& machine_;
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
  std::vector<Slots> slots_;
  std::vector<Cycle> ready_{0};  // By register.
};

}  // namespace asctwin::profile
