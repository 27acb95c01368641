// Which core this is, its special registers, and the workspace.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/language/builtins.h"
#include "asctwin/ascendc/language/constants.h"
#include "asctwin/device/dma.h"
#include "asctwin/device/events.h"
#include "asctwin/device/global_memory.h"
#include "asctwin/device/group.h"

namespace asctwin {

// On any generation.
constexpr bool IsWritableControlField(int first, int last) {
  if (first != last) return (first == 6 && last == 8) || (first == 9 && last == 10);
  return first > 10 && first < 64 && arch::MostOfAny([&](const arch::Generation& chip) {
           return (chip.control.writable_bits >> first & 1) != 0;
         });
}

ASCTWIN_INLINE void WriteControlBits(int first, int last, uint64_t value) {
  uint64_t& control = device::CurrentCore().control;
  control = device::WithBits(control, first, last, value);
}

}  // namespace asctwin

namespace AscendC {

enum class SaturationMode : uint8_t { FLOAT, CAST };

inline namespace ASCTWIN_ABI {

ASCTWIN_API_INLINE int64_t GetBlockIdx() { return IndexOf(asctwin::device::CurrentCore()); }
ASCTWIN_API_INLINE int64_t GetBlockNum() { return asctwin::device::CurrentCore().block_count; }

// Among the block's cores of this one's kind.
ASCTWIN_API_INLINE int64_t GetSubBlockIdx() { return asctwin::device::CurrentCore().id.sub_block; }
ASCTWIN_API_INLINE int64_t GetSubBlockNum() {
  const asctwin::device::Core& core = asctwin::device::CurrentCore();
  return core.group.CountOf(core.id.kind);
}
ASCTWIN_API_INLINE int64_t GetTaskRatio() { return GetSubBlockNum(); }
ASCTWIN_API_INLINE int64_t GetTaskRation() { return GetSubBlockNum(); }

constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
ASCTWIN_API uint32_t GetRuntimeUBSize() { return asctwin::device::CurrentCore().ub().bytes; }

ASCTWIN_API void SetSysWorkspace(GM_ADDR workspace) {
  asctwin::device::CurrentCore().system_workspace = workspace;
}
ASCTWIN_API void SetSysWorkspaceForce(GM_ADDR workspace) { SetSysWorkspace(workspace); }
ASCTWIN_API GM_ADDR GetSysWorkSpacePtr() { return asctwin::device::CurrentCore().system_workspace; }

// The user's part follows the system's.
inline GM_ADDR GetUserWorkspace(GM_ADDR workspace) {
  return reinterpret_cast<uint8_t*>(reinterpret_cast<uintptr_t>(workspace) +
                                    asctwin::arch::kTarget.system_workspace_bytes);
}

template <int8_t kFirst, int8_t kLast>
ASCTWIN_API_INLINE int64_t GetCtrlSpr() {
  static_assert(0 <= kFirst && kFirst <= kLast && kLast < 64, "GetCtrlSpr takes bits 0 to 63");
  return asctwin::device::ReadBits(asctwin::device::CurrentCore().control, kFirst, kLast);
}

template <int8_t kFirst, int8_t kLast>
ASCTWIN_API_INLINE void SetCtrlSpr(int64_t value) {
  static_assert(asctwin::IsWritableControlField(kFirst, kLast),
                "the writable control bits are <6, 8>, <9, 10>, 45, 48, 50, 53, 59 and 60");
  ASCTWIN_ENTER();
  const asctwin::arch::Generation& chip = asctwin::device::CurrentChip();
  if (asctwin::kChecked && (chip.control.writable_bits >> kFirst & 1) == 0) {
    asctwin::device::Complain(
        asctwin::device::Severity::kError, asctwin::device::Fault::kUnsupported,
        "SetCtrlSpr does not take bit %d on the %s", kFirst, chip.names.product);
  }
  asctwin::WriteControlBits(kFirst, kLast, value);
}

template <int8_t kFirst, int8_t kLast>
ASCTWIN_API_INLINE void ResetCtrlSpr() {
  ASCTWIN_ENTER();
  ASCTWIN_NEEDS("ResetCtrlSpr");
  SetCtrlSpr<kFirst, kLast>(
      asctwin::device::ReadBits(asctwin::device::CurrentChip().control.at_reset, kFirst, kLast));
}

template <SaturationMode kMode>
ASCTWIN_API void SetSaturationFlag(bool saturate) {
  ASCTWIN_ENTER();
  ASCTWIN_NEEDS("SetSaturationFlag");
  constexpr int8_t kBit = kMode == SaturationMode::FLOAT ? asctwin::device::kKeepInfinityBit
                                                         : asctwin::device::kWrapIntegerCastBit;
  asctwin::WriteControlBits(kBit, kBit, saturate ? 0 : 1);
  if (kMode == SaturationMode::FLOAT &&
      asctwin::device::CurrentChip().control.float_saturation_clamps_integers) {
    constexpr int kClamp = asctwin::device::kClampIntegerMathBit;
    asctwin::WriteControlBits(kClamp, kClamp, saturate);
  }
}

template <SaturationMode kMode>
ASCTWIN_API bool GetSaturationFlag() {
  ASCTWIN_ENTER();
  ASCTWIN_NEEDS("GetSaturationFlag");
  constexpr int8_t kBit = kMode == SaturationMode::FLOAT ? asctwin::device::kKeepInfinityBit
                                                         : asctwin::device::kWrapIntegerCastBit;
  return GetCtrlSpr<kBit, kBit>() == 0;
}

// Resets the masks, the loop modes and every control bit but 48.
ASCTWIN_API void InitSocState() {
  namespace device = asctwin::device;
  constexpr uint64_t kKept = uint64_t{1} << device::kKeepInfinityBit;
  device::Core& core = device::CurrentCore();
  core.control = core.chip->control.at_reset | (core.control & kKept);
  core.vector = {.mask_is_known = true};
  device::SetLoopMode(device::kGmToUb, {});
  device::SetLoopMode(device::kUbToGm, {});
}

// The card's code is not published, so this is __NPU_ARCH__ read as hexadecimal, with a warning.
ASCTWIN_API void GetArchVersion(uint32_t& version) {
  ASCTWIN_ENTER();
  namespace device = asctwin::device;
  version = 0;
  for (int digits = device::CurrentChip().names.npu_arch, shift = 0; digits != 0;
       digits /= 10, shift += 4) {
    version |= digits % 10 << shift;
  }
  if constexpr (asctwin::kChecked) {
    device::Complain(device::Severity::kWarning, device::Fault::kUnsupported,
                     "the card's architecture version is not published; asctwin gives 0x%x",
                     version);
  }
}

// 0 is idle. No preload is ever under way here.
inline int64_t GetICachePreloadStatus() { return 0; }

// These change timing only.
template <int kCycles = 1>
void Nop() {}
inline void ICachePreLoad(int64_t) {}
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}
inline void SetNextTaskStart() {}
inline void WaitPreTaskEnd() {}

// It tells the card where its cross-core flags are. Ours belong to the launch.
inline void SetSyncBaseAddr(uint64_t /*address*/) {}

}  // namespace ASCTWIN_ABI
}  // namespace AscendC

using AscendC::GetSysWorkSpacePtr;

// These choose what the card's profiler records.
inline void asc_prof_start() {}
inline void asc_prof_stop() {}

#define PRELOAD(length) ::AscendC::ICachePreLoad(length)
