#include "profile/chip_cores.h"

#include <algorithm>

namespace asctwin::profile {

ChipCores::ChipCores(const Machine& machine, const device::LaunchOptions& options, Lines& lines)
    : machine_(machine), options_(options), lines_(lines) {
  constexpr int64_t kSpansPerPipeInAll = 8192, kLeastSpans = 64, kMostSpans = 2048;
  const int64_t cores = std::min(options.blocks, machine.blocks_at_once) * options.group.size();
  if (options.profiling.keeps_timeline && cores > 0)
    most_spans_ = std::clamp(kSpansPerPipeInAll / cores, kLeastSpans, kMostSpans);
}

ChipCores::Group& ChipCores::TakeGroup(int64_t block) {
  Group* first_free = nullptr;
  if (block < machine_.blocks_at_once) {
    first_free = &groups_.emplace_back();
    for (int index = 0; index < options_.group.size(); ++index) {
      first_free->cores.push_back({CorePipes(machine_, lines_, most_spans_)});
    }
    ++tally_.groups_used;
  }
  for (Group& group : groups_) {
    if (group.unfinished > 0) continue;
    if (first_free == nullptr || group.end.actual() < first_free->end.actual()) first_free = &group;
  }
  first_free->start =
      first_free->end + (block < machine_.blocks_at_once ? 0 : machine_.launch.restart_ns);
  first_free->start.RaiseTo(machine_.DispatchTime(block));
  first_free->unfinished = options_.group.size();
  return *first_free;
}

void ChipCores::Begin(const device::Core& core) {
  const int position = core.number % core.group.size();
  Group& group =
      position == 0 ? TakeGroup(core.id.block) : *running_[core.members[0]->resident_index].group;
  if (std::ssize(running_) <= core.resident_index) running_.resize(core.resident_index + 1);
  ChipCore& own = group.cores[position];
  running_[core.resident_index] = {&group, &own};
  own.pipes.BeginBlock(group.start);
  own.tensor_calls = {};
  own.paced_at = group.start.actual();
  own.idle_ns = own.set_up_ns = 0;
  own.ub_used = core.dynamic_ub_bytes;
  own.queue_buffer_sites.clear();
}

void ChipCores::End(const device::Core& core) {
  const auto [group, own] = running_[core.resident_index];
  const Times end = own->pipes.End(Pipe::kAll);
  if (std::ssize(tally_.cores) <= core.number) tally_.cores.resize(core.number + 1);
  tally_.cores[core.number] = {core.id, end.actual() - group->start.actual(),
                               own->pipes.block_busy()};
  tally_.end.RaiseTo(end);
  group->end.RaiseTo(end);
  ++ended_;
  if (--group->unfinished != 0) return;
  const double idle_ns = std::ranges::min_element(group->cores, {}, &ChipCore::idle_ns)->idle_ns;
  const double set_up_ns =
      std::ranges::max_element(group->cores, {}, &ChipCore::set_up_ns)->set_up_ns;
  tally_.work_alone +=
      std::max(group->end[kAlone] - group->start[kAlone] - idle_ns - set_up_ns, 0.0);
  tally_.longest_set_up = std::max(tally_.longest_set_up, set_up_ns);
}

std::vector<Lane> ChipCores::Lanes() const {
  std::vector<Lane> lanes;
  int64_t counts[2] = {};
  for (const Group& group : groups_) {
    for (int position = 0; most_spans_ > 0 && position < options_.group.size(); ++position) {
      const CoreKind kind =
          position < options_.group.cube_cores ? CoreKind::kCube : CoreKind::kVector;
      const int64_t number = counts[static_cast<int>(kind)]++;
      machine_.chip.PipesOf(kind).ForEach([&](Pipe pipe) {
        const std::vector<Span>& spans = group.cores[position].pipes.timeline(pipe).spans();
        if (!spans.empty()) lanes.push_back({kind, number, pipe, spans});
      });
    }
  }
  return lanes;
}

}  // namespace asctwin::profile
