#include "profile/predictor.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "device/core_internals.h"
#include "device/thread_batch.h"
#include "profile/chip_cores.h"
#include "profile/clock.h"
#include "profile/pacer.h"
#include "profile/vector_function.h"

namespace asctwin::profile {
namespace {

using device::Access, device::Cause, device::Core, device::Edge, device::Instruction;
using device::OperandPlace;

bool ReachesGm(const Instruction& instruction) {
  return instruction.result.place == OperandPlace::kGm ||
         instruction.sources[0].place == OperandPlace::kGm;
}

bool IsOnRegisters(const Core& core, const Instruction& instruction) {
  return instruction.pipe == Pipe::kVector && core.chip->costs->vector.has_registers &&
         (core.vector_scope_depth > 0 || instruction.result.place == OperandPlace::kRegister ||
          instruction.sources[0].place == OperandPlace::kRegister);
}

// Some work is costed only when all of it has been seen: a copy with its accesses, a vector
// function, and a phase of threads. One such piece is open at a time, and any other event settles
// it.
class TimingModel final : public Predictor, public device::BatchListener {
 public:
  TimingModel(const device::LaunchOptions& options, int part_index)
      : options_(options),
        machine_(options, part_index),
        memory_(machine_),
        cores_(machine_, options, lines_),
        function_(machine_, lines_),
        threads_(machine_, memory_, lines_) {}

  std::optional<Prediction> Finish(std::vector<const void*> launch_stack) override {
    if (!cores_.AllHaveEnded()) return std::nullopt;
    Prediction prediction = Summarize(machine_, options_, memory_, lines_, cores_.tally());
    prediction.timeline = cores_.Lanes();
    prediction.launch_stack = std::move(launch_stack);
    AdvanceCardClock(prediction.duration);
    return prediction;
  }

  bool WantsInstructions() const override { return true; }

  void OnCoreBegin(Core& core) override {
    Settle();
    cores_.Begin(core);
  }
  void OnCoreEnd(Core& core) override {
    Settle();
    // So that the next block goes to the core that ends first.
    if (options_.blocks > machine_.blocks_at_once)
      pacer_.Await(core, cores_[core].pipes.End(Pipe::kAll).actual());
    Settle();
    cores_.End(core);
  }

  void OnInstruction(Core& core, const Instruction& instruction) override {
    const bool is_value = instruction.opcode <= Opcode::kValueAtomic;
    if (core.simt_thread >= 0 || (is_value && instruction.pipe == Pipe::kScalar)) return;
    const LineIndex line = lines_.Find(instruction.site, instruction.pipe, core.id.kind);
    ++lines_[line].count;
    if (instruction.pipe == Pipe::kMatrix) {
      cores_.tally().cube_cycles += ArithmeticCycles(machine_, core, instruction);
    } else if (instruction.pipe == Pipe::kVector) {
      cores_.tally().vector_cycles += ArithmeticCycles(machine_, core, instruction);
    }
    if (IsOnRegisters(core, instruction)) {
      Open(Work::kFunction, core);
      return function_.Add(core, instruction, line);
    }
    Settle();
    ChipCore& own = cores_[core];
    own.pipes.Issue(machine_.Nanoseconds(machine_.scalar.instruction_cycles));
    if (ReachesGm(instruction)) return OpenCopy(core, instruction, line);
    const Cost cost = instruction.pipe == Pipe::kVector
                          ? own.tensor_calls.CostOf(machine_, core, instruction)
                          : CostWithinCube(machine_, core, instruction);
    lines_[line].bank_conflict_ns += cost.occupied.actual() - cost.occupied[kNoBankConflicts];
    Run(own, instruction.pipe, cost, line);
  }

  void OnAccess(Core& core, const Access& access) override {
    if (access.in_gm() && access.region == nullptr) return;
    if (access.form != device::AccessForm::kValue) {
      if (access.in_gm() && open_ == Work::kCopy) memory_.AddCopy(access, copy_.traffic);
    } else if (core.simt_thread >= 0) {
      OnBatchedValue(core, core.site, access);
    } else if (access.pipe == Pipe::kScalar) {
      RunScalarAccess(core, access);
    }
  }
  void OnBatchedValue(Core& core, const device::Site& site, const Access& value) override {
    Open(Work::kThreads, core);
    threads_.Add(core.simt_thread, site, value);
  }

