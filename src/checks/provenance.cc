#include "checks/provenance.h"

#include <algorithm>
#include <cstring>

#include "asctwin/base/error.h"
#include "device/gm_activity.h"

namespace asctwin::checks {
namespace {

constexpr int kMostHops = 32;

// One line gets one note.
void AddOrExtendNote(RawFinding& finding, const Site& site, const char* noun, const char* ending) {
  for (device::SiteNote& note : finding.notes) {
    if (note.return_address != site.return_address) continue;
    note.message += ending;
    return;
  }
  finding.AddNote(site, Concat(noun, ending));
}

}  // namespace

int64_t Provenance::Event::RunBefore(int64_t offset) const {
  return pitch == 0 ? begin : begin + std::min((offset - begin) / pitch, count - 1) * pitch;
}

bool Provenance::Event::Covers(int64_t offset) const {
  return offset >= begin && offset < RunBefore(offset) + bytes;
}

void Provenance::BeginCore(const Core& core) {
  Ring& ring = rings_.Begin(core);
  ring.count = ring.settled = 0;
}

void Provenance::AddSettled(const Core& core, const Event& event) {
  Ring& ring = rings_[core];
  ring.events[ring.count++ % Ring::kSize] = event;
  ring.settled = ring.count;
}

void Provenance::OnAllocTensor(const Core& core, const device::Origin& buffer) {
  const Space space = SpaceOf(core, buffer.base);
  AddSettled(core, {Act::kAllocTensor, AccessForm::kTensor, space, core.site,
                    core.memory(space).OffsetOf(buffer.base), buffer.bytes});
}

void Provenance::OnEmptyStore(const Core& core, const device::RegisterAccess& store) {
  const int64_t begin = core.ub().OffsetOf(store.address);
  Event event{Act::kEmptyStore, AccessForm::kRegister, Space::kUb, core.site, begin, 0};
  event.other = {Space::kUb, nullptr, begin, store.bytes};
  event.scope = scope_;
  AddSettled(core, event);
}

void Provenance::OnCopy(const Core& core, const Access& to, const Access* from) {
  Event event{Act::kWrite, to.form, to.space, core.site, to.offset, to.bytes, to.count, to.pitch};
  if (from != nullptr) {
    event.act = Act::kCopy;
    event.other = {from->space, from->region, from->offset, from->pitch};
  }
  AddSettled(core, event);
}

void Provenance::OnWrite(const Core& core, const Access& access) {
  if (access.purpose != device::Purpose::kData) {
    return AddSettled(core, {Act::kScratch, access.form, access.space, core.site, access.offset,
                             access.bytes, access.count, access.pitch});
  }
  Ring& ring = rings_[core];
  uint64_t& time = ring.latest_writes[SiteHash(core.site, ring.latest_writes.size())];
  Event* event = &ring.events[time % Ring::kSize];
  const int64_t step = access.offset - event->begin;
  if (time >= std::max(ring.settled, ring.oldest()) && time < ring.count &&
      event->site.return_address == core.site.return_address && event->space == access.space &&
      event->bytes == access.bytes && access.count == 1 &&
      (event->count == 1 ? step >= access.bytes : step == event->count * event->pitch)) {
    if (event->count++ == 1) event->pitch = step;
  } else {
    time = ring.count++;
    event = &ring.events[time % Ring::kSize];
    *event = {Act::kWrite,  access.form,  access.space, core.site, access.offset,
              access.bytes, access.count, access.pitch, scope_};
  }
  const device::RegisterAccess* whole = access.whole_register;
  if (whole == nullptr) return;
  event->loads |= whole->loads;
  if (access.bytes < whole->bytes) {
    event->other = {Space::kUb, nullptr, core.ub().OffsetOf(whole->address), whole->bytes};
  }
}

void Provenance::OnDoubtfulRead(const Core& core, const Access& access) {
  if (access.form == AccessForm::kValue) return;
  const uint8_t* shadow = core.memory(access.space).shadow();
  const int64_t run = shadow[access.offset] != 0 ? access.offset : access.end() - access.bytes;
  const auto* first =
      static_cast<const uint8_t*>(std::memchr(shadow + run, device::kPoison, access.bytes));
  if (first == nullptr) return;
  const int64_t good_bytes = first - shadow - access.offset;
  Event event{Act::kPoisonedRead, access.form, access.space, core.site, first - shadow, good_bytes};
  event.scope = scope_;
  if (access.whole_register != nullptr) event.loads = access.whole_register->loads;
  AddSettled(core, event);
}

std::optional<Provenance::Trail> Provenance::PoisonedSource(const Ring& ring, const Event& write,
                                                            uint64_t time) {
  const bool is_register = write.form == AccessForm::kRegister;
  const auto belongs = [&](const Event& event) {
    return is_register ? event.scope == write.scope
                       : event.site.return_address == write.site.return_address;
  };
  // A call or a batch may announce its result before its sources.
  uint64_t next = time;
  while (next < ring.count && belongs(ring[next])) ++next;
  // Loads run past their data as a matter of course, so the read with the least data is the cause.
  std::optional<Trail> source;
  int64_t fewest_good_bytes = INT64_MAX;
  while (next-- > ring.oldest() && belongs(ring[next])) {
    const Event& read = ring[next];
    if (read.act != Act::kPoisonedRead || (is_register && (read.loads & write.loads) == 0) ||
        read.bytes >= fewest_good_bytes) {
      continue;
    }
    fewest_good_bytes = read.bytes;
    const bool in_place = read.space == write.space && write.Covers(read.begin);
    source = {read.space, read.begin, in_place ? std::min(next, time) : next};
  }
  return source;
}

// Where no write covers the byte, it notes the one that came nearest.
std::optional<uint64_t> Provenance::LastWrite(const Core& core, const Trail& trail,
                                              RawFinding& finding) const {
  const Ring& ring = rings_[core];
  const int64_t offset = trail.offset;
  const LocalBuffer* buffer = memory_.BufferAt(core, trail.space, offset);
  const int64_t floor = buffer != nullptr ? buffer->begin : offset;
  const Event *masked = nullptr, *nearest = nullptr, *allocation = nullptr;
  const auto run_end = [&](const Event& event) { return event.RunBefore(offset) + event.bytes; };
  for (uint64_t time = trail.time; allocation == nullptr && time-- > ring.oldest();) {
    const Event& event = ring[time];
    if (event.space != trail.space || event.act == Act::kPoisonedRead) continue;
    if (event.act == Act::kAllocTensor) {
      if (event.Covers(offset)) allocation = &event;
    } else if (event.Covers(offset)) {
      return time;
    } else if (event.begin < floor) {
      continue;
    } else if (event.form == AccessForm::kRegister && offset >= event.other.offset &&
               offset < event.other.offset + event.other.extent) {
      if (masked == nullptr) masked = &event;
    } else if ((event.act == Act::kWrite || event.act == Act::kCopy) && event.begin <= offset) {
      if (nearest == nullptr || run_end(event) > run_end(*nearest)) nearest = &event;
    }
  }
  constexpr const char* kUntouched = ", and nothing has written the uninitialized bytes since";
  if (masked != nullptr) {
    finding.AddNote(masked->site,
                    Concat(Subject(masked->site), " leaves them unwritten here: its mask ",
                           masked->act == Act::kEmptyStore ? "is empty" : "has too few lanes"));
  } else if (nearest != nullptr) {
    const int64_t begin =
        nearest->pitch == nearest->bytes ? nearest->begin : nearest->RunBefore(offset);
    finding.AddNote(nearest->site,
                    Concat(Subject(nearest->site), " stops short of them here: it writes bytes [",
                           begin - floor, ", ", run_end(*nearest) - floor, ") of its buffer"));
  } else if (allocation != nullptr) {
    AddOrExtendNote(finding, allocation->site, "the tensor was allocated here", kUntouched);
  } else if (buffer != nullptr && ring.oldest() == 0) {
    AddOrExtendNote(finding, buffer->placed, "their buffer was set up here", kUntouched);
  }
  return std::nullopt;
}

void Provenance::Follow(const Core& core, Trail trail, RawFinding& finding) const {
  const Ring& ring = rings_[core];
  for (int hop = 0; hop < kMostHops; ++hop) {
    const std::optional<uint64_t> time = LastWrite(core, trail, finding);
    if (!time) return;
    const Event& write = ring[*time];
    const auto note = [&](const auto&... parts) {
      finding.AddNote(write.site, Concat(Subject(write.site), " ", parts...));
    };
    if (write.act == Act::kScratch) return note("used them as scratch here");
    if (write.act == Act::kCopy) {
      const int64_t start = write.RunBefore(trail.offset);
      const int64_t run = write.pitch == 0 ? 0 : (start - write.begin) / write.pitch;
      trail = {write.other.space,
               write.other.offset + run * write.other.extent + trail.offset - start, *time};
      if (trail.space != Space::kGm) continue;
      note("copies them in here, from byte ", trail.offset, " of a ", write.other.region->bytes,
           "-byte GM allocation, which nobody has written");
      return ExplainGm(*write.other.region, trail.offset, finding);
    }
    const std::optional<Trail> source = PoisonedSource(ring, write, *time);
    if (!source) {
      return note(write.form == AccessForm::kRegister
                      ? "stores them here, from lanes that hold no data"
                      : "leaves them undefined here");
    }
    if (hop == 0) note("writes them here, from uninitialized bytes");
    trail = *source;
  }
}

void Provenance::ExplainLocal(const Core& core, Space space, int64_t offset,
                              RawFinding& finding) const {
  Follow(core, {space, offset, rings_[core].count}, finding);
}

void Provenance::ExplainOperand(const Core& core, RawFinding& finding) const {
  const Ring& ring = rings_[core];
  Event call{Act::kWrite, AccessForm::kTensor, Space::kUb, core.site, 0, 0};
  if (core.vector_scope_depth > 0) {
    call.form = AccessForm::kRegister;
    call.scope = scope_;
    call.loads = ~uint64_t{0};
  }
  if (const auto source = PoisonedSource(ring, call, ring.count)) Follow(core, *source, finding);
}

void Provenance::ExplainGm(const GmRegion& region, int64_t offset, RawFinding& finding) {
  const auto& [site, span] = region.activity->last_host_write;
  if (site.return_address != nullptr && offset < region.bytes) {
    const bool carried_gaps = offset >= span.begin && offset < span.end;
    finding.AddNote(site, carried_gaps
                              ? Concat(site.function, " copies them here, from unwritten GM")
                              : Concat(site.function, " fills only bytes [", span.begin, ", ",
                                       span.end, ") of that allocation here"));
  } else if (region.allocated_at != nullptr) {
    finding.AddNote({region.allocated_at}, "that memory was allocated here, with nothing in it");
  }
}

}  // namespace asctwin::checks
