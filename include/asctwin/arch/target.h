// The generation that this file is compiled for.
#pragma once

#include "asctwin/arch/generations.h"

namespace asctwin::arch {

// Static, since a program's files may be compiled for different generations.
#ifdef __NPU_ARCH__
static constexpr const Generation& kTarget = GenerationOf(__NPU_ARCH__);
#else
static constexpr const Generation& kTarget = kDefaultGeneration;
#endif

}  // namespace asctwin::arch
