#include "profile/core_pipes.h"

#include <algorithm>
#include <utility>

namespace asctwin::profile {
namespace {

using device::Cause, device::Edge;

// No call makes a barrier between these two pipes.
bool IsUnitFlag(const Edge& edge) {
  constexpr arch::PipeSet kEnds{Pipe::kMatrix, Pipe::kFixpipe};
  return edge.cause == Cause::kBarrier && edge.from != edge.to && kEnds.Has(edge.from) &&
         kEnds.Has(edge.to);
}

bool HoldsEveryPipe(Pipe waiter) { return waiter == Pipe::kScalar || waiter == Pipe::kAll; }

// A wait against the flow of data is one for a buffer to be free again.
bool AwaitsFreeBuffer(const Edge& edge) {
  constexpr Pipe kFlow[] = {Pipe::kMte2,    Pipe::kMte1,   Pipe::kMatrix,
                            Pipe::kFixpipe, Pipe::kVector, Pipe::kMte3};
  const auto* const from = std::ranges::find(kFlow, edge.from);
  return from != std::end(kFlow) && std::ranges::find(kFlow, edge.to) < from;
}

}  // namespace

void CorePipes::BeginBlock(const Times& start) {
  for (State& pipe : pipes_) {
    pipe.next = pipe.done = pipe.last_start = start;
    pipe.held_by = kNoLine;
  }
  block_busy_ = {};
  past_.clear();
}

Times CorePipes::End(Pipe pipe) const {
  Times end = of(Pipe::kScalar).next;
  for (const State& state : pipes_) {
    if (pipe != Pipe::kAll && &state != &of(pipe)) continue;
    end.RaiseTo(state.next);
    end.RaiseTo(state.done);
  }
  return end;
}

void CorePipes::Issue(double nanoseconds) {
  of(Pipe::kScalar).next += nanoseconds;
  block_busy_[static_cast<int>(Pipe::kScalar)] += nanoseconds;
}

void CorePipes::BlameIdleTime(Pipe pipe, double start) {
  const State &own = of(pipe), &scalar = of(Pipe::kScalar);
  const State& holder = own.held_until >= scalar.held_until ? own : scalar;
  const double held = std::min(holder.held_until, start) - own.done.actual();
  if (holder.held_by == kNoLine || held <= 0) return;
  Line& line = lines_[holder.held_by];
  line.held_ns += held;
  if (line.holds == Pipe::kAll || line.holds == line.waits_for) line.holds = pipe;
}

double CorePipes::Run(Pipe pipe, const Cost& cost) {
  State& state = of(pipe);
  state.next.RaiseTo(of(Pipe::kScalar).next);
  state.last_start = state.next;
  if (pipe != Pipe::kScalar) BlameIdleTime(pipe, state.next.actual());
  if (pipe == Pipe::kMatrix) OldestProductStart() = state.next.actual();
  const double busy_from =
      std::max(std::min(state.next.actual(), std::exchange(state.stalled_from, kNever)),
               state.done.actual());
  state.next += cost.occupied;
  state.next.RaiseTo(state.must_outlast);
  state.done.RaiseTo(state.next + cost.latency);
  ++state.instructions;
  const double busy = state.done.actual() - busy_from;
  block_busy_[static_cast<int>(pipe)] += busy;
  return busy;
}

void CorePipes::Draw(Pipe pipe, double busy, LineIndex line) {
  const double end = of(pipe).done.actual();
  of(pipe).timeline.Add({end - busy, end, busy, line}, most_spans_);
}

CorePipes::Channel& CorePipes::ChannelOf(const Edge& edge) {
  constexpr Cause kCauses[] = {Cause::kFlag, Cause::kMutex, Cause::kQueue, Cause::kLibrary};
  std::vector<Channel>& channels = channels_[std::ranges::find(kCauses, edge.cause) - kCauses];
  size_t index = edge.id;
  if (edge.cause == Cause::kFlag) {
    index =
        (index * kPipeCount + static_cast<int>(edge.from)) * kPipeCount + static_cast<int>(edge.to);
  }
  if (channels.size() <= index) channels.resize(index + 1);
  return channels[index];
}

CorePipes::PastOfLine& CorePipes::Past(LineIndex line) {
  if (std::ssize(past_) <= line) past_.resize(line + 1);
  return past_[line];
}

void CorePipes::Signal(const Edge& edge) {
  Channel& channel = ChannelOf(edge);
  channel.time = End(edge.from);
  channel.instructions = edge.from == Pipe::kAll ? 0 : of(edge.from).instructions;
}

// Otherwise the signalling pipe would have gone on to another buffer since.
bool CorePipes::AwaitsSoleBuffer(const Edge& edge) {
  if (edge.cause == Cause::kQueue) return is_sole_queue_buffer_;
  return (edge.cause == Cause::kFlag || edge.cause == Cause::kMutex) && AwaitsFreeBuffer(edge) &&
         ChannelOf(edge).instructions == of(edge.from).instructions;
}

// The vendor's profiler counts a Fixpipe from its issue, although it then waits for its unit flags.
void CorePipes::WaitForUnits(const Edge& edge, LineIndex line) {
  State& waiter = of(edge.to);
  if (edge.to == Pipe::kFixpipe)
    waiter.stalled_from = std::max(Start(edge.to), OldestProductStart());
  waiter.must_outlast = of(edge.from).done;
  WaitUntil(edge.to, of(edge.from).last_start, line);
}

void CorePipes::Wait(const Edge& edge, LineIndex line) {
  if (IsUnitFlag(edge)) return WaitForUnits(edge, line);
  const Times end = edge.has_channel() ? ChannelOf(edge).time : End(edge.from);
  Times awaited = end;
  // With a second set of buffers, a wait in a loop would be for the round before.
  if (AwaitsSoleBuffer(edge)) {
    const Times round_before = std::exchange(ChannelOf(edge).last_awaited, end);
    for (const Variant variant : {kMoreBuffers, kOverlappedWaits}) {
      awaited[variant] = round_before[variant];
    }
    lines_[line].remedy = kMoreBuffers;
  } else if (HoldsEveryPipe(edge.to) && edge.from != Pipe::kScalar &&
             edge.cause != Cause::kLibrary) {
    const double round_before = std::exchange(Past(line).awaited, end[kOverlappedWaits]);
    if (IsRepeat(line)) {
      awaited[kOverlappedWaits] = round_before;
      lines_[line].remedy = kOverlappedWaits;
    }
  }
  lines_[line].waits_for = edge.from;
  WaitUntil(edge.to, awaited, line);
}

void CorePipes::WaitUntil(Pipe pipe, const Times& time, LineIndex line) {
  State& state = of(HoldsEveryPipe(pipe) ? Pipe::kScalar : pipe);
  if (time.actual() > state.next.actual()) {
    state.held_by = line;
    state.held_until = time.actual();
  }
  state.next.RaiseTo(time);
}

}  // namespace asctwin::profile
