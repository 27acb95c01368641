#include "profile/machine.h"

#include <algorithm>

namespace asctwin::profile {

Machine::Machine(const device::LaunchOptions& options, int part_index)
    : Costs(*options.chip->costs),
      chip(*options.chip),
      l2_bytes(chip.l2_bytes),
      vector_cores(options.platform.cores),
      cube_cores(device::BlocksAtOnce(options, {.cube_cores = 1})),
      blocks_at_once(device::BlocksAtOnce(options, options.group)) {
  for (const arch::PartCosts& part : parts) {
    if (part.part_index != part_index) continue;
    if (part.gigahertz != 0) gigahertz = part.gigahertz;
    if (part.l2_bytes != 0) l2_bytes = part.l2_bytes;
    if (part.memory_speed == 0) continue;
    memory.read_bytes_per_ns *= part.memory_speed;
    memory.write_back_bytes_per_ns *= part.memory_speed;
  }
  if (options.is_simt) {
    launch = {simt.launch_ns, simt.next_block_ns, simt.next_block_ns, launch.restart_ns};
    simt.first_call_ns = 0;
  }
  for (const arch::VectorRate& rate : vector.rates) rates_[static_cast<int>(rate.opcode)] = rate;
}

double Machine::DispatchTime(int64_t block) const {
  const int64_t on_idle_cores = std::min(block, blocks_at_once - 1);
  return on_idle_cores * launch.core_start_ns + (block - on_idle_cores) * launch.next_block_ns;
}

}  // namespace asctwin::profile
