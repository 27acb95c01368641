#include "profile/gm_copy.h"

#include <algorithm>
#include <cmath>

#include "profile/instruction_costs.h"

namespace asctwin::profile {

void GmCopy::Begin(const device::Core& core, const device::Instruction& instruction) {
  const arch::CopyCosts& costs = machine_.copies;
  const double bytes_per_cycle = core.id.kind == CoreKind::kCube
                                     ? costs.cube_core_bytes_per_cycle
                                     : costs.vector_core_bytes_per_cycle;
  const int64_t converted_rows =
      instruction.opcode == Opcode::kColumnCopy ? instruction.repeats : 0;
  bytes_ = BytesMoved(instruction);
  streaming_ns_ =
      machine_.Nanoseconds(bytes_ / bytes_per_cycle) + converted_rows * costs.converted_row_ns;
  // A copy of several dimensions is taken to move a row, which may be one element, each cycle.
  row_ns_ = instruction.opcode == Opcode::kNdCopy ? machine_.Nanoseconds(1) : costs.least_row_ns;
  reads_ = instruction.result.place != device::OperandPlace::kGm;
  traffic_ = {};
}

Cost GmCopy::Finish(double start, Line& line, bool is_repeat) {
  const arch::SharedMemoryCosts& costs = machine_.memory;
  const L2Traffic& sectors = traffic_.sectors;
  const double missed =
      std::min(sectors.fetched / std::max<double>(sectors.read + sectors.fetched_past_l2, 1), 1.0);
  const double rows_ns =
      traffic_.rows * row_ns_ * std::lerp(costs.hit_ns / costs.miss_ns, 1, missed);
  const double alone = std::max({streaming_ns_, rows_ns, machine_.copies.least_ns});
  const double latency = reads_ && missed > 0 ? memory_.MissLatency(start) : costs.hit_ns;
  Cost cost{alone, latency};
  cost.occupied[kAsWritten] = std::max(alone, memory_.Serve(start, traffic_) - start);

  // Only copies that repeat can be joined.
  if (is_repeat) {
    cost.occupied[kLargerCopies] = streaming_ns_;
    cost.latency[kLargerCopies] *=
        std::min(static_cast<double>(bytes_) / machine_.copies.efficient_bytes, 1.0);
    line.small_copy_ns += alone - streaming_ns_ + latency - cost.latency[kLargerCopies] +
                          traffic_.wasted_main_bytes / costs.read_bytes_per_ns;
  }
  line.bytes += bytes_;
  line.rows += traffic_.rows;
  return cost;
}

}  // namespace asctwin::profile
