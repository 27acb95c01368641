#include "checks/ordering.h"

#include <utility>

namespace asctwin::checks {
namespace {

void Merge(std::vector<Clock>& into, const std::vector<Clock>& from) {
  if (into.size() < from.size()) into.resize(from.size());
  for (size_t core = 0; core < from.size(); ++core) into[core].Merge(from[core]);
}

// No call makes a barrier between these two pipes.
bool IsFromUnitFlag(const device::Edge& edge) {
  constexpr arch::PipeSet kEnds{Pipe::kMatrix, Pipe::kFixpipe};
  return edge.cause == device::Cause::kBarrier && edge.from != edge.to && kEnds.Has(edge.from) &&
         kEnds.Has(edge.to);
}

}  // namespace

void Ordering::OnCoreBegin(Core& core) {
  State& state = cores_.Begin(core);
  state.clocks.Begin(last_epoch_, core.chip->pipes.self_ordering);
  state.others.clear();
  if (std::exchange(state.has_held_news, false)) state.held_news = {};
  state.fenced = false;
  state.news_seen = 0;
}

template <class Visit>
void Ordering::ForEachHeld(const State& state, Pipe pipe, Visit visit) {
  for (int index = 0; state.has_held_news && index < device::kPipeCount; ++index) {
    const auto holder = static_cast<Pipe>(index);
    const std::vector<HeldNews>& held = state.held_news[index];
    const auto latest = std::find_if(held.rbegin(), held.rend(), [&](const HeldNews& news) {
      return pipe == holder || pipe == Pipe::kAll ||
             news.since <= state.clocks.Completed(holder, pipe);
    });
    if (latest != held.rend()) visit(latest->cores);
  }
}

Epoch Ordering::HeldEpoch(int32_t number, Pipe earlier, const State& state, Pipe later) {
  Epoch epoch = 0;
  ForEachHeld(state, later, [&](const std::vector<Clock>& cores) {
    if (number < std::ssize(cores)) epoch = std::max(epoch, cores[number][earlier]);
  });
  return epoch;
}

void Ordering::Publish(const Core& core, Pipe pipe, News& news) {
  State& state = cores_[core];
  Merge(news.cores, state.others);
  ForEachHeld(state, pipe, [&](const std::vector<Clock>& cores) { Merge(news.cores, cores); });
  if (std::ssize(news.cores) <= core.number) news.cores.resize(core.number + 1);
  news.cores[core.number].Merge(state.clocks.Release(pipe));
  news.version = ++last_version_;
}

void Ordering::Receive(const Core& core, Pipe pipe, const News& news) {
  State& state = cores_[core];
  if (core.number < std::ssize(news.cores)) state.clocks.Acquire(pipe, news.cores[core.number]);
  if (pipe == Pipe::kScalar || pipe == Pipe::kAll) return Merge(state.others, news.cores);
  // Older news is shared by all pipes, which can only hide a race.
  constexpr size_t kNewsKept = 16;
  std::vector<HeldNews>& held = state.held_news[static_cast<int>(pipe)];
  if (held.size() == kNewsKept) {
    Merge(state.others, held.front().cores);
    held.erase(held.begin());
  }
  state.clocks.Release(pipe);
  HeldNews latest{state.clocks.Now(pipe), news.cores};
  if (!held.empty()) Merge(latest.cores, held.back().cores);
  held.push_back(std::move(latest));
  state.has_held_news = true;
}

// A unit flag orders a pipe's instructions, and not the waits that came after the last of them.
void Ordering::KeepUnusedNews(State& state, Pipe pipe) {
  for (HeldNews& news : state.held_news[static_cast<int>(pipe)]) {
    if (news.since > state.last_access[pipe]) news.since = state.clocks.Now(pipe);
  }
}

void Ordering::OnSignal(Core& core, const device::Edge& edge) {
  if (edge.cause != device::Cause::kMeeting) return cores_[core].clocks.Signal(edge);
  Publish(core, edge.from, meetings_[{edge.id, edge.round}]);
}

void Ordering::OnEdge(Core& core, const device::Edge& edge) {
  if (edge.cause != device::Cause::kMeeting) {
    cores_[core].clocks.Wait(edge);
    if (IsFromUnitFlag(edge)) KeepUnusedNews(cores_[core], edge.from);
    return;
  }
  // A core that lags this far behind learns from a later round, which can only hide a race.
  constexpr int64_t kRoundsKept = 64;
  // What SyncAll's other pipes learn is not documented, so they get the benefit of the doubt.
  const News& news = meetings_.lower_bound({edge.id, edge.round})->second;
  if (edge.meeting != device::MeetingKind::kCounted) Merge(cores_[core].others, news.cores);
  Receive(core, edge.to, news);
  meetings_.erase({edge.id, edge.round - kRoundsKept});
}

Ordering::Knowledge Ordering::KnownTo(const Core& core, Pipe pipe) const {
  Knowledge known{cores_[core].others};
  ForEachHeld(cores_[core], pipe,
              [&](const std::vector<Clock>& cores) { Merge(known.cores, cores); });
  if (std::ssize(known.cores) <= core.number) known.cores.resize(core.number + 1);
  known.cores[core.number] = cores_[core].clocks.KnownTo(pipe);
  return known;
}

void Ordering::OnAtomic(const Core& core, const Access& access) {
  State& state = cores_[core];
  // SIMT atomics are relaxed: only a fence before one makes it publish earlier writes.
  const bool publishes =
      access.writes() && (core.simt_thread < 0 || std::exchange(state.fenced, false));
  if (!publishes && atomics_.empty()) return;
  News& news = atomics_[access.region->index];
  if (news.version != state.news_seen) Merge(state.others, news.cores);
  if (publishes) Publish(core, access.pipe, news);
  state.news_seen = news.version;
}

void Ordering::OnWriteBack(const Core& core) {
  Publish(core, Pipe::kScalar, write_backs_[core.number]);
}

Clock Ordering::OnFlagCopied(const Core& core, Pipe pipe) {
  const State& state = cores_[core];
  if (!state.others.empty()) Merge(write_backs_[core.number].cores, state.others);
  return state.clocks.KnownTo(pipe);
}

void Ordering::OnPolled(const Core& core, int64_t writer, const Clock& finished) {
  std::vector<Clock>& others = cores_[core].others;
  Merge(others, write_backs_[writer].cores);
  if (std::ssize(others) <= writer) others.resize(writer + 1);
  others[writer].Merge(finished);
}

}  // namespace asctwin::checks
