// Which of the chip's cores runs each block, and from when.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "profile/core_pipes.h"
#include "profile/instruction_costs.h"
#include "profile/line_cache.h"
#include "profile/summary.h"

namespace asctwin::profile {

struct ChipCore {
  CorePipes pipes;
  LineCache scalar_cache{};
  LineCache thread_cache{};
  bool has_run_threads = false;
  bool has_reached_gm = false;

  // These are of the block that it runs.
  TensorCalls tensor_calls{};
  double paced_at = 0;   // When it was last level with the other cores.
  double idle_ns = 0;    // Spent at SyncAll in waiting for other cores, in the variant kAlone.
  double set_up_ns = 0;  // Which a smaller share of the work would not shorten.
  int64_t ub_used = 0;
  std::map<const void*, const void*> queue_buffer_sites{};  // By the buffer's start.
};

class ChipCores {
 public:
  ChipCores(const Machine& machine, const device::LaunchOptions& options, Lines& lines);

  // A block's first core takes the group of cores that is free first.
  void Begin(const device::Core& core);
  void End(const device::Core& core);
  ChipCore& operator[](const device::Core& core) const {
    return *running_[core.resident_index].core;
  }

  bool AllHaveEnded() const { return ended_ == options_.blocks * options_.group.size(); }
  Tally& tally() { return tally_; }
  std::vector<Lane> Lanes() const;

 private:
  // The cores that one block takes.
  struct Group {
    std::deque<ChipCore> cores;
    Times start;
    Times end;
    int unfinished = 0;
  };

  struct Running {
    Group* group;
    ChipCore* core;
  };

  Group& TakeGroup(int64_t block);

  const Machine& machine_;
  const device::LaunchOptions& options_;
  Lines& lines_;
  int64_t most_spans_ = 0;
  std::deque<Group> groups_;
  std::vector<Running> running_;  // By resident index.
  int64_t ended_ = 0;
  Tally tally_;
};

}  // namespace asctwin::profile
