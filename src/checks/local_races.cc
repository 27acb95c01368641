#include "checks/local_races.h"

#include <bit>
#include <cstring>
#include <utility>

#include "asctwin/base/arithmetic.h"

namespace asctwin::checks {
namespace {

// Written so that it vectorizes.
bool AnyLater(const Epoch* epochs, int64_t count, Epoch limit) {
  uint32_t later = 0;
  for (int64_t index = 0; index < count; ++index) later |= limit - epochs[index];
  return later >> 31 != 0;
}

}  // namespace

void LocalRaces::OnCoreBegin(Core& core) {
  State& state = cores_.Begin(core);
  state.visitors.clear();
  state.before_block = ordering_.Now(*core.members[0], Pipe::kScalar) - 1;
}

bool LocalRaces::RepeatsWrite(const Stamp& earlier, const Stamp& later, Space space) {
  const auto& [to, from, known] = copy_;
  if (to == nullptr || space == Space::kUb || earlier.kind != AccessKind::kWrite ||
      later.kind != AccessKind::kWrite) {
    return false;
  }
  if (known) return *known;
  const auto* const target = static_cast<const uint8_t*>(to->address);
  const auto* const source = static_cast<const uint8_t*>(from->address);
  bool is_same = true;
  for (int64_t run = 0; is_same && run < to->count; ++run) {
    is_same = std::memcmp(target + run * to->pitch, source + run * from->pitch, to->bytes) == 0;
  }
  copy_.changes_nothing = is_same;
  return is_same;
}

void LocalRaces::Flush(Core& core) {
  State& state = cores_[core];
  for (const auto& [stamp, space, begin, end] : state.unrecorded)
    Record(core, space, stamp, begin, end);
  state.unrecorded.clear();
  for (; state.open_streams != 0; state.open_streams &= state.open_streams - 1) {
    CheckStream(core, std::exchange(state.streams[std::countr_zero(state.open_streams)], {}));
  }
}

void LocalRaces::Restart(Core& core, Stream& stream, const Stream& fresh) {
  if (stream.end != stream.begin) CheckStream(core, stream);
  stream = fresh;
  State& state = cores_[core];
  state.open_streams |= uint64_t{1} << (&stream - state.streams.data());
}

void LocalRaces::CheckStream(Core& core, const Stream& stream) {
  const Stamp stamp{core.number, ordering_.Now(core, Pipe::kVector), Pipe::kVector, stream.kind,
                    stream.site};
  Compare(core, Space::kUb, stamp, stream.begin, stream.end);
  Record(core, Space::kUb, stamp, stream.begin, stream.end);
}

void LocalRaces::CheckNow(Core& core, const Access& access) {
  State& state = cores_[core];
  const bool waits_for_call =
      access.pipe == Pipe::kVector && !core.chip->pipes.self_ordering.Has(Pipe::kVector);
  if (!waits_for_call || std::exchange(state.unrecorded_call, core.api_calls) != core.api_calls)
    Flush(core);
  Stamp stamp{core.number, 0, access.pipe, access.kind, core.site};
  access.ForEachRun(
      [&](int64_t begin, int64_t end) { Compare(core, access.space, stamp, begin, end); });
  stamp.epoch = ordering_.Now(core, access.pipe);
  access.ForEachRun([&](int64_t begin, int64_t end) {
    if (!waits_for_call) return Record(core, access.space, stamp, begin, end);
    state.unrecorded.push_back({stamp, access.space, begin, end});
  });
}

void LocalRaces::CheckVisit(Core& core, const Access& access) {
  Core& holder = *access.partner;
  Flush(core);
  Flush(holder);
  State& state = cores_[holder];
  const Space space = access.space;
  auto own = std::ranges::find_if(state.visitors, [&](const Visitor& visitor) {
    return visitor.core == core.number && visitor.pipe == access.pipe && visitor.space == space;
  });
  if (own == state.visitors.end())
    own = state.visitors.emplace(own, core.number, access.pipe, space);
  const Stamp stamp{core.number, ordering_.Now(core, access.pipe), access.pipe, access.kind,
                    core.site};
  access.ForEachRun([&](int64_t begin, int64_t end) {
    const BlockSpan span(begin, end);
    holder.chip->PipesOf(holder.id.kind).ForEach([&](Pipe pipe) {
      CompareAcross(core, holder, space, stamp, span, holder.number, pipe,
                    state.histories[static_cast<int>(space)][static_cast<int>(pipe)]);
    });
    CompareWithVisitors(core, holder, space, stamp, span);
  });
  access.ForEachRun([&](int64_t begin, int64_t end) {
    Record(own->histories, holder.memory(space).bytes, stamp, {begin, end});
  });
}

void LocalRaces::CompareWithVisitors(Core& core, const Core& holder, Space space,
                                     const Stamp& stamp, const BlockSpan& span) {
  for (const Visitor& visitor : cores_[holder].visitors) {
    if (visitor.space != space) continue;
    CompareAcross(core, holder, space, stamp, span, visitor.core, visitor.pipe, visitor.histories);
  }
}

void LocalRaces::CompareAcross(Core& core, const Core& holder, Space space, const Stamp& stamp,
                               const BlockSpan& span, int32_t number, Pipe pipe,
                               const Histories& histories) {
  const bool is_own = number == core.number;
  const Epoch completed = std::max(cores_[holder].before_block,
                                   is_own ? ordering_.Completed(core, pipe, stamp.pipe)
                                          : ordering_.CompletedOn(number, pipe, core, stamp.pipe));
  for (const AccessKind kind : {AccessKind::kWrite, AccessKind::kRead}) {
    const History& history = histories[kind != AccessKind::kRead];
    if (history.latest <= completed || (kind == AccessKind::kRead && stamp.kind == kind)) continue;
    if (const auto found = FindConflict(number, history, pipe, kind, completed, span)) {
      const auto& [earlier, begin, end] = *found;
      if (RepeatsWrite(earlier, stamp, space)) {
        return hazards_.ReportRepeat(core, holder, earlier, stamp, space, begin, end);
      }
      return is_own ? hazards_.Report(core, earlier, stamp, {space}, begin, end)
                    : hazards_.ReportAcross(core, holder, earlier, stamp, space, begin, end);
    }
  }
}

std::optional<LocalRaces::Conflict> LocalRaces::FindConflict(int32_t number, const History& history,
                                                             Pipe pipe, AccessKind kind,
                                                             Epoch completed,
                                                             const BlockSpan& span) const {
  if (!AnyLater(&history.epochs[span.first], span.last - span.first + 1, completed))
    return std::nullopt;
  const auto shared = [&](int64_t block) {
    return history.epochs[block] > completed ? history.masks[block] & span.MaskOf(block) : 0;
  };
  int64_t first = span.first;
  while (first <= span.last && shared(first) == 0) ++first;
  if (first > span.last) return std::nullopt;
  int64_t last = first;
  while (last < span.last && shared(last + 1) != 0) ++last;
  return Conflict{{number, history.epochs[first], pipe, kind, sites_[history.sites[first]]},
                  first * kUbBlockBytes + std::countr_zero(shared(first)),
                  last * kUbBlockBytes + std::bit_width(shared(last))};
}

void LocalRaces::Compare(Core& core, Space space, const Stamp& stamp, int64_t begin, int64_t end) {
  const BlockSpan span(begin, end);
  CompareWithVisitors(core, core, space, stamp, span);
  std::vector<Conflict> conflicts;
  core.chip->PipesOf(core.id.kind).ForEach([&](Pipe pipe) {
    const bool is_own_pipe = pipe == Pipe::kVector && stamp.pipe == pipe;
    // Within a vector function other checks apply.
    if (is_own_pipe && core.vector_scope_depth > 0) return;
    const Epoch completed = ordering_.Completed(core, pipe, stamp.pipe);
    const auto& [reads, writes] =
        cores_[core].histories[static_cast<int>(space)][static_cast<int>(pipe)];
    std::optional<Conflict> conflict;
    if (writes.latest > completed)
      conflict = FindConflict(core.number, writes, pipe, AccessKind::kWrite, completed, span);
    // The vector pipe starts its instructions in order, and has read by the time it sets a flag.
    const Epoch read = is_own_pipe ? std::max(completed, ordering_.Now(core, pipe) - 1) : completed;
    if (!conflict && reads.latest > read && stamp.kind != AccessKind::kRead) {
      conflict = FindConflict(core.number, reads, pipe, AccessKind::kRead, read, span);
    }
    if (conflict) conflicts.push_back(*conflict);
  });
  // Waiting for one pipe also waits for what it waited for, so one missing wait is one finding.
  const auto is_behind = [&](const Stamp& first, const Stamp& second) {
    return first.pipe != second.pipe && ordering_.HappensBefore(first, core, second.pipe);
  };
  for (const Conflict& conflict : conflicts) {
    const auto covers = [&](const Conflict& other) {
      return is_behind(conflict.earlier, other.earlier) &&
             !is_behind(other.earlier, conflict.earlier);
    };
    if (std::ranges::any_of(conflicts, covers)) continue;
    const auto& [earlier, first, last] = conflict;
    if (RepeatsWrite(earlier, stamp, space)) {
      hazards_.ReportRepeat(core, core, earlier, stamp, space, first, last);
    } else {
      hazards_.Report(core, earlier, stamp, {space}, first, last);
    }
  }
}

void LocalRaces::Record(Core& core, Space space, const Stamp& stamp, int64_t begin, int64_t end) {
  Record(cores_[core].histories[static_cast<int>(space)][static_cast<int>(stamp.pipe)],
         core.memory(space).bytes, stamp, {begin, end});
}

void LocalRaces::Record(Histories& histories, int64_t memory_bytes, const Stamp& stamp,
                        const BlockSpan& span) {
  History& history = histories[stamp.kind != AccessKind::kRead];
  if (history.latest == 0) {
    for (auto* array : {&history.epochs, &history.masks, &history.sites}) {
      array->Allocate(CeilDiv(memory_bytes, kUbBlockBytes));
    }
  }
  history.latest = stamp.epoch;
  // A block keeps one epoch, so bytes that an earlier one touched are forgotten.
  const auto edge_mask = [&](int64_t block) {
    return span.MaskOf(block) | (history.epochs[block] == stamp.epoch ? history.masks[block] : 0);
  };
  const uint32_t first_mask = edge_mask(span.first), last_mask = edge_mask(span.last);
  const int64_t count = span.last - span.first + 1;
  std::fill_n(&history.epochs[span.first], count, stamp.epoch);
  std::fill_n(&history.sites[span.first], count, sites_.Number(stamp.site));
  std::fill_n(&history.masks[span.first], count, kWholeBlock);
  history.masks[span.first] = first_mask;
  history.masks[span.last] = last_mask;
}

}  // namespace asctwin::checks