  void OnSignal(Core& core, const Edge& edge) override {
    Settle();
    CorePipes& pipes = cores_[core].pipes;
    IssueFlag(pipes, edge);
    if (edge.cause != Cause::kMeeting) return pipes.Signal(edge);
    // A core that lags this far behind waits for a later round.
    constexpr int64_t kRoundsKept = 64;
    meetings_[{edge.id, edge.round}].RaiseTo(pipes.End(edge.from) + machine_.memory.hit_ns);
    meetings_.erase({edge.id, edge.round - kRoundsKept});
  }
  void OnEdge(Core& core, const Edge& edge) override {
    // Every instruction follows the scalar work before it anyway.
    if (edge.cause == Cause::kAutoSync && edge.from == Pipe::kScalar) return;
    Settle();
    ChipCore& own = cores_[core];
    IssueFlag(own.pipes, edge);
    const LineIndex line =
        lines_.Find(core.site, edge.to == Pipe::kAll ? Pipe::kScalar : edge.to, core.id.kind);
    if (edge.cause != Cause::kMeeting) return own.pipes.Wait(edge, line);
    const auto meeting = meetings_.lower_bound({edge.id, edge.round});
    if (meeting != meetings_.end() && meeting->first.first == edge.id)
      own.pipes.WaitUntil(edge.to, meeting->second, line);
  }

  void OnBufferPlaced(Core& core, device::BufferKind kind, const device::Origin& origin) override {
    ChipCore& own = cores_[core];
    if (kind == device::BufferKind::kQueue)
      own.queue_buffer_sites[origin.base] = core.site.return_address;
    if (IsInUb(core, origin.base)) own.ub_used += origin.bytes;
  }
  void OnQueueStep(Core& core, const device::QueueSlot& slot, device::SlotState step,
                   Pipe pipe) override {
    const auto slots = std::span(core.internals->slots).first(core.internals->slots_touched);
    const bool is_sole_buffer =
        step == device::SlotState::kAllocated &&
        std::ranges::count(slots, slot.queue, &device::QueueSlot::queue) == 1;
    ChipCore& own = cores_[core];
    own.pipes.NoteQueueStep(is_sole_buffer);
    if (!is_sole_buffer) return;
    lines_[lines_.Find(core.site, pipe, core.id.kind)].queue_set_up_at =
        own.queue_buffer_sites[slot.origin.base];
  }

  void OnMemoryBarrier(Core& /*core*/, unsigned earlier, unsigned later) override {
    if (open_ == Work::kFunction) function_.AddBarrier(earlier, later);
  }
  void OnVectorScopeEdge(Core& /*core*/) override { Settle(); }

  void OnThreadsBegin(Core& core) override {
    Settle();
    ChipCore& own = cores_[core];
    const bool is_first = !std::exchange(own.has_run_threads, true);
    if (is_first)
      own.pipes.WaitUntil(Pipe::kVector, own.pipes.End(Pipe::kScalar) + machine_.simt.first_call_ns,
                          kNoLine);
    own.pipes.Run(Pipe::kVector, {machine_.simt.call_ns});
    Pace(core, Pipe::kVector);
  }
  void OnThreadBarrier(Core& core) override {
    OnThreadsEnd(core);
    cores_[core].pipes.Run(Pipe::kVector, {machine_.simt.barrier_ns});
    Pace(core, Pipe::kVector);
  }
  void OnThreadsEnd(Core& core) override {
    Settle();
    CorePipes& pipes = cores_[core].pipes;
    pipes.WaitUntil(Pipe::kVector, pipes.End(Pipe::kVector), kNoLine);
  }

  std::optional<double> PredictedNanoseconds(Core& core) override {
    // A thread's reading is that of its phase's start.
    if (core.simt_thread < 0) Settle();
    const Pipe pipe = core.simt_thread < 0 ? Pipe::kScalar : Pipe::kVector;
    return clock_at_launch_ + machine_.launch.fixed_ns + cores_[core].pipes.Start(pipe);
  }

 private:
  enum class Work : uint8_t { kNone, kCopy, kFunction, kThreads };

  struct Copy {
    Pipe pipe;
    LineIndex line;
    int64_t bytes;
    double streaming_ns;
    double row_ns;
    bool reads;
    Traffic traffic = {};
  };

  void Open(Work work, Core& core) {
    if (open_ == work && open_core_ == &core) return;
    Settle();
    open_ = work;
    open_core_ = &core;
  }

  void Settle() {
    if (open_ == Work::kNone) return;
    ChipCore& own = cores_[*open_core_];
    const Work work = std::exchange(open_, Work::kNone);
    if (work == Work::kCopy) return RunCopy(own);
    if (work == Work::kFunction) {
      own.pipes.Issue(machine_.Nanoseconds(machine_.scalar.instruction_cycles));
      return RunShared(own, function_.Finish(), function_.shares());
    }
    if (threads_.reaches_gm()) WarmUp(own, Pipe::kVector);
    const int64_t cache_bytes =
        std::clamp(open_core_->ub().bytes - own.ub_used, machine_.chip.caches.simt_least_bytes,
                   machine_.simt.most_cache_bytes);
    RunShared(own, threads_.Finish(own.pipes.Start(Pipe::kVector), own.thread_cache, cache_bytes),
              threads_.shares());
  }

  // Other cores may run meanwhile, and leave their work open.
  void Pace(Core& core, Pipe pipe) {
    pacer_.Await(core, cores_[core].pipes.Start(pipe));
    Settle();
  }

