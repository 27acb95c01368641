// The description of one call of a function that the card builds from many instructions.
//
// asctwin computes such a function's results by its formula, outside UB. From this description a
// checked launch gets the rest of what the card does: the instructions, the writes to scratch, the
// sources that are lost, and the waits. The chip's rules for them are in arch/high_level.h.
#pragma once

#include <array>
#include <cstdint>

#include "asctwin/arch/high_level.h"
#include "asctwin/device/dma.h"
#include "asctwin/device/unified_buffer.h"

namespace asctwin::vec {

using arch::Routine, arch::Workload;

// The elements of an operand that a call uses, with the padding between its rows. An absent
// operand has none.
struct Stretch {
  device::Endpoint start = {};
  Dtype dtype = Dtype::kU8;
  int64_t count = 0;
};

struct ScratchSpace {
  device::Endpoint start = {};
  bool given = false;  // Otherwise the call takes free UB.
  int64_t bytes = 0;   // As the tensor declares.
};

// A result may replace the source at its own position, and the first result any source.
struct Call {
  Routine routine;
  Workload workload;
  ScratchSpace scratch = {};
  std::array<Stretch, 5> results = {};
  std::array<Stretch, 4> sources = {};
  std::array<Stretch, 2> weights = {};  // Read again for each row, so no result may replace them.
  bool has_tiling = true;
};

// These two go around the computation, in a checked launch. The first returns what the second
// needs. `pipe` is the live TPipe's memory, or null.
[[nodiscard]] bool BeginCall(const Call& call);
void EndCall(const Call& call, const device::UbArena* pipe, bool traced_instructions);

}  // namespace asctwin::vec
