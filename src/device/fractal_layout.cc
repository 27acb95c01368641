#include "asctwin/device/fractal_layout.h"

#include <algorithm>

#include "asctwin/device/group.h"
#include "device/core_internals.h"

namespace asctwin::device {
namespace {

constexpr size_t kMostMatrices = 32;

// A block has one list, since its cores write each other's memories.
std::vector<PlacedMatrix>& MatricesOf(const Core& core) {
  return core.members[0]->internals->block.matrices;
}

}  // namespace

void NoteLayout(Core& core, const void* start, const FractalLayout& layout) {
  if (!core.observed() || layout.rows.size <= 0 || layout.columns.size <= 0) return;
  const ScopedApiDepth busy(core, kLibraryDepth);
  std::vector<PlacedMatrix>& matrices = MatricesOf(core);
  const auto* const first = static_cast<const uint8_t*>(start);
  std::erase_if(matrices, [&](const PlacedMatrix& old) { return old.start == first; });
  if (matrices.size() == kMostMatrices) matrices.erase(matrices.begin());
  matrices.push_back({first, layout});
  static_assert(sizeof(PlacedMatrix) == 56, "gdb_printers.py unpacks it");
  for (Core* member : MembersOf(core)) {
    member->matrices = matrices.data();
    member->matrix_count = std::ssize(matrices);
  }
}

const PlacedMatrix* MatrixAround(const Core& core, const void* address) {
  const std::vector<PlacedMatrix>& matrices = MatricesOf(core);
  const auto found = std::find_if(matrices.rbegin(), matrices.rend(), [&](const auto& matrix) {
    return address >= matrix.start && address < matrix.start + matrix.layout.bytes();
  });
  return found == matrices.rend() ? nullptr : &*found;
}

std::optional<MatrixElement> ElementAt(const PlacedMatrix& matrix, const void* address) {
  const FractalLayout& layout = matrix.layout;
  const int64_t offset =
      (static_cast<const uint8_t*>(address) - matrix.start) * 8 / layout.element_bits;
  for (int64_t row = 0; row < layout.rows.size; ++row) {
    const int64_t rest = offset - layout.rows.OffsetOf(row);
    for (int64_t column = 0; rest >= 0 && column < layout.columns.size; ++column) {
      if (layout.columns.OffsetOf(column) == rest) return MatrixElement{row, column};
    }
  }
  return std::nullopt;
}

}  // namespace asctwin::device
