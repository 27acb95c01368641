// The copy of up to five dimensions from GM to UB.
#include <algorithm>

#include "asctwin/device/dma.h"
#include "asctwin/device/group.h"
#include "device/dma_steps.h"

namespace asctwin::device {
namespace {

using Dimension = NdCopy::Dimension;

bool IsPadded(const Dimension& dimension) {
  return dimension.left_padding != 0 || dimension.right_padding != 0;
}

// Drops dimensions of one element and joins those that continue each other, so that the innermost
// runs are as long as they can be.
NdCopy Simplify(const NdCopy& copy) {
  NdCopy simple = copy;
  simple.rank = 0;
  for (int index = 0; index < copy.rank; ++index) {
    const Dimension& next = copy.dimensions[index];
    if (next.size == 1 && !IsPadded(next)) continue;
    Dimension& last = simple.dimensions[std::max(simple.rank - 1, 0)];
    if (simple.rank > 0 && !IsPadded(last) && !IsPadded(next) &&
        next.to_pitch == last.size * last.to_pitch &&
        next.from_pitch == last.size * last.from_pitch) {
      last.size *= next.size;
    } else {
      simple.dimensions[simple.rank++] = next;
    }
  }
  if (simple.rank == 0) simple.dimensions[simple.rank++] = {};
  return simple;
}

class NdMover {
 public:
  explicit NdMover(const NdCopy& copy) : copy_(copy), element_(copy.element_bytes) {}

  // A null `from` stands for constant padding.
  void Move(int level, uint8_t* to, uint8_t* from) const {
    const Dimension& dimension = copy_.dimensions[level];
    if (level == 0) return MoveRow(dimension, to, from);
    const Dimension& row = copy_.dimensions[0];
    const int64_t to_pitch = dimension.to_pitch * element_;
    const int64_t from_pitch = dimension.from_pitch * element_;
    if (level == 1 && from != nullptr && row.to_pitch == 1 && row.from_pitch == 1 &&
        !IsPadded(row) && !IsPadded(dimension)) {
      return MoveStrided(to, from, row.size * element_, dimension.size, to_pitch, from_pitch);
    }
    for (int64_t index = -dimension.left_padding; index < dimension.size + dimension.right_padding;
         ++index, to += to_pitch) {
      const int64_t nearest = std::clamp<int64_t>(index, 0, dimension.size - 1);
      const bool constant = from == nullptr || (nearest != index && !copy_.pad_with_nearest);
      Move(level - 1, to, constant ? nullptr : from + nearest * from_pitch);
    }
  }

 private:
  void MoveRow(const Dimension& row, uint8_t* to, uint8_t* from) const {
    const int64_t to_pitch = row.to_pitch * element_;
    const int64_t from_pitch = row.from_pitch * element_;
    if (from == nullptr) {
      return Pad(to, nullptr, row.left_padding + row.size + row.right_padding, to_pitch);
    }
    uint8_t* data = to + row.left_padding * to_pitch;
    Pad(to, from, row.left_padding, to_pitch);
    MoveStrided(data, from, element_, row.size, to_pitch, from_pitch);
    Pad(data + row.size * to_pitch, from + (row.size - 1) * from_pitch, row.right_padding,
        to_pitch);
  }

  void Pad(uint8_t* to, uint8_t* nearest, int64_t count, int64_t pitch) const {
    if (count == 0) return;
    if (copy_.pad_with_nearest) return MoveStrided(to, nearest, element_, count, pitch, 0);
    AnnounceFill(CurrentCore(), Space::kUb, {to, element_, count, pitch, copy_.to.origin}, true);
    for (int64_t index = 0; index < count; ++index) {
      FillElements(to + index * pitch, element_, copy_.pad_value, element_);
    }
  }

  void MoveStrided(uint8_t* to, uint8_t* from, int64_t bytes, int64_t count, int64_t to_pitch,
                   int64_t from_pitch) const {
    MoveRuns(CurrentCore(),
             {kGmToUb,
              {to, copy_.to.origin},
              {from, copy_.from.origin},
              bytes,
              count,
              to_pitch,
              from_pitch,
              1,
              CachePath::kNdCache},
             1);
  }

  const NdCopy& copy_;
  int32_t element_;
};

// The runs are the innermost rows if those are contiguous, and otherwise single elements.
void TraceAsRuns(Core& core, const NdCopy& copy) {
  const Dimension& row = copy.dimensions[0];
  const int first_outer = row.to_pitch == 1 && row.from_pitch == 1 ? 1 : 0;
  BlockCopy runs{kGmToUb, copy.to, copy.from,
                 copy.element_bytes * (first_outer == 1 ? row.size : 1)};
  for (int axis = copy.rank - 1; axis >= first_outer; --axis) {
    runs.count *= copy.dimensions[axis].size;
    runs.to_pitch = copy.dimensions[axis].to_pitch * copy.element_bytes;
    runs.from_pitch = copy.dimensions[axis].from_pitch * copy.element_bytes;
  }
  TraceCopyInstruction(core, Opcode::kNdCopy, runs, 1);
}

}  // namespace

void CopyNd(const NdCopy& copy) {
  if (SkipsCall(CurrentCore(), CoreKind::kVector)) return;
  const auto is_empty = [](const Dimension& dimension) { return dimension.size == 0; };
  if (std::any_of(copy.dimensions, copy.dimensions + copy.rank, is_empty)) return;
  Core& core = CurrentCore();
  const NdCopy simple = Simplify(copy);
  if (core.traces_instructions) TraceAsRuns(core, simple);
  NdMover(simple).Move(simple.rank - 1, copy.to.address, copy.from.address);
}

}  // namespace asctwin::device
