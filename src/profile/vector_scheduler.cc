#include "profile/vector_scheduler.h"

#include <algorithm>
#include <utility>

#include "asctwin/device/access.h"
#include "profile/instruction_costs.h"

namespace asctwin::profile {
namespace {

using arch::VectorUnit;

// Longer than the instructions in one window can take.
constexpr size_t kCyclesKept = 4096;

}  // namespace

VectorScheduler::VectorScheduler(const Machine& machine)
    : machine_(machine), window_(machine.vector.window), slots_(kCyclesKept) {}

RegisterNumber VectorScheduler::NewRegister() {
  ready_.push_back(0);
  return ready_.size() - 1;
}

VectorScheduler::Cycle VectorScheduler::Take(VectorUnit unit, Cycle earliest, int cycles) {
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

VectorScheduler::Cycle VectorScheduler::Issue(const arch::VectorRate& rate, Cycle earliest,
                                              int cycles) {
  dispatched_ = std::max(dispatched_, window_[oldest_]);
  Cycle issue = std::max(earliest, dispatched_);
  if (rate.unit == VectorUnit::kLoad) issue = std::max(issue, loads_from_);
  // A store also takes the place of a load, and any other instruction that of an addition.
  if (rate.unit == VectorUnit::kStore) {
    issue = Take(VectorUnit::kLoad, std::max(issue, stores_from_), 1);
  } else if (rate.unit == VectorUnit::kSlowArithmetic || rate.unit == VectorUnit::kAcrossLanes) {
    issue = Take(VectorUnit::kArithmetic, issue, 1);
  }
  if (rate.unit != VectorUnit::kNone) {
    issue = Take(rate.unit, issue, cycles);
    ++instructions_;
    window_[oldest_] = issue;
    if (++oldest_ == window_.size()) oldest_ = 0;
  }
  const Cycle ready = issue + rate.latency;
  end_ = std::max(end_, ready);
  if (rate.unit == VectorUnit::kLoad) loads_end_ = std::max(loads_end_, ready);
  if (rate.unit == VectorUnit::kStore) stores_end_ = std::max(stores_end_, ready);
  return ready;
}

// It works on a number's two halves in turn, so each instruction needs the one before the last.
VectorScheduler::Cycle VectorScheduler::IssueSequence(const arch::Sequence& sequence,
                                                      Cycle earliest) {
  Cycle last = earliest, before_last = earliest;
  for (const auto [opcode, count] : sequence.parts) {
    const arch::VectorRate& rate = machine_.RateOf(opcode);
    for (int done = 0; done < count; ++done) {
      before_last =
          std::exchange(last, Issue(rate, before_last, static_cast<int>(WordCycles(rate))));
    }
  }
  return std::max(last, before_last);
}

void VectorScheduler::AddBarrier(const VectorStep& barrier) {
  const Cycle end =
      std::max((barrier.barrier_before & device::kVectorLoads) != 0 ? loads_end_ : 0,
               (barrier.barrier_before & device::kVectorStores) != 0 ? stores_end_ : 0);
  if ((barrier.barrier_after & device::kVectorLoads) != 0) loads_from_ = std::max(loads_from_, end);
  if ((barrier.barrier_after & device::kVectorStores) != 0)
    stores_from_ = std::max(stores_from_, end);
}

void VectorScheduler::Add(const VectorStep& step) {
  if (step.is_barrier()) return AddBarrier(step);
  Cycle earliest = 0, ready = 0;
  for (const RegisterNumber source : step.sources) earliest = std::max(earliest, ready_[source]);
  if (step.sequence == nullptr) {
    ready = Issue(machine_.RateOf(step.opcode), earliest, step.cycles);
  } else {
    for (int run = 0; run < step.cycles; ++run) ready = IssueSequence(*step.sequence, earliest);
  }
  for (const RegisterNumber result : step.results) ready_[result] = ready;
  ready_[kNoRegister] = 0;
}

VectorScheduler::Length VectorScheduler::Finish() {
  const Length length{end_ - start_, std::exchange(instructions_, 0)};
  dispatched_ = start_ = ++end_;
  return length;
}

}  // namespace asctwin::profile
