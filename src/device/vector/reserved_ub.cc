// The top of UB, where some basic calls keep their working values.
#include "asctwin/device/trace.h"
#include "asctwin/device/vector/engine.h"
#include "device/core_internals.h"
#include "device/vector/operand_rules.h"
#include "device/vector/walk.h"

namespace asctwin::vec {

void UseReservedUb() {
  device::Core& core = device::CurrentCore();
  const int64_t bytes = core.chip->ub_reserve.for_basic_calls;
  const int64_t start = core.ub().bytes - bytes;
  if (bytes == 0 || start < 0 || core.internals->block.highest_buffer_end <= start) return;
  ComplainOfCall(
      Severity::kWarning, Fault::kOverlap,
      "works in the last %ld bytes of UB on the %s, from %ld on, which buffers reach into", bytes,
      core.chip->names.product, start);
  // The write is the call's own business, so only other pipes can race with it.
  device::TraceWait(core, device::Pipe::kVector, device::Pipe::kVector);
  device::TraceTensor(
      core, device::Pipe::kVector, device::AccessKind::kWrite,
      {.address = core.ub().base + start, .bytes = bytes, .purpose = device::Purpose::kFreeUb});
  SetPoisoned(core.ub().base + start, bytes, true);
}

}  // namespace asctwin::vec
