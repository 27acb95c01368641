#include "checks/membars.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "asctwin/base/arithmetic.h"
#include "asctwin/base/error.h"

namespace asctwin::checks {
namespace {

enum Side { kVectorLoad, kVectorStore, kScalarLoad, kScalarStore, kSides };
static_assert(device::kVectorLoads == 1 << kVectorLoad &&
              device::kScalarStores == 1 << kScalarStore);

constexpr const char* kSideNames[kSides] = {"VEC_LOAD", "VEC_STORE", "SCALAR_LOAD", "SCALAR_STORE"};

bool IsStore(int side) { return side == kVectorStore || side == kScalarStore; }

}  // namespace

void Membars::OnMemoryBarrier(Core&, unsigned earlier, unsigned later) {
  for (int first = 0; first < kSides; ++first) {
    for (int second = 0; second < kSides; ++second) {
      if ((earlier >> first & later >> second & 1) != 0) barriers_[first][second] = serial_;
    }
  }
  // Waiting for stores also waits for the loads that fed them, and holding back loads also holds
  // back the stores that they feed.
  if ((earlier & device::kVectorStores) == 0) return;
  barriers_[kVectorLoad][kVectorStore] = barriers_[kVectorStore][kVectorStore] = serial_;
}

bool Membars::AllowsBatch(const LocalBuffer& buffer, const Access& access) const {
  const LatestAccesses& latest = buffer.latest;
  const int side = access.writes() ? kVectorStore : kVectorLoad;
  const auto is_behind = [&](uint64_t serial, int earlier) {
    return serial <= std::max(scope_start_, barriers_[earlier][side]);
  };
  if (latest.scalar > scope_start_) return false;
  if (!access.writes()) return is_behind(latest.store, kVectorStore);
  return is_behind(latest.load, kVectorLoad) && is_behind(latest.other_store, kVectorStore);
}

bool Membars::IsOrdered(uint64_t serial, const Entry& later) const {
  const Entry& earlier = entries_[serial % kWindow];
  if (earlier.reg == later.reg || serial <= barriers_[earlier.side][later.side]) return true;
  return IsStore(later.side) && (earlier.loads & later.loads) != 0;
}

void Membars::Compare(Core& core, const History& history, const BlockSpan& span,
                      const Entry& later) {
  const uint64_t horizon = std::max(scope_start_, serial_ - std::min(serial_, kWindow));
  if (history.latest <= horizon) return;
  for (int64_t block = span.first; block <= span.last; ++block) {
    const Cell& cell = history.cells[block];
    if (cell.serial <= horizon) continue;
    const uint32_t shared = cell.mask & span.MaskOf(block);
    if (shared == 0 || IsOrdered(cell.serial, later)) continue;
    return Report(core, entries_[cell.serial % kWindow], later,
                  block * kUbBlockBytes + std::countr_zero(shared),
                  block * kUbBlockBytes + std::bit_width(shared));
  }
}

void Membars::CheckAccess(Core& core, const Access& access, const void* reg, uint64_t loads) {
  if (serial_ == 0) {
    entries_.Allocate(kWindow);
    loads_.cells.Allocate(CeilDiv(core.ub().bytes, kUbBlockBytes));
    stores_.cells.Allocate(CeilDiv(core.ub().bytes, kUbBlockBytes));
  }
  const Entry entry{core.site, reg, loads,
                    (reg == nullptr ? kScalarLoad : kVectorLoad) + access.writes()};
  const BlockSpan span(access.offset, access.sure_end());
  Compare(core, stores_, span, entry);
  if (access.writes()) Compare(core, loads_, span, entry);

  History& history = access.writes() ? stores_ : loads_;
  history.latest = ++serial_;
  entries_[serial_ % kWindow] = entry;
  if (LocalBuffer* buffer = memory_.BufferAt(core, access.space, access.offset)) {
    LatestAccesses& latest = buffer->latest;
    if (entry.side == kVectorStore && std::exchange(latest.store_reg, reg) != reg) {
      latest.other_store = latest.store;
    }
    (reg == nullptr ? latest.scalar : access.writes() ? latest.store : latest.load) = serial_;
  }
  for (int64_t block = span.first; block <= span.last; ++block) {
    Cell& cell = history.cells[block];
    uint32_t mask = span.MaskOf(block);
    // A loop that fills a block piece by piece counts as one access.
    if (mask != kWholeBlock && access.writes() && serial_ - cell.serial < kWindow &&
        cell.serial > std::max(scope_start_, barriers_[entry.side][kVectorLoad]) &&
        entries_[cell.serial % kWindow].site.return_address == entry.site.return_address) {
      mask |= cell.mask;
    }
    cell = {serial_, mask};
  }
}

void Membars::Report(Core& core, const Entry& earlier, const Entry& later, int64_t begin,
                     int64_t end) {
  RawFinding* finding = log_.Open(core, Fault::kMissingMembar, later.site, earlier.site);
  if (finding == nullptr) return;
  const auto verb = [](const Entry& entry) { return IsStore(entry.side) ? " writes " : " reads "; };
  finding->AddNote(earlier.site, Concat(Subject(earlier.site), verb(earlier), "them here"));
  finding->message = Concat(
      Subject(later.site), verb(later), memory_.Describe(core, {Space::kUb}, begin, end, *finding),
      ", and may overtake an earlier ", IsStore(earlier.side) ? "store" : "load",
      " through another register; needs LocalMemBar<", kSideNames[earlier.side], ", ",
      kSideNames[later.side], "> between these two");
}

}  // namespace asctwin::checks
