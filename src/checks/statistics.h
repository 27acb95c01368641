// Counts what each core did, for the report. These are counts, not cycles.
#pragma once

#include <array>
#include <map>
#include <tuple>
#include <vector>

#include "checks/check.h"

namespace asctwin::checks {

struct CoreCounts {
  int64_t gm_bytes_read = 0;
  int64_t gm_bytes_written = 0;
  std::array<int64_t, device::kPipeCount> instructions{};  // For scalars, accesses to UB and GM.
  int64_t active_lane_bytes = 0;
  int64_t total_lane_bytes = 0;
};

struct LaunchCounts {
  std::vector<CoreCounts> cores;                                             // By block.
  std::map<std::tuple<int64_t, int64_t, device::BufferKind>, Site> buffers;  // By offset, length.
};

class Statistics final : public Check {
 public:
  using Check::Check;

  void OnCoreBegin(Core& core) override { counts_.cores.resize(core.block_count); }

  void OnInstruction(Core& core, Pipe pipe, int64_t active_bytes, int64_t total_bytes) override {
    CoreCounts& counts = counts_.cores[core.block_index];
    ++counts.instructions[static_cast<int>(pipe)];
    counts.active_lane_bytes += active_bytes;
    counts.total_lane_bytes += total_bytes;
  }

  void OnAccess(Core& core, const Access& access) override {
    if (access.form == AccessForm::kValue) OnInstruction(core, access.pipe, 0, 0);
    if (access.gm == nullptr) return;
    CoreCounts& counts = counts_.cores[core.block_index];
    (access.writes() ? counts.gm_bytes_written : counts.gm_bytes_read) +=
        access.bytes * access.count;
  }

  void OnBufferPlaced(Core& core, device::BufferKind kind, const device::Origin& origin) override {
    constexpr size_t kMaxBuffers = 1024;
    if (counts_.buffers.size() == kMaxBuffers) return;
    counts_.buffers.try_emplace({origin.base - core.ub, origin.bytes, kind}, core.site);
  }

  LaunchCounts Take() { return std::move(counts_); }

 private:
  LaunchCounts counts_;
};

}  // namespace asctwin::checks
