// Tells the observers of each wait.
#include <utility>

#include "asctwin/device/trace.h"
#include "device/tracer.h"

namespace asctwin::device {

// The depth keeps the hooks out: the standard library may call a checked program's instrumented
// templates.
void TraceSignal(Core& core, const Edge& edge) {
  const ScopedApiDepth busy(core, kLibraryDepth);
  if (core.tracer->auto_sync) core.tracer->resident(core).auto_sync.OnSignal(edge);
  Tell<&Observer::OnSignal>(core, edge);
}

void TraceEdge(Core& core, const Edge& edge) {
  const ScopedApiDepth busy(core, kLibraryDepth);
  if (core.tracer->auto_sync) core.tracer->resident(core).auto_sync.OnEdge(edge);
  Tell<&Observer::OnEdge>(core, edge);
}

void TraceWait(Core& core, Pipe from, Pipe to) { TraceEdge(core, {Cause::kBarrier, from, to}); }

void TraceLock(Core& core, Pipe pipe, int id) {
  Tell<&Observer::OnLock>(core, pipe, id);
  const Pipe holder = core.tracer->resident(core).unlocked_by[id];
  // Locking again on the pipe that unlocked does not wait.
  if (holder == Pipe::kAll || holder == pipe) return;
  TraceEdge(core, {Cause::kMutex, holder, pipe, static_cast<uint64_t>(id)});
}

void TraceUnlock(Core& core, Pipe pipe, int id) {
  Tell<&Observer::OnUnlock>(core, pipe, id);
  core.tracer->resident(core).unlocked_by[id] = pipe;
  TraceSignal(core, {Cause::kMutex, pipe, Pipe::kAll, static_cast<uint64_t>(id)});
}

}  // namespace asctwin::device
