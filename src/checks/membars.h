// missing-membar: within one vector function, loads and stores of UB run out of order unless they
// share a register, one feeds the other, or a LocalMemBar lies between them.
#pragma once

#include "checks/check.h"
#include "checks/local_blocks.h"
#include "checks/zeroed_array.h"

namespace asctwin::checks {

// Vector functions do not yield, so one state serves every core.
class Membars final : public Check {
 public:
  using Check::Check;

  void OnAccess(Core& core, const Access& access) override {
    if (access.form == AccessForm::kRegister) {
      // A batch conflicts with nothing before it, and at the function's end nothing follows.
      if (access.whole_register->is_batch && core.vector_scope_depth == 0) return;
      return CheckAccess(core, access, access.whole_register->reg, access.whole_register->loads);
    }
    const bool in_scope = core.vector_scope_depth > 0 && core.simt_thread < 0;
    if (in_scope && access.form == AccessForm::kValue && !access.in_gm()) {
      CheckAccess(core, access, nullptr, 0);
    } else if (access.form != AccessForm::kValue) {
      OnVectorScopeEdge(core);
    }
  }
  // Whether nothing so far could make a finding of more accesses like this one in the buffer.
  bool AllowsBatch(const LocalBuffer& buffer, const Access& access) const;

  void OnMemoryBarrier(Core& core, unsigned earlier, unsigned later) override;
  void OnCoreBegin(Core& core) override { OnVectorScopeEdge(core); }
  void OnSignal(Core& core, const device::Edge&) override { OnVectorScopeEdge(core); }
  void OnEdge(Core& core, const device::Edge& edge) override {
    // The compiler's own waits stand before the vector function.
    if (edge.cause != device::Cause::kAutoSync) OnVectorScopeEdge(core);
  }
  void OnVectorScopeEdge(Core&) override { scope_start_ = serial_; }

 private:
  // An access that so many others follow is taken to be complete.
  static constexpr uint64_t kWindow = 1 << 12;

  struct Entry {
    Site site;
    const void* reg;  // Null for a scalar access.
    uint64_t loads;   // A load's token, or the tokens that fed a store.
    int side;         // The position of its kVectorLoads, kScalarStores... bit.
  };

  struct Cell {
    uint64_t serial;
    uint32_t mask;
  };

  // The last loads, or the last stores, of each 32-byte block.
  struct History {
    ZeroedArray<Cell> cells;
    uint64_t latest = 0;
  };

  void CheckAccess(Core& core, const Access& access, const void* reg, uint64_t loads);
  void Compare(Core& core, const History& history, const BlockSpan& span, const Entry& later);
  bool IsOrdered(uint64_t serial, const Entry& later) const;
  void Report(Core& core, const Entry& earlier, const Entry& later, int64_t begin, int64_t end);

  uint64_t serial_ = 0;
  uint64_t scope_start_ = 0;
  uint64_t barriers_[4][4] = {};  // For two sides, the last access before a barrier between them.
  ZeroedArray<Entry> entries_;
  History loads_;
  History stores_;
};

}  // namespace asctwin::checks
