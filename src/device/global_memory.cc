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
#include "device/global_memory_internals.h"
#include "device/gm_pages.h"

namespace asctwin::device {
namespace {

constexpr int64_t kMaxAllocationBytes = int64_t{1} << 46;

std::atomic<uint64_t> unobserved_launches{0};
std::atomic<int64_t> largest_bytes{0};
thread_local int known_write_scopes = 0;

class Entry {
 public:
  explicit Entry(const GmAllocation& allocation) : allocation(allocation) {
    largest_bytes = std::max(largest_bytes.load(), allocation.bytes);
  }

  GmAllocation Describe() {
    if (launches_before_ != unobserved_launches) MarkAll();
    return allocation;
  }
  GmStretch Stretch(uintptr_t begin, uintptr_t end) {
    return {begin, end, Describe(), data_, last_host_write};
  }

  void MarkAll() {
    allocation.contents = GmContents::kInitialized;
    launches_before_ = unobserved_launches;
    data_.reset();
  }
  void Mark(const std::vector<ByteSpan>& spans) {
    if (Describe().contents == GmContents::kInitialized) return;
    ByteSet& data = OwnData();
    for (const ByteSpan& span : spans) data.Insert(span.begin, span.end);
    first_gap_ = data.FirstAbsent(first_gap_, allocation.bytes);
    if (first_gap_ == allocation.bytes) MarkAll();
  }
  void Unmark(ByteSpan span) {
    if (Describe().contents == GmContents::kInitialized) OwnData().Insert(0, allocation.bytes);
    allocation.contents = GmContents::kUninitialized;
    OwnData().Erase(span.begin, span.end);
    first_gap_ = std::min(first_gap_, span.begin);
  }
  std::vector<ByteSpan> DataIn(ByteSpan span) {
    if (Describe().contents == GmContents::kInitialized) return {span};
    return data_ ? data_->Spans(span.begin, span.end) : std::vector<ByteSpan>();
  }

  GmAllocation allocation;
  GmPages pages;
  HostWrite last_host_write;

 private:
  // A launch on another thread may be reading the old set.
  ByteSet& OwnData() {
    if (data_.use_count() != 1) data_ = std::make_shared<ByteSet>(data_ ? *data_ : ByteSet());
    return *data_;
  }

