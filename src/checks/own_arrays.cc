#include "checks/own_arrays.h"

#include <cstring>

#include "asctwin/base/error.h"
#include "asctwin/device/thread_memory.h"

namespace asctwin::checks {
namespace {

using device::kUnwrittenWord;

// The pattern itself, a float's negation of it, or an integer sum that started from it. That leaves
// out the usual NaN and INT32_MAX, which kernels store on purpose.
bool ComesFromPattern(uint32_t word) {
  constexpr uint32_t kSign = 1U << 31;
  constexpr uint32_t kLargestSum = 1 << 18;
  return word == (kUnwrittenWord | kSign) ||
         word - (kUnwrittenWord - kLargestSum) <= 2 * kLargestSum;
}

bool HoldsPattern(StoreWatch::Bytes value) {
  uint32_t word = 0;
  if (value.size() == sizeof(uint16_t)) {
    std::memcpy(&word, value.data(), value.size());
    // The device's conversions make every NaN this one.
    constexpr uint32_t kNarrowNan = 0x7FFF;
    return word == kNarrowNan || (word & kNarrowNan) == (kUnwrittenWord & kNarrowNan);
  }
  for (; value.size() >= sizeof word; value = value.subspan(sizeof word)) {
    std::memcpy(&word, value.data(), sizeof word);
    if (ComesFromPattern(word)) return true;
  }
  return false;
}

}  // namespace

void OwnArrays::OnUnwrittenArrayRead(Core& core) {
  suspects_[core][core.simt_thread] = core.site;
  has_suspects_ = true;
  stores_.AskForEveryStore();
}

void OwnArrays::OnVectorScopeEdge(Core& core) {
  if (has_suspects_) suspects_[core].erase(suspects_[core].lower_bound(0), suspects_[core].end());
}

void OwnArrays::WatchIfSuspect(Core& core, const Access& store) {
  const auto suspect = suspects_[core].find(core.simt_thread);
  if (suspect == suspects_[core].end()) return;
  const auto judge = [this, &core, store, site = core.site, thread = suspect->first,
                      read = suspect->second](StoreWatch::Bytes before, StoreWatch::Bytes after) {
    if (!HoldsPattern(after) || (store.kind == AccessKind::kAtomic && HoldsPattern(before))) return;
    // From UB it is followed like any other uninitialized data.
    if (!store.in_gm()) {
      std::memset(device::LocalShadow(store.address), device::kPoison, store.bytes);
      return;
    }
    RawFinding* finding = stores_.Open(core, Fault::kUninitialized, site, {}, Severity::kError);
    if (finding == nullptr) return;
    finding->AddNote(read, "the array was read here");
    finding->message =
        Concat(thread < 0 ? Subject(site) : Concat("thread ", thread), " ", Verb(store.kind), " ",
               memory_.Describe(core, MemoryOf(store), store.offset, store.end(), *finding),
               " with a value from a local array that was never written there");
  };
  stores_.Watch(core, store, judge);
}

}  // namespace asctwin::checks
