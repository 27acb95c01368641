// The figures that a user may change, to try a kernel on another part of its generation.
#pragma once

#include <cstdint>

#include "asctwin/arch/generations.h"

namespace asctwin {

struct Platform {
  int64_t cores = arch::kDefaultGeneration.parts[0].vector_cores;
  int64_t ub_bytes = arch::kDefaultGeneration.BytesOf(arch::Space::kUb);
};

constexpr Platform PlatformOf(const arch::Card& card) {
  return {card.part().vector_cores, card.generation->BytesOf(arch::Space::kUb)};
}

}  // namespace asctwin
