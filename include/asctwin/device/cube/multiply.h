// C = A B + C, from L0A and L0B into L0C.
#pragma once

#include <cstdint>

#include "asctwin/arch/cube.h"
#include "asctwin/device/dma.h"

namespace asctwin::device::cube {

// Each 512 bytes of L0C have a bit that says "full". An Mmad that uses it waits until it is clear,
// and a Fixpipe until it is set.
enum class UnitFlag : uint8_t { kUnused = 0, kKeep = 2, kFlip = 3 };

enum class InitialSum : uint8_t { kZero, kBias, kL0c };

struct Multiplication {
  Endpoint c;
  Endpoint a;
  Endpoint b;
  Endpoint bias;
  arch::ProductTypes types;
  int64_t m = 0;
  int64_t n = 0;
  int64_t k = 0;
  InitialSum initial = InitialSum::kZero;
  bool a_is_vector = false;   // Its k elements lie end to end.
  bool pads_k_to_16 = false;  // In A, though a line has only 8 floats.
  UnitFlag unit_flag = UnitFlag::kUnused;
};

// A float sum takes its k products in ascending order, each by one fused multiply-add in f32. An
// integer sum is exact, and then saturates.
void Multiply(const Multiplication& multiplication);

void ClearUnitFlags();

}  // namespace asctwin::device::cube
