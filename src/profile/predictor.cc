#include "profile/predictor.h"

#include <algorithm>
#include <map>

#include "device/core_internals.h"
#include "device/thread_batch.h"
#include "profile/chip_cores.h"
#include "profile/clock.h"
#include "profile/gm_copy.h"
#include "profile/pacer.h"
#include "profile/thread_phase.h"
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
  if (instruction.number >= 0) return true;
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
        copy_(machine_, memory_),
        function_(machine_, lines_, shares_),
        thread_records_(memory_, lines_),
        threads_(machine_, memory_, lines_, shares_) {}

  std::optional<Prediction> Finish(std::vector<const void*> launch_stack) override {
    if (!cores_.AllHaveEnded()) return std::nullopt;
    Prediction prediction = Summarize(machine_, options_, memory_, lines_, cores_.tally());
    prediction.timeline = cores_.Lanes();
    prediction.launch_stack = std::move(launch_stack);
    AdvanceCardClock(prediction.duration);
    return prediction;
  }

  bool WantsInstructions() const override { return true; }
  bool TakesInstructionBatches() const override { return true; }
  bool WantsThreadArithmetic() const override { return true; }

  void OnCoreBegin(Core& core) override {
    Settle();
    cores_.Begin(core);
  }
  void OnCoreEnd(Core& core) override {
    Settle();
    // So that the next block goes to the core that ends first.
    if (options_.blocks > machine_.blocks_at_once && pacer_.holds_any())
      pacer_.Await(core, cores_[core].pipes.End(Pipe::kAll).actual());
    Settle();
    cores_.End(core);
  }

  void OnInstruction(Core& core, const Instruction& instruction) override {
    // Its access stands for it.
    if (IsValueAccess(instruction.opcode) &&
        (core.simt_thread >= 0 || instruction.pipe == Pipe::kScalar))
      return;
    if (IsOnRegisters(core, instruction)) {
      Open(Work::kFunction, core);
      return function_.Add(core, instruction);
    }
    Settle();
    const LineIndex line = lines_.Find(instruction.site, instruction.pipe, core.id.kind);
    ++lines_[line].count;
    if (instruction.pipe == Pipe::kMatrix || instruction.pipe == Pipe::kVector)
      lines_[line].arithmetic_cycles += ArithmeticCycles(machine_, core, instruction);
    ChipCore& own = cores_[core];
    own.pipes.Issue(machine_.Nanoseconds(machine_.scalar.instruction_cycles));
    if (ReachesGm(instruction)) return OpenCopy(core, instruction, line);
    const Cost cost = instruction.pipe == Pipe::kVector
                          ? own.tensor_calls.CostOf(machine_, core, instruction)
                          : CostWithinCube(machine_, core, instruction);
    lines_[line].bank_conflict_ns += cost.occupied.actual() - cost.occupied[kNoBankConflicts];
    Run(own, instruction.pipe, cost, line);
  }

  void OnInstructionBatch(Core& core, const device::InstructionBatch& batch) override {
    Open(Work::kFunction, core);
    function_.AddRepeats(std::span(batch.numbers).first(batch.size));
  }
  void OnLibraryWork(Core& core, arch::LibraryWork work) override {
    Settle();
    const double time =
        machine_.Nanoseconds(machine_.scalar.library_cycles[static_cast<int>(work)]);
    using enum arch::LibraryWork;
    if (work != kMatmulTile && work != kConstantMatmulTile) cores_[core].set_up_ns += time;
    RunScalarCode(core, time);
  }

  void OnAccess(Core& core, const Access& access) override {
    if (access.in_gm() && access.region == nullptr) return;
    if (access.form != device::AccessForm::kValue) {
      if (access.in_gm() && open_ == Work::kCopy) copy_.Add(access);
    } else if (core.simt_thread >= 0) {
      Open(Work::kThreads, core);
      thread_records_.AddValue(core.simt_thread, core.site, access);
    } else if (access.pipe == Pipe::kScalar) {
      RunScalarAccess(core, access);
    }
  }
  void OnBatchedValues(Core& core, std::span<const device::ValueSource> sources,
                       std::span<const device::BatchedValue> values) override {
    Open(Work::kThreads, core);
    thread_records_.AddValues(sources, values);
  }
  void OnThreadArithmetic(Core& core, const void* return_address,
                          device::ThreadArithmetic arithmetic) override {
    Open(Work::kThreads, core);
    thread_records_.AddArithmetic(core.simt_thread, return_address, arithmetic);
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
    if (meeting == meetings_.end() || meeting->first.first != edge.id) return;
    if (edge.meeting == device::MeetingKind::kSyncAll) {
      const double last_arrival = meeting->second[kAlone] - machine_.memory.hit_ns;
      own.idle_ns += std::max(last_arrival - own.pipes.End(Pipe::kAll)[kAlone], 0.0);
    }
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
    if (!std::exchange(own.has_run_threads, true)) {
      own.pipes.WaitUntil(Pipe::kVector, own.pipes.End(Pipe::kScalar) + machine_.simt.first_call_ns,
                          kNoLine);
      own.set_up_ns += machine_.simt.first_call_ns;
    }
    own.pipes.Run(Pipe::kVector, {machine_.simt.call_ns});
    PaceThreads(core);
  }
  void OnThreadBarrier(Core& core) override {
    OnThreadsEnd(core);
    cores_[core].pipes.Run(Pipe::kVector, {machine_.simt.barrier_ns});
    PaceThreads(core);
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

  void Open(Work work, Core& core) {
    if (open_ == work && open_core_ == &core) return;
    Settle();
    open_ = work;
    open_core_ = &core;
    if (work == Work::kThreads) open_threads_ = core.internals->threads.count();
  }

  void Settle() {
    if (open_ == Work::kNone) return;
    ChipCore& own = cores_[*open_core_];
    const Work work = std::exchange(open_, Work::kNone);
    if (work == Work::kCopy) return RunCopy(own);
    if (work == Work::kThreads) return RunThreads(own);
    own.pipes.Issue(machine_.Nanoseconds(machine_.scalar.instruction_cycles));
    RunShared(own, function_.Finish());
  }

  // Other cores may run meanwhile, and leave their work open.
  void Pace(Core& core, Pipe pipe) {
    pacer_.Await(core, cores_[core].paced_at = cores_[core].pipes.Start(pipe));
    Settle();
  }
  // Seldom, since the threads of all cores together do not fit this CPU's caches.
  void PaceThreads(Core& core) {
    constexpr double kLeadNanoseconds = 100'000;
    const ChipCore& own = cores_[core];
    if (own.pipes.Start(Pipe::kVector) > own.paced_at + kLeadNanoseconds) Pace(core, Pipe::kVector);
  }

  void Run(ChipCore& core, Pipe pipe, const Cost& cost, LineIndex line) {
    const double busy = core.pipes.Run(pipe, cost);
    lines_[line].busy_ns += busy;
    core.pipes.Draw(pipe, busy, line);
  }

  // Before an access to GM.
  void WarmUp(ChipCore& core, Pipe pipe) const {
    if (std::exchange(core.has_reached_gm, true)) return;
    core.pipes.Run(pipe, {machine_.memory.first_access_ns});
    core.set_up_ns += machine_.memory.first_access_ns;
  }

  void RunShared(ChipCore& core, const Cost& cost) {
    const double busy = core.pipes.Run(Pipe::kVector, cost);
    if (const LineIndex largest = shares_.Divide(busy, lines_); largest != kNoLine)
      core.pipes.Draw(Pipe::kVector, busy, largest);
  }

  void IssueFlag(CorePipes& pipes, const Edge& edge) const {
    pipes.Issue(machine_.Nanoseconds(edge.cause == Cause::kQueue
                                         ? machine_.scalar.instruction_cycles
                                         : machine_.scalar.flag_cycles));
  }

  void OpenCopy(Core& core, const Instruction& instruction, LineIndex line) {
    Pace(core, instruction.pipe);
    Open(Work::kCopy, core);
    copy_.Begin(core, instruction);
    copy_line_ = line;
  }

  void RunCopy(ChipCore& core) {
    Line& line = lines_[copy_line_];
    WarmUp(core, line.pipe);
    Run(core, line.pipe,
        copy_.Finish(core.pipes.Start(line.pipe), line, core.pipes.IsRepeat(copy_line_)),
        copy_line_);
  }

  void RunThreads(ChipCore& core) {
    if (thread_records_.reaches_gm()) WarmUp(core, Pipe::kVector);
    const arch::Generation& chip = machine_.chip;
    const int64_t cache_bytes =
        std::clamp(open_core_->ub().bytes - core.ub_used, chip.caches.simt_least_bytes,
                   machine_.simt.most_cache_bytes);
    core.thread_cache.Resize(cache_bytes / chip.caches.simt_line_bytes);
    RunShared(core, threads_.Finish(thread_records_, open_threads_, core.pipes.Start(Pipe::kVector),
                                    core.thread_cache));
  }

  void RunScalarCode(Core& core, double nanoseconds) {
    const LineIndex line = lines_.Find(core.site, Pipe::kScalar, core.id.kind);
    ++lines_[line].count;
    Run(cores_[core], Pipe::kScalar, {nanoseconds}, line);
  }

  void RunScalarAccess(Core& core, const Access& access) {
    Settle();
    ChipCore& own = cores_[core];
    double time = machine_.Nanoseconds(machine_.scalar.value_cycles);
    const int64_t line_bytes = machine_.chip.caches.scalar_line_bytes;
    const bool skips_cache =
        access.kind == device::AccessKind::kAtomic || access.path == device::CachePath::kBypass;
    own.scalar_cache.Resize(machine_.scalar.cache_bytes / line_bytes);
    if (access.in_gm() &&
        (skips_cache ||
         !own.scalar_cache.Touch(GmPosition(*access.region, access.offset) / line_bytes))) {
      WarmUp(own, Pipe::kScalar);
      Traffic traffic;
      time += memory_.AddValue(access, access.offset, traffic.sectors) ? machine_.memory.miss_ns
                                                                       : machine_.memory.hit_ns;
      memory_.Count(traffic);
    }
    RunScalarCode(core, time);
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
  LineIndex copy_line_ = kNoLine;
  int open_threads_ = 0;
  Shares shares_;
  GmCopy copy_;
  VectorFunction function_;
  ThreadRecords thread_records_;
  ThreadPhase threads_;
};

}  // namespace

std::unique_ptr<Predictor> Predictor::Make(const device::LaunchOptions& options, int part_index) {
  return std::make_unique<TimingModel>(options, part_index);
}

}  // namespace asctwin::profile
