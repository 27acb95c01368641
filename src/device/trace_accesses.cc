// Locates each access, gives it the waits that auto-sync would, and tells the observers.
#include "asctwin/device/group.h"
#include "asctwin/device/sync.h"
#include "asctwin/device/threads.h"
#include "asctwin/device/trace.h"
#include "device/core_internals.h"
#include "device/tracer.h"

namespace asctwin::device {
namespace {

// Returns whether the access is to a memory of another core of the block.
bool LocateInPartner(const Core& core, Access& access) {
  for (Core* member : MembersOf(core)) {
    if (member->id.kind == core.id.kind) continue;
    const uint64_t index =
        static_cast<uint64_t>(member->ub().OffsetOf(access.address)) / kSpaceDistance;
    if (index >= arch::kLocalSpaceCount) continue;
    access.space = static_cast<Space>(index);
    access.offset = member->memory(access.space).OffsetOf(access.address);
    access.partner = member;
    return true;
  }
  return false;
}

// A tensor belongs to the memory or the region that it came from, wherever it has strayed.
ASCTWIN_INLINE void Locate(Core& core, Access& access) {
  if (core.overallocated_end != 0) [[unlikely]]
    RefuseOverallocated(access.address, access.end());
  if (core.group.is_mixed() && LocateInPartner(core, access)) [[unlikely]]
    return;
  const void* const home = access.origin.base != nullptr ? access.origin.base : access.address;
  access.space = SpaceOf(core, home);
  if (access.in_gm() && home != access.address) access.space = SpaceOf(core, access.address);
  if (!access.in_gm()) {
    access.offset = core.memory(access.space).OffsetOf(access.address);
    return;
  }
  GmMap& gm = core.tracer->gm;
  const size_t hint = SiteHash(core.site, GmMap::kHints);
  access.region = gm.RegionAt(home, hint);
  if (access.region == nullptr) access.region = gm.RegionAt(access.address, hint);
  if (access.region == nullptr) return;
  access.offset = static_cast<int64_t>(reinterpret_cast<uintptr_t>(access.address) -
                                       reinterpret_cast<uintptr_t>(access.region->base));
}

ASCTWIN_INLINE void Announce(Core& core, const Access& access) {
  Tell<&Observer::OnAccess>(core, access);
  Remember(core, access);
}

void TraceValueInstruction(Core& core, const Access& access) {
  constexpr Opcode kOpcodes[] = {Opcode::kValueLoad, Opcode::kValueStore, Opcode::kValueAtomic};
  Instruction instruction{kOpcodes[static_cast<int>(access.kind)], access.pipe};
  (access.writes() ? instruction.result : instruction.sources[0]) = {
      access.in_gm() ? OperandPlace::kGm : OperandPlace::kLocal, access.address, access.bytes};
  TraceInstruction(core, instruction);
}

void RefuseScalarAccess(const Core& core, const Access& access) {
  // Shared code sets up UB's values on every core, which does a cube core no harm.
  if (access.space == Space::kUb && core.group.is_mixed() && access.writes()) return;
  Complain(Severity::kError, Fault::kUnsupported, "scalar code on a %s core cannot %s %s; %s",
           CoreKindName(core.id.kind), access.writes() ? "write" : "read", SpaceName(access.space),
           access.space == Space::kUb ? "only a vector core has one"
                                      : "only copies and the cube unit reach it");
}

}  // namespace

void TraceInstruction(Core& core, Instruction instruction) {
  if (instruction.pipe == Pipe::kVector && core.id.kind == CoreKind::kCube) return;
  const ScopedApiDepth busy(core, kLibraryDepth);
  instruction.site = core.site;
  FlushInstructions(core);
  TellAtOnce<&Observer::OnInstruction>(core, instruction);
}

void TellInstructionBatch(Core& core) {
  const ScopedApiDepth busy(core, kLibraryDepth);
  InstructionBatch& batch = *core.instruction_batch;
  TellAtOnce<&Observer::OnInstructionBatch>(core, batch);
  batch.active_lane_bytes = batch.total_lane_bytes = batch.size = 0;
}

void TraceThreadArithmetic(Core& core, const void* return_address, ThreadArithmetic arithmetic) {
  if (core.simt_thread < 0) return;
  const ScopedApiDepth busy(core, kLibraryDepth);
  core.arithmetic_observer->OnThreadArithmetic(core, return_address, arithmetic);
}

void TraceValue(Core& core, AccessKind kind, const Range& range) {
  if (range.origin.base == nullptr &&
      core.tracer->thread_batch.Take(core, core.site.return_address, kind, range.address,
                                     range.bytes)) {
    return;
  }
  TraceSingleValue(core, kind, range);
}

[[gnu::noinline]] void TraceSingleValue(Core& core, AccessKind kind, const Range& range) {
  const bool on_vector = core.vector_scope_depth > 0 || core.simt_thread >= 0;
  Access access{range, AccessForm::kValue, on_vector ? Pipe::kVector : Pipe::kScalar, kind};
  if (kind == AccessKind::kAtomic && !on_vector && core.site.function != nullptr)
    RequireApi(core.site.function);
  Locate(core, access);
  if (access.in_gm() && access.region == nullptr && range.origin.base == nullptr) {
    // A kernel's arguments, its constants and its threads' stacks are in the host's memory.
    core.tracer->last_foreign_address = range.address;
    if (core.tracer->gm.IsRuntimeArgument(range.address)) [[unlikely]] {
      Complain(Severity::kError, Fault::kOutOfBounds,
               "a pointer argument is in no GM allocation; the card cannot reach host memory");
    }
    if (core.simt_thread >= 0) core.tracer->HostWordSlot(range.address) = range.address;
    return;
  }
  if (!access.in_gm() && (access.space != Space::kUb || !Owns(core, Space::kUb))) [[unlikely]] {
    return RefuseScalarAccess(core, access);
  }
  // The API's own reads do this in fast mode too.
  if (access.in_gm() && !on_vector && core.site.function == nullptr && !access.writes()) {
    YieldIfPolling(core, range.address);
  }
  const bool is_threads = core.simt_thread >= 0;
  // On the card, another lane of the warp may have written it one instruction ago.
  if (is_threads && kind == AccessKind::kRead && access.space == Space::kUb &&
      IsInUb(core, range.address) && *LocalShadow(range.address) == kPoison) {
    LetOthersRun();
  }
  if (is_threads) {
    // A launch of threads has no line of the kernel's to report at, so this is the first.
    CheckUbDeclaredBesideThreads(core);
    core.tracer->thread_batch.MakeWayFor(core, access);
  }
  AwaitPrerequisites(core, access);
  if (core.traces_instructions) TraceValueInstruction(core, access);
  Announce(core, access);
  if (is_threads) core.tracer->thread_batch.TryToOpen(core, access);
}

void TraceTensor(Core& core, Pipe pipe, AccessKind kind, const Range& range) {
  if (range.bytes == 0 || range.count == 0) return;
  if (pipe == Pipe::kVector && SkipsCall(core, CoreKind::kVector)) return;
  Access access{range, AccessForm::kTensor, pipe, kind};
  Locate(core, access);
  AwaitPrerequisites(core, access);
  Announce(core, access);
}

void TraceCopy(Core& core, Pipe pipe, AccessKind kind, const Range& to, const Range& from) {
  if (to.bytes == 0 || to.count == 0) return;
  Access read{from, AccessForm::kCopy, pipe, AccessKind::kRead};
  Access write{to, AccessForm::kCopy, pipe, kind};
  for (Access* access : {&read, &write}) {
    Locate(core, *access);
    AwaitPrerequisites(core, *access);
  }
  Tell<&Observer::OnCopy>(core, write, read);
  for (const Access* access : {&read, &write}) Remember(core, *access);
}

}  // namespace asctwin::device
