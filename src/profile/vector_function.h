// The cost of a vector function. Its instructions are listed as they run, and a list that has come
// before, as in a loop over tiles, is not scheduled again.
#pragma once

#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "asctwin/device/instruction.h"
#include "profile/lines.h"
#include "profile/vector_scheduler.h"

namespace asctwin::profile {

class VectorFunction {
 public:
  VectorFunction(const Machine& machine, Lines& lines, Shares& shares)
      : machine_(machine), lines_(lines), shares_(shares), scheduler_(machine) {}

  void Add(const device::Core& core, const device::Instruction& instruction);
  // Instructions that Add has seen, by their numbers.
  void AddRepeats(std::span<const uint16_t> numbers);
  // The sides of a LocalMemBar.
  void AddBarrier(unsigned earlier, unsigned later);
  // Ends the function, and returns its cost.
  Cost Finish();

 private:
  using EntryIndex = uint32_t;

  // A step, with what it adds to its line each time.
  struct Entry {
    auto operator<=>(const Entry&) const = default;  // NOLINT(modernize-use-nullptr)

    VectorStep step;
    LineIndex line = kNoLine;
    int conflict_cycles = 0;
    double weight = 0;
    double arithmetic_cycles = 0;
  };

  struct Schedule {
    VectorScheduler::Length length;
    std::vector<std::pair<EntryIndex, int64_t>> counts;
  };

  Entry EntryOf(const device::Core& core, const device::Instruction& instruction);
  RegisterNumber NumberOf(const device::Core& core, const device::InstructionOperand& operand);
  EntryIndex IndexOf(const Entry& entry);
  void Append(EntryIndex index);
  const Schedule& ScheduleOfList();
  // Moves what has been listed into the sums.
  void EmptyList();

  const Machine& machine_;
  Lines& lines_;
  Shares& shares_;
  VectorScheduler scheduler_;
  // These grow with the kernel's code, not with its run.
  std::map<uintptr_t, RegisterNumber> registers_;  // By their place on the stack.
  std::map<Entry, EntryIndex> indices_;
  std::vector<Entry> entries_;
  std::vector<EntryIndex> by_number_;

  std::unordered_map<size_t, Schedule> schedules_;  // By a hash of the list.
  std::vector<EntryIndex> list_;
  VectorScheduler::Length length_{};
  int64_t conflict_cycles_ = 0;
};

}  // namespace asctwin::profile
