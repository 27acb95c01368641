// Chooses a Matmul's share for each core, its base block and what it keeps in L1.
#pragma once

#include <string>

#include "asctwin/op_host/matmul_tiling.h"

namespace asctwin::op_host {

// Returns why no tiling fits, or nothing.
std::string SearchMatmulTiling(const MatmulProblem& problem, AscendC::tiling::TCubeTiling& tiling);

// Of M, N or K: what SetShape gave, or else SetOrgShape.
int64_t SizeOfAxis(const MatmulProblem& problem, int axis);

}  // namespace asctwin::op_host
