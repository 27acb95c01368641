#include "checks/scalar_caches.h"

#include <algorithm>
#include <bit>

#include "asctwin/base/error.h"
#include "checks/gm_races.h"

namespace asctwin::checks {
namespace {

static_assert(arch::MostOfAny([](const arch::Generation& chip) {
                return chip.caches.scalar_line_bytes;
              }) <= 64);

uintptr_t LineBytes(const Core& core) { return core.chip->caches.scalar_line_bytes; }

uintptr_t AddressOf(const GmRegion& region, int64_t offset) {
  return reinterpret_cast<uintptr_t>(region.base) + offset;
}

// The bytes of [begin, end) that lie in the line.
uint64_t BytesIn(const Core& core, uintptr_t line, uintptr_t begin, uintptr_t end) {
  const uintptr_t first = std::max(begin, line), last = std::min(end, line + LineBytes(core));
  return first < last ? ~uint64_t{0} >> (64 - (last - first)) << (first - line) : 0;
}

std::string Actor(const Core& core) {
  return core.simt_thread >= 0 ? Concat("thread ", core.simt_thread) : Subject(core.site);
}

std::string CacheOf(int32_t owner, const Core& core) {
  return owner == core.number ? "this core's scalar cache"
                              : Concat(NameOf(core, owner), "'s scalar cache");
}

constexpr const char* kSeparateLines =
    "; give each writer whole lines, or write these values with DataCopyPad or WriteGmByPassDCache";

}  // namespace

bool ScalarCaches::IsWrittenBack(const Copy& copy, const Core& core, Pipe pipe) const {
  if (copy.cleaned == 0) return false;
  // A core's later instructions are issued after its clean.
  return copy.core == core.number ||
         ordering_.HappensBefore({copy.core, copy.cleaned, Pipe::kScalar, AccessKind::kWrite, {}},
                                 core, pipe);
}

std::string ScalarCaches::Describe(const Core& core, Lines::iterator line, Mask bytes,
                                   RawFinding& finding) const {
  const GmRegion& region = *line->second.region;
  const int64_t start = line->first - AddressOf(region, 0);
  const int first = std::countr_zero(bytes);
  return memory_.Describe(core, {Space::kGm, &region}, start + first,
                          start + first + std::countr_one(bytes >> first), finding);
}

ScalarCaches::Copy& ScalarCaches::CopyOf(Core& core, Lines::iterator line) {
  std::vector<Copy>& copies = line->second.copies;
  if (!cores_[core].lines.emplace(line->first, line).second) {
    return *std::ranges::find_if(
        copies, [&](const Copy& copy) { return copy.is_live && copy.core == core.number; });
  }
  Copy fresh{.core = core.number, .filled = core.site, .waits_at_fill = cores_[core].waits};
  const GmRegion& region = *line->second.region;
  const int64_t start = line->first - AddressOf(region, 0);
  history_->ForEachUnorderedWrite(core, region, std::max<int64_t>(start, 0),
                                  std::min<int64_t>(start + LineBytes(core), region.bytes),
                                  [&](const Stamp& write, int64_t begin, int64_t end) {
                                    fresh.outdated |=
                                        BytesIn(core, line->first, AddressOf(region, begin),
                                                AddressOf(region, end));
                                    fresh.outdated_by = write;
                                  });
  return copies.emplace_back(fresh);
}

void ScalarCaches::CheckRead(Core& core, const Access& access, Lines::iterator line, Mask bytes,
                             const Copy* own) {
  if (own != nullptr) bytes &= ~own->dirty;
  for (const Copy& copy : line->second.copies) {
    if ((copy.dirty & bytes) == 0 || IsWrittenBack(copy, core, access.pipe)) continue;
    if (!ordering_.HappensBefore(copy.written, core, access.pipe)) continue;
    RawFinding* finding = log_.Open(core, Fault::kStaleCache, copy.written.site, core.site);
    if (finding == nullptr) return;
    finding->AddNote(core.site,
                     Concat(Actor(core), " on ", NameOf(core, core.number), " reads them here"));
    finding->message = Concat(
        Subject(copy.written.site), " writes ", Describe(core, line, copy.dirty & bytes, *finding),
        ", which may still be only in ", NameOf(core, copy.core),
        "'s scalar cache when they are read; needs DataCacheCleanAndInvalid after this");
    return;
  }
  // With no wait since the copy was taken, the core is polling, and will look again.
  if (own == nullptr || (own->outdated & bytes) == 0 || own->waits_at_fill == cores_[core].waits)
    return;
  const Stamp& write = own->outdated_by;
  if (!ordering_.HappensBefore(write, core, Pipe::kScalar)) return;
  RawFinding* finding = log_.Open(core, Fault::kStaleCache, core.site, write.site);
  if (finding == nullptr) return;
  finding->AddNote(write.site, Concat(NameOf(core, write.core), " writes them here"));
  finding->AddNote(own->filled, "the line was cached here");
  finding->message =
      Concat(Actor(core), " reads ", Describe(core, line, own->outdated & bytes, *finding),
             ", of which the scalar cache may hold an older copy; needs DataCacheCleanAndInvalid "
             "before this");
}

void ScalarCaches::CheckWrite(Core& core, const Access& access, Lines::iterator line, Mask bytes,
                              Copy* own) {
  const Stamp stamp{core.number, ordering_.Now(core, access.pipe), access.pipe, access.kind,
                    core.site};
  ++writes_;
  bool has_met_one = false;
  for (Copy& copy : line->second.copies) {
    if (&copy == own) continue;
    if (copy.is_live) {
      copy.outdated |= bytes;
      copy.outdated_by = stamp;
    }
    if (copy.dirty == 0 || IsWrittenBack(copy, core, access.pipe)) continue;
    copy.is_reported = true;
    if (own != nullptr) own->is_reported = true;
    const bool is_race =
        (copy.dirty & bytes) != 0 && !ordering_.HappensBefore(copy.written, core, access.pipe);
    if (std::exchange(has_met_one, true) || is_race) continue;
    RawFinding* finding = log_.Open(core, Fault::kStaleCache, core.site, copy.written.site);
    if (finding == nullptr) continue;
    finding->AddNote(copy.written.site,
                     Concat(NameOf(core, copy.core), " writes to that line here"));
    finding->message =
        Concat(Actor(core), " on ", NameOf(core, core.number), " ", Verb(access.kind), " ",
               Describe(core, line, bytes, *finding), ", in a ", LineBytes(core),
               "-byte line that ", CacheOf(copy.core, core), " may write back over them",
               copy.core == core.number ? "; needs DataCacheCleanAndInvalid between these two"
                                        : kSeparateLines);
  }
  if (own == nullptr) return;
  own->dirty |= bytes;
  own->outdated &= ~bytes;
  own->written = stamp;
  has_dirty_copies_ = true;
}

void ScalarCaches::OnCachedAccess(Core& core, const Access& access) {
  const uintptr_t line_bytes = LineBytes(core);
  const uintptr_t begin = AddressOf(*access.region, access.offset), end = begin + access.bytes;
  std::pair<uintptr_t, uint64_t>& last_read = cores_[core].last_read;
  for (uintptr_t address = begin & -line_bytes; address < end; address += line_bytes) {
    if (!access.writes() && last_read == std::pair(address, writes_)) continue;
    const auto line = lines_.try_emplace(address, Line{access.region}).first;
    Copy& own = CopyOf(core, line);
    const Mask bytes = BytesIn(core, address, begin, end);
    if (access.writes()) {
      CheckWrite(core, access, line, bytes, &own);
    } else if (access.region->written) {
      CheckRead(core, access, line, bytes, &own);
    } else {
      last_read = {address, writes_};
    }
  }
}

void ScalarCaches::OnDirectAccess(Core& core, const Access& access) {
  const auto first_from = [&](int64_t offset) {
    return lines_.lower_bound(AddressOf(*access.region, offset) & -LineBytes(core));
  };
  const auto first = first_from(access.offset);
  if (first == lines_.end() || first->first >= AddressOf(*access.region, access.end())) return;
  access.ForEachRun([&](int64_t begin_offset, int64_t end_offset) {
    const uintptr_t begin = AddressOf(*access.region, begin_offset),
                    end = AddressOf(*access.region, end_offset);
    for (auto line = first_from(begin_offset); line != lines_.end() && line->first < end; ++line) {
      if (line->second.region != access.region) continue;
      const Mask bytes = BytesIn(core, line->first, begin, end);
      access.writes() ? CheckWrite(core, access, line, bytes, nullptr)
                      : CheckRead(core, access, line, bytes, nullptr);
    }
  });
}

void ScalarCaches::Drop(Core& core, Lines::iterator line, Epoch cleaned) {
  std::vector<Copy>& copies = line->second.copies;
  const auto own = std::ranges::find_if(
      copies, [&](const Copy& copy) { return copy.is_live && copy.core == core.number; });
  if (own->dirty == 0) {
    copies.erase(own);
    if (copies.empty()) lines_.erase(line);
    return;
  }
  if (cleaned == 0 && !core.cleans_cache_at_end) {
    if (RawFinding* finding = log_.Open(core, Fault::kStaleCache, own->written.site)) {
      finding->message =
          Concat(Subject(own->written.site), " writes ", Describe(core, line, own->dirty, *finding),
                 ", which are lost: this build does not clean the scalar cache when the kernel "
                 "ends; needs DataCacheCleanAndInvalid after this");
    }
  } else if (own->outdated != 0 && !own->is_reported) {
    const Stamp& write = own->outdated_by;
    if (RawFinding* finding = log_.Open(core, Fault::kStaleCache, own->written.site, write.site)) {
      finding->AddNote(write.site, Concat(NameOf(core, write.core), " writes them here"));
      finding->AddNote(own->filled, "the line was cached here");
      finding->message = Concat(Subject(own->written.site), " writes to a cached ", LineBytes(core),
                                "-byte line, whose write-back may put older data in ",
                                Describe(core, line, own->outdated, *finding), kSeparateLines);
    }
  }
  own->is_live = false;
  own->cleaned = cleaned;
  // Forgetting a write-back can only hide a finding. The newest are the likeliest to be unordered.
  constexpr size_t kMostCopies = 8;
  if (copies.size() > kMostCopies) copies.erase(std::ranges::find(copies, false, &Copy::is_live));
}

void ScalarCaches::OnScalarCacheClean(Core& core, const void* address) {
  State& state = cores_[core];
  state.last_read = {};
  const Epoch now = ordering_.Now(core, Pipe::kScalar);
  if (address == nullptr) {
    for (const auto& [start, line] : std::exchange(state.lines, {})) Drop(core, line, now);
  } else if (const auto held =
                 state.lines.extract(reinterpret_cast<uintptr_t>(address) & -LineBytes(core))) {
    Drop(core, held.mapped(), now);
  }
}

void ScalarCaches::OnCoreEnd(Core& core) {
  for (const auto& [start, line] : std::exchange(cores_[core].lines, {})) Drop(core, line, 0);
}

}  // namespace asctwin::checks
