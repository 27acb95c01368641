// Names of the cube's that real kernels use and the reference does not describe.
#pragma once

#include "asctwin/ascendc/cube/fixpipe.h"
#include "asctwin/ascendc/cube/loads.h"
#include "asctwin/ascendc/cube/mmad.h"
#include "asctwin/ascendc/language/constants.h"
#include "asctwin/ascendc/sync/cores.h"

namespace AscendC {

inline constexpr uint32_t TOTAL_L1_SIZE = asctwin::arch::kTarget.BytesOf(asctwin::arch::Space::kL1);
inline constexpr uint32_t TOTAL_L0A_SIZE =
    asctwin::arch::kTarget.BytesOf(asctwin::arch::Space::kL0a);
inline constexpr uint32_t TOTAL_L0B_SIZE =
    asctwin::arch::kTarget.BytesOf(asctwin::arch::Space::kL0b);
inline constexpr uint32_t TOTAL_L0C_SIZE =
    asctwin::arch::kTarget.BytesOf(asctwin::arch::Space::kL0c);
inline constexpr int32_t DEFAULT_C0_SIZE = 32;
inline constexpr int32_t BYTE_PER_FRACTAL = 512;
inline constexpr uint8_t HALF_FACTOR = 2;
#ifndef FORMAT_MAX  // It is also the format of a parameter that is named max.
inline constexpr int32_t FORMAT_MAX = 0xFF;
#endif

// Three of the cross-core flags that SyncAll takes.
inline constexpr uint16_t SYNC_AIC_FLAG = asctwin::arch::kTarget.sync.first_sync_all_flag;
inline constexpr uint16_t SYNC_AIV_FLAG = SYNC_AIC_FLAG + 1;
inline constexpr uint16_t SYNC_AIC_AIV_FLAG = SYNC_AIC_FLAG + 2;

// The values of dualDstCtl.
enum class McgShfMode : uint8_t { SINGLE_DST_MODE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N };

namespace Impl {
inline constexpr FixpipeConfig CFG_ROW_MAJOR_UB = {CO2Layout::ROW_MAJOR, true};
inline constexpr FixpipeConfig CFG_NZ_UB = {CO2Layout::NZ, true};
namespace Detail {}
}  // namespace Impl

template <class T>
struct SizeOfBits {
  static constexpr size_t value = asctwin::kElementBits<std::remove_cv_t<T>>;
};

// The elements in one line of a fractal.
template <class T>
constexpr int32_t AuxGetC0Size() {
  return DEFAULT_C0_SIZE * 8 / SizeOfBits<T>::value;
}

inline namespace ASCTWIN_ABI {

constexpr bool PhyPosIsGM(TPosition at) {
  return asctwin::SpaceAt(at) == asctwin::arch::Space::kGm;
}
constexpr bool PhyPosIsUB(TPosition at) {
  return asctwin::SpaceAt(at) == asctwin::arch::Space::kUb;
}
constexpr bool PhyPosIsL1(TPosition at) {
  return asctwin::SpaceAt(at) == asctwin::arch::Space::kL1;
}
constexpr bool PhyPosIsL0C(TPosition at) {
  return asctwin::SpaceAt(at) == asctwin::arch::Space::kL0c;
}

// The flags between a cube core and its vector cores.
template <pipe_t kPipe>
ASCTWIN_API void NotifyEvent(uint16_t id) {
  ASCTWIN_ENTER();
  CrossCoreSetFlag<2, kPipe>(id);
}
template <pipe_t kPipe = PIPE_S>
ASCTWIN_API void WaitEvent(uint16_t id) {
  ASCTWIN_ENTER();
  CrossCoreWaitFlag<0, kPipe>(id);
}

// What ffts_cross_core_sync takes.
constexpr uint16_t GetffstMsg(uint16_t mode, uint16_t id) {
  return 1 | (mode & 3) << 4 | (id & 15) << 8;
}

template <class T, class U, class S>
ASCTWIN_INLINE void MmadImpl(const LocalTensor<T>& dst, const LocalTensor<U>& left,
                             const LocalTensor<S>& right, const MmadParams& params) {
  Mmad(dst, left, right, params);
}

template <class T, class Params>
ASCTWIN_INLINE void LoadDataImpl(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                 const Params& params) {
  LoadData(dst, src, params);
}

}  // namespace ASCTWIN_ABI

}  // namespace AscendC

// The values of unitFlag.
enum unit_flag_t : uint8_t { UFMode0, UFMode2 = 2, UFMode3 };
