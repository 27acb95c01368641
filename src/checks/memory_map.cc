#include "checks/memory_map.h"

#include <algorithm>

#include "asctwin/base/arithmetic.h"
#include "asctwin/base/error.h"
#include "asctwin/device/fractal_layout.h"

namespace asctwin::checks {
namespace {

using device::BufferKind;

const char* Noun(const LocalBuffer& buffer) {
  static constexpr const char* kNouns[] = {"queue buffer", "TBuf", "tensor", "array"};
  if (buffer.kind == BufferKind::kArray && buffer.space == Space::kUb) return "__ubuf__ array";
  return kNouns[static_cast<int>(buffer.kind)];
}

std::string PlaceInMatrix(const Core& core, const void* address) {
  const device::PlacedMatrix* matrix = device::MatrixAround(core, address);
  if (matrix == nullptr) return "";
  const device::FractalLayout& layout = matrix->layout;
  const auto element = ElementAt(*matrix, address);
  return Concat(
      " (from ", element ? Concat("row ", element->row, ", column ", element->column) : "padding",
      " of a ", layout.rows.size, " x ", layout.columns.size, " ", layout.name, " matrix)");
}

}  // namespace

void MemoryMap::BeginCore(const Core& core) {
  for (SpaceMap& map : cores_.Begin(core)) {
    for (const auto& [key, buffer] : map.buffers) {
      std::fill(map.owners.begin() + buffer.begin / kUbBlockBytes,
                map.owners.begin() + CeilDiv(buffer.end, kUbBlockBytes), nullptr);
    }
    map.buffers.clear();
  }
}

void MemoryMap::Paint(SpaceMap& map, LocalBuffer& buffer) {
  const auto first = map.owners.begin() + buffer.begin / kUbBlockBytes;
  const auto last = map.owners.begin() + CeilDiv(buffer.end, kUbBlockBytes);
  if (first == last || (*first == &buffer && last[-1] == &buffer)) return;
  // A view inside a larger static tensor does not narrow what raw pointers to that one may reach.
  const bool is_view = buffer.kind == BufferKind::kTensor && *first != nullptr &&
                       (*first)->begin <= buffer.begin && (*first)->end >= buffer.end;
  if (is_view) {
    (*first)->address_taken = true;
  } else {
    for (auto owner = first; owner != last; ++owner) {
      if (*owner != nullptr && *owner != &buffer) (*owner)->is_overlaid = true;
      *owner = &buffer;
    }
  }
}

LocalBuffer& MemoryMap::Place(const Core& core, BufferKind kind, const device::Origin& origin) {
  const Space space = SpaceOf(core, origin.base);
  const device::LocalMemory& memory = core.memory(space);
  SpaceMap& map = Of(core, space);
  map.owners.resize(std::max<size_t>(map.owners.size(), CeilDiv(memory.bytes, kUbBlockBytes)));
  const int64_t begin = memory.OffsetOf(origin.base);
  // Copies fill whole 32-byte blocks, so a tensor has the rest of its last one.
  const int64_t end = begin + origin.bytes;
  const int64_t usable_end =
      kind == BufferKind::kArray ? end : std::min(RoundUp(end, kUbBlockBytes), memory.bytes);
  const LocalBuffer fresh{
      kind, space, begin, usable_end, core.site, nullptr, kind == BufferKind::kArray};
  const auto [entry, is_new] = map.buffers.try_emplace({begin, origin.bytes}, fresh);
  if (!is_new && kind != BufferKind::kTensor) entry->second = fresh;
  Paint(map, entry->second);
  return entry->second;
}

LocalBuffer* MemoryMap::Claim(const Core& core, const device::Origin& origin) {
  const Space space = SpaceOf(core, origin.base);
  if (space == Space::kGm) return nullptr;
  SpaceMap& map = Of(core, space);
  const auto entry = map.buffers.find({core.memory(space).OffsetOf(origin.base), origin.bytes});
  if (entry == map.buffers.end()) return nullptr;
  Paint(map, entry->second);
  return &entry->second;
}

std::string MemoryMap::Describe(const LocalBuffer& buffer, int64_t begin, int64_t end,
                                RawFinding& finding) {
  finding.bytes = {buffer.space, buffer.begin, buffer.end - buffer.begin, begin - buffer.begin,
                   end - buffer.begin};
  return Concat("bytes [", begin - buffer.begin, ", ", end - buffer.begin, ") of the ",
                buffer.end - buffer.begin, "-byte ",
                finding.NoteBuffer(buffer.placed, Noun(buffer)), " at ", SpaceName(buffer.space),
                " offset ", buffer.begin);
}

std::string MemoryMap::Describe(const Core& core, Memory memory, int64_t begin, int64_t end,
                                RawFinding& finding) const {
  if (memory.space == Space::kGm) {
    finding.bytes = {Space::kGm, static_cast<int64_t>(memory.region->index), memory.region->bytes,
                     begin, end};
    const char* const name = memory.region->name;
    return Concat("bytes [", begin, ", ", end, ") of the ", memory.region->bytes, "-byte GM ",
                  name != nullptr ? Concat("argument '", name, "'") : "allocation");
  }
  const LocalBuffer* buffer = BufferAt(core, memory.space, begin);
  return (buffer != nullptr ? Describe(*buffer, begin, end, finding)
                            : Concat(SpaceName(memory.space), " bytes [", begin, ", ", end, ")")) +
         PlaceInMatrix(core, core.memory(memory.space).base + begin);
}

const char* Subject(const Site& site) {
  return site.function != nullptr ? site.function : "a raw pointer access";
}

const char* Verb(AccessKind kind) {
  return kind == AccessKind::kRead    ? "reads"
         : kind == AccessKind::kWrite ? "writes"
                                      : "atomically updates";
}

}  // namespace asctwin::checks
