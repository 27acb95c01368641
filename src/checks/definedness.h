// uninitialized: follows which bytes hold data, and reports when others reach GM, an address or a
// scalar. Vector instructions carry UB's shadow through registers themselves.
#pragma once

#include <unordered_map>
#include <vector>

#include "checks/byte_map.h"
#include "checks/check.h"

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
      if (access.purpose != device::Purpose::kData) RememberScratch(core, access);
    } else if (access.region->contents == device::GmContents::kUninitialized) {
      CheckFreshGm(core, access);
    }
  }
  void OnCopied(Core& core, const Access* to, const Access* from) override;
  void OnPoisonUsed(Core& core, const char* use) override;
  bool KnowsAsUnwritten(const device::GmAllocation& gm, int64_t begin, int64_t end) override;

 private:
  // Bytes of UB that a library function worked in.
  struct Scratch {
    int64_t begin;
    int64_t end;
    Site site;
  };

  void RememberScratch(Core& core, const Access& access);
  void CheckLocalValue(Core& core, const Access& access);
  void CheckFreshGm(Core& core, const Access& access);
  void CopyFromGm(Core& core, const Access& to, const Access* from);
  // Reports the first uninitialized stretch of [begin, end), if there is one.
  bool ReportLocal(Core& core, Space space, int64_t begin, int64_t end, const char* verb,
                   const char* ending);
  ByteMap& Written(const GmRegion& region);

  PerCore<std::vector<Scratch>> scratch_;  // The latest few, only to explain a finding.
  PerRegion<ByteMap> gm_written_;          // For allocations that started with nothing in them.
  std::vector<const GmRegion*> touched_;   // Those, by their index. Null for any other.
  // By input buffer: how many of its first bytes held data before the latest AllocTensor.
  std::unordered_map<const uint8_t*, int64_t> left_over_;
};

}  // namespace asctwin::checks
