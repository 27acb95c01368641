#include "profile/advice.h"

#include <algorithm>
#include <cmath>

#include "asctwin/base/error.h"

namespace asctwin::profile {
namespace {

// Of the launch's time. The model is not exact enough to promise less.
constexpr double kLeastGain = 0.05;

std::string DescribeBuffer(const Line& line, const Machine& /*machine*/) {
  const std::string wait = Concat(PipeName(line.pipe), " waits for ", PipeName(line.waits_for));
  return line.queue_set_up_at != nullptr
             ? Concat("this queue has one buffer, so ", wait, " in each round; give it two")
             : Concat(wait, " to free its only buffer; alternate between two");
}

std::string DescribeWait(const Line& line, const Machine& /*machine*/) {
  if (line.waits_for == Pipe::kAll) {
    return "this stops every pipe in each round, so they take turns; wait only for the pipe whose "
           "data is needed, and alternate between two buffers";
  }
  return Concat("the scalar pipe waits here for ", PipeName(line.waits_for),
                " in each round, and issues nothing to ", PipeName(line.holds),
                " meanwhile; keep the value in a tensor, or read it a round later");
}

std::string DescribeCopies(const Line& line, const Machine& machine) {
  if (line.is_of_threads) {
    return Concat("a warp touches ", line.rows / line.count,
                  " lines of GM here at once; give neighbouring threads neighbouring addresses");
  }
  const int64_t bytes = line.bytes / line.count,
                row_bytes = line.bytes / std::max<int64_t>(line.rows, 1);
  const std::string wanted = Concat(machine.copies.efficient_bytes >> 10, " KiB");
  if (bytes < machine.copies.efficient_bytes && line.rows <= line.count)
    return Concat("each copy moves ", bytes, " bytes; move ", wanted, " or more at a time");
  return Concat("each copy moves ", bytes, " bytes in rows of ", row_bytes,
                "; use rows that are aligned multiples of ", arch::kL2LineBytes, " bytes, and ",
                wanted, " or more in all");
}

std::string DescribeConflicts(const Line& line, const Machine& machine) {
  if (line.is_of_threads) {
    return Concat("a warp's lanes meet in one bank of UB; pad each row by ",
                  machine.simt.sub_bank_bytes, " bytes");
  }
  return Concat("its blocks meet in UB's banks; make a stride an odd number of blocks",
                machine.vector.has_registers ? "" : ", or move one operand by 256 bytes");
}

struct Remedy {
  Variant variant;
  const char* kind;
  double (*loss)(const Line&);
  std::string (*describe)(const Line&, const Machine&);
};

constexpr Remedy kRemedies[] = {
    {kMoreBuffers, "single-buffer",
     [](const Line& line) { return line.remedy == kMoreBuffers ? line.held_ns : 0; },
     DescribeBuffer},
    {kOverlappedWaits, "serializing-wait",
     [](const Line& line) { return line.remedy == kOverlappedWaits ? line.held_ns : 0; },
     DescribeWait},
    {kLargerCopies, "small-copies", [](const Line& line) { return line.small_copy_ns; },
     DescribeCopies},
    {kNoBankConflicts, "bank-conflict", [](const Line& line) { return line.bank_conflict_ns; },
     DescribeConflicts},
};

std::optional<Advice> AdviseOn(const Remedy& remedy, double gain, const Machine& machine,
                               const Lines& lines) {
  std::vector<const Line*> causes;
  for (const Line& line : lines.all()) {
    if (remedy.loss(line) > 0) causes.push_back(&line);
  }
  if (causes.empty()) return std::nullopt;
  std::ranges::stable_sort(causes, std::greater(),
                           [&](const Line* line) { return remedy.loss(*line); });
  const Line& worst = *causes[0];
  const bool is_scattered = worst.is_of_threads && remedy.variant == kLargerCopies;
  Advice advice{
      is_scattered ? "scattered-access" : remedy.kind, remedy.describe(worst, machine), gain, {}};
  for (const Line* line : causes) {
    advice.sites.push_back(line->queue_set_up_at != nullptr ? line->queue_set_up_at
                                                            : line->site.return_address);
  }
  return advice;
}

// However little a block does, it sets itself up, and waits for its first read and its last write.
double EndWithEvenShares(const Machine& machine, const Tally& tally) {
  return machine.DispatchTime(machine.blocks_at_once - 1) + tally.longest_set_up +
         machine.memory.miss_ns + machine.memory.hit_ns + tally.work_alone / machine.blocks_at_once;
}

Advice AdviseOnCores(double gain, const Machine& machine, const device::LaunchOptions& options,
                     const Tally& tally) {
  if (options.blocks < machine.blocks_at_once) {
    return {"idle-cores",
            Concat("the launch has ", options.blocks, options.blocks == 1 ? " block" : " blocks",
                   ", and the chip can run ", machine.blocks_at_once,
                   " at a time; divide the work among that many"),
            gain,
            {},
            /*is_about_launch=*/true};
  }
  const double excess = tally.end[kAlone] / EndWithEvenShares(machine, tally) - 1;
  return {"uneven-cores",
          Concat("with ", options.blocks, " blocks, the last core ends ", std::lround(100 * excess),
                 "% later than with an even share; launch ", machine.blocks_at_once,
                 " blocks with equal work"),
          gain,
          {},
          /*is_about_launch=*/true};
}

}  // namespace

std::vector<Advice> Advise(const Machine& machine, const device::LaunchOptions& options,
                           const SharedMemory& memory, const Lines& lines, const Tally& tally) {
  // Variants leave the shared bandwidth out, so it comes back as a floor.
  const double floor = memory.work().Slowest();
  const double now = std::max(tally.end[kAlone], floor);
  Times after = tally.end;
  after.RaiseTo(Times(floor).With(kLargerCopies, memory.useful_work().Slowest()));
  const double least_gain = kLeastGain * (machine.launch.fixed_ns + tally.end.actual());

  std::vector<Advice> advice;
  for (const Remedy& remedy : kRemedies) {
    const double rival = remedy.variant == kOverlappedWaits ? after[kMoreBuffers] : now;
    if (std::min(rival, now) - after[remedy.variant] < least_gain) continue;
    if (auto one = AdviseOn(remedy, now - after[remedy.variant], machine, lines))
      advice.push_back(*std::move(one));
  }
  if (const double gain = now - std::max(EndWithEvenShares(machine, tally), floor);
      gain >= least_gain)
    advice.push_back(AdviseOnCores(gain, machine, options, tally));
  std::ranges::stable_sort(advice, std::greater(), &Advice::gain);
  return advice;
}

}  // namespace asctwin::profile
