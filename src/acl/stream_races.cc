#include "acl/stream_races.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "acl/findings.h"
#include "asctwin/base/error.h"
#include "checks/host_accesses.h"
#include "checks/memory_map.h"
#include "report/symbolizer.h"

namespace asctwin::acl {
namespace {

using device::ByteSpan;
using device::GmAllocation;
using device::GmSource;

// For each allocation. Forgetting an older one can hide a race, but not invent one.
constexpr size_t kMostPendingUses = 64;

struct QueuedTask {
  Moment moment;
  std::string name;
  std::vector<const void*> stack;
};

struct PendingUse {
  std::shared_ptr<const QueuedTask> task;
  AccessKind kind;
  std::vector<ByteSpan> spans;
};

struct Streams {
  std::mutex mutex;
  StreamOrder order;
  std::unordered_map<const void*, std::vector<PendingUse>> pending;  // By base, oldest first.
};

// Never destroyed: static objects may free their memory after it would have been.
Streams* const all_streams = new Streams;

struct Race {
  PendingUse earlier;  // Its one span is where the two meet.
  GmAllocation allocation;
  AccessKind kind;
};

// The first of `spans` that ends after `offset`.
auto SpanAfter(const std::vector<ByteSpan>& spans, int64_t offset) {
  return std::ranges::upper_bound(spans, offset, {}, &ByteSpan::end);
}

std::optional<ByteSpan> FirstOverlap(const std::vector<ByteSpan>& some,
                                     const std::vector<ByteSpan>& others) {
  const bool some_are_fewer = some.size() < others.size();
  const std::vector<ByteSpan>& many = some_are_fewer ? others : some;
  for (const ByteSpan& span : some_are_fewer ? some : others) {
    const auto met = SpanAfter(many, span.begin);
    if (met == many.end() || met->begin >= span.end) continue;
    return ByteSpan{std::max(span.begin, met->begin), std::min(span.end, met->end)};
  }
  return std::nullopt;
}

bool Covers(const std::vector<ByteSpan>& outer, const std::vector<ByteSpan>& inner) {
  return std::ranges::all_of(inner, [&](const ByteSpan& span) {
    const auto met = SpanAfter(outer, span.begin);
    return met != outer.end() && met->begin <= span.begin && met->end >= span.end;
  });
}

// Of the host, without a lane. The missing wait is then assumed, so that it makes one finding.
// The caller holds the lock.
void FindRaces(std::optional<Lane> lane, const GmUse& use, std::vector<Race>& races) {
  StreamOrder& order = all_streams->order;
  const auto found = all_streams->pending.find(use.allocation.base);
  if (found == all_streams->pending.end()) return;
  std::vector<PendingUse>& pending = found->second;
  // NOLINTNEXTLINE(modernize-loop-convert): clang 14 cannot compile this library's views.
  for (auto earlier = pending.rbegin(); earlier != pending.rend(); ++earlier) {
    const Moment moment = earlier->task->moment;
    if (earlier->kind == use.kind && use.kind != AccessKind::kWrite) continue;
    if (lane ? order.Precedes(moment, *lane) : order.IsFinished(moment)) continue;
    const std::optional<ByteSpan> overlap = FirstOverlap(earlier->spans, use.spans);
    if (!overlap) continue;
    races.push_back({{earlier->task, earlier->kind, {*overlap}}, use.allocation, use.kind});
    const LaneClock missed = order.Now(moment.lane);
    lane ? order.Await(*lane, missed) : order.Finish(missed);
  }
  std::erase_if(pending, [&](const PendingUse& old) { return order.IsFinished(old.task->moment); });
  if (!pending.empty()) return;
  all_streams->pending.erase(found);
  if (use.allocation.source == GmSource::kHostMalloc) checks::UnwatchHostAccesses(use.allocation);
}

void ReportRace(const Race& race, const std::string& action, const char* remedy) {
  const auto& [task, kind, spans] = race.earlier;
  const auto queued_at = std::ranges::find_if(
      task->stack, [](const void* address) { return report::UsersLine(address).line != 0; });
  const bool is_host = race.allocation.source == GmSource::kHostMalloc;
  Complain(Severity::kError, Fault::kStreamRace,
           Concat(action, " bytes [", spans[0].begin, ", ", spans[0].end, ") of a ",
                  race.allocation.bytes, "-byte ", is_host ? "host" : "GM", " allocation while ",
                  task->name, " may still be ", kind == AccessKind::kRead ? "reading" : "writing",
                  " them", remedy),
           {{queued_at != task->stack.end() ? *queued_at : nullptr,
             Concat(task->name, " is put on its stream here")},
            {race.allocation.allocated_at, "the memory was allocated here"}});
}

constexpr const char* kHostRemedy = "; needs aclrtSynchronizeStream between these two";

void OnHostAccess(AccessKind kind, const void* address, int64_t bytes) {
  const std::optional<GmAllocation> allocation = device::FindGm(address);
  if (!allocation) return;
  const int64_t offset = static_cast<const uint8_t*>(address) - allocation->base;
  if (allocation->source == GmSource::kHostMalloc) {
    return CheckHostUses("host code", {{*allocation, kind, {{offset, offset + bytes}}}});
  }
  if (!checks::UnwatchHostAccesses(*allocation)) return;
  device::MarkGmInitialized(address);  // What else the host writes there goes unseen.
  Complain(Severity::kError, Fault::kHostMisuse,
           Concat("host code ", checks::Verb(kind), " byte ", offset, " of a ", allocation->bytes,
                  "-byte GM allocation, which the host can reach only by aclrtMemcpy"),
           {{allocation->allocated_at, "the memory was allocated here"}});
}

}  // namespace

LockedOrder::LockedOrder() : lock_(all_streams->mutex) {}
StreamOrder* LockedOrder::operator->() const { return &all_streams->order; }

void FinishLane(Lane lane) {
  const LockedOrder order;
  order->Finish(order->Now(lane));
}

void AddTask(Lane lane, const char* name, std::vector<GmUse> uses) {
  std::erase_if(uses, [](const GmUse& use) { return use.allocation.source == GmSource::kOther; });
  if (!ChecksHost() || uses.empty()) return;
  const auto task = std::make_shared<QueuedTask>(QueuedTask{{}, name, checks::CurrentStack()});
  std::vector<Race> races;
  {
    const LockedOrder order;
    for (const GmUse& use : uses) FindRaces(lane, use, races);
    task->moment = order->Issue(lane);
    for (GmUse& use : uses) {
      std::vector<PendingUse>& pending = all_streams->pending[use.allocation.base];
      std::erase_if(pending, [&](const PendingUse& old) {
        return old.task->moment.lane == lane && old.kind == use.kind &&
               Covers(use.spans, old.spans);
      });
      if (pending.size() == kMostPendingUses) pending.erase(pending.begin());
      pending.push_back({task, use.kind, std::move(use.spans)});
      if (use.allocation.source == GmSource::kHostMalloc) {
        checks::WatchHostAccesses(use.allocation, OnHostAccess);
      }
    }
  }
  for (const Race& race : races) {
    ReportRace(race, Concat(name, " ", checks::Verb(race.kind)),
               " on another stream; needs aclrtRecordEvent there and aclrtStreamWaitEvent here");
  }
}

void CheckHostUses(const char* name, const std::vector<GmUse>& uses) {
  std::vector<Race> races;
  {
    const LockedOrder lock;
    for (const GmUse& use : uses) FindRaces(std::nullopt, use, races);
  }
  for (const Race& race : races) {
    ReportRace(race, Concat(name, " ", checks::Verb(race.kind)), kHostRemedy);
  }
}

void NoteAllocation(const GmAllocation& allocation) {
  if (ChecksHost() && allocation.source == GmSource::kDeviceMalloc) {
    checks::WatchHostAccesses(allocation, OnHostAccess);
  }
}

void CheckFree(const char* name, const GmAllocation& allocation) {
  std::vector<Race> races;
  {
    const LockedOrder lock;
    FindRaces(std::nullopt, {allocation, AccessKind::kWrite, {{0, allocation.bytes}}}, races);
  }
  checks::UnwatchHostAccesses(allocation);
  for (const Race& race : races) ReportRace(race, Concat(name, " frees"), kHostRemedy);
}

}  // namespace asctwin::acl
