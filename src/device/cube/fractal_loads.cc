// The loads that move whole fractals, and the small ones beside them.
#include <algorithm>
#include <cinttypes>
#include <utility>

#include "asctwin/device/cube/loads.h"
#include "asctwin/numerics/convert.h"
#include "device/cube/transfer.h"
#include "device/cube/transpose.h"
#include "device/dma_steps.h"

namespace asctwin::device::cube {
namespace {

// Copies runs of L1 to `offset` in a side buffer of this many bytes.
void LoadSideBuffer(Core& core, SideBuffer& buffer, int64_t buffer_bytes, int64_t offset,
                    const ScaleLoad& runs) {
  const int64_t end = offset + (runs.count - 1) * runs.to_pitch + runs.bytes;
  if (offset < 0 || end > buffer_bytes) {
    Fail(Fault::kOutOfBounds,
         "the scales or indices reach bytes [%" PRId64 ", %" PRId64
         ") of their buffer, which has %" PRId64,
         offset, end, buffer_bytes);
  }
  Transfer(core, runs.to, runs.from)
      .Read(RunsAt(runs.from, runs.bytes, runs.count, runs.from_pitch));
  buffer.bytes.resize(buffer_bytes);
  buffer.shadow.resize(buffer_bytes, kPoison);
  for (int64_t run = 0; run < runs.count; ++run) {
    const uint8_t* from = runs.from.address + run * runs.from_pitch;
    const int64_t at = offset + run * runs.to_pitch;
    std::memcpy(&buffer.bytes[at], from, runs.bytes);
    if (core.observed()) std::memcpy(&buffer.shadow[at], LocalShadow(from), runs.bytes);
  }
}

// Calls visit(range) for one side of a transposing load. Loops that leave no gap are joined.
template <class Visit>
void ForEachRange(const Endpoint& start, const int64_t (&counts)[3], const int64_t (&pitches)[3],
                  Visit visit) {
  int64_t bytes = kFractalBytes, left[3] = {counts[0], counts[1], counts[2]};
  for (int pass = 0; pass < 3; ++pass) {
    for (int loop = 0; loop < 3; ++loop) {
      if (pitches[loop] == bytes) bytes *= std::exchange(left[loop], 1);
    }
  }
  const int longest = static_cast<int>(std::ranges::max_element(left) - left);
  const int second = (longest + 1) % 3, third = (longest + 2) % 3;
  for (int64_t outer = 0; outer < left[third]; ++outer) {
    for (int64_t inner = 0; inner < left[second]; ++inner) {
      visit(RunsAt(Advance(start, outer * pitches[third] + inner * pitches[second]), bytes,
                   left[longest], pitches[longest]));
    }
  }
}

}  // namespace

void LoadFractals(const FractalLoad& load) {
  if (load.run == 0 || load.count == 0) return;
  Core& core = CurrentCore();
  BlockCopy runs{{HomeOf(core, load.from), HomeOf(core, load.to)},
                 load.to,
                 load.from,
                 load.run * kFractalBytes,
                 load.count,
                 load.to_pitch,
                 load.from_pitch};
  PipeOf(core, runs.route);  // A fast launch refuses a missing route too.
  if (core.traces_instructions) TraceCopyInstruction(core, Opcode::kFractalLoad, runs, 1);
  if (load.from_pitch >= 0) return MoveRuns(core, runs, kUbBlockBytes);
  runs.count = 1;
  runs.from_pitch = 0;
  for (int64_t run = 0; run < load.count; ++run) {
    runs.to = Advance(load.to, run * load.to_pitch);
    runs.from = Advance(load.from, run * load.from_pitch);
    MoveRuns(core, runs, kUbBlockBytes);
  }
}

void LoadTransposed(const TransposedLoad& load) {
  if (load.counts[0] == 0 || load.counts[1] == 0) return;
  Core& core = CurrentCore();
  RequireSpace(core, "the source of a transposing load", load.from, Space::kL1);
  const Transfer transfer(core, load.to, load.from);
  const int64_t counts[3] = {FractalsPerSquare(load.dtype), load.counts[0], load.counts[1]};
  const int64_t fractals = counts[0] * counts[1] * counts[2];
  transfer.Issue(Opcode::kTransposedLoad, load.dtype, {load.to.address, kFractalBytes, fractals},
                 {load.from.address, kFractalBytes, fractals});
  ForEachRange(load.from, counts, load.from_pitches,
               [&](const Range& runs) { transfer.Read(runs); });
  ForEachRange(load.to, counts, load.to_pitches, [&](const Range& runs) { transfer.Write(runs); });
  transfer.ForDataAndShadow([&](int64_t shift) {
    for (int64_t outer = 0; outer < counts[2]; ++outer) {
      for (int64_t inner = 0; inner < counts[1]; ++inner) {
        uint8_t* to =
            load.to.address + shift + outer * load.to_pitches[2] + inner * load.to_pitches[1];
        const uint8_t* from =
            load.from.address + shift + outer * load.from_pitches[2] + inner * load.from_pitches[1];
        if (shift != 0 && counts[0] == 1 && AllZero(from, kFractalBytes)) {
          std::memset(to, 0, kFractalBytes);
        } else {
          TransposeSquare(to, load.to_pitches[0], from, load.from_pitches[0], load.dtype);
        }
      }
    }
  });
}

void LoadScales(const ScaleLoad& load) {
  if (load.bytes == 0 || load.count == 0) return;
  Core& core = CurrentCore();
  const Space space = HomeOf(core, load.to) == Space::kL0b ? Space::kL0b : Space::kL0a;
  RequireSpace(core, "the matrix that MX scales belong to", load.to, space);
  RequireSpace(core, "the source of MX scales", load.from, Space::kL1);
  Transfer(core, load.to, load.from)
      .Issue(Opcode::kFractalLoad, Dtype::kE8m0, {load.to.address, load.bytes, load.count},
             RunsAt(load.from, load.bytes, load.count, load.from_pitch));
  const LocalMemory& memory = core.memory(space);
  LoadSideBuffer(core, StateOf(core).scales[space == Space::kL0b], memory.bytes / kBytesPerScale,
                 memory.OffsetOf(load.to.address) / kBytesPerScale, load);
}

void LoadSparse(const Endpoint& to, const Endpoint& from, const Endpoint& indices,
                int64_t fractals) {
  if (fractals == 0) return;
  Core& core = CurrentCore();
  RequireSpace(core, "a sparse load's dst", to, Space::kL0b);
  RequireSpace(core, "a sparse load's src", from, Space::kL1);
  RequireSpace(core, "a sparse load's idx", indices, Space::kL1);
  LoadFractals({to, from, fractals, 1});
  LoadIndices(to, indices, fractals * kFractalBytes / kBytesPerIndexByte);
}

void LoadIndices(const Endpoint& to, const Endpoint& indices, int64_t bytes) {
  Core& core = CurrentCore();
  const LocalMemory& memory = core.memory(Space::kL0b);
  LoadSideBuffer(core, StateOf(core).indices, memory.bytes / kBytesPerIndexByte,
                 memory.OffsetOf(to.address) / kBytesPerIndexByte, {to, indices, bytes, 1});
}

void Fill(const Endpoint& to, int64_t bytes, int64_t count, int64_t pitch, uint32_t pattern) {
  if (bytes == 0 || count == 0) return;
  Core& core = CurrentCore();
  // The pipe that usually writes that memory does it.
  const Space space = HomeOf(core, to);
  const Transfer transfer(core,
                          PipeOf(core, {space == Space::kL1 ? Space::kGm : Space::kL1, space}));
  const Range range = RunsAt(to, bytes, count, pitch);
  transfer.Issue(Opcode::kFill, Dtype::kU32, range, {});
  transfer.Write(range);
  for (int64_t run = 0; run < count; ++run) {
    FillElements(to.address + run * pitch, bytes, pattern, sizeof pattern);
  }
  if (core.observed()) SetShadow(range, 0);
}

void CopyWidened(const BlockCopy& copy, Dtype from) {
  if (copy.bytes == 0 || copy.count == 0) return;
  Core& core = CurrentCore();
  const Transfer transfer(core, copy.to, copy.from);
  const Range target = RunsAt(copy.to, 2 * copy.bytes, copy.count, copy.to_pitch);
  const Range source = RunsAt(copy.from, copy.bytes, copy.count, copy.from_pitch);
  transfer.Issue(Opcode::kCopy, Dtype::kF32, target, source);
  transfer.Read(source);
  transfer.Write(target);
  for (int64_t run = 0; run < copy.count; ++run) {
    for (int64_t at = 0; at < copy.bytes; at += sizeof(uint16_t)) {
      const uint8_t* narrow = copy.from.address + run * copy.from_pitch + at;
      uint8_t* wide = copy.to.address + run * copy.to_pitch + 2 * at;
      const uint32_t code =
          Convert(narrow[0] | narrow[1] << 8, from, Dtype::kF32, Rounding::kRint, Saturation::kOff);
      std::memcpy(wide, &code, sizeof code);
      if (!core.observed()) continue;
      std::memset(LocalShadow(wide), AllZero(LocalShadow(narrow), 2) ? 0 : kPoison, sizeof code);
    }
  }
}

}  // namespace asctwin::device::cube
