// uninitialized: follows which bytes hold data, and reports when others reach GM, an address or a
// scalar. Vector instructions carry UB's shadow through registers themselves.
#pragma once

#include <unordered_map>

#include "checks/check.h"
#include "checks/provenance.h"

namespace asctwin::checks {

class Definedness final : public Check {
 public:
  using Check::Check;

  void OnCoreBegin(Core& core) override;
  void OnQueueStep(Core& core, const device::QueueSlot& slot, device::SlotState step,
                   Pipe pipe) override;
  void OnAccess(Core& core, const Access& access) override {
    if (!access.in_gm()) {
      if (access.form == AccessForm::kValue) CheckLocalValue(core, access);
      if (access.partner != nullptr && access.writes()) has_guest_data_[*access.partner] = true;
      if (access.partner == nullptr) provenance_.OnAccess(core, access);
    } else if (access.region->contents == device::GmContents::kUninitialized &&
               access.kind != AccessKind::kWrite) {
      CheckFreshGm(core, access);
    }
  }
  void OnEmptyStore(Core& core, const device::RegisterAccess& store) override {
    provenance_.OnEmptyStore(core, store);
  }
  void OnVectorScopeEdge(Core&) override { provenance_.OnVectorScopeEdge(); }
  void OnCopied(Core& core, const Access* to, const Access* from) override;
  void OnPoisonUsed(Core& core, const char* use) override;

 private:
  void CheckLocalValue(Core& core, const Access& access);
  void CheckFreshGm(Core& core, const Access& access);
  void CopyFromGm(Core& core, const Access& to, const Access* from);
  // Reports the first uninitialized stretch of [begin, end), if there is one.
  bool ReportLocal(Core& core, Space space, int64_t begin, int64_t end, const char* verb,
                   const char* ending);

  Provenance provenance_{memory_};
  // Another core has written to this one's memory, which it may do before an AllocTensor here.
  PerCore<bool> has_guest_data_;
  // By input buffer: how many of its first bytes held data before the latest AllocTensor.
  std::unordered_map<const uint8_t*, int64_t> left_over_;
};

}  // namespace asctwin::checks
