// The generation that this file is compiled for. The driver defines the two macros, which host code
// may see, unlike the vendor's.
#pragma once

#include "asctwin/arch/generations.h"

#if !defined(ASCTWIN_NPU_ARCH) && defined(__NPU_ARCH__)
#define ASCTWIN_NPU_ARCH __NPU_ARCH__
#endif
#ifndef ASCTWIN_PART
#define ASCTWIN_PART 0
#endif

namespace asctwin::arch {

// Static, since a program's files may be compiled for different generations.
#ifdef ASCTWIN_NPU_ARCH
static constexpr const Generation& kTarget = GenerationOf(ASCTWIN_NPU_ARCH);
#else
static constexpr const Generation& kTarget = kDefaultGeneration;
#endif

}  // namespace asctwin::arch
