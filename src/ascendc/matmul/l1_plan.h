// How a Matmul object divides its room in L1.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/matmul/object.h"

namespace asctwin::matmul {

// An operand comes in chunks of one base block or more. Each of its slots holds one.
struct Staging {
  bool operator==(const Staging&) const = default;
  int64_t bytes() const { return slots * slot_bytes; }

  int64_t slots = 0;
  int64_t lines = 0;
  int64_t depth = 0;
  int64_t slot_bytes = 0;
};

struct L1Plan {
  bool operator==(const L1Plan&) const = default;
  int64_t bytes() const;

  Shape base;
  Staging operands[2];
  Staging scales[2];        // Of an MX product.
  int64_t index_bytes = 0;  // A base block's, of a sparse B.
  int64_t bias_bytes = 0;
  int64_t column_scale_bytes = 0;
};

// As the tiling asks, or with fewer and smaller slots if that would not fit. The room for a bias
// goes first, unless one is set.
L1Plan PlanL1(const Description& description, const TCubeTiling& tiling, int64_t room,
              bool has_bias = false);

// The room for an object on a cube core. A TPipe's objects all start at the same place.
device::ByteSpan ShareL1(device::Arena& arena, int64_t bytes);

}  // namespace asctwin::matmul
