#include "checks/checker.h"

#include <bit>
#include <cstring>
#include <tuple>

#include "asctwin/base/error.h"
#include "asctwin/device/sync.h"
#include "checks/bounds.h"
#include "checks/definedness.h"
#include "checks/gm_races.h"
#include "checks/membars.h"
#include "checks/ordering.h"
#include "checks/protocol.h"
#include "checks/thread_races.h"
#include "checks/ub_races.h"
#include "checks/wasted_copies.h"

namespace asctwin::checks {
namespace {

using device::Origin;
using device::QueueSlot;
using device::Range;
using device::RegisterAccess;

// To add a check, add it here.
using Checks = std::tuple<UbRaces, GmRaces, ThreadRaces, Membars, Definedness, Protocol,
                          WastedCopies, Statistics>;

// Calls visit(begin, end) for each run of active bytes.
template <class Visit>
void ForEachActiveRun(const RegisterAccess& access, Visit visit) {
  if (access.active == nullptr) return visit(0, access.bytes);
  const auto find = [&](int position, uint64_t flip) {
    while (position < access.bytes) {
      const uint64_t bits = (access.active[position / 64] ^ flip) >> position % 64;
      if (bits != 0) return std::min(position + std::countr_zero(bits), access.bytes);
      position = (position | 63) + 1;
    }
    return access.bytes;
  };
  for (int begin = find(0, 0), end = 0; begin < access.bytes; begin = find(end, 0)) {
    end = find(begin, ~uint64_t{0});
    visit(begin, end);
  }
}

#define ASCTWIN_TELL_CHECKS(call) std::apply([&](auto&... check) { (check.call, ...); }, checks_)
// For an event that changes what happens before what. The depth keeps the hooks out: the standard
// library may call a checked program's instrumented templates.
#define ASCTWIN_SYNCHRONIZE(call)                                 \
  const device::ScopedApiDepth busy(core, device::kLibraryDepth); \
  ASCTWIN_TELL_CHECKS(BeforeSynchronization(core));               \
  ordering_.call;                                                 \
  ASCTWIN_TELL_CHECKS(call)

// Locates accesses once, and passes each event on to the checks.
class Checker final : public device::Observer {
 public:
  explicit Checker(bool auto_sync)
      : context_{log_, memory_, ordering_, auto_sync},
        ordering_(context_),
        bounds_(context_),
        checks_(MakeChecks(std::make_index_sequence<std::tuple_size_v<Checks>>())) {}

  RawOutcome Finish(const std::optional<device::Failure>& failure) {
    for (const GmRegion& region : memory_.regions()) {
      if (region.written) device::MarkGmInitialized(region.base);
    }
    RawOutcome outcome{log_.Take(), std::get<Statistics>(checks_).Take()};
    if (!failure || log_.stopped_launch()) return outcome;
    outcome.findings.push_back(FindingOf(*failure));
    if (failure->bad_address == bounds_.last_foreign_address()) {
      BlameOffset(failure->bad_address, outcome.findings.back());
    }
    return outcome;
  }

  void OnCoreBegin(Core& core) override {
    if (free_seats_.empty()) free_seats_.push_back(seats_++);
    core.seat = free_seats_.back();
    free_seats_.pop_back();
    memory_.BeginCore(core);
    ordering_.OnCoreBegin(core);
    ASCTWIN_TELL_CHECKS(OnCoreBegin(core));
  }
  void OnCoreEnd(Core& core) override {
    ASCTWIN_SYNCHRONIZE(OnCoreEnd(core));
    free_seats_.push_back(core.seat);
  }
  void OnComplaint(Core& core, Severity severity, Fault fault, const char* message) override {
    if (RawFinding* finding = log_.Open(core, fault, core.site, {}, severity)) {
      finding->message = message;
    }
  }
  void OnInstruction(Core& core, Pipe pipe, int64_t active_bytes, int64_t total_bytes) override {
    ASCTWIN_TELL_CHECKS(OnInstruction(core, pipe, active_bytes, total_bytes));
  }

