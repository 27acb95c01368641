// The C spelling of a core's own numbers, its bit operations and its data cache.
#pragma once

#include <bit>
#include <cstdint>

#include "asctwin/ascendc/compat/core_builtins.h"
#include "asctwin/ascendc/compat/intrinsics.h"
#include "asctwin/ascendc/language/scalars.h"
#include "asctwin/ascendc/simt/memory.h"
#include "asctwin/ascendc/system/debug.h"

namespace asctwin::intrinsics::inline ASCTWIN_ABI {

ASCTWIN_INLINE int64_t asc_get_block_idx() { return get_block_idx(); }
ASCTWIN_INLINE int64_t asc_get_block_num() { return get_block_num(); }
ASCTWIN_INLINE int64_t asc_get_sub_block_id() { return get_subblockid(); }
ASCTWIN_INLINE int64_t asc_get_sub_block_num() { return get_subblockdim(); }
ASCTWIN_INLINE int64_t asc_get_ctrl() { return get_ctrl(); }
ASCTWIN_INLINE void asc_set_ctrl(uint64_t bits) { set_ctrl(bits); }
ASCTWIN_INLINE int64_t asc_get_system_cycle() { return AscendC::GetSystemCycle(); }
ASCTWIN_INLINE uint64_t asc_get_phy_buf_addr(uint64_t offset) { return get_imm(offset); }

constexpr uint64_t asc_clear_nthbit(uint64_t bits, int64_t index) { return sbitset0(bits, index); }
constexpr uint64_t asc_set_nthbit(uint64_t bits, int64_t index) { return sbitset1(bits, index); }
constexpr int64_t asc_clz(uint64_t value) { return std::countl_zero(value); }
constexpr int64_t asc_ffs(uint64_t value) { return AscendC::GetSFFValue<1>(value); }
constexpr int64_t asc_ffz(uint64_t value) { return AscendC::GetSFFValue<0>(value); }
constexpr int64_t asc_popc(uint64_t value) { return std::popcount(value); }
constexpr int64_t asc_zero_bits_cnt(uint64_t value) { return std::popcount(~value); }
constexpr int64_t asc_sflbits(int64_t value) { return AscendC::CountBitsCntSameAsSignBit(value); }

// SIMT threads have a call of the same name, for their own cache.
ASCTWIN_INLINE void asc_dcci_single(void* address) {
  if (device::CurrentCore().simt != nullptr) return simt::InvalidateCache(address);
  dcci(address, SINGLE_CACHE_LINE);
}
ASCTWIN_INLINE void asc_dcci_entire_all() { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_ALL); }
ASCTWIN_INLINE void asc_dcci_entire_out() { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_OUT); }

}  // namespace asctwin::intrinsics::inline ASCTWIN_ABI
