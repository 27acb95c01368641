#include "checks/checker.h"

#include <cstring>
#include <tuple>

#include "checks/bounds.h"
#include "checks/core_flags.h"
#include "checks/definedness.h"
#include "checks/gm_races.h"
#include "checks/local_races.h"
#include "checks/membars.h"
#include "checks/nd_caches.h"
#include "checks/ordering.h"
#include "checks/own_arrays.h"
#include "checks/protocol.h"
#include "checks/scalar_caches.h"
#include "checks/thread_caches.h"
#include "checks/thread_races.h"
#include "checks/thread_screens.h"
#include "checks/wasted_copies.h"
#include "checks/wrapped_offsets.h"

namespace asctwin::checks {
namespace {

using device::Edge;
using device::Origin;
using device::QueueSlot;

// To add a check, add it here.
using Checks =
    std::tuple<LocalRaces, GmRaces, ScalarCaches, NdCaches, ThreadCaches, ThreadRaces, OwnArrays,
               Membars, Definedness, Protocol, CoreFlags, WastedCopies, WrappedOffsets>;

#define ASCTWIN_TELL_CHECKS(call) std::apply([&](auto&... check) { (check.call, ...); }, checks_)

// What a faulty write leaves counts as data, so that one mistake makes one finding.
void MarkWritten(const Core& core, const Access& write) {
  write.ForEachRun([&](int64_t begin, int64_t end) {
    std::memset(HolderOf(core, write).memory(write.space).shadow() + begin, 0, end - begin);
  });
}

// Keeps out what is out of bounds, and passes each event on to the checks.
class AllChecks final : public Checker, public device::BatchObserver {
 public:
  AllChecks()
      : context_{log_, memory_, ordering_, stores_},
        ordering_(context_),
        bounds_(context_),
        checks_(MakeChecks(std::make_index_sequence<std::tuple_size_v<Checks>>())) {
    std::get<ScalarCaches>(checks_).Consult(std::get<GmRaces>(checks_));
    std::get<ThreadCaches>(checks_).Consult(std::get<GmRaces>(checks_));
  }

  std::vector<RawFinding> Finish(const std::optional<device::Failure>& failure) override {
    if (!failure) ASCTWIN_TELL_CHECKS(OnLaunchEnd());
    std::vector<RawFinding> findings = log_.Take();
    if (!failure) std::get<WrappedOffsets>(checks_).AddFindings(findings);
    if (failure && !log_.stopped_launch()) findings.push_back(FindingOf(*failure));
    return findings;
  }

  void OnCoreBegin(Core& core) override {
    memory_.BeginCore(core);
    ordering_.OnCoreBegin(core);
    ASCTWIN_TELL_CHECKS(OnCoreBegin(core));
  }
  void OnCoreEnd(Core& core) override {
    stores_.Settle();
    ASCTWIN_TELL_CHECKS(BeforeSynchronization(core));
    ASCTWIN_TELL_CHECKS(OnCoreEnd(core));
  }
  bool ReportsComplaints() const override { return true; }
  void OnComplaint(Core& core, Severity severity, Fault fault, const char* message,
                   std::span<const device::SiteNote> notes) override {
    if (RawFinding* finding = log_.Open(core, fault, core.site, {}, severity)) {
      finding->message = message;
      finding->notes.assign(notes.begin(), notes.end());
    }
  }

