// A validated call of either clip, and the engines that run it.
#pragma once

#include "asctwin/arch/platform.h"
#include "asctwin/tensor/view.h"

namespace asctwin {

// Which bound is the result where lo > hi.
enum class ClipWinner : uint8_t { kLo, kHi };

struct ClipProblem {
  ConstView x;  // The three inputs broadcast to the shape of `out`.
  ConstView lo;
  ConstView hi;
  View out;
  ClipWinner winner;
};

void ClipOnHost(const ClipProblem& problem);

}  // namespace asctwin
