// The reference's constraints on a Matmul object's types and tiling.
#pragma once

#include "ascendc/matmul/work.h"

namespace asctwin::matmul {

// Ends the launch if no product can be computed with it. `init` is where the object got the tiling.
void CheckTiling(const Description& description, const TCubeTiling& tiling,
                 const device::Site& init);

// What the chip lacks, and inputs that are missing.
void CheckJob(const Description& description, const Job& job);

// On the cube core, which knows how much of L1 is left.
void CheckRoom(const Work& work);

}  // namespace asctwin::matmul
