// What an instruction does, as finely as the chips' documented costs tell instructions apart.
#pragma once

#include <cstdint>

namespace asctwin::arch {

enum class Opcode : uint8_t {
  // One value, by the scalar pipe or a SIMT thread.
  kValueLoad,
  kValueStore,
  kValueAtomic,

  // Between memories.
  kCopy,
  kNdCopy,

  // Of a cube core.
  kColumnCopy,  // ND or DN to NZ.
  kFractalLoad,
  kTransposedLoad,
  kImageLoad,
  kFill,
  kMultiply,
  kFixpipe,

  // Between UB and registers.
  kLoad,
  kStore,
  kStridedLoad,
  kStridedStore,
  kGather,
  kScatter,

  // Lane by lane.
  kMove,
  kDuplicate,
  kArange,
  kAdd,  // Also subtraction.
  kMul,
  kMulAdd,
  kDiv,
  kSign,     // Abs and Neg.
  kExtreme,  // Max, Min and Relu.
  kExp,
  kLog,
  kSqrt,
  kReciprocal,  // Also of a square root.
  kLogic,
  kShift,
  kCompare,
  kSelect,
  kCast,

  // Across lanes.
  kReduceSum,
  kReduceExtreme,
  kBlockSum,  // One result for each block, or for each pair.
  kBlockExtreme,
  kInterleave,  // Also its inverse, and packing.
  kPermute,     // Within a register.
  kSqueeze,
  kHistogram,
  kTranspose,
  kSort,
  kMergeSort,

  kMask,  // Makes a mask, from anything but a comparison or a load.
};

// Whether it works on a register's lanes, of which a mask may switch some off.
constexpr bool HasLanes(Opcode opcode) {
  return opcode >= Opcode::kLoad && opcode != Opcode::kMask;
}

}  // namespace asctwin::arch
