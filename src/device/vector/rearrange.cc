// The LocalTensor instructions that only move elements.
#include <algorithm>
#include <cstring>

#include "asctwin/base/arithmetic.h"
#include "asctwin/device/argument_limits.h"
#include "asctwin/device/fault.h"
#include "asctwin/device/observer.h"
#include "asctwin/device/vector/lane_rules.h"
#include "asctwin/device/vector/rearrangements.h"
#include "device/vector/operand_rules.h"
#include "device/vector/walk.h"

namespace asctwin::vec {
namespace {

using device::AccessKind;
using Axis = StridedMove::Axis;

// Calls pass(view) for the bytes, then for their shadows. view(address) is where either lies.
template <class Pass>
void ForBytesAndShadows(Pass pass) {
  pass([](uint8_t* address) { return address; });
  if (IsChecked()) pass([](uint8_t* address) { return ShadowOf(address); });
}

template <class Code>
void CopyRow(uint8_t* to, const uint8_t* from, const Axis& axis) {
  if (axis.to_pitch == 1 && axis.from_pitch == 1) {
    std::memcpy(to, from, axis.size * sizeof(Code));
    return;
  }
  const auto [size, to_pitch, from_pitch] = axis;
  if (to_pitch == 1 && from_pitch == 0) {
    Code code;
    std::memcpy(&code, from, sizeof(Code));
    for (int64_t i = 0; i < size; ++i) std::memcpy(to + i * sizeof(Code), &code, sizeof(Code));
    return;
  }
  for (int64_t i = 0; i < size; ++i) {
    std::memcpy(to + i * to_pitch * sizeof(Code), from + i * from_pitch * sizeof(Code),
                sizeof(Code));
  }
}

void CopyAxes(uint8_t* to, const uint8_t* from, int width, std::span<const Axis> axes) {
  const Axis& axis = axes.front();
  if (axes.size() == 1) {
    const auto copy = width == 1   ? CopyRow<uint8_t>
                      : width == 2 ? CopyRow<uint16_t>
                      : width == 4 ? CopyRow<uint32_t>
                                   : CopyRow<uint64_t>;
    return copy(to, from, axis);
  }
  for (int64_t i = 0; i < axis.size; ++i) {
    CopyAxes(to + i * axis.to_pitch * width, from + i * axis.from_pitch * width, width,
             axes.subspan(1));
  }
}

// From the first element to the end of the last.
int64_t SpanBytes(std::span<const Axis> axes, int64_t Axis::*pitch, int width) {
  int64_t last = 0;
  for (const Axis& axis : axes) last += (axis.size - 1) * axis.*pitch;
  return (last + 1) * width;
}

template <class T>
T ReadPosition(const device::Endpoint& list, int64_t index) {
  device::Core& core = device::CurrentCore();
  const uint8_t* const address = Touch(AccessKind::kRead, list, index * sizeof(T), sizeof(T));
  if (IsPoisoned(address, sizeof(T)))
    device::Tell<&device::Observer::OnPoisonUsed>(core, "an address");
  T position = 0;
  std::memcpy(&position, address, sizeof(T));
  return position;
}

// The rules for the offsets of one Gather, Gatherb or Scatter.
class OffsetRules {
 public:
  OffsetRules(const device::Endpoint& indexed, int64_t base, int width) : width_(width) {
    CheckBaseAddress(indexed.address, kBlockBytes);
    if (base % width == 0) return;
    ComplainOfCall(Severity::kError, Fault::kMisaligned,
                   "has a base of %ld; it counts bytes, and must be a multiple of %d", base, width);
  }

  void Check(int64_t element, int64_t offset) const {
    if (offset % width_ != 0) {
      ComplainOfCall(
          Severity::kError, Fault::kMisaligned,
          "has %ld as offset number %ld; offsets count bytes, and must be multiples of %d", offset,
          element, width_);
    }
    if (width_ <= 2 && offset >= narrow_limit_ * width_) {
      ComplainOfCall(Severity::kError, Fault::kInvalidArgument,
                     "has %ld as offset number %ld; for this type offsets must be below %ld",
                     offset, element, narrow_limit_ * width_);
    }
  }

