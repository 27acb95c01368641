// Tells the observers of register loads and stores, singly or in batches.
#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "asctwin/device/group.h"
#include "asctwin/device/trace.h"
#include "device/tracer.h"

namespace asctwin::device {
namespace {

// A batch must not stay open across an access that its own could conflict with.
void CloseRivals(Core& core, const Access& access) {
  const auto begin = reinterpret_cast<uintptr_t>(access.address);
  for (uint64_t rest = core.open_batches; rest != 0; rest &= rest - 1) {
    const RegisterBatch& batch = core.batches[std::countr_zero(rest)];
    if ((access.writes() || batch.kind != AccessKind::kRead) &&
        begin < batch.begin + batch.last_offset + batch.bytes &&
        batch.begin < begin + access.bytes) {
      CloseBatches(core, rest & -rest);
    }
  }
}

void OpenBatch(Core& core, const Access& first) {
  const RegisterAccess& whole = *first.whole_register;
  const size_t index = SiteHash(core.site, RegisterBatch::kPerCore);
  if (core.vector_scope_depth == 0 || (core.open_batches >> index & 1) != 0 ||
      !RegisterBatch::Suits(whole.bytes, whole.alignment)) {
    return;
  }
  ByteSpan span{0, core.ub().bytes};
  for (Observer* const* next = core.observers; *next != nullptr; ++next) {
    const ByteSpan granted = (*next)->BatchableAround(core, first);
    span = {std::max(span.begin, granted.begin), std::min(span.end, granted.end)};
  }
  if (span.end - span.begin <= whole.bytes || span.begin % kUbBlockBytes != 0) return;

  Tracer::Resident& resident = core.tracer->resident(core);
  Access all = first;
  all.address = core.ub().base + span.begin;
  all.offset = span.begin;
  all.bytes = span.end - span.begin;
  if (core.tracer->auto_sync && resident.auto_sync.Prerequisites(all).Has(Pipe::kScalar)) return;

  std::vector<uint8_t>& starts = resident.batch_starts[index];
  starts.resize(std::max<size_t>(starts.size(), all.bytes / kUbBlockBytes));
  core.batches[index] = {.site = core.site,
                         .reg = whole.reg,
                         .kind = first.kind,
                         .bytes = whole.bytes,
                         .begin = reinterpret_cast<uintptr_t>(all.address),
                         .last_offset = static_cast<uintptr_t>(all.bytes - whole.bytes),
                         .loads = whole.loads,
                         .starts = starts.data()};
  core.open_batches |= uint64_t{1} << index;
}

// The accesses from the first block to the last leave no gap.
void TellOfStretch(Core& core, const RegisterBatch& batch, int64_t first, int64_t last) {
  const int32_t before_last = (last - first) * kUbBlockBytes;
  const RegisterAccess whole{
      .address = reinterpret_cast<const void*>(batch.begin + first * kUbBlockBytes),
      .bytes = before_last + batch.bytes,
      .reg = batch.reg,
      .loads = batch.loads,
      .is_batch = true};
  Access access{
      {whole.address, whole.bytes}, AccessForm::kRegister, Pipe::kVector, batch.kind, Space::kUb};
  access.offset = core.ub().OffsetOf(whole.address);
  access.whole_register = &whole;
  if (!access.writes()) access.sure_bytes = before_last + kUbBlockBytes;
  TellAtOnce<&Observer::OnAccess>(core, access);
  Remember(core, access);
}

void TellOfBatch(Core& core, const RegisterBatch& batch) {
  const int64_t reach = batch.bytes / kUbBlockBytes;
  for (int64_t first = batch.first_block; first <= batch.last_block;) {
    int64_t last = first;
    // Any start within reach carries the stretch on, and the furthest is the likeliest.
    for (int64_t next = std::min<int64_t>(last + reach, batch.last_block); next > last;) {
      if (batch.starts[next] == 0) {
        --next;
      } else {
        last = next;
        next = std::min<int64_t>(last + reach, batch.last_block);
      }
    }
    TellOfStretch(core, batch, first, last);
    std::fill(batch.starts + first, batch.starts + last + 1, 0);
    first = std::find(batch.starts + last, batch.starts + batch.last_block + 1, 1) - batch.starts;
  }
}

// Calls visit(access, position in the register) for each run of active bytes.
template <class Visit>
ASCTWIN_INLINE void ForEachActiveRun(Core& core, const RegisterAccess& whole, AccessKind kind,
                                     Visit visit) {
  if (SkipsCall(core, CoreKind::kVector)) return;
  if (core.vector_scope_depth == 0 && core.tracer->marks_vector_functions) [[unlikely]] {
    Complain(Severity::kError, Fault::kUnsupported,
             "%s works on a register outside a __simd_vf__ function or __VEC_SCOPE__",
             core.site.function);
  }
  const auto visit_run = [&](int begin, int end) ASCTWIN_LAMBDA {
    Access access{{static_cast<const uint8_t*>(whole.address) + begin, end - begin},
                  AccessForm::kRegister,
                  Pipe::kVector,
                  kind};
    access.whole_register = &whole;
    if (core.overallocated_end != 0) [[unlikely]] {
      const bool may_overrun = kind == AccessKind::kRead && whole.active == nullptr;
      RefuseOverallocated(access.address, may_overrun ? 1 : access.bytes);
    }
    if (!IsInUb(core, access.address)) [[unlikely]] {
      Tell<&Observer::OnAccess>(core, access);
      Fail(Fault::kOutOfBounds, "a register's load or store is outside UB");
    }
    access.space = Space::kUb;
    access.offset = core.ub().OffsetOf(access.address);
    if (kind == AccessKind::kRead && whole.active == nullptr) {
      access.sure_bytes = std::min(whole.bytes, whole.alignment);
    }
    CloseRivals(core, access);
    visit(access, begin);
    AwaitPrerequisites(core, access);
    TellAtOnce<&Observer::OnAccess>(core, access);
    Remember(core, access);
    if (whole.active == nullptr) OpenBatch(core, access);
  };
  if (whole.active == nullptr) return visit_run(0, whole.bytes);
  const auto find = [&](int position, uint64_t flip) {
    while (position < whole.bytes) {
      const uint64_t bits = (whole.active[position / 64] ^ flip) >> position % 64;
      if (bits != 0) return std::min(position + std::countr_zero(bits), whole.bytes);
      position = (position | 63) + 1;
    }
    return whole.bytes;
  };
  for (int begin = find(0, 0), end = 0; begin < whole.bytes; begin = find(end, 0)) {
    end = find(begin, ~uint64_t{0});
    visit_run(begin, end);
  }
}

}  // namespace

void CloseBatches(Core& core, uint64_t batches) {
  const ScopedApiDepth busy(core, kLibraryDepth);
  const Site caller = core.site;
  core.open_batches &= ~batches;
  for (; batches != 0; batches &= batches - 1) {
    const RegisterBatch batch = std::exchange(core.batches[std::countr_zero(batches)], {});
    core.site = batch.site;
    TellOfBatch(core, batch);
  }
  core.site = caller;
}

uint64_t TraceRegisterLoad(Core& core, RegisterAccess load) {
  if (!core.tracer->has_registers) RequireApi(kRegisterApi);
  uint64_t& token = core.tracer->last_load_token;
  load.loads = token = std::rotl(token, 1);
  if (load.active != nullptr) std::memset(load.shadow, kPoison, load.bytes);
  ForEachActiveRun(core, load, AccessKind::kRead, [&](const Access& run, int at) ASCTWIN_LAMBDA {
    std::memcpy(load.shadow + at, LocalShadow(run.address), run.bytes);
  });
  return load.loads;
}

void TraceRegisterStore(Core& core, const RegisterAccess& store, const uint8_t* shadow) {
  if (!core.tracer->has_registers) RequireApi(kRegisterApi);
  bool is_empty = true;
  ForEachActiveRun(core, store, AccessKind::kWrite, [&](const Access& run, int at) ASCTWIN_LAMBDA {
    std::memcpy(LocalShadow(run.address), shadow + at, run.bytes);
    is_empty = false;
  });
  if (is_empty) TellAtOnce<&Observer::OnEmptyStore>(core, store);
}

}  // namespace asctwin::device
