// The C spelling of a core's own numbers, its bit operations and its data cache.
#pragma once

#include <bit>
#include <cstdint>

#include "asctwin/ascendc/compat/core_builtins.h"
#include "asctwin/ascendc/compat/intrinsics.h"
#include "asctwin/ascendc/language/scalars.h"
#include "asctwin/ascendc/memory/atomics.h"
#include "asctwin/ascendc/simt/memory.h"
#include "asctwin/ascendc/system/debug.h"

namespace asctwin::intrinsics::inline ASCTWIN_ABI {

ASCTWIN_INLINE int64_t asc_get_block_idx() { return get_block_idx(); }
ASCTWIN_INLINE int64_t asc_get_block_num() { return get_block_num(); }
ASCTWIN_INLINE int64_t asc_get_sub_block_id() { return get_subblockid(); }
ASCTWIN_INLINE int64_t asc_get_sub_block_num() { return get_subblockdim(); }
ASCTWIN_INLINE void asc_get_arch_ver(uint32_t& version) { AscendC::GetArchVersion(version); }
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
ASCTWIN_INLINE void asc_dcci_entire_atomic() { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_ATOMIC); }
ASCTWIN_INLINE void asc_dcci_entire_ub() { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_UB); }
ASCTWIN_INLINE void asc_ub_dcci_single(void* address) {
  dcci(address, SINGLE_CACHE_LINE, CACHELINE_UB);
}

template <class T>
ASCTWIN_INLINE void asc_store_dev(T* address, std::type_identity_t<T> value) {
  AscendC::WriteGmByPassDCache(address, value);
}

// These change timing only.
inline void asc_datacache_preload(uint64_t* /*address*/, int64_t /*offset*/) {}
inline void asc_icache_preload(const void* /*address*/, int64_t /*length*/) {}
ASCTWIN_INLINE int64_t asc_get_icache_preload_status() { return AscendC::GetICachePreloadStatus(); }

}  // namespace asctwin::intrinsics::inline ASCTWIN_ABI
