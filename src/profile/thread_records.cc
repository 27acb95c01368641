#include "profile/thread_records.h"

#include <algorithm>
#include <utility>

namespace asctwin::profile {
namespace {

constexpr int kRecentSectorBits = 13;

}  // namespace

SiteRecord& ThreadRecords::Use(const device::Site& site, device::AccessKind kind, bool in_gm) {
  const auto [entry, is_new] = records_.try_emplace({site.return_address, kind, in_gm});
  SiteRecord& record = entry->second;
  if (is_new) {
    record.number = records_.size();
    record.return_address = site.return_address;
    record.line = lines_.Find(site, Pipe::kVector, CoreKind::kVector);
    record.kind = kind;
    record.in_gm = in_gm;
    lines_[record.line].is_of_threads = true;
  }
  if (!std::exchange(record.is_in_use, true)) in_use_.push_back(&record);
  return record;
}

SiteRecord& ThreadRecords::RecordOf(const device::Site& site, const device::Access& value) {
  SiteRecord& record = Use(site, value.kind, value.in_gm());
  if (record.positions != nullptr) return record;
  record.positions = std::make_unique_for_overwrite<SiteRecord::Positions>();
  record.skips_cache = value.signals || value.path == device::CachePath::kBypass;
  record.bytes = value.bytes;
  recent_sectors_.resize(1 << kRecentSectorBits);
  return record;
}

SiteRecord& ThreadRecords::RecordOf(const void* return_address,
                                    device::ThreadArithmetic arithmetic) {
  SiteRecord& record =
      Use({return_address, "arithmetic"}, device::AccessKind::kRead, /*in_gm=*/false);
  record.arithmetic = arithmetic;
  return record;
}

[[gnu::always_inline]] inline void ThreadRecords::Note(SiteRecord& record,
                                                       const device::Access& like, int thread,
                                                       int64_t offset) {
  const uint32_t position = record.in_gm ? GmPosition(*like.region, offset) : offset;
  const uint32_t request = record.counts[thread]++;
  if (request < SiteRecord::kAccessesKept) (*record.positions)[request][thread] = position;
  if (!record.in_gm) return;
  const uint32_t sector =
      position / arch::kL2SectorBytes * 4 + static_cast<uint32_t>(record.kind) + 1;
  if (std::exchange(recent_sectors_[sector * 0x9E3779B1 >> (32 - kRecentSectorBits)], sector) !=
      sector)
    record.l2_misses[thread / kLanes] += memory_.AddValue(like, offset, traffic_);
}

void ThreadRecords::AddValue(int thread, const device::Site& site, const device::Access& value) {
  Note(RecordOf(site, value), value, thread, value.offset);
}

void ThreadRecords::AddValues(std::span<const device::ValueSource> sources,
                              std::span<const device::BatchedValue> values) {
  std::array<SiteRecord*, device::ThreadBatch::kMostWindows> records;
  std::ranges::transform(sources, records.begin(), [&](const device::ValueSource& source) {
    return source.count == 0 ? nullptr : &RecordOf(source.site, source.first);
  });
  for (const device::BatchedValue value : values) {
    Note(*records[value.source], sources[value.source].first, value.thread, value.offset);
  }
}

std::span<SiteRecord* const> ThreadRecords::Sorted() {
  std::ranges::sort(in_use_, {}, &SiteRecord::number);
  return in_use_;
}

bool ThreadRecords::reaches_gm() const { return std::ranges::any_of(in_use_, &SiteRecord::in_gm); }

void ThreadRecords::Clear(int threads) {
  for (SiteRecord* record : in_use_) {
    record->is_in_use = false;
    std::fill_n(record->counts.begin(), threads, 0);
    record->l2_misses = {};
  }
  in_use_.clear();
  traffic_ = {};
}

}  // namespace asctwin::profile