  void OnAccess(Core& core, const Access& access) override {
    if (access.form == AccessForm::kRegister) return OnRegisterAccess(core, access);
    if (access.writes() || access.form != AccessForm::kValue) stores_.Settle();
    if (!bounds_.Admit(core, access)) return;
    if (access.form != AccessForm::kValue) {
      ordering_.OnAccess(core, access);
      return TellAccess(core, access);
    }
    // A fence and then a plain store is how threads commonly release a lock or raise a flag.
    if (core.simt_thread >= 0 && std::get<ThreadRaces>(checks_).TakeFence(core) &&
        access.kind == AccessKind::kWrite) [[unlikely]] {
      Access signal = access;
      signal.signals = true;
      return OnValueAccess(core, signal);
    }
    if (core.simt_thread >= 0 && access.in_gm() && !access.writes() && !access.signals &&
        access.region->written && std::get<GmRaces>(checks_).SeesThreadFlag(core, access)) {
      ASCTWIN_TELL_CHECKS(BeforeSynchronization(core));
      ordering_.OnAtomic(core, access);
    }
    OnValueAccess(core, access);
  }
  device::ByteSpan BatchableAround(Core& core, const Access& access) override {
    const LocalBuffer* buffer = bounds_.SafeBufferOf(core, access);
    if (buffer == nullptr || !std::get<Membars>(checks_).AllowsBatch(*buffer, access)) return {};
    return {buffer->begin, buffer->end};
  }
  device::WindowOffer OfferWindow(Core& core, const Access& access) override {
    return checks::OfferWindow({memory_, stores_, std::get<GmRaces>(checks_),
                                std::get<ThreadCaches>(checks_), std::get<ThreadRaces>(checks_)},
                               core, access);
  }
  void OnThreadRun(Core& core, const Access& run) override {
    // A screen has done the work of the check that tells threads apart.
    const auto tell = [&]<class Kind>(Kind& check) {
      if constexpr (!std::is_same_v<Kind, ThreadRaces>) check.OnAccess(core, run);
    };
    std::apply([&](auto&... check) { (tell(check), ...); }, checks_);
  }
  void OnCopy(Core& core, const Access& write, const Access& read) override {
    stores_.Settle();
    const Access* valid_read = bounds_.Admit(core, read) ? &read : nullptr;
    const Access* valid_write = bounds_.Admit(core, write) ? &write : nullptr;
    if (valid_read != nullptr && valid_write != nullptr)
      std::get<LocalRaces>(checks_).BeforeCopy(write, read);
    if (valid_read != nullptr) TellAccess(core, read);
    if (valid_write != nullptr) TellAccess(core, write);
    if (valid_write == nullptr && !write.in_gm()) return MarkWritten(core, write);
    ASCTWIN_TELL_CHECKS(OnCopied(core, valid_write, valid_read));
  }
  void OnEmptyStore(Core& core, const device::RegisterAccess& store) override {
    ASCTWIN_TELL_CHECKS(OnEmptyStore(core, store));
  }
  void OnNarrowIndex(Core& core, const GmRegion& region, int64_t offset, int64_t period) override {
    ASCTWIN_TELL_CHECKS(OnNarrowIndex(core, region, offset, period));
  }
  void OnPoisonUsed(Core& core, const char* use) override {
    ASCTWIN_TELL_CHECKS(OnPoisonUsed(core, use));
  }

  void OnSignal(Core& core, const Edge& edge) override {
    ASCTWIN_TELL_CHECKS(BeforeSynchronization(core));
    ordering_.OnSignal(core, edge);
    ASCTWIN_TELL_CHECKS(OnSignal(core, edge));
  }
  void OnEdge(Core& core, const Edge& edge) override {
    ASCTWIN_TELL_CHECKS(BeforeSynchronization(core));
    ordering_.OnEdge(core, edge);
    ASCTWIN_TELL_CHECKS(OnEdge(core, edge));
  }

  void OnBufferPlaced(Core& core, device::BufferKind kind, const Origin& origin) override {
    memory_.Place(core, kind, origin);
    ASCTWIN_TELL_CHECKS(OnBufferPlaced(core, kind, origin));
  }
  void OnArenaReleased(Core& core, const device::Arena& arena) override {
    ASCTWIN_TELL_CHECKS(OnArenaReleased(core, arena));
  }
  void OnAddressTaken(Core& core, const Origin& origin) override {
    if (core.vector_scope_depth == 0) OnVectorScopeEdge(core);
    bounds_.OnAddressTaken(core, origin);
  }
  void OnQueueStep(Core& core, const QueueSlot& slot, device::SlotState step, Pipe pipe) override {
    ASCTWIN_TELL_CHECKS(BeforeSynchronization(core));
    ASCTWIN_TELL_CHECKS(OnQueueStep(core, slot, step, pipe));
    LocalBuffer* buffer = memory_.Claim(core, slot.origin);
    if (buffer == nullptr) return;
    buffer->slot = &slot;
    if (step == device::SlotState::kAllocated) buffer->address_taken = false;
  }
  void OnLock(Core& core, Pipe pipe, int id) override {
    ASCTWIN_TELL_CHECKS(OnLock(core, pipe, id));
  }
  void OnUnlock(Core& core, Pipe pipe, int id) override {
    ASCTWIN_TELL_CHECKS(OnUnlock(core, pipe, id));
  }