  void Run(ChipCore& core, Pipe pipe, const Cost& cost, LineIndex line) {
    const double busy = core.pipes.Run(pipe, cost);
    lines_[line].busy_ns += busy;
    core.pipes.Draw(pipe, busy, line);
  }

  // Before an access to GM.
  void WarmUp(ChipCore& core, Pipe pipe) const {
    if (!std::exchange(core.has_reached_gm, true))
      core.pipes.Run(pipe, {machine_.memory.first_access_ns});
  }

  void RunShared(ChipCore& core, const Cost& cost, Shares& shares) {
    const double busy = core.pipes.Run(Pipe::kVector, cost);
    core.pipes.Draw(Pipe::kVector, busy, shares.Divide(busy, lines_));
  }

  void IssueFlag(CorePipes& pipes, const Edge& edge) const {
    pipes.Issue(machine_.Nanoseconds(edge.cause == Cause::kQueue
                                         ? machine_.scalar.instruction_cycles
                                         : machine_.scalar.flag_cycles));
  }

  void OpenCopy(Core& core, const Instruction& instruction, LineIndex line) {
    Pace(core, instruction.pipe);
    Open(Work::kCopy, core);
    // A copy of several dimensions is taken to move a row, which may be one element, each cycle.
    const double row_ns = instruction.opcode == Opcode::kNdCopy ? machine_.Nanoseconds(1)
                                                                : machine_.copies.least_row_ns;
    copy_ = {instruction.pipe,
             line,
             BytesMoved(instruction),
             StreamingTime(machine_, core, instruction),
             row_ns,
             instruction.result.place != OperandPlace::kGm};
  }

  void RunCopy(ChipCore& core) {
    const auto& [pipe, index, bytes, streaming_ns, row_ns, reads, traffic] = copy_;
    WarmUp(core, pipe);
    const double start = core.pipes.Start(pipe);
    const arch::SharedMemoryCosts& memory = machine_.memory;
    const L2Traffic& sectors = traffic.sectors;
    const double missed = std::min(
        sectors.fetched / std::max<double>(sectors.read + sectors.fetched_past_l2, 1), 1.0);
    const double rows_ns =
        traffic.rows * row_ns * std::lerp(memory.hit_ns / memory.miss_ns, 1, missed);
    const double alone = std::max({streaming_ns, rows_ns, machine_.copies.least_ns});
    const double latency = reads && missed > 0 ? memory_.MissLatency(start) : memory.hit_ns;
    Cost cost{alone, latency};
    cost.occupied[kAsWritten] = std::max(alone, memory_.Serve(start, traffic) - start);

    // Only copies that repeat can be joined.
    Line& line = lines_[index];
    if (core.pipes.IsRepeat(index)) {
      cost.occupied[kLargerCopies] = streaming_ns;
      cost.latency[kLargerCopies] *=
          std::min(static_cast<double>(bytes) / machine_.copies.efficient_bytes, 1.0);
      line.small_copy_ns += alone - streaming_ns + latency - cost.latency[kLargerCopies] +
                            traffic.wasted_main_bytes / machine_.memory.read_bytes_per_ns;
    }
    line.bytes += bytes;
    line.rows += traffic.rows;
    Run(core, pipe, cost, index);
  }

  void RunScalarAccess(Core& core, const Access& access) {
    Settle();
    ChipCore& own = cores_[core];
    double time = machine_.Nanoseconds(machine_.scalar.value_cycles);
    const int64_t line_bytes = machine_.chip.caches.scalar_line_bytes;
    const bool skips_cache =
        access.kind == device::AccessKind::kAtomic || access.path == device::CachePath::kBypass;
    if (access.in_gm() &&
        (skips_cache || !own.scalar_cache.Touch(GmPosition(access) / line_bytes,
                                                machine_.scalar.cache_bytes / line_bytes))) {
      WarmUp(own, Pipe::kScalar);
      Traffic traffic;
      time += memory_.AddValue(access, traffic.sectors) ? machine_.memory.miss_ns
                                                        : machine_.memory.hit_ns;
      memory_.Count(traffic);
    }
    const LineIndex line = lines_.Find(core.site, Pipe::kScalar, core.id.kind);
    ++lines_[line].count;
    Run(own, Pipe::kScalar, {time}, line);
  }

  const device::LaunchOptions& options_;
  const Machine machine_;
  const double clock_at_launch_ = CardNanoseconds();
  Lines lines_;
  SharedMemory memory_;
  ChipCores cores_;
  Pacer pacer_;
  std::map<std::pair<uint64_t, int64_t>, Times> meetings_;  // By key and round.

  Work open_ = Work::kNone;
  Core* open_core_ = nullptr;
  Copy copy_{};
  VectorFunction function_;
  ThreadPhase threads_;
};

}  // namespace

std::unique_ptr<Predictor> Predictor::Make(const device::LaunchOptions& options, int part_index) {
  return std::make_unique<TimingModel>(options, part_index);
}

}  // namespace asctwin::profile
