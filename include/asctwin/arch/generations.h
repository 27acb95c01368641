// Every generation that asctwin models.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "asctwin/arch/ascend910b.h"
#include "asctwin/arch/ascend950.h"

namespace asctwin::arch {

inline constexpr const Generation* kGenerations[] = {&kAscend950, &kAscend910b};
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

// One part of one generation.
struct Card {
  const Generation* generation = &kDefaultGeneration;
  int part_index = 0;

  constexpr const Part& part() const { return generation->parts[part_index]; }
};

// By any of the vendor's spellings, in any case: dav-2201, ascend910b, Ascend910B4 or just 910B. A
// name that only starts like a family's gives that family's first part.
std::optional<Card> CardNamed(std::string_view name);

// Whether `api` is in absent_api, or is in a namespace that is.
bool Lacks(const Generation& chip, std::string_view api);

// For Python: the generation's npu_arch and the part's index, or false.
extern "C" bool asctwin_find_card(const char* name, int* npu_arch, int* part_index);

// The descriptions as a JSON array, which python/asctwin/arch.py reads.
extern "C" const char* asctwin_describe_generations();

}  // namespace asctwin::arch
