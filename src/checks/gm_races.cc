#include "checks/gm_races.h"

#include <algorithm>
#include <span>
#include <utility>

#include "asctwin/base/error.h"

namespace asctwin::checks {

GmRaces::GmRaces(const CheckContext& context)
    : Check(context), ordering_(context.ordering), hazards_(context), flags_(context) {}

void GmRaces::OnCoreBegin(Core& core) {
  caches_.Begin(core) = {};
  flags_.OnCoreBegin(core);
}

void GmRaces::OnCopied(Core& core, const Access* to, const Access* from) {
  if (to != nullptr && from != nullptr && from->in_gm()) flags_.OnCopied(core, *to, *from);
  if (to == nullptr || !to->in_gm() || overwrites_.empty()) return;
  const auto* target = static_cast<const uint8_t*>(to->address);
  JudgeOverwrites([&](const uint8_t* old) -> const uint8_t* {
    if (from == nullptr) return nullptr;
    const int64_t run = to->pitch == 0 ? 0 : std::min((old - target) / to->pitch, to->count - 1);
    return static_cast<const uint8_t*>(from->address) + run * (from->pitch - to->pitch) +
           (old - target);
  });
}

void GmRaces::JudgeOverwrites(FunctionRef<const uint8_t*(const uint8_t*)> new_bytes) {
  for (const Overwrite& overwrite : std::exchange(overwrites_, {})) {
    const bool is_same = std::ranges::all_of(overwrite.stretches, [&](const auto& stretch) {
      const uint8_t* bytes = new_bytes(stretch.address);
      return bytes != nullptr &&
             std::ranges::equal(stretch.before, std::span(bytes, stretch.before.size()));
    });
    log_.Withdraw(is_same ? overwrite.as_error : overwrite.as_warning);
  }
}

void GmRaces::OnFence(Core& core) {
  if (core.simt_thread >= 0) return;
  ScalarCache& cache = caches_[core];
  if (std::exchange(cache.dirty, false)) ordering_.OnWriteBack(core);
  cache.just_invalidated = true;
}

void GmRaces::FollowScalarCache(const Core& core, const Access& access) {
  const bool is_scalar = access.pipe == Pipe::kScalar;
  if (is_scalar && !access.writes()) return;
  ScalarCache& cache = caches_[core];
  cache.dirty |= is_scalar;
  cache.just_invalidated = false;
}

GmRaces::ThreadRole GmRaces::RoleOf(const Core& core, const Access& access) const {
  if (core.simt_thread < 0) return ThreadRole::kNone;
  if (!access.writes()) {
    return access.path == device::CachePath::kBypass ? ThreadRole::kUncachedRead
                                                     : ThreadRole::kCachedRead;
  }
  const bool raises =
      access.signals && access.kind == AccessKind::kWrite && ordering_.IsFenced(core);
  return raises ? ThreadRole::kRaisesFlag : ThreadRole::kNone;
}

bool GmRaces::SeesThreadFlag(Core& core, const Access& read) {
  const GmStamp* flag = nullptr;
  const auto look = [&](const GmStamp& write, int64_t, int64_t) {
    if (write.role != ThreadRole::kRaisesFlag) return;
    if (!ordering_.HappensBefore(write, core, Pipe::kVector)) flag = &write;
  };
  ForEachWrite(*read.region, read.offset, read.end(), look);
  if (flag != nullptr && RoleOf(core, read) == ThreadRole::kCachedRead) {
    ReportCoreRace(core, read, *flag, read.offset, read.end());
  }
  return flag != nullptr;
}

uint32_t GmRaces::StampNumber(const Core& core, const Access& access) {
  const Epoch epoch = ordering_.Now(core, access.pipe);
  const size_t line = SiteHash(core.site, recent_stamps_.size()) ^ access.writes();
  const GmStamp& last = stamps_[recent_stamps_[line]];
  const bool may_poll = MayPoll(core, access);
  const ThreadRole role = RoleOf(core, access);
  if (last.epoch != epoch || last.site.return_address != core.site.return_address ||
      last.kind != access.kind || last.pipe != access.pipe || last.may_poll != may_poll ||
      last.role != role) {
    recent_stamps_[line] = stamps_.size();
    stamps_.push_back({{core.number, epoch, access.pipe, access.kind, core.site}, may_poll, role});
  }
  return recent_stamps_[line];
}

void GmRaces::Defer(const Core& core, const Access& access) {
  std::vector<EarlyRead>& reads = regions_[*access.region].early_reads;
  const uint32_t stamp = StampNumber(core, access);
  access.ForEachRun([&](int64_t begin, int64_t end) {
    if (!reads.empty() && reads.back().stamp == stamp && reads.back().end == begin) {
      reads.back().end = end;
    } else {
      reads.push_back({begin, end, stamp});
    }
  });
}

void GmRaces::CheckAccess(Core& core, const Access& access) {
  History& history = regions_[*access.region];
  if (!history.early_reads.empty()) {
    for (const EarlyRead& read : std::exchange(history.early_reads, {})) {
      Record(core, *access.region, AccessKind::kRead, read.stamp, read.begin, read.end);
    }
  }
  for (const AccessKind kind : {AccessKind::kWrite, AccessKind::kAtomic, AccessKind::kRead}) {
    const ByteMap& earlier = history.stamps[static_cast<int>(kind)];
    if (!earlier.allocated() || !Conflicts(access, kind)) continue;
    access.ForEachRun(
        [&](int64_t begin, int64_t end) { Compare(core, access, earlier, begin, end); });
  }
  if (!IsRemembered(access)) return;
  const uint32_t stamp = StampNumber(core, access);
  access.ForEachRun([&](int64_t begin, int64_t end) {
    Record(core, *access.region, RaceKind(access), stamp, begin, end);
  });
}

void GmRaces::Compare(Core& core, const Access& access, const ByteMap& earlier, int64_t begin,
                      int64_t end) {
  const auto* base = static_cast<const uint8_t*>(access.address) - access.offset;
  const auto is_unordered = [&](uint32_t stamp, int64_t offset) {
    return !ordering_.HappensBefore(stamps_[stamp], core, access.pipe) &&
           !flags_.Explains(core, stamps_[stamp], base + offset);
  };
  // The first stretch that one unordered access touched.
  uint32_t rival = 0;
  int64_t rival_begin = 0, rival_end = 0;
  earlier.Read(begin, end, [&](uint32_t stamp, int64_t part_begin, int64_t part_end) {
    if (stamp == 0) return;
    if (rival == 0 && is_unordered(stamp, part_begin)) {
      rival = stamp;
      rival_begin = rival_end = part_begin;
    }
    if (stamp == rival && part_begin == rival_end) rival_end = part_end;
  });
  if (rival == 0) return;
  const GmStamp& other = stamps_[rival];
  if (other.core == core.number) {
    hazards_.Report(core, other, {other.core, 0, access.pipe, access.kind, core.site},
                    MemoryOf(access), rival_begin, rival_end);
    return flags_.OnRace(core, access);
  }
  if (other.role == ThreadRole::kUncachedRead && RoleOf(core, access) == ThreadRole::kRaisesFlag) {
    return;
  }
  if (MayPoll(core, access)) {
    ordering_.OnPolled(core, other.core, {});
    flags_.Acquire(core, access);
  }
  ReportCoreRace(core, access, other, rival_begin, rival_end);
  flags_.OnRace(core, access);
  if (access.kind != AccessKind::kWrite || other.kind != AccessKind::kWrite) return;
  const size_t as_error = log_.last_opened();
  ReportSameValue(core, access, other, rival_begin, rival_end);
  Overwrite& overwrite = overwrites_.emplace_back(Overwrite{as_error, log_.last_opened(), {}});
  earlier.Read(begin, end, [&](uint32_t stamp, int64_t part_begin, int64_t part_end) {
    if (stamp == 0 || !is_unordered(stamp, part_begin)) return;
    overwrite.stretches.push_back({base + part_begin, {base + part_begin, base + part_end}});
  });
}

void GmRaces::Record(const Core& core, const GmRegion& region, AccessKind kind, uint32_t number,
                     int64_t begin, int64_t end) {
  const Stamp& stamp = stamps_[number];
  ByteMap& map = regions_[region].stamps[static_cast<int>(kind)];
  map.Allocate(region.bytes);
  if (kind == AccessKind::kWrite) {
    return map.Write(begin, end, [number](uint32_t) { return number; });
  }
  // Many cores may read a byte, or update it atomically, and it remembers one. Keep another core's
  // access while it can still race with this core's later ones.
  map.Write(begin, end, [&](uint32_t old) {
    const bool keep = old != 0 && stamps_[old].core != stamp.core &&
                      !ordering_.HappensBefore(stamps_[old], core, stamp.pipe);
    return keep ? old : number;
  });
}

void GmRaces::ReportCoreRace(Core& core, const Access& access, const GmStamp& earlier,
                             int64_t begin, int64_t end) {
  const auto [first_role, second_role] = std::minmax({earlier.role, RoleOf(core, access)});
  const bool may_be_flag =
      earlier.may_poll || MayPoll(core, access) ||
      (first_role == ThreadRole::kRaisesFlag && second_role == ThreadRole::kCachedRead);
  RawFinding* finding = log_.Open(core, Fault::kCoreRace, core.site, earlier.site,
                                  may_be_flag ? Severity::kWarning : Severity::kError);
  if (finding == nullptr) return;
  finding->AddNote(earlier.site,
                   Concat(NameOf(core, earlier.core), " ", Verb(earlier.kind), " them here"));
  const bool both_write = access.kind == AccessKind::kWrite && earlier.kind == AccessKind::kWrite;
  const int64_t first_in_block = core.id.block * core.group.size();
  const bool is_partner = core.group.is_mixed() && earlier.core >= first_in_block &&
                          earlier.core < first_in_block + core.group.size();
  const std::string wait = is_partner ? CrossCoreRemedy(earlier.pipe, access.pipe) : "SyncAll";
  finding->message = Concat(
      NameOf(core, core.number), " ", Verb(access.kind), " ",
      memory_.Describe(core, MemoryOf(access), begin, end, *finding), ", which ",
      NameOf(core, earlier.core), " ", Verb(earlier.kind), " in no fixed order with it; needs ",
      both_write ? "separate ranges, atomics, or " : "", wait, " between these two",
      may_be_flag ? ", unless the read is in a loop that waits for this value" : "");
}

void GmRaces::ReportSameValue(Core& core, const Access& access, const GmStamp& earlier,
                              int64_t begin, int64_t end) {
  RawFinding* finding =
      log_.Open(core, Fault::kCoreRace, core.site, earlier.site, Severity::kWarning);
  if (finding == nullptr) return;
  finding->AddNote(earlier.site, Concat(NameOf(core, earlier.core), " writes them here"));
  finding->message = Concat(NameOf(core, core.number), " writes ",
                            memory_.Describe(core, MemoryOf(access), begin, end, *finding),
                            ", which ", NameOf(core, earlier.core),
                            " writes in no fixed order with it; both write the same values");
}

}  // namespace asctwin::checks
