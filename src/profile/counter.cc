#include "profile/counter.h"

namespace asctwin::profile {
namespace {

void CountGmBytes(CoreCounts& counts, const device::Access& access, int64_t times) {
  if (!access.in_gm()) return;
  (access.writes() ? counts.gm_bytes_written : counts.gm_bytes_read) +=
      times * access.bytes * access.count;
}

}  // namespace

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

void Counter::OnInstructionBatch(device::Core& core, const device::InstructionBatch& batch) {
  CoreCounts& counts = counts_.cores[core.number];
  counts.instructions[static_cast<int>(device::Pipe::kVector)] += batch.size;
  counts.active_lane_bytes += batch.active_lane_bytes;
  counts.total_lane_bytes += batch.total_lane_bytes;
}

void Counter::OnAccess(device::Core& core, const device::Access& access) {
  CountGmBytes(counts_.cores[core.number], access, 1);
}

void Counter::OnBatchedValues(device::Core& core, std::span<const device::ValueSource> sources,
                              std::span<const device::BatchedValue> values) {
  CoreCounts& counts = counts_.cores[core.number];
  counts.instructions[static_cast<int>(device::Pipe::kVector)] += std::ssize(values);
  for (const device::ValueSource& source : sources)
    CountGmBytes(counts, source.first, source.count);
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