  void OnFence(Core& core) override {
    ASCTWIN_TELL_CHECKS(BeforeSynchronization(core));
    ordering_.OnFence(core);
    ASCTWIN_TELL_CHECKS(OnFence(core));
  }
  void OnScalarCacheClean(Core& core, const void* address) override {
    ASCTWIN_TELL_CHECKS(OnScalarCacheClean(core, address));
  }
  void OnNdCacheInvalidate(Core& core) override { ASCTWIN_TELL_CHECKS(OnNdCacheInvalidate(core)); }
  void OnThreadCacheInvalidate(Core& core, const void* address) override {
    ASCTWIN_TELL_CHECKS(OnThreadCacheInvalidate(core, address));
  }
  void OnUnwrittenArrayRead(Core& core) override {
    ASCTWIN_TELL_CHECKS(OnUnwrittenArrayRead(core));
  }
  void OnMemoryBarrier(Core& core, unsigned earlier, unsigned later) override {
    ASCTWIN_TELL_CHECKS(OnMemoryBarrier(core, earlier, later));
  }
  void OnVectorScopeEdge(Core& core) override {
    // The standard library may call a checked program's instrumented templates.
    const device::ScopedApiDepth busy(core, device::kLibraryDepth);
    stores_.Settle();
    bounds_.OnVectorScopeEdge();
    ASCTWIN_TELL_CHECKS(OnVectorScopeEdge(core));
  }
  void OnThreadBarrier(Core& core) override {
    stores_.Settle();
    ASCTWIN_TELL_CHECKS(OnThreadBarrier(core));
  }
  void OnWarpSync(Core& core, int warp, uint32_t lanes) override {
    ASCTWIN_TELL_CHECKS(OnWarpSync(core, warp, lanes));
  }

 private:
  template <size_t... kIndices>
  Checks MakeChecks(std::index_sequence<kIndices...>) {
    return Checks((static_cast<void>(kIndices), context_)...);
  }

  ASCTWIN_INLINE void TellAccess(Core& core, const Access& access) {
    ASCTWIN_TELL_CHECKS(OnAccess(core, access));
  }

  void OnValueAccess(Core& core, const Access& access) {
    // What an atomic publishes includes itself, and what it learns orders nothing before it.
    TellAccess(core, access);
    if ((access.kind == AccessKind::kAtomic || access.signals) && access.in_gm()) {
      ASCTWIN_TELL_CHECKS(BeforeSynchronization(core));
      ordering_.OnAtomic(core, access);
    }
  }

  void OnRegisterAccess(Core& core, const Access& whole_run) {
    if (whole_run.whole_register->is_batch) return TellAccess(core, whole_run);
    Access access = whole_run;
    const bool is_admitted = bounds_.AdmitRegister(core, access);
    if (is_admitted) TellAccess(core, access);
    const int64_t wanted = is_admitted ? access.bytes : 0;
    if (wanted == whole_run.bytes) return;
    if (access.writes()) return MarkWritten(core, access);
    // What a load finds past its buffer is not its data.
    const device::RegisterAccess& load = *access.whole_register;
    const int64_t start =
        static_cast<const uint8_t*>(access.address) - static_cast<const uint8_t*>(load.address);
    std::memset(load.shadow + start + wanted, device::kPoison, whole_run.bytes - wanted);
  }

  FindingLog log_;
  MemoryMap memory_;
  StoreWatch stores_{log_};
  CheckContext context_;
  Ordering ordering_;
  Bounds bounds_;
  Checks checks_;
};

}  // namespace

std::unique_ptr<Checker> Checker::Make() { return std::make_unique<AllChecks>(); }

RawFinding FindingOf(const device::Failure& failure) {
  return {.fault = failure.fault,
          .severity = Severity::kError,
          .stack = failure.stack,
          .first_core = failure.block,
          .message = failure.message,
          .notes = failure.notes,
          .fatal = true,
          .cores = {failure.block}};
}

}  // namespace asctwin::checks
