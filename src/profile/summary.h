// From the state of the model when a launch has ended, to the prediction.
#pragma once

#include <vector>

#include "profile/prediction.h"
#include "profile/shared_memory.h"

namespace asctwin::profile {

// What has been gathered as the cores ran.
struct Tally {
  Times end;
  std::vector<CoreTime> cores;  // By number.
  int64_t groups_used = 0;      // Of the chip's cores, in groups that each run a block at a time.
  double blocks_alone = 0;      // The sum of the blocks' times, in the variant kAlone.
};

Prediction Summarize(const Machine& machine, const device::LaunchOptions& options,
                     const SharedMemory& memory, const Lines& lines, const Tally& tally);

}  // namespace asctwin::profile
