// Names of the cube's that real kernels use and the reference does not describe.
#pragma once

#include "asctwin/ascendc/cube/loads.h"
#include "asctwin/ascendc/cube/mmad.h"
#include "asctwin/ascendc/language/constants.h"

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
inline constexpr int32_t FORMAT_MAX = 0xFF;

// Three of the cross-core flags that SyncAll takes.
inline constexpr uint16_t SYNC_AIC_FLAG = asctwin::arch::kTarget.sync.first_sync_all_flag;
inline constexpr uint16_t SYNC_AIV_FLAG = SYNC_AIC_FLAG + 1;
inline constexpr uint16_t SYNC_AIC_AIV_FLAG = SYNC_AIC_FLAG + 2;

inline namespace ASCTWIN_ABI {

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
