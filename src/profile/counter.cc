#include "profile/counter.h"

namespace asctwin::profile {

void Counter::OnCoreBegin(device::Core& core) {
  if (std::ssize(counts_.cores) <= core.number) counts_.cores.resize(core.number + 1);
  counts_.cores[core.number].id = core.id;
}

void Counter::OnInstruction(device::Core& core, const device::Instruction& instruction) {
  CoreCounts& counts = counts_.cores[core.number];
  ++counts.instructions[static_cast<int>(instruction.pipe)];
  if (!arch::HasLanes(instruction.opcode)) return;
  counts.active_lane_bytes += instruction.active_lane_bytes;
  counts.total_lane_bytes += instruction.repeats * kVectorRegisterBytes;
}

void Counter::OnAccess(device::Core& core, const device::Access& access) {
  if (!access.in_gm()) return;
  CoreCounts& counts = counts_.cores[core.number];
  (access.writes() ? counts.gm_bytes_written : counts.gm_bytes_read) += access.bytes * access.count;
}

void Counter::OnBatchedValue(device::Core& core, const device::Site& /*site*/,
                             const device::Access& value) {
  ++counts_.cores[core.number].instructions[static_cast<int>(value.pipe)];
  OnAccess(core, value);
}

void Counter::OnBufferPlaced(device::Core& core, device::BufferKind kind,
                             const device::Origin& origin) {
  constexpr size_t kMaxBuffers = 1024;
  const device::Space space = SpaceOf(core, origin.base);
  if (counts_.buffers.size() == kMaxBuffers || !Owns(core, space)) return;
  counts_.buffers.try_emplace({space, core.memory(space).OffsetOf(origin.base), origin.bytes, kind},
                              core.site);
}

}  // namespace asctwin::profile
