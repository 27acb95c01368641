// Tells the observers of each wait.
#include <utility>

#include "asctwin/device/trace.h"
#include "device/tracer.h"

namespace asctwin::device {
namespace {

bool HasPipes(const Core& core, CoreKind kind, Pipe first, Pipe second) {
  const arch::PipeSet pipes = core.chip->PipesOf(kind);
  return pipes.Has(first) && pipes.Has(second);
}

void CheckSkippedFlag(const Core& core, Pipe from, Pipe to) {
  const CoreKind other = core.id.kind == CoreKind::kCube ? CoreKind::kVector : CoreKind::kCube;
  if (!HasPipes(core, other, from, to)) {
    Complain(Severity::kWarning, Fault::kFlagMisuse,
             "no core of the %s has both %s and %s, so %s_%s orders nothing; between a cube "
             "core and a vector core use CrossCoreSetFlag",
             core.chip->names.product, PipeName(from), PipeName(to), PipeName(from), PipeName(to));
  } else if (core.group.CountOf(other) == 0) {
    Complain(
        Severity::kWarning, Fault::kFlagMisuse,
        "the event %s_%s does nothing here: it is for a %s core, and this kernel's type starts "
        "none",
        PipeName(from), PipeName(to), CoreKindName(other));
  }
}

}  // namespace

// The depth keeps the hooks out: the standard library may call a checked program's instrumented
// templates.
void TraceSignal(Core& core, const Edge& edge) {
  const ScopedApiDepth busy(core, kLibraryDepth);
  if (HasAutoSync(core)) core.tracer->resident(core).auto_sync.OnSignal(edge);
  Tell<&Observer::OnSignal>(core, edge);
}

void TraceEdge(Core& core, const Edge& edge) {
  const ScopedApiDepth busy(core, kLibraryDepth);
  if (HasAutoSync(core)) core.tracer->resident(core).auto_sync.OnEdge(edge);
  Tell<&Observer::OnEdge>(core, edge);
}

void TraceWait(Core& core, Pipe from, Pipe to) { TraceEdge(core, {Cause::kBarrier, from, to}); }

void TraceSetFlag(Core& core, Pipe from, Pipe to, int id) {
  if (!HasPipes(core, core.id.kind, from, to)) return CheckSkippedFlag(core, from, to);
  TraceSignal(core, FlagEdge(from, to, id));
}

void TraceWaitFlag(Core& core, Pipe from, Pipe to, int id) {
  if (HasPipes(core, core.id.kind, from, to)) TraceEdge(core, FlagEdge(from, to, id));
}

void TraceLock(Core& core, Pipe pipe, int id) {
  if (!core.chip->PipesOf(core.id.kind).Has(pipe)) return;
  Tell<&Observer::OnLock>(core, pipe, id);
  const Pipe holder = core.tracer->resident(core).unlocked_by[id];
  // Locking again on the pipe that unlocked does not wait.
  if (holder == Pipe::kAll || holder == pipe) return;
  TraceEdge(core, {Cause::kMutex, holder, pipe, static_cast<uint64_t>(id)});
}

void TraceUnlock(Core& core, Pipe pipe, int id) {
  if (!core.chip->PipesOf(core.id.kind).Has(pipe)) return;
  Tell<&Observer::OnUnlock>(core, pipe, id);
  core.tracer->resident(core).unlocked_by[id] = pipe;
  TraceSignal(core, {Cause::kMutex, pipe, Pipe::kAll, static_cast<uint64_t>(id)});
}

}  // namespace asctwin::device