  std::shared_ptr<ByteSet> data_;  // The written bytes, while they are some but not all.
  int64_t first_gap_ = 0;          // There is none before this.
  uint64_t launches_before_ = unobserved_launches;
};

struct Registry {
  std::mutex mutex;
  GmPageStore store;
  std::map<uintptr_t, Entry> owned;  // By the start of the slack.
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

uintptr_t SlackEnd(const Entry& entry) {
  return Begin(entry) + entry.pages.capacity + kGmSlackBytes;
}

Entry* Find(const void* pointer) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  Entry* best = nullptr;
  for (Entry& entry : registry->registered) {
    if (address < Begin(entry) || address > End(entry)) continue;
    if (best == nullptr || End(entry) > End(*best)) best = &entry;
  }
  const auto after = registry->owned.upper_bound(address);
  if (best != nullptr || after == registry->owned.begin()) return best;
  Entry& entry = std::prev(after)->second;
  return address < SlackEnd(entry) ? &entry : nullptr;
}

}  // namespace

uint8_t* AllocateGm(int64_t bytes, GmContents contents, GmSource source, const void* caller) {
  if (bytes < 0 || bytes > kMaxAllocationBytes) throw std::bad_alloc();
  const std::lock_guard lock(registry->mutex);
  GmPages pages = registry->store.Take(bytes, source);
  Entry entry({pages.base, bytes, true, contents, source, caller});
  entry.pages = std::move(pages);
  const uintptr_t start = Begin(entry) - kGmSlackBytes;
  return registry->owned.emplace(start, std::move(entry)).first->second.allocation.base;
}

void FreeGm(void* base) {
  const std::lock_guard lock(registry->mutex);
  auto node = registry->owned.extract(reinterpret_cast<uintptr_t>(base) - kGmSlackBytes);
  if (!node) {
    throw InvalidArgument(Concat("cannot free ", base, ": it is not a live GM allocation"));
  }
  registry->store.GiveBack(std::move(node.mapped().pages), node.mapped().allocation.source);
}

void MarkGmInitialized(const void* address) {
  const std::lock_guard lock(registry->mutex);
  if (Entry* entry = Find(address)) entry->MarkAll();
}

void MarkGmWritten(const GmUse& use, const Site& host_call) {
  const std::lock_guard lock(registry->mutex);
  Entry* entry = Find(use.allocation.base);
  if (entry == nullptr || entry->allocation.base != use.allocation.base) return;
  entry->Mark(use.spans);
  if (host_call.function != nullptr) entry->last_host_write = {host_call, use.spans[0]};
}

void MarkGmCopied(const GmUse& to, const void* from, const Site& host_call) {
  const std::lock_guard lock(registry->mutex);
  Entry* target = Find(to.allocation.base);
  if (target == nullptr) return;
  std::vector<ByteSpan> data = to.spans;
  // The host's own stores to memory that is not from aclrtMalloc go unseen.
  Entry* source = to.allocation.source == GmSource::kDeviceMalloc ? Find(from) : nullptr;
  if (source != nullptr) {
    const int64_t shift =
        to.spans[0].begin - (static_cast<const uint8_t*>(from) - source->allocation.base);
    data = source->DataIn({to.spans[0].begin - shift, to.spans[0].end - shift});
    for (ByteSpan& span : data) span = {span.begin + shift, span.end + shift};
    if (data != to.spans) target->Unmark(to.spans[0]);
  }
  target->Mark(data);
  target->last_host_write = {host_call, to.spans[0]};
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
  for (auto& [start, entry] : registry->owned) allocations.push_back(entry.Describe());
  for (Entry& entry : registry->registered) allocations.push_back(entry.Describe());
  return allocations;
}

GmStretch GmStretchAt(uintptr_t address) {
  const std::lock_guard lock(registry->mutex);
  GmStretch gap{0, UINTPTR_MAX, std::nullopt};
  const auto after = registry->owned.upper_bound(address);
  if (after != registry->owned.end()) gap.end = after->first;
  if (after != registry->owned.begin()) {
    auto& [start, entry] = *std::prev(after);
    gap.begin = SlackEnd(entry);
    if (address < gap.begin) return entry.Stretch(start, gap.begin);
  }

  std::vector<Entry*> views;
  for (Entry& entry : registry->registered) views.push_back(&entry);
  std::ranges::sort(views, {}, [](const Entry* entry) { return Begin(*entry); });
  for (auto next = views.begin(); next != views.end();) {
    Entry& first = **next;
    const uintptr_t begin = Begin(first);
    uintptr_t end = End(first);
    bool is_alone = true;
    for (++next; next != views.end() && Begin(**next) < end; ++next) {
      end = std::max(end, End(**next));
      is_alone = false;
    }
    if (address < begin) return {gap.begin, std::min(gap.end, begin), std::nullopt};
    if (address < end) {
      const GmAllocation joined{first.allocation.base, static_cast<int64_t>(end - begin)};
      return is_alone ? first.Stretch(begin, end) : GmStretch{begin, end, joined};
    }
    gap.begin = std::max(gap.begin, end);
  }
  return gap;
}

void NoteUnobservedLaunch() {
  if (known_write_scopes == 0) ++unobserved_launches;
}

ScopedKnownWrites::ScopedKnownWrites() { ++known_write_scopes; }
ScopedKnownWrites::~ScopedKnownWrites() { --known_write_scopes; }

int64_t LargestGmBytes() { return largest_bytes.load(std::memory_order_relaxed); }

RegisteredGm::RegisteredGm(const void* base, int64_t bytes, GmContents contents)
    : allocation_{static_cast<uint8_t*>(const_cast<void*>(base)), bytes, false, contents} {
  const std::lock_guard lock(registry->mutex);
  registry->registered.emplace_back(allocation_);
}

RegisteredGm::~RegisteredGm() {
  const std::lock_guard lock(registry->mutex);
  registry->registered.erase(std::ranges::find_if(registry->registered, [&](const Entry& entry) {
    return entry.allocation.base == allocation_.base && entry.allocation.bytes == allocation_.bytes;
  }));
}

}  // namespace asctwin::device
