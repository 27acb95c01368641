// The costs of the one part that a launch runs on.
#pragma once

#include <array>

#include "asctwin/arch/costs.h"
#include "asctwin/device/launch.h"

namespace asctwin::profile {

using arch::CoreKind, arch::kPipeCount, arch::Opcode, arch::Pipe;

struct Machine : arch::Costs {
  Machine(const device::LaunchOptions& options, int part_index);

  double Nanoseconds(double cycles) const { return cycles / gigahertz; }
  const arch::VectorRate& RateOf(Opcode opcode) const { return rates_[static_cast<int>(opcode)]; }
  int64_t CoresOf(CoreKind kind) const {
    return kind == CoreKind::kVector ? vector_cores : cube_cores;
  }
  // The earliest that a block can start, counted from the first block's start.
  double DispatchTime(int64_t block) const;

  const arch::Generation& chip;
  int64_t l2_bytes;
  int64_t vector_cores;
  int64_t cube_cores;
  int64_t blocks_at_once;

 private:
  std::array<arch::VectorRate, static_cast<int>(Opcode::kMask) + 1> rates_{};
};

}  // namespace asctwin::profile
