// The cube core's part of a Matmul call: base blocks from GM through L1 and L0 to the result.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/matmul/object.h"

namespace asctwin::matmul {

// What the cube core is told of the object that it works for.
struct Work {
  const void* owner;
  int64_t pass;  // Changes whenever the operands may have.
  const Description& description;
  const Callbacks& callbacks;
  const TCubeTiling& tiling;
  Job job;
  device::ByteSpan l1;  // The room that it may use.
  int sub_block;
  int64_t row_pitches[2] = {};  // Of batched operands, in elements.
};

inline Dtype SumTypeOf(const Description& description) {
  return IsInteger(description.operands[kA].dtype) ? Dtype::kI32 : Dtype::kF32;
}

inline bool LoadsManyBlocks(const MatmulConfig& config) {
  return config.doMultiDataLoad || config.doSpecialMDL;
}

inline bool SharesBothOperands(const Description& description) {
  return description.operands[kA].is_shared && description.operands[kB].is_shared;
}

// Whether the cube core has a path of its own to UB.
bool WritesUbDirectly();

// Finds the tile at `position` or after it, and moves past that. False if there is none.
bool NextTile(const Description& description, const TCubeTiling& tiling, const Shape& shape,
              int64_t& position, Tile& tile);

struct Summing {
  bool adds = false;               // To the sums that the object has in L0C.
  bool is_kept = false;            // A later call may want them.
  const Endpoint* sums = nullptr;  // The kernel's own buffer.
};
void ComputeTile(const Work& work, const Tile& tile, const Summing& summing);

// Of a tile that is written sequentially.
int64_t BytesOfTile(const Description& description, const Shape& shape);
void WriteTile(const Work& work, const Tile& tile, const Target& target);

// Computes and writes each tile from `position` on.
void WriteAllTiles(const Work& work, int64_t position, Target target);
// Of the results of one loop.
int64_t BytesOfBatch(const Description& description, const Shape& shape, const Batches& batches);
void WriteBatches(const Work& work, const Batches& batches, const Target& target);

}  // namespace asctwin::matmul
