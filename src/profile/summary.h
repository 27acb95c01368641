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
  double work_alone = 0;        // The blocks' times in the variant kAlone, less set-up and idling.
  double longest_set_up = 0;
};

Prediction Summarize(const Machine& machine, const device::LaunchOptions& options,
                     const SharedMemory& memory, const Lines& lines, const Tally& tally);

}  // namespace asctwin::profile
