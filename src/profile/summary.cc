#include "profile/summary.h"

#include "profile/advice.h"

namespace asctwin::profile {
namespace {

KindTime MeansOf(CoreKind kind, int64_t used, const Machine& machine, const Tally& tally) {
  KindTime means{kind, used, machine.CoresOf(kind)};
  for (const CoreTime& core : tally.cores) {
    if (core.id.kind != kind) continue;
    means.time += core.time / used;
    for (int pipe = 0; pipe < kPipeCount; ++pipe) means.busy[pipe] += core.busy[pipe] / used;
  }
  return means;
}

double ComputeLimit(CoreKind kind, const Machine& machine, const Lines& lines) {
  double cycles = 0;
  for (const Line& line : lines.all()) cycles += line.kind == kind ? line.arithmetic_cycles : 0;
  return cycles == 0 ? 0 : machine.Nanoseconds(cycles / machine.CoresOf(kind));
}

}  // namespace

Prediction Summarize(const Machine& machine, const device::LaunchOptions& options,
                     const SharedMemory& memory, const Lines& lines, const Tally& tally) {
  Prediction prediction{.duration = machine.launch.fixed_ns + tally.end.actual(),
                        .launch_overhead = machine.launch.fixed_ns,
                        .gigahertz = machine.gigahertz,
                        .memory_limit = memory.useful_work().Slowest(),
                        .compute_limit = std::max(ComputeLimit(CoreKind::kVector, machine, lines),
                                                  ComputeLimit(CoreKind::kCube, machine, lines)),
                        .main_memory_bytes = memory.main_bytes(),
                        .lines = lines.all(),
                        .advice = Advise(machine, options, memory, lines, tally),
                        .cores = tally.cores};
  double busiest = -1;
  for (const CoreKind kind : {CoreKind::kCube, CoreKind::kVector}) {
    const int64_t used = tally.groups_used * options.group.CountOf(kind);
    if (used == 0) continue;
    const KindTime& means = prediction.kinds.emplace_back(MeansOf(kind, used, machine, tally));
    machine.chip.PipesOf(kind).ForEach([&](Pipe pipe) {
      if (means.busy[static_cast<int>(pipe)] <= busiest) return;
      busiest = means.busy[static_cast<int>(pipe)];
      prediction.bound_kind = kind;
      prediction.bound = pipe;
    });
  }
  return prediction;
}

}  // namespace asctwin::profile
