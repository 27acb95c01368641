#include "asctwin/device/thread_memory.h"

#include <algorithm>
#include <cinttypes>
#include <utility>

#include "asctwin/device/observer.h"
#include "device/core_internals.h"
#include "device/tracer.h"

namespace asctwin::device {
namespace {

int64_t UbBesideThreads(const Core& core) {
  return core.ub().bytes - core.chip->caches.simt_least_bytes;
}

}  // namespace

void InvalidateThreadCache(const void* address) {
  Core& core = CurrentCore();
  if (!core.observed()) return;
  core.tracer->thread_batch.Flush(core);
  Tell<&Observer::OnThreadCacheInvalidate>(core, address);
}

void MarkArrayUnwritten(void* array, size_t bytes) {
  if (current_core == nullptr || !current_core->observed()) return;
  auto* const first = static_cast<uint8_t*>(array);
  for (uint8_t* byte = first; byte != first + bytes; ++byte) {
    *byte = kUnwrittenWord >> reinterpret_cast<uintptr_t>(byte) % sizeof kUnwrittenWord * 8;
  }
}

void CheckUbDeclaredBesideThreads(Core& core) {
  BlockState& block = core.internals->block;
  const int64_t declared = block.declared_static_bytes + core.dynamic_ub_bytes;
  if (declared <= UbBesideThreads(core) || std::exchange(block.crowds_thread_cache, true)) return;
  Complain(Severity::kError, Fault::kUbOverflow,
           "this kernel has %" PRId64 " bytes of __ubuf__ arrays and %" PRId64
           " of dynamic UB, but one with SIMT threads may have %" PRId64
           " in all, since their data cache needs %" PRId64 "; the card refuses the launch",
           block.declared_static_bytes, core.dynamic_ub_bytes, UbBesideThreads(core),
           core.chip->caches.simt_least_bytes);
}

void CheckUbUsedBesideThreads(Core& core) {
  BlockState& block = core.internals->block;
  const int64_t room = UbBesideThreads(core) - block.declared_static_bytes;
  const int64_t end = std::min(block.highest_buffer_end, core.ub().bytes - block.static_bytes);
  if (room < 0 || end <= room || block.crowds_thread_cache) return;
  // The card does not know of a TPipe's buffers, so only the bytes that they use do harm.
  const uint8_t* const shadow = core.ub().shadow();
  block.crowds_thread_cache =
      std::any_of(shadow + room, shadow + end, [](uint8_t bits) { return bits != kPoison; });
  Complain(block.crowds_thread_cache ? Severity::kError : Severity::kWarning, Fault::kUbOverflow,
           "the buffers reach UB byte %" PRId64 ", but SIMT threads leave them %" PRId64
           ", since their data cache needs %" PRId64 "; %s",
           block.highest_buffer_end, room, core.chip->caches.simt_least_bytes,
           block.crowds_thread_cache ? "the kernel has written past that"
                                     : "using the excess would be an error");
}

}  // namespace asctwin::device
