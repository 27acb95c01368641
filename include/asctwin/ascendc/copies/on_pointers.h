// DataCopy and DataCopyPad as the C API and the compiler's built-ins take them. A gap lies between
// two runs, and counts blocks, except in GM under a padded copy, where it counts bytes.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/copies/data_copy.h"

namespace asctwin::on_pointers::inline ASCTWIN_ABI {

ASCTWIN_INLINE device::Endpoint At(const void* address) {
  return {static_cast<uint8_t*>(const_cast<void*>(address))};
}

// A memory that is addressed by integers, which count `unit` bytes.
ASCTWIN_INLINE device::Endpoint AtNumber(arch::Space space, uint64_t number, uint64_t unit = 1) {
  return {device::CurrentCore().memory(space).base + device::OffsetIn(space, number * unit)};
}

ASCTWIN_INLINE void CopyBlocks(device::Route route, void* dst, const void* src, uint32_t bytes) {
  copies::CopyContiguous(route, At(dst), At(src), bytes, 1);
}
ASCTWIN_INLINE void CopyBlocks(device::Route route, void* dst, const void* src, uint16_t runs,
                               uint16_t blocks, uint16_t src_gap, uint16_t dst_gap) {
  copies::CopyBlocks(route, At(dst), At(src), {runs, blocks, src_gap, dst_gap}, 1);
}

// The padding counts elements of `width` bytes, and has the value of SetPadValue.
ASCTWIN_INLINE void CopyPadded(device::Route route, int32_t width, void* dst, const void* src,
                               uint16_t runs, uint32_t bytes, uint8_t left, uint8_t right,
                               uint32_t src_gap, uint32_t dst_gap) {
  const AscendC::DataCopyExtParams params(runs, bytes, src_gap, dst_gap, 0);
  if (route == device::kGmToUb) {
    return copies::CopyInPadded(At(dst), At(src), params, {width, left * width, right * width});
  }
  RequireInRange("the padding of a copy to GM", left + right, 0, 0);
  copies::CopyOutPadded(At(dst), At(src), params, width, /*compact=*/false);
}

}  // namespace asctwin::on_pointers::inline ASCTWIN_ABI
