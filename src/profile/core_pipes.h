// The pipes of one of the chip's cores. Each runs its instructions in order, once the scalar pipe
// has issued them and its waits have ended. Blocks that follow each other on the core share one.
#pragma once

#include <array>
#include <limits>
#include <utility>
#include <vector>

#include "asctwin/device/edge.h"
#include "profile/lines.h"
#include "profile/timeline.h"
#include "profile/times.h"

namespace asctwin::profile {

using PipeTimes = std::array<double, kPipeCount>;

class CorePipes {
 public:
  CorePipes(const Machine& machine, Lines& lines, int64_t most_spans)
      : lines_(lines), most_spans_(most_spans), product_starts_(machine.cube.queued_products) {}

  void BeginBlock(const Times& start);
  // When all that the pipe has been given is complete. It may be kAll.
  Times End(Pipe pipe) const;
  // When an instruction that is issued now would start.
  double Start(Pipe pipe) const {
    return std::max(of(pipe).next.actual(), of(Pipe::kScalar).next.actual());
  }

  // The scalar pipe's own part in an instruction or a flag.
  void Issue(double nanoseconds);
  // Returns the time that this adds to the pipe's busy time. Then call Draw.
  double Run(Pipe pipe, const Cost& cost);
  void Draw(Pipe pipe, double busy, LineIndex line);

  // These two are for any cause but a meeting. `line` is the wait's.
  void Signal(const device::Edge& edge);
  void Wait(const device::Edge& edge, LineIndex line);
  void WaitUntil(Pipe pipe, const Times& time, LineIndex line);
  // Before each step of a queue: whether it allocates the only buffer that the queue has.
  void NoteQueueStep(bool is_sole_buffer) { is_sole_queue_buffer_ = is_sole_buffer; }

  // Whether the block has run this line before.
  bool IsRepeat(LineIndex line) { return std::exchange(Past(line).has_run, true); }

  const PipeTimes& block_busy() const { return block_busy_; }
  const Timeline& timeline(Pipe pipe) const { return of(pipe).timeline; }

 private:
  static constexpr double kNever = std::numeric_limits<double>::infinity();

  struct State {
    Times next;  // When it can start another instruction.
    Times done;
    Times last_start;
    Times must_outlast;            // The next instruction trails another, under a unit flag.
    double stalled_from = kNever;  // It has then begun the next one, and waits inside it.
    int64_t instructions = 0;
    LineIndex held_by = kNoLine;
    double held_until = 0;
    Timeline timeline;
  };

  struct Channel {
    Times time;
    Times last_awaited;
    int64_t instructions = 0;  // That the signalling pipe had been given.
  };

  struct PastOfLine {
    bool has_run = false;
    double awaited = 0;
  };

  State& of(Pipe pipe) { return pipes_[static_cast<int>(pipe)]; }
  const State& of(Pipe pipe) const { return pipes_[static_cast<int>(pipe)]; }
  Channel& ChannelOf(const device::Edge& edge);
  PastOfLine& Past(LineIndex line);
  bool AwaitsSoleBuffer(const device::Edge& edge);
  void WaitForUnits(const device::Edge& edge, LineIndex line);
  double& OldestProductStart() {
    return product_starts_[of(Pipe::kMatrix).instructions % product_starts_.size()];
  }
  void BlameIdleTime(Pipe pipe, double start);

  Lines& lines_;
  int64_t most_spans_;
  std::vector<double> product_starts_;  // Of as many Mmads as the scalar pipe can be ahead.
  std::array<State, kPipeCount> pipes_;
  PipeTimes block_busy_{};
  std::vector<PastOfLine> past_;
  bool is_sole_queue_buffer_ = false;
  std::array<std::vector<Channel>, 4> channels_;  // For each cause that has some.
};

}  // namespace asctwin::profile
