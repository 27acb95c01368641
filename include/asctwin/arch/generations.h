// Every generation that asctwin models.
#pragma once

#include <algorithm>

#include "asctwin/arch/ascend950.h"

namespace asctwin::arch {

inline constexpr const Generation* kGenerations[] = {&kAscend950};
inline constexpr const Generation& kDefaultGeneration = *kGenerations[0];

// Code for a chip that is not modelled runs on the default one.
constexpr const Generation& GenerationOf(int npu_arch) {
  for (const Generation* generation : kGenerations) {
    if (generation->names.npu_arch == npu_arch) return *generation;
  }
  return kDefaultGeneration;
}

// The largest figure(generation), for sizing what must hold any generation's.
template <class Figure>
constexpr auto MostOfAny(Figure figure) {
  auto most = figure(kDefaultGeneration);
  for (const Generation* generation : kGenerations) most = std::max(most, figure(*generation));
  return most;
}

// The descriptions as a JSON array, which python/asctwin/arch.py reads.
extern "C" const char* asctwin_describe_generations();

}  // namespace asctwin::arch