  void OnValueAccess(Core& core, AccessKind kind, const Range& range) override {
    const bool on_vector = core.vector_scope_depth > 0 || core.simt_thread >= 0;
    Access access{AccessForm::kValue, on_vector ? Pipe::kVector : Pipe::kScalar, kind};
    if (!bounds_.Locate(core, range, access)) return;
    if (access.gm != nullptr && !on_vector && core.site.function == nullptr && !access.writes()) {
      device::YieldIfPolling(core, range.address);
    }
    // A fence and then a plain store is how threads commonly release a lock or raise a flag.
    if (core.simt_thread >= 0 && std::get<ThreadRaces>(checks_).TakeFence(core)) {
      access.signals |= kind == AccessKind::kWrite;
    }
    // What an atomic publishes includes itself, and what it learns orders nothing before it.
    Tell(core, access);
    if ((kind == AccessKind::kAtomic || access.signals) && access.gm != nullptr) {
      ASCTWIN_TELL_CHECKS(BeforeSynchronization(core));
      ordering_.OnAtomic(core, access);
    }
  }
  void OnTensorAccess(Core& core, Pipe pipe, AccessKind kind, const Range& range) override {
    Access access{AccessForm::kTensor, pipe, kind};
    if (bounds_.Locate(core, range, access)) Tell(core, access);
  }
  void OnCopy(Core& core, Pipe pipe, AccessKind kind, const Range& to, const Range& from) override {
    Access read{AccessForm::kCopy, pipe, AccessKind::kRead};
    Access write{AccessForm::kCopy, pipe, kind};
    const Access* valid_read = bounds_.Locate(core, from, read) ? &read : nullptr;
    const Access* valid_write = bounds_.Locate(core, to, write) ? &write : nullptr;
    if (valid_read != nullptr) Tell(core, read);
    if (valid_write != nullptr) Tell(core, write);
    // What a faulty copy brings into UB counts as data, so that one mistake makes one finding.
    if (valid_write == nullptr && write.gm == nullptr) return Forgive(core, write);
    ASCTWIN_TELL_CHECKS(OnCopied(core, valid_write, valid_read));
  }
  void OnRegisterLoad(Core& core, const RegisterAccess& load, uint8_t* shadow,
                      uint64_t& token) override {
    token = next_token_ = std::rotl(next_token_, 1);
    bounds_.CheckAlignment(core, load.address, load.alignment);
    int known_end = 0;
    ForEachActiveRun(load, [&](int begin, int end) {
      Access access{AccessForm::kRegister, Pipe::kVector, AccessKind::kRead, 0, end - begin};
      if (load.active == nullptr) access.sure_bytes = std::min(load.bytes, load.alignment);
      const uint8_t* address = static_cast<const uint8_t*>(load.address) + begin;
      if (!bounds_.LocateRegister(core, address, access)) return;
      if (begin > known_end) std::memset(shadow + known_end, device::kPoison, begin - known_end);
      std::memcpy(shadow + begin, device::UbShadow(address), access.bytes);
      known_end = begin + access.bytes;
      Tell(core, access);
      ASCTWIN_TELL_CHECKS(OnRegisterAccess(core, access, load, token));
    });
    if (known_end < load.bytes) {
      std::memset(shadow + known_end, device::kPoison, load.bytes - known_end);
    }
  }
  void OnRegisterStore(Core& core, const RegisterAccess& store, const uint8_t* shadow) override {
    ForEachActiveRun(store, [&](int begin, int end) {
      bounds_.CheckAlignment(core, store.address, store.alignment);
      Access access{AccessForm::kRegister, Pipe::kVector, AccessKind::kWrite, 0, end - begin};
      const uint8_t* address = static_cast<const uint8_t*>(store.address) + begin;
      if (!bounds_.LocateRegister(core, address, access)) return Forgive(core, access);
      std::memcpy(device::UbShadow(address), shadow + begin, end - begin);
      Tell(core, access);
      ASCTWIN_TELL_CHECKS(OnRegisterAccess(core, access, store, 0));
    });
  }
  void OnPoisonUsed(Core& core, const char* use) override {
    ASCTWIN_TELL_CHECKS(OnPoisonUsed(core, use));
  }

  void OnBufferPlaced(Core& core, device::BufferKind kind, const Origin& origin) override {
    memory_.Place(core, kind, origin);
    ASCTWIN_TELL_CHECKS(OnBufferPlaced(core, kind, origin));
  }
  void OnArenaReleased(Core& core, const device::UbArena& arena) override {
    ASCTWIN_TELL_CHECKS(OnArenaReleased(core, arena));
  }
  void OnAddressTaken(Core& core, const Origin& origin) override {
    if (core.vector_scope_depth == 0) OnVectorScopeEdge(core);
    bounds_.OnAddressTaken(core, origin);
  }
  void OnQueueStep(Core& core, const QueueSlot& slot, device::SlotState step, Pipe pipe) override {
    ASCTWIN_SYNCHRONIZE(OnQueueStep(core, slot, step, pipe));
    UbBuffer* buffer = memory_.Claim(core, slot.origin);
    if (buffer == nullptr) return;
    buffer->slot = &slot;
    if (step == device::SlotState::kAllocated) buffer->address_taken = false;
  }
  void OnAwaitFreed(Core& core, const QueueSlot& slot, Pipe pipe) override {
    ASCTWIN_SYNCHRONIZE(OnAwaitFreed(core, slot, pipe));
  }

