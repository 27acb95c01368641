#include "asctwin/ascendc/sync/cores.h"

#include <algorithm>
#include <cinttypes>
#include <cstring>

#include "asctwin/device/group.h"

namespace asctwin::core_sync {
namespace {

using device::AccessKind, device::Complain, device::Core, device::CurrentCore;
using device::Fault, device::MeetingKind, device::Rendezvous, device::Severity;

// In a workspace, each core has this much for each use.
constexpr int64_t kSlotBytes = 32;

// Rendezvous keys. The rest are addresses in a workspace, each use with its own word of the slot.
constexpr uint64_t kSyncAllKey = 256;
constexpr uint64_t kSyncBothKindsKey = 257;
enum class Use : uint8_t { kBarrier, kHandOff, kTurn };

uint64_t KeyOf(const Endpoint& gm, int64_t slot, Use use) {
  return reinterpret_cast<uint64_t>(gm.address) + slot * kSlotBytes +
         static_cast<int>(use) * sizeof(int32_t);
}

void DrainPipes() {
  if (CurrentCore().observed()) device::TraceWait(CurrentCore(), Pipe::kAll, Pipe::kAll);
}

void Meet(const Rendezvous& rendezvous, Pipe trigger, Pipe waiter) {
  device::Arrive(rendezvous, trigger);
  device::Await(rendezvous, waiter);
}

// In a checked launch, whether the GM workspace has that many slots.
bool HasSlots(const Endpoint& gm, int64_t slots) {
  if (!CurrentCore().observed()) return false;
  const std::optional<device::GmAllocation> allocation = device::FindGm(gm.address);
  const int64_t room = allocation ? allocation->base + allocation->bytes - gm.address : 0;
  if (room >= slots * kSlotBytes) return true;
  Complain(Severity::kError, Fault::kOutOfBounds,
           "%s needs %" PRId64 " bytes of GM workspace, and has %" PRId64,
           CurrentCore().site.function, slots * kSlotBytes, std::max<int64_t>(room, 0));
  return false;
}

// Call it once the core that owns the slot has been heard from, since that one may have cleared it.
void RequireZero(const Endpoint& gm, int64_t slot) {
  const uint8_t* const word = gm.address + slot * kSlotBytes;
  device::TraceValue(CurrentCore(), AccessKind::kRead,
                     {word, sizeof(int32_t), 1, 0, gm.origin, 1, true, device::CachePath::kBypass});
  int32_t value = 0;
  std::memcpy(&value, word, sizeof value);
  if (value == 0) return;
  Complain(Severity::kError, Fault::kInvalidArgument,
           "%s needs a GM workspace that starts as zeros, but byte %" PRId64 " on holds %d",
           CurrentCore().site.function, slot * kSlotBytes, value);
}

// The card stages the slots in UB. Call it while every pipe is drained.
void OverwriteUb(const Endpoint& ub, int64_t slots) {
  Core& core = CurrentCore();
  if (!core.observed()) return;
  const int64_t bytes = slots * kSlotBytes;
  const int64_t room = ub.origin.base + ub.origin.bytes - ub.address;
  if (room < bytes) {
    return Complain(Severity::kError, Fault::kOutOfBounds,
                    "%s needs %" PRId64 " bytes of UB workspace, and has %" PRId64,
                    core.site.function, bytes, std::max<int64_t>(room, 0));
  }
  device::TraceTensor(core, Pipe::kMte2, AccessKind::kWrite,
                      {ub.address, bytes, 1, 0, ub.origin, kUbBlockBytes});
  std::memset(device::LocalShadow(ub.address), device::kPoison, bytes);
  DrainPipes();
}

// Workspaces and turns are for these alone.
int64_t VectorCores(const Core& core) { return core.block_count * core.group.vector_cores; }
bool IsCubeCore() { return SkipsCall(CurrentCore(), device::CoreKind::kVector); }

int64_t HandOffSlot(int32_t block, int32_t event) {
  const int64_t blocks = VectorCores(CurrentCore());
  RequireInRange("IBSet or IBWait: the block index", block, 0, blocks - 1);
  return blocks * event + block;
}

Rendezvous HandOffAt(const Endpoint& gm, int64_t slot) {
  return {"IBWait", KeyOf(gm, slot, Use::kHandOff), 1, MeetingKind::kHandOff};
}

Rendezvous EndOfTurn(const Endpoint& gm, int64_t block) {
  return {"WaitPreBlock", KeyOf(gm, block, Use::kTurn), 1};
}

}  // namespace

void SyncVectorCores(Pipe trigger, Pipe waiter) {
  const Core& core = CurrentCore();
  for (const Pipe pipe : {trigger, waiter}) {
    if (core.chip->sync.sync_all_pipes.Has(pipe)) continue;
    Complain(Severity::kError, Fault::kUnsupported, "a SyncAllConfig cannot name PIPE_%s on the %s",
             PipeName(pipe), core.chip->names.product);
  }
  if (IsCubeCore()) return DrainPipes();
  Meet({"SyncAll", kSyncAllKey, VectorCores(core), MeetingKind::kSyncAll}, trigger, waiter);
}

void SyncBothKinds() {
  const Core& core = CurrentCore();
  if (!core.group.is_mixed()) {
    Complain(Severity::kError, Fault::kDeadlock,
             "SyncAll<false> waits for both kinds of core, so the card hangs: this kernel's type "
             "starts only %s cores",
             CoreKindName(core.id.kind));
  }
  Meet({"SyncAll", kSyncBothKindsKey, core.block_count * core.group.size(), MeetingKind::kSyncAll},
       Pipe::kAll, Pipe::kAll);
}

void SyncThroughWorkspace(const Endpoint& gm, const Endpoint& ub, int64_t used_cores) {
  const Core& core = CurrentCore();
  if (IsCubeCore()) return;
  RequireInRange("SyncAll: usedCores", used_cores, 0, VectorCores(core));
  const int64_t cores = used_cores == 0 ? VectorCores(core) : used_cores;
  DrainPipes();
  OverwriteUb(ub, cores);
  const bool has_slots = HasSlots(gm, cores);
  Meet({"SyncAll", KeyOf(gm, 0, Use::kBarrier), cores}, Pipe::kAll, Pipe::kAll);
  if (has_slots && IndexOf(core) < cores) RequireZero(gm, IndexOf(core));
}

void HandOff(const Endpoint& gm, const Endpoint& ub, int32_t block, int32_t event) {
  if (IsCubeCore()) return;
  const int64_t slot = HandOffSlot(block, event);
  DrainPipes();
  OverwriteUb(ub, 1);
  if (slot >= 0 && HasSlots(gm, slot + 1)) RequireZero(gm, slot);
  device::Arrive(HandOffAt(gm, slot), Pipe::kAll);
}

void AwaitHandOff(const Endpoint& gm, const Endpoint& ub, int32_t block, int32_t event) {
  if (IsCubeCore()) return;
  const int64_t slot = HandOffSlot(block, event);
  DrainPipes();
  OverwriteUb(ub, 1);
  device::Await(HandOffAt(gm, slot), Pipe::kAll);
}

void PrepareTurns(const Endpoint& gm, const Endpoint& ub) {
  if (IsCubeCore()) return;
  Core& core = CurrentCore();
  uint8_t* const own = gm.address + IndexOf(core) * kSlotBytes;
  DrainPipes();
  OverwriteUb(ub, VectorCores(core) + 1);
  if (core.observed()) {
    device::TraceTensor(core, Pipe::kMte3, AccessKind::kWrite, {own, kSlotBytes, 1, 0, gm.origin});
  }
  std::memset(own, 0, kSlotBytes);
  Meet({"InitDetermineComputeWorkspace", KeyOf(gm, 0, Use::kBarrier), VectorCores(core)},
       Pipe::kAll, Pipe::kAll);
}

void AwaitTurn(const Endpoint& gm) {
  if (IsCubeCore()) return;
  const int64_t block = IndexOf(CurrentCore());
  DrainPipes();
  if (block > 0) device::Await(EndOfTurn(gm, block - 1), Pipe::kAll);
}

void PassTurn(const Endpoint& gm) {
  if (IsCubeCore()) return;
  DrainPipes();
  device::Arrive(EndOfTurn(gm, IndexOf(CurrentCore())), Pipe::kAll);
}

}  // namespace asctwin::core_sync
