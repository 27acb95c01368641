#include "checks/thread_caches.h"

#include <algorithm>

#include "asctwin/base/error.h"

namespace asctwin::checks {

void ThreadCaches::OnCoreBegin(Core& core) {
  cores_.Begin(core);
  OnThreadCacheInvalidate(core, nullptr);
}

void ThreadCaches::OnThreadCacheInvalidate(Core& core, const void* address) {
  State& state = cores_[core];
  if (address == nullptr) {
    state.oldest_moment = state.moment + 1;
    state.may_know_more = true;
  } else if (!state.lines.empty()) {
    const uintptr_t number = reinterpret_cast<uintptr_t>(address) >> LineShift(core);
    if (Line& line = PlaceOf(state, number); line.number == number) line = {};
  }
}

void ThreadCaches::UpdateMoment(const Core& core) {
  State& state = cores_[core];
  state.lines.resize(size_t{1} << kLineBits);
  state.may_know_more = false;
  Ordering::Knowledge now = ordering_.KnownTo(core, Pipe::kVector);
  if (state.moment >= state.oldest_moment && now == state.knowledge[state.moment % kMoments])
    return;
  state.knowledge[++state.moment % kMoments] = std::move(now);
  if (state.moment - state.oldest_moment == kMoments) ++state.oldest_moment;
}

std::optional<ThreadCaches::MissedWrite> ThreadCaches::FindMissedWrite(const Core& core,
                                                                       const GmRegion& region,
                                                                       int64_t begin,
                                                                       int64_t end) const {
  State& state = cores_[core];
  if (state.lines.empty()) return std::nullopt;
  const auto base = reinterpret_cast<uintptr_t>(region.base);
  std::optional<MissedWrite> missed;
  for (int64_t line_end = 0; begin < end && !missed; begin = line_end) {
    const uintptr_t number = (base + begin) >> LineShift(core);
    line_end = std::min(end, static_cast<int64_t>(((number + 1) << LineShift(core)) - base));
    const Line& line = PlaceOf(state, number);
    if (!Holds(state, line, number) || (line.moment == state.moment && !state.may_know_more)) {
      continue;
    }
    const Ordering::Knowledge& then = state.knowledge[line.moment % kMoments];
    const auto compare = [&](const Stamp& write, int64_t part_begin, int64_t part_end) {
      const bool is_own = write.core == core.number && write.pipe == Pipe::kVector;
      if (missed || is_own || then.Includes(write)) return;
      if (!ordering_.HappensBefore(write, core, Pipe::kVector)) return;
      missed = {write, part_begin, part_end, line.first_read};
    };
    history_->ForEachWrite(region, begin, line_end, compare);
  }
  return missed;
}

void ThreadCaches::CheckRead(Core& core, const Access& read) {
  const auto missed = FindMissedWrite(core, *read.region, read.offset, read.end());
  if (!missed) return;
  const Stamp& write = missed->write;
  RawFinding* finding = log_.Open(core, Fault::kStaleCache, core.site, write.site);
  if (finding == nullptr) return;
  const std::string writer = write.core == core.number
                                 ? Concat(Subject(write.site), " on ", PipeName(write.pipe))
                                 : NameOf(core, write.core);
  finding->AddNote(write.site, Concat(writer, " ", Verb(write.kind), " them here"));
  finding->AddNote({missed->first_read}, "the line was cached here");
  finding->message =
      Concat("thread ", core.simt_thread, " reads ",
             memory_.Describe(core, MemoryOf(read), missed->begin, missed->end, *finding),
             " from a ", core.chip->caches.simt_line_bytes,
             "-byte line that its core's threads may have cached before ", writer,
             " changed them; needs asc_dcci_single or asc_dcci_entire before this, asc_ldcg, or a "
             "volatile pointer");
}

}  // namespace asctwin::checks
