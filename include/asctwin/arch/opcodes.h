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

// Scalar code of the vendor's Matmul class. A constant tiling saves it much of that.
enum class LibraryWork : uint8_t {
  kMatmulSetUp,
  kConstantMatmulSetUp,
  kMatmulTile,
  kConstantMatmulTile,
  kServerSetUp,  // Besides, on a cube core that serves vector cores.
};
inline constexpr int kLibraryWorkCount = static_cast<int>(LibraryWork::kServerSetUp) + 1;

constexpr bool IsValueAccess(Opcode opcode) { return opcode <= Opcode::kValueAtomic; }

// Whether it works on a register's lanes, of which a mask may switch some off.
[[gnu::always_inline]] constexpr bool HasLanes(Opcode opcode) {
  return opcode >= Opcode::kLoad && opcode != Opcode::kMask;
}

}  // namespace asctwin::arch