  void OnSetFlag(Core& core, Pipe from, Pipe to, int id) override {
    ASCTWIN_SYNCHRONIZE(OnSetFlag(core, from, to, id));
  }
  void OnWaitFlag(Core& core, Pipe from, Pipe to, int id) override {
    ASCTWIN_SYNCHRONIZE(OnWaitFlag(core, from, to, id));
  }
  void OnLock(Core& core, Pipe pipe, int id) override {
    ASCTWIN_SYNCHRONIZE(OnLock(core, pipe, id));
  }
  void OnUnlock(Core& core, Pipe pipe, int id) override {
    ASCTWIN_SYNCHRONIZE(OnUnlock(core, pipe, id));
  }
  void OnPipeBarrier(Core& core, Pipe pipe) override {
    ASCTWIN_SYNCHRONIZE(OnPipeBarrier(core, pipe));
  }
  void OnDataSyncBarrier(Core& core) override { ASCTWIN_SYNCHRONIZE(OnDataSyncBarrier(core)); }
  void OnArrive(Core& core, uint64_t key, int64_t round, Pipe pipe) override {
    ASCTWIN_SYNCHRONIZE(OnArrive(core, key, round, pipe));
  }
  void OnDepart(Core& core, uint64_t key, int64_t round, Pipe pipe) override {
    ASCTWIN_SYNCHRONIZE(OnDepart(core, key, round, pipe));
  }
  void OnFence(Core& core) override { ASCTWIN_SYNCHRONIZE(OnFence(core)); }
  void OnMemoryBarrier(Core& core, unsigned earlier, unsigned later) override {
    ASCTWIN_TELL_CHECKS(OnMemoryBarrier(core, earlier, later));
  }
  void OnVectorScopeEdge(Core& core) override {
    const device::ScopedApiDepth busy(core, device::kLibraryDepth);
    bounds_.OnVectorScopeEdge();
    ASCTWIN_TELL_CHECKS(OnVectorScopeEdge(core));
  }
  void OnThreadBarrier(Core& core) override { ASCTWIN_TELL_CHECKS(OnThreadBarrier(core)); }
  void OnWarpSync(Core& core, int warp, uint32_t lanes) override {
    ASCTWIN_TELL_CHECKS(OnWarpSync(core, warp, lanes));
  }

 private:
  template <size_t... kIndices>
  Checks MakeChecks(std::index_sequence<kIndices...>) {
    return Checks((static_cast<void>(kIndices), context_)...);
  }

  ASCTWIN_INLINE void Tell(Core& core, const Access& access) {
    ASCTWIN_TELL_CHECKS(OnAccess(core, access));
    if (access.gm != nullptr && access.writes()) access.gm->written = true;
  }

  static void Forgive(Core& core, const Access& write) {
    write.ForEachRun([&](int64_t begin, int64_t end) {
      std::memset(device::UbShadow(core.ub + begin), 0, end - begin);
    });
  }

  // A raw access that crashed within reach of a 32-bit index from an allocation belongs to it.
  void BlameOffset(const void* address, RawFinding& finding) {
    int64_t nearest = int64_t{1} << 36;
    for (const GmRegion& region : memory_.regions()) {
      const int64_t offset =
          reinterpret_cast<intptr_t>(address) - reinterpret_cast<intptr_t>(region.base);
      if (std::abs(offset) >= nearest) continue;
      nearest = std::abs(offset);
      finding.fault = Fault::kOutOfBounds;
      finding.message = Concat(
          "a raw pointer access at address ", address, " is in no GM allocation; the nearest has ",
          region.bytes, " bytes and puts it at offset ", offset,
          nearest > 1 << 30 ? ", so an index may have wrapped in 32 bits" : "");
    }
  }

  FindingLog log_;
  MemoryMap memory_;
  CheckContext context_;
  Ordering ordering_;
  Bounds bounds_;
  Checks checks_;
  int32_t seats_ = 0;
  std::vector<int32_t> free_seats_;
  uint64_t next_token_ = 1;
};

}  // namespace

RawFinding FindingOf(const device::Failure& failure) {
  return {.fault = failure.fault,
          .severity = Severity::kError,
          .stack = failure.stack,
          .first_core = failure.block,
          .message = failure.message,
          .fatal = true,
          .cores = {failure.block}};
}

RawOutcome RunChecked(const device::LaunchOptions& options, FunctionRef<void()> kernel,
                      bool auto_sync) {
  Checker checker(auto_sync);
  return checker.Finish(device::Launch(options, kernel, &checker));
}

}  // namespace asctwin::checks
