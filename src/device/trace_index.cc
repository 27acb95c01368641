#include "asctwin/device/trace.h"
#include "device/global_memory_internals.h"
#include "device/tracer.h"

namespace asctwin::device {

void TraceNarrowIndex(const Site& site, const void* element, int element_bits) {
  const int64_t period = (int64_t{1} << 32) / 8 * element_bits;
  Core* const core = current_core;
  if (LargestGmBytes() <= period || core == nullptr || !core->observed() || core->api_depth > 0) {
    return;
  }
  const ScopedApiDepth busy(*core, kLibraryDepth);
  core->site = site;
  const GmRegion* region = core->tracer->gm.RegionAt(element, 0);
  if (region == nullptr) return;
  const int64_t offset = static_cast<const uint8_t*>(element) - region->base;
  if (offset >= 0 && offset + period < region->bytes) {
    Tell<&Observer::OnNarrowIndex>(*core, *region, offset, period);
  }
}

}  // namespace asctwin::device
