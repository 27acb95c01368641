// Counts what each core did, for the report. These are counts, not cycles.
#pragma once

#include <array>
#include <map>
#include <tuple>
#include <vector>

#include "asctwin/device/observer.h"
#include "device/thread_batch.h"

namespace asctwin::profile {

struct CoreCounts {
  device::CoreId id;
  int64_t gm_bytes_read = 0;
  int64_t gm_bytes_written = 0;
  std::array<int64_t, device::kPipeCount> instructions{};  // For scalars, accesses to UB and GM.
  int64_t active_lane_bytes = 0;
  int64_t total_lane_bytes = 0;
};

struct LaunchCounts {
  std::vector<CoreCounts> cores;  // By number, as far as they have begun.
  // By memory, offset and length.
  std::map<std::tuple<device::Space, int64_t, int64_t, device::BufferKind>, device::Site> buffers;
};

class Counter final : public device::Observer, public device::BatchListener {
 public:
  bool WantsInstructions() const override { return true; }
  bool TakesInstructionBatches() const override { return true; }
  void OnCoreBegin(device::Core& core) override;
  void OnInstruction(device::Core& core, const device::Instruction& instruction) override;
  void OnInstructionBatch(device::Core& core, const device::InstructionBatch& batch) override;
  void OnAccess(device::Core& core, const device::Access& access) override;
  void OnBatchedValues(device::Core& core, std::span<const device::ValueSource> sources,
                       std::span<const device::BatchedValue> values) override;
  void OnBufferPlaced(device::Core& core, device::BufferKind kind,
                      const device::Origin& origin) override;

  const LaunchCounts& counts() const { return counts_; }

 private:
  LaunchCounts counts_;
};

}  // namespace asctwin::profile