 private:
  int width_;
  int64_t narrow_limit_ = device::CurrentChip().vector.narrow_offset_limit;
};

void CheckRepeats(const BlockTranspose& transpose, int used) {
  const auto runs = [&](const device::Endpoint* list, int64_t stride, bool high) {
    return [=](int64_t repeat, FunctionRef<void(AddressRange)> visit) {
      for (const device::Endpoint& block : std::span(list, kTransposedBlocks)) {
        const uint8_t* const begin =
            block.address + repeat * stride * kBlockBytes + (high ? kBlockBytes - used : 0);
        visit({begin, begin + used});
      }
    };
  };
  const auto span_of = [&](const device::Endpoint* list, int64_t stride) {
    const auto [low, high] =
        std::ranges::minmax(std::span(list, kTransposedBlocks), {}, &device::Endpoint::address);
    return AddressRange{low.address,
                        high.address + ((transpose.repeats - 1) * stride + 1) * kBlockBytes};
  };
  const AddressRange written = span_of(transpose.to, transpose.to_stride);
  if (!written.Meets(span_of(transpose.from, transpose.from_stride))) return;
  ComplainOfRereading(written, transpose.repeats,
                      runs(transpose.to, transpose.to_stride, transpose.to_high_half),
                      runs(transpose.from, transpose.from_stride, transpose.from_high_half));
}

int64_t OffsetInRepeat(int64_t byte, const Strides& strides) {
  return byte / kBlockBytes * strides.block * kBlockBytes + byte % kBlockBytes;
}

}  // namespace

void Move(const StridedMove& move) {
  // Merging axes that continue each other makes the rows as long as they can be.
  Axis merged[kMaxRank + 1] = {{1, 1, 1}};
  size_t rank = 1;
  for (const Axis& axis : std::span(move.axes, move.rank)) {
    if (axis.size == 0) return;
    if (axis.size == 1) continue;
    Axis& last = merged[rank - 1];
    if (last.size == 1 || (last.to_pitch == axis.size * axis.to_pitch &&
                           last.from_pitch == axis.size * axis.from_pitch)) {
      last = {last.size * axis.size, axis.to_pitch, axis.from_pitch};
    } else {
      merged[rank++] = axis;
    }
  }
  const std::span axes(merged, rank);
  const int64_t from_bytes = SpanBytes(axes, &Axis::from_pitch, move.width);
  const int64_t to_bytes = SpanBytes(axes, &Axis::to_pitch, move.width);
  if (TracesInstructions()) {
    const Dtype dtype = UnsignedDtype(move.width);
    int64_t moved_bytes = move.width;
    for (const Axis& axis : axes) moved_bytes *= axis.size;
    IssueOnTensors(move.opcode, {moved_bytes}, InUb(move.to, dtype, to_bytes),
                   {InUb(move.from, dtype, from_bytes)});
  }
  uint8_t* const from = Touch(AccessKind::kRead, move.from, 0, from_bytes, move.alignment);
  uint8_t* const to = Touch(AccessKind::kWrite, move.to, 0, to_bytes, move.alignment);
  const bool overlap = from < to + to_bytes && to < from + from_bytes;
  if (overlap && move.must_lie_apart) ComplainOfOverlap(to_bytes);
  ForBytesAndShadows([&](auto view) {
    const uint8_t* source = view(from);
    if (overlap)
      source = static_cast<uint8_t*>(std::memcpy(Scratch(from_bytes), source, from_bytes));
    CopyAxes(view(to), source, move.width, axes);
  });
}

void CheckBrcb(int64_t repeats, int64_t block_stride) {
  if (repeats == 0) ComplainOfEmptyCall();
  if (block_stride == 0)
    ComplainOfCall(Severity::kError, Fault::kInvalidArgument,
                   "has a dstBlkStride of 0, whose effect is undefined");
}

void CheckChannelTranspose(int64_t channels, int64_t area, int width) {
  const int64_t most = device::CurrentChip().vector.transposed_extent;
  if (channels > most || area > most) {
    ComplainOfCall(Severity::kError, Fault::kInvalidArgument,
                   "has a cSize of %ld and an hSize * wSize of %ld; each may be at most %ld",
                   channels, area, most);
  } else if (area * width % kBlockBytes != 0) {
    ComplainOfCall(Severity::kError, Fault::kInvalidArgument,
                   "has planes of %ld bytes; hSize * wSize elements must be a multiple of %d bytes",
                   area * width, kBlockBytes);
  }
}

void Broadcast(const device::Endpoint& dst, const device::Endpoint& src, int width, int rank,
               const uint32_t* dst_shape, const uint32_t* src_shape, bool padded_rows) {
  RequireInRange("Broadcast's rank", rank, 1, kMaxRank);
  StridedMove move = {dst, src, width, rank, {}, 1, Opcode::kDuplicate};
  int64_t to_pitch = 1;
  int64_t from_pitch = 1;
  for (int axis = rank - 1; axis >= 0; --axis) {
    if (src_shape[axis] != 1 && src_shape[axis] != dst_shape[axis]) {
      device::Fail(device::Fault::kInvalidArgument,
                   "Broadcast cannot stretch axis %d from %u to %u: the source's extent must be 1",
                   axis, src_shape[axis], dst_shape[axis]);
    }
    move.axes[axis] = {dst_shape[axis], to_pitch, src_shape[axis] == 1 ? 0 : from_pitch};
    to_pitch *= dst_shape[axis];
    from_pitch *= src_shape[axis];
    RequireInRange("Broadcast's number of elements", to_pitch, 0, INT32_MAX);
    if (padded_rows && axis == rank - 1) from_pitch = RoundUp(from_pitch, kBlockBytes / width);
  }
  Move(move);
}

void Zip(const device::Endpoint (&dst)[2], const device::Endpoint (&src)[2], int width,
         int64_t count, ZipKind kind) {
  const bool inverse = kind != ZipKind::kInterleave;
  RequireInRange("count", count, 0, INT32_MAX);
  const int64_t bytes = count * width;
  if (TracesInstructions()) {
    const auto whole = [&](const device::Endpoint& start) {
      return InUb(start, UnsignedDtype(width), bytes);
    };
    IssueOnTensors(Opcode::kInterleave, {bytes}, whole(dst[0]), {whole(src[0]), whole(src[1])},
                   whole(dst[1]));
  }
  uint8_t* from[2];
  uint8_t* to[2];
  for (int i = 0; i < 2; ++i)
    from[i] = Touch(AccessKind::kRead, src[i], 0, bytes, i == 0 ? kBlockBytes : 1);
  for (int i = 0; i < 2; ++i) to[i] = Touch(AccessKind::kWrite, dst[i], 0, bytes);
  if (count == 0) return ComplainOfEmptyCall();
  if (count % 2 != 0 && kind != ZipKind::kSplitOne)
    ComplainOfCall(Severity::kError, Fault::kInvalidArgument, "has a count of %ld; it must be even",
                   count);
  const auto meets_source = [&](const uint8_t* result) {
    return std::ranges::any_of(from, [&](const uint8_t* source) {
      return AddressRange{result, result + bytes}.Meets({source, source + bytes});
    });
  };
  if (IsChecked() && std::ranges::any_of(to, meets_source)) ComplainOfOverlap(bytes);
  uint8_t* const both = Scratch(2 * bytes);
  const Axis plain[] = {{count, 1, 1}};
  const Axis spread[] = {{count, 2, 1}};
  const Axis picked[] = {{count, 1, 2}};
  ForBytesAndShadows([&](auto view) {
    for (int i = 0; i < 2; ++i) {
      CopyAxes(both + i * (inverse ? bytes : width), view(from[i]), width,
               inverse ? plain : spread);
    }
    for (int i = 0; i < 2; ++i) {
      CopyAxes(view(to[i]), both + i * (inverse ? width : bytes), width, inverse ? picked : plain);
    }
  });
}

void MoveIndexed(AccessKind to_indexed, const Operand& dense, const device::Endpoint& indexed,
                 int64_t base, const device::Endpoint& offsets, const Extent& extent) {
  const bool scatters = to_indexed == AccessKind::kWrite;
  const int width = dense.bits / 8;
  const Plan plan(extent, dense.bits);
  if (TracesInstructions()) {
    // How far the offsets reach is not known yet.
    const InstructionOperand spread = InUb({indexed.address + base}, dense.dtype, 0);
    const InstructionOperand packed = plan.Describe(dense);
    IssueOnTensors(scatters ? Opcode::kScatter : Opcode::kGather, plan.coverage(),
                   scatters ? spread : packed,
                   {scatters ? packed : spread,
                    InUb(offsets, Dtype::kU32, plan.ActiveElements() * sizeof(uint32_t))});
  }
  const OffsetRules rules(indexed, base, width);
  if (IsChecked() && scatters) BeginScatter();
  for (const Segment& segment : plan.segments()) {
    Footprint elements;
    elements.Reset(dense, plan, segment);
    elements.Announce(scatters ? AccessKind::kRead : AccessKind::kWrite);
    for (int64_t repeat = 0; repeat < segment.repeats; ++repeat) {
      // A gather's source may be its result, so a repeat is read before any of it is written.
      uint8_t* addresses[kRegisterBytes];
      segment.active.ForActive(1, [&](int lane) {
        const int64_t element = (segment.first + repeat) * plan.lanes() + lane;
        const auto offset = ReadPosition<uint32_t>(offsets, element);
        addresses[lane] = Touch(to_indexed, indexed, base + offset, width, 1);
        if (!IsChecked()) return;
        rules.Check(element, offset);
        // Elements that a scatter has read already are free to be replaced.
        if (elements.Holds(addresses[lane], scatters ? repeat + 1 : 0))
          ComplainOfOverlap(plan.coverage().bytes);
      });
      for (int shadow = 0; shadow <= static_cast<int>(IsChecked()); ++shadow) {
        uint8_t tile[kRegisterBytes];
        if (scatters) elements.Gather(tile, repeat, shadow != 0);
        segment.active.ForActive(1, [&](int lane) {
          uint8_t* const there = shadow != 0 ? ShadowOf(addresses[lane]) : addresses[lane];
          uint8_t* const here = tile + lane * width;
          if (IsChecked() && scatters && shadow == 0) NoteScattered(there, here, width);
          std::memcpy(scatters ? there : here, scatters ? here : there, width);
        });
        if (!scatters) elements.Scatter(tile, repeat, shadow != 0);
      }
    }
  }
}

int64_t KeepChosen(const device::Endpoint& dst, const Operand& src, const Operand& bits,
                   int pattern, int64_t count, int64_t repeats) {
  constexpr uint8_t kPatterns[] = {0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
  const bool fixed = bits.kind == Operand::kAbsent;
  if (fixed) RequireInRange("src1Pattern", pattern, 1, std::ssize(kPatterns));
  const int width = src.bits / 8;
  const int64_t bytes = count * width;
  if (TracesInstructions()) {
    IssueOnTensors(Opcode::kSqueeze, {repeats * RoundUp(bytes, kRegisterBytes), repeats * bytes},
                   InUb(dst, src.dtype, 0),
                   {InUb(src.start, src.dtype, bytes, repeats, src.strides.repeat * kBlockBytes),
                    fixed ? InstructionOperand{}
                          : InUb(bits.start, Dtype::kU8, CeilDiv(count, 8), repeats,
                                 bits.strides.repeat * kBlockBytes)});
  }
  int64_t kept = 0;
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    const uint8_t* const choices =
        fixed ? nullptr
              : Touch(AccessKind::kRead, bits.start, repeat * bits.strides.repeat * kBlockBytes,
                      CeilDiv(count, 8));
    for (int64_t i = 0; i < count; ++i) {
      if (!fixed && IsChecked() && (ShadowOf(choices)[i / 8] >> i % 8 & 1) != 0) {
        device::Tell<&device::Observer::OnPoisonUsed>(device::CurrentCore(), "an address");
      }
      if (((fixed ? kPatterns[pattern - 1] : choices[i / 8]) >> i % 8 & 1) == 0) continue;
      const int64_t offset =
          repeat * src.strides.repeat * kBlockBytes + OffsetInRepeat(i * width, src.strides);
      const uint8_t* const from = Touch(AccessKind::kRead, src.start, offset, width);
      MoveBytes(Touch(AccessKind::kWrite, dst, kept++ * width, width), from, width);
    }
  }
  return kept;
}

uint64_t ReadAddress(const device::Endpoint& list, int64_t index) {
  return ReadPosition<uint64_t>(list, index);
}

void Transpose(const BlockTranspose& transpose) {
  const int width = transpose.width;
  const int used = width == 1 ? kBlockBytes / 2 : kBlockBytes;
  if (TracesInstructions()) {
    const int64_t blocks = transpose.repeats * kTransposedBlocks;
    // The blocks may lie anywhere, but are evenly spaced in practice.
    const auto evenly = [&](const device::Endpoint* list, int64_t stride) {
      InstructionOperand operand =
          InUb(list[0], UnsignedDtype(width), kTransposedBlocks * kBlockBytes, transpose.repeats,
               stride * kBlockBytes);
      operand.block_pitch = list[1].address - list[0].address;
      return operand;
    };
    IssueOnTensors(Opcode::kTranspose, {blocks * kBlockBytes, blocks * used},
                   evenly(transpose.to, transpose.to_stride),
                   {evenly(transpose.from, transpose.from_stride)});
  }
  if (IsChecked()) CheckRepeats(transpose, used);
  const Axis axes[] = {{used / width, kTransposedBlocks, 1}, {kTransposedBlocks, 1, used / width}};
  for (int64_t repeat = 0; repeat < transpose.repeats; ++repeat) {
    // A single repeat starts one stride on.
    const int64_t steps = transpose.repeats == 1 ? 1 : repeat;
    const auto touch = [&](AccessKind kind, const device::Endpoint& block, int64_t stride,
                           bool high) {
      return Touch(kind, block, steps * stride * kBlockBytes + (high ? kBlockBytes - used : 0),
                   used);
    };
    uint8_t* from[kTransposedBlocks];
    uint8_t* to[kTransposedBlocks];
    for (int i = 0; i < kTransposedBlocks; ++i) {
      from[i] = touch(AccessKind::kRead, transpose.from[i], transpose.from_stride,
                      transpose.from_high_half);
    }
    for (int i = 0; i < kTransposedBlocks; ++i) {
      to[i] =
          touch(AccessKind::kWrite, transpose.to[i], transpose.to_stride, transpose.to_high_half);
    }
    ForBytesAndShadows([&](auto view) {
      uint8_t rows[kTransposedBlocks * kBlockBytes];
      uint8_t columns[kTransposedBlocks * kBlockBytes];
      for (int i = 0; i < kTransposedBlocks; ++i) std::memcpy(rows + i * used, view(from[i]), used);
      CopyAxes(columns, rows, width, axes);
      for (int i = 0; i < kTransposedBlocks; ++i)
        std::memcpy(view(to[i]), columns + i * used, used);
    });
  }
}

}  // namespace asctwin::vec
