// The LocalTensor instructions that only move elements. They live in the library, like the engine.
#pragma once

#include <cstdint>

#include "asctwin/device/vector/engine.h"

namespace AscendC {

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE = 0,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND2ND_B16 = 10,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
  TRANSPOSE_ND2ND_021,
  TRANSPOSE_ND2ND_102,
  TRANSPOSE_ND2ND_210,
  TRANSPOSE_ND2NZ_WITH_INTLV,
};

}  // namespace AscendC

namespace asctwin::vec {

inline constexpr int kMaxRank = 9;

// dst[i...] = src[i...] for each index within `sizes`. The last axis is the innermost, and pitches
// count elements. A source pitch of 0 repeats. The two may overlap.
struct StridedMove {
  struct Axis {
    int64_t size;
    int64_t to_pitch;
    int64_t from_pitch;
  };

  device::Endpoint to;
  device::Endpoint from;
  int width;
  int rank;
  Axis axes[kMaxRank];
  int alignment = kBlockBytes;
  Opcode opcode = Opcode::kMove;
  bool must_lie_apart = false;  // By the reference.
};
void Move(const StridedMove& move);

// These complain, in a checked launch, of what the reference forbids.
void CheckBrcb(int64_t repeats, int64_t block_stride);
void CheckChannelTranspose(int64_t channels, int64_t area, int width);

// With `padded_rows`, the source's rows start at multiples of 32 bytes.
void Broadcast(const device::Endpoint& dst, const device::Endpoint& src, int width, int rank,
               const uint32_t* dst_shape, const uint32_t* src_shape, bool padded_rows);

// kSplitOne is kDeinterleave of the two halves of one tensor.
enum class ZipKind : uint8_t { kInterleave, kDeinterleave, kSplitOne };

// Between two pairs of tensors, each of `count` elements. Either pair may be the other.
void Zip(const device::Endpoint (&dst)[2], const device::Endpoint (&src)[2], int width,
         int64_t count, ZipKind kind);

// Between the elements of `dense` and those at `offsets`, which are 32 bits each and count bytes
// from `base`.
void MoveIndexed(device::AccessKind to_indexed, const Operand& dense,
                 const device::Endpoint& indexed, int64_t base, const device::Endpoint& offsets,
                 const Extent& extent);

// Packs the elements whose bit is set, and returns their number. Each repeat has `count` elements.
// Without `bits`, `pattern` is one of the fixed ones.
int64_t KeepChosen(const device::Endpoint& dst, const Operand& src, const Operand& bits,
                   int pattern, int64_t count, int64_t repeats);

inline constexpr int kTransposedBlocks = 16;

// Transposes 16 blocks, given by address. Bytes use only half of each block on either side.
struct BlockTranspose {
  device::Endpoint to[kTransposedBlocks];
  device::Endpoint from[kTransposedBlocks];
  int width;
  bool to_high_half;
  bool from_high_half;
  int64_t repeats;
  int64_t to_stride;  // In blocks.
  int64_t from_stride;
};
void Transpose(const BlockTranspose& transpose);

// The vector pipe reads an element of a list of 64-bit addresses.
uint64_t ReadAddress(const device::Endpoint& list, int64_t index);

}  // namespace asctwin::vec
