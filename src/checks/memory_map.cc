#include "checks/memory_map.h"

#include <algorithm>

#include "asctwin/base/arithmetic.h"
#include "asctwin/base/error.h"

namespace asctwin::checks {
namespace {

using device::BufferKind;

uintptr_t Begin(const device::GmAllocation& allocation) {
  return reinterpret_cast<uintptr_t>(allocation.base);
}

const char* Noun(BufferKind kind) {
  static constexpr const char* kNouns[] = {"queue buffer", "TBuf", "tensor", "__ubuf__ array"};
  return kNouns[static_cast<int>(kind)];
}

}  // namespace

MemoryMap::MemoryMap() {
  std::vector<device::GmAllocation> allocations = device::ListGm();
  std::ranges::sort(allocations, {}, Begin);
  for (const device::GmAllocation& next : allocations) {
    GmRegion* last = regions_.empty() ? nullptr : &regions_.back();
    if (last == nullptr || Begin(next) >= Begin(*last) + last->bytes) {
      regions_.push_back({next, regions_.size()});
      continue;
    }
    // Views of one host array share their history.
    last->bytes = std::max<int64_t>(last->bytes, Begin(next) - Begin(*last) + next.bytes);
    if (next.contents != last->contents) last->contents = device::GmContents::kInitialized;
  }
}

GmRegion* MemoryMap::RegionAt(const void* pointer) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  const auto slack = [](const GmRegion& region) {
    return region.owned ? device::kGmSlackBytes : 0;
  };
  const auto after = std::ranges::upper_bound(
      regions_, address, {}, [&](const GmRegion& region) { return Begin(region) - slack(region); });
  if (after == regions_.begin()) return nullptr;
  GmRegion& region = after[-1];
  return address < Begin(region) + region.bytes + slack(region) ? &region : nullptr;
}

void MemoryMap::BeginCore(const Core& core) {
  CoreMap& map = cores_.Begin(core);
  map.owners.resize(CeilDiv(core.ub_bytes, kUbBlockBytes));
  for (const auto& [key, buffer] : map.buffers) {
    std::fill(map.owners.begin() + buffer.begin / kUbBlockBytes,
              map.owners.begin() + CeilDiv(buffer.end, kUbBlockBytes), nullptr);
  }
  map.buffers.clear();
}

void MemoryMap::Paint(CoreMap& map, UbBuffer& buffer) {
  const auto first = map.owners.begin() + buffer.begin / kUbBlockBytes;
  const auto last = map.owners.begin() + CeilDiv(buffer.end, kUbBlockBytes);
  if (first == last || (*first == &buffer && last[-1] == &buffer)) return;
  // A view inside a larger static tensor does not narrow what raw pointers to that one may reach.
  const bool is_view = buffer.kind == BufferKind::kTensor && *first != nullptr &&
                       (*first)->begin <= buffer.begin && (*first)->end >= buffer.end;
  if (is_view) {
    (*first)->address_taken = true;
  } else {
    std::fill(first, last, &buffer);
  }
}

UbBuffer& MemoryMap::Place(const Core& core, BufferKind kind, const device::Origin& origin) {
  CoreMap& map = cores_[core];
  const int64_t begin = origin.base - core.ub;
  // Copies fill whole 32-byte blocks, so a tensor has the rest of its last one.
  const int64_t end = begin + origin.bytes;
  const int64_t usable_end =
      kind == BufferKind::kArray ? end : std::min(RoundUp(end, kUbBlockBytes), core.ub_bytes);
  const UbBuffer fresh{kind, begin, usable_end, core.site, nullptr, kind == BufferKind::kArray};
  const auto [entry, is_new] = map.buffers.try_emplace({begin, origin.bytes}, fresh);
  if (!is_new && kind != BufferKind::kTensor) entry->second = fresh;
  Paint(map, entry->second);
  return entry->second;
}

UbBuffer* MemoryMap::Claim(const Core& core, const device::Origin& origin) {
  CoreMap& map = cores_[core];
  const auto entry = map.buffers.find({origin.base - core.ub, origin.bytes});
  if (entry == map.buffers.end()) return nullptr;
  Paint(map, entry->second);
  return &entry->second;
}

std::string MemoryMap::Describe(const UbBuffer& buffer, int64_t begin, int64_t end,
                                RawFinding& finding) {
  finding.AddNote(buffer.placed, Concat("the ", Noun(buffer.kind), " was set up here"));
  return Concat("bytes [", begin - buffer.begin, ", ", end - buffer.begin, ") of the ",
                buffer.end - buffer.begin, "-byte ", Noun(buffer.kind), " at UB offset ",
                buffer.begin);
}

std::string MemoryMap::Describe(const Core& core, const GmRegion* gm, int64_t begin, int64_t end,
                                RawFinding& finding) const {
  if (gm != nullptr) {
    return Concat("bytes [", begin, ", ", end, ") of the ", gm->bytes, "-byte GM allocation at ",
                  static_cast<const void*>(gm->base));
  }
  if (const UbBuffer* buffer = BufferAt(core, begin)) return Describe(*buffer, begin, end, finding);
  return Concat("UB bytes [", begin, ", ", end, ")");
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
