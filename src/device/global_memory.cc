#include "asctwin/device/global_memory.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <new>

#include "asctwin/base/error.h"
#include "asctwin/device/mapping.h"
#include "device/global_memory_internals.h"

namespace asctwin::device {
namespace {

constexpr int64_t kGuardBytes = 1 << 20;
constexpr int64_t kMaxAllocationBytes = int64_t{1} << 46;

std::atomic<uint64_t> unobserved_launches{0};

struct Entry {
  GmAllocation Describe() const {
    GmAllocation now = allocation;
    if (launches_before != unobserved_launches) now.contents = GmContents::kInitialized;
    return now;
  }

  GmAllocation allocation;
  uint64_t launches_before = unobserved_launches;
};

struct OwnedEntry : Entry {
  explicit OwnedEntry(int64_t bytes) : mapping(bytes + 2 * kGuardBytes) {}
  Mapping mapping;
};

struct Registry {
  std::mutex mutex;
  std::map<uintptr_t, std::unique_ptr<OwnedEntry>> owned;  // By the start of the slack.
  std::list<Entry> registered;
};

// Never destroyed: static objects may free their GM after it would have been.
Registry* const registry = [] {
  const auto unlock = [] { registry->mutex.unlock(); };
  pthread_atfork([] { registry->mutex.lock(); }, unlock, unlock);
  return new Registry;
}();

uintptr_t Begin(const Entry& entry) { return reinterpret_cast<uintptr_t>(entry.allocation.base); }
uintptr_t End(const Entry& entry) { return Begin(entry) + entry.allocation.bytes; }

Entry* Find(const void* pointer) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  Entry* best = nullptr;
  for (Entry& entry : registry->registered) {
    if (address < Begin(entry) || address > End(entry)) continue;
    if (best == nullptr || End(entry) > End(*best)) best = &entry;
  }
  const auto after = registry->owned.upper_bound(address);
  if (best != nullptr || after == registry->owned.begin()) return best;
  Entry& entry = *std::prev(after)->second;
  return address < End(entry) + kGmSlackBytes ? &entry : nullptr;
}

}  // namespace

uint8_t* AllocateGm(int64_t bytes, GmContents contents) {
  if (bytes < 0 || bytes > kMaxAllocationBytes) throw std::bad_alloc();
  auto entry = std::make_unique<OwnedEntry>(bytes);
  uint8_t* base =
      entry->mapping.Open(kGuardBytes - kMappingUnit, kMappingUnit + bytes + kGmSlackBytes) +
      kMappingUnit;
  entry->allocation = {base, bytes, true, contents};
  const std::lock_guard lock(registry->mutex);
  registry->owned.emplace(reinterpret_cast<uintptr_t>(base) - kGmSlackBytes, std::move(entry));
  return base;
}

void FreeGm(void* base) {
  const std::lock_guard lock(registry->mutex);
  if (registry->owned.erase(reinterpret_cast<uintptr_t>(base) - kGmSlackBytes) == 0) {
    throw InvalidArgument(Concat("cannot free ", base, ": it is not a live GM allocation"));
  }
}

void MarkGmInitialized(const void* address) {
  const std::lock_guard lock(registry->mutex);
  if (Entry* entry = Find(address)) entry->allocation.contents = GmContents::kInitialized;
}

std::optional<GmAllocation> FindGm(const void* address) {
  const std::lock_guard lock(registry->mutex);
  Entry* entry = Find(address);
  if (entry == nullptr) return std::nullopt;
  return entry->Describe();
}

std::vector<GmAllocation> ListGm() {
  const std::lock_guard lock(registry->mutex);
  std::vector<GmAllocation> allocations;
  allocations.reserve(registry->owned.size() + registry->registered.size());
  for (const auto& [start, entry] : registry->owned) allocations.push_back(entry->Describe());
  for (const Entry& entry : registry->registered) allocations.push_back(entry.Describe());
  return allocations;
}

GmStretch GmStretchAt(uintptr_t address) {
  const std::lock_guard lock(registry->mutex);
  GmStretch gap{0, UINTPTR_MAX, std::nullopt};
  const auto after = registry->owned.upper_bound(address);
  if (after != registry->owned.end()) gap.end = after->first;
  if (after != registry->owned.begin()) {
    const auto& [start, entry] = *std::prev(after);
    gap.begin = End(*entry) + kGmSlackBytes;
    if (address < gap.begin) return {start, gap.begin, entry->Describe()};
  }

  std::vector<GmAllocation> views;
  for (const Entry& entry : registry->registered) views.push_back(entry.Describe());
  std::ranges::sort(views, {}, &GmAllocation::base);
  for (auto next = views.begin(); next != views.end();) {
    GmAllocation joined = *next;
    for (++next; next != views.end() && next->base < joined.base + joined.bytes; ++next) {
      joined.bytes = std::max<int64_t>(joined.bytes, next->base - joined.base + next->bytes);
      if (next->contents != joined.contents) joined.contents = GmContents::kInitialized;
    }
    const auto begin = reinterpret_cast<uintptr_t>(joined.base);
    if (address < begin) return {gap.begin, std::min(gap.end, begin), std::nullopt};
    if (address < begin + joined.bytes) return {begin, begin + joined.bytes, joined};
    gap.begin = std::max(gap.begin, begin + joined.bytes);
  }
  return gap;
}

void NoteUnobservedLaunch() { ++unobserved_launches; }

RegisteredGm::RegisteredGm(const void* base, int64_t bytes, GmContents contents)
    : allocation_{static_cast<uint8_t*>(const_cast<void*>(base)), bytes, false, contents} {
  const std::lock_guard lock(registry->mutex);
  registry->registered.push_back({allocation_});
}

RegisteredGm::~RegisteredGm() {
  const std::lock_guard lock(registry->mutex);
  registry->registered.erase(std::ranges::find_if(registry->registered, [&](const Entry& entry) {
    return entry.allocation.base == allocation_.base && entry.allocation.bytes == allocation_.bytes;
  }));
}

}  // namespace asctwin::device
