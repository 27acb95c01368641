// The C spelling of loads and stores between UB and registers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>

#include "asctwin/ascendc/c_api/register_compute.h"

using addr_reg = AscendC::Reg::AddrReg;
using iter_reg = AscendC::Reg::AddrReg;
using vector_load_unalign = AscendC::Reg::UnalignReg;
using vector_store_unalign = AscendC::Reg::UnalignReg;

ASCTWIN_BARRIER(VS_ALL, VEC_ALL, SCALAR_ALL)
ASCTWIN_BARRIER(VST_LD, VEC_STORE, SCALAR_LOAD)
ASCTWIN_BARRIER(VLD_ST, VEC_LOAD, SCALAR_STORE)
ASCTWIN_BARRIER(VST_ST, VEC_STORE, SCALAR_STORE)
ASCTWIN_BARRIER(SV_ALL, SCALAR_ALL, VEC_ALL)
ASCTWIN_BARRIER(ST_VLD, SCALAR_STORE, VEC_LOAD)
ASCTWIN_BARRIER(LD_VST, SCALAR_LOAD, VEC_STORE)
ASCTWIN_BARRIER(ST_VST, SCALAR_STORE, VEC_STORE)
ASCTWIN_BARRIER(SS_ALL, SCALAR_ALL, SCALAR_ALL)
ASCTWIN_BARRIER(ST_LD, SCALAR_STORE, SCALAR_LOAD)
ASCTWIN_BARRIER(LD_ST, SCALAR_LOAD, SCALAR_STORE)
ASCTWIN_BARRIER(ST_ST, SCALAR_STORE, SCALAR_STORE)

namespace asctwin::c_api::inline ASCTWIN_ABI {

// A name's distribution for elements of 1, 2, 4 and 8 bytes, and for a mask. Null if it has none.
template <auto k1, auto k2 = nullptr, auto k4 = nullptr, auto k8 = nullptr, auto kMask = nullptr>
struct Distribution {
  template <class Register, class T>
  static constexpr auto For() {
    constexpr bool kIsMask = std::is_same_v<Register, vector_bool>;
    static_assert(kIsMask || std::is_same_v<Register, Reg::RegTensor<std::remove_cv_t<T>>>,
                  "the pointer and the register must have the same type of element");
    constexpr auto kChosen =
        std::get<(kIsMask ? 4 : __builtin_ctz(sizeof(T)))>(std::tuple(k1, k2, k4, k8, kMask));
    static_assert(!std::is_null_pointer_v<decltype(kChosen)>,
                  "this load or store does not take that kind of register");
    return kChosen;
  }
};

template <class T>
concept Offset = std::is_integral_v<T> || std::is_same_v<T, addr_reg>;

// A number counts elements, or for a mask bytes.
template <class Register, class T, Offset By = int>
ASCTWIN_INLINE std::remove_cv_t<T>* At(T* start, By offset = 0) {
  auto* const address = const_cast<std::remove_cv_t<T>*>(start);
  if constexpr (std::is_same_v<By, addr_reg>) {
    return vec::Offset(address, offset);
  } else if constexpr (std::is_same_v<Register, vector_bool>) {
    return vec::Offset(address, {static_cast<int32_t>(offset)});
  } else {
    return address + static_cast<int32_t>(offset);
  }
}

inline constexpr auto kByBlock = Reg::DataCopyMode::DATA_BLOCK_COPY;
inline constexpr auto kStay = Reg::PostLiteral::POST_MODE_NORMAL;
inline constexpr auto kAdvance = Reg::PostLiteral::POST_MODE_UPDATE;

template <class Form, class R, class T, Offset By = int>
ASCTWIN_INLINE void LoadAt(R& dst, T* src, By offset = 0) {
  Reg::LoadAlign<Any, Form::template For<R, T>()>(dst, At<R>(src, offset));
}
template <class Form, class R, class T, Offset By = int>
ASCTWIN_INLINE void LoadAt(R& even, R& odd, T* src, By offset = 0) {
  Reg::LoadAlign<Any, Form::template For<R, T>()>(even, odd, At<R>(src, offset));
}
template <class Form, class R, class T>
ASCTWIN_INLINE void LoadAt(R& dst, T* src, uint16_t block_stride, uint16_t repeat_stride,
                           const vector_bool& mask) {
  static_assert(Form::template For<R, T>() == Reg::LoadDist::DIST_NORM, "this load has no strides");
  auto* address = At<R>(src);
  Reg::LoadAlign<Any, kByBlock, kStay>(dst, address, block_stride, repeat_stride, mask);
}

template <class Form, class R, class T>
ASCTWIN_INLINE void LoadAndAdvance(R& dst, T*& src, int32_t step) {
  LoadAt<Form>(dst, src);
  src = At<R>(src, step);
}
template <class Form, class R, class T>
ASCTWIN_INLINE void LoadAndAdvance(R& even, R& odd, T*& src, int32_t step) {
  LoadAt<Form>(even, odd, src);
  src += step;
}
template <class Form, class R, class T>
ASCTWIN_INLINE void LoadAndAdvance(R& dst, T*& src, uint16_t block_stride, uint16_t repeat_stride,
                                   const vector_bool& mask) {
  LoadAt<Form>(dst, vec::StepBlocks<kAdvance>(src, repeat_stride), block_stride, 0, mask);
}

template <class Form, class T, vec::AnyRegister R, Offset By>
ASCTWIN_INLINE void StoreAt(T* dst, const R& src, By offset, const vector_bool& mask) {
  Reg::StoreAlign<Any, Form::template For<R, T>()>(At<R>(dst, offset), src, mask);
}
template <class Form, class T, vec::AnyRegister R>
ASCTWIN_INLINE void StoreAt(T* dst, const R& src, const vector_bool& mask) {
  StoreAt<Form>(dst, src, 0, mask);
}
template <class Form, class T, class R, Offset By = int>
ASCTWIN_INLINE void StoreAt(T* dst, const R& src, By offset = 0) {
  constexpr auto kDist = Form::template For<R, T>();
  if constexpr (vec::AnyRegister<R>) {
    static_assert(vec::kStoreShape<kDist>.kind == vec::StoreShape::kFirst,
                  "this store needs a mask");
    StoreAt<Form>(dst, src, offset, vec::KnownMask(vec::ByteMask::All()));
  } else {
    Reg::StoreAlign<Any, kDist>(At<R>(dst, offset), src);
  }
}
template <class Form, class T, vec::AnyRegister R, Offset By = int>
ASCTWIN_INLINE void StoreAt(T* dst, const R& even, const R& odd, By offset = 0) {
  Reg::StoreAlign<Any, Form::template For<R, T>()>(At<R>(dst, offset), even, odd,
                                                   vec::KnownMask(vec::ByteMask::All()));
}
template <class Form, class T, class R>
ASCTWIN_INLINE void StoreAt(T* dst, const R& src, uint16_t block_stride, uint16_t repeat_stride,
                            const vector_bool& mask) {
  static_assert(Form::template For<R, T>() == Reg::StoreDist::DIST_NORM,
                "this store has no strides");
  Reg::StoreAlign<Any, kByBlock, kStay>(dst, src, block_stride, repeat_stride, mask);
}

template <class Form, class T, class R, std::same_as<vector_bool>... Mask>
ASCTWIN_INLINE void StoreAndAdvance(T*& dst, const R& src, int32_t step, const Mask&... mask) {
  StoreAt<Form>(dst, src, mask...);
  dst = At<R>(dst, step);
}
template <class Form, class T, class R>
ASCTWIN_INLINE void StoreAndAdvance(T*& dst, const R& src, uint16_t block_stride,
                                    uint16_t repeat_stride, const vector_bool& mask) {
  StoreAt<Form>(vec::StepBlocks<kAdvance>(dst, repeat_stride), src, block_stride, 0, mask);
}

// The counters of the loops around an asc_update_addr_reg call, outermost first. The driver passes
// them, since the card's compiler finds them by itself.
template <size_t kLoops>
struct LoopCounters {
  uint32_t values[kLoops];
};

template <class... Counters>
ASCTWIN_INLINE LoopCounters<sizeof...(Counters)> CountersOf(Counters... counters) {
  return {{static_cast<uint32_t>(counters)...}};
}

template <int kBytes, size_t kLoops, class... Strides>
ASCTWIN_INLINE addr_reg LoopOffset(const LoopCounters<kLoops>& counters, Strides... strides) {
  static_assert(sizeof...(Strides) == kLoops,
                "asctwin needs one offset for each for loop around this call");
  uint32_t elements = 0;
  size_t loop = 0;
  ((elements += counters.values[loop++] * static_cast<uint32_t>(strides)), ...);
  return {static_cast<int32_t>(elements * kBytes)};
}

}  // namespace asctwin::c_api::inline ASCTWIN_ABI

namespace asctwin::intrinsics::inline ASCTWIN_ABI {

#define ASCTWIN_ADDRESS(name, bytes)                                                              \
  template <size_t kLoops, class... Strides>                                                      \
  ASCTWIN_INLINE addr_reg name(const c_api::LoopCounters<kLoops>& counters, Strides... strides) { \
    return c_api::LoopOffset<bytes>(counters, strides...);                                        \
  }
ASCTWIN_ADDRESS(asc_update_addr_reg_b8, 1)
ASCTWIN_ADDRESS(asc_update_addr_reg_b16, 2)
ASCTWIN_ADDRESS(asc_update_addr_reg_b32, 4)
ASCTWIN_ADDRESS(asc_create_iter_reg_b8, 1)
ASCTWIN_ADDRESS(asc_create_iter_reg_b16, 2)
ASCTWIN_ADDRESS(asc_create_iter_reg_b32, 4)
#undef ASCTWIN_ADDRESS

// Each name has a twin that then advances its pointer.
#define ASCTWIN_ALIGNED(Move, name, ...)                                       \
  ASCTWIN_C_REGISTERS(name, c_api::Move##At<c_api::Distribution<__VA_ARGS__>>) \
  ASCTWIN_C_REGISTERS(name##_postupdate, c_api::Move##AndAdvance<c_api::Distribution<__VA_ARGS__>>)
ASCTWIN_ALIGNED(Load, asc_loadalign, LoadDist::DIST_NORM, LoadDist::DIST_NORM, LoadDist::DIST_NORM,
                LoadDist::DIST_NORM, MaskDist::DIST_NORM)
ASCTWIN_ALIGNED(Load, asc_loadalign_brc_elem, LoadDist::DIST_BRC_B8, LoadDist::DIST_BRC_B16,
                LoadDist::DIST_BRC_B32)
ASCTWIN_ALIGNED(Load, asc_loadalign_brc_datablock, LoadDist::DIST_BLK, LoadDist::DIST_BLK,
                LoadDist::DIST_BLK, LoadDist::DIST_BLK)
ASCTWIN_ALIGNED(Load, asc_loadalign_brc_elem2datablock, nullptr, LoadDist::DIST_E2B_B16,
                LoadDist::DIST_E2B_B32)
ASCTWIN_ALIGNED(Load, asc_loadalign_upsample, LoadDist::DIST_US_B8, LoadDist::DIST_US_B16, nullptr,
                nullptr, MaskDist::DIST_US)
ASCTWIN_ALIGNED(Load, asc_loadalign_downsample, LoadDist::DIST_DS_B8, LoadDist::DIST_DS_B16,
                nullptr, nullptr, MaskDist::DIST_DS)
ASCTWIN_ALIGNED(Load, asc_loadalign_unpack, LoadDist::DIST_UNPACK_B8, LoadDist::DIST_UNPACK_B16,
                LoadDist::DIST_UNPACK_B32)
ASCTWIN_ALIGNED(Load, asc_loadalign_unpack4, LoadDist::DIST_UNPACK4_B8)
ASCTWIN_ALIGNED(Load, asc_loadalign_deintlv, LoadDist::DIST_DINTLV_B8, LoadDist::DIST_DINTLV_B16,
                LoadDist::DIST_DINTLV_B32)
ASCTWIN_ALIGNED(Store, asc_storealign, StoreDist::DIST_NORM, StoreDist::DIST_NORM,
                StoreDist::DIST_NORM, StoreDist::DIST_NORM, MaskDist::DIST_NORM)
ASCTWIN_ALIGNED(Store, asc_storealign_1st, StoreDist::DIST_FIRST_ELEMENT_B8,
                StoreDist::DIST_FIRST_ELEMENT_B16, StoreDist::DIST_FIRST_ELEMENT_B32)
ASCTWIN_ALIGNED(Store, asc_storealign_pack, nullptr, StoreDist::DIST_PACK_B16,
                StoreDist::DIST_PACK_B32, StoreDist::DIST_PACK_B64, MaskDist::DIST_PACK)
ASCTWIN_ALIGNED(Store, asc_storealign_pack_quarter, nullptr, nullptr, StoreDist::DIST_PACK4_B32)
#undef ASCTWIN_ALIGNED
ASCTWIN_C_REGISTERS(
    asc_storealign_intlv,
    c_api::StoreAt<c_api::Distribution<StoreDist::DIST_INTLV_B8, StoreDist::DIST_INTLV_B16,
                                       StoreDist::DIST_INTLV_B32>>)

// Earlier names of those.
#define ASCTWIN_EARLIER(stem, version, name) \
  ASCTWIN_C_REGISTERS(stem##version, name)   \
  ASCTWIN_C_REGISTERS(stem##_postupdate##version, name##_postupdate)
ASCTWIN_EARLIER(asc_loadalign_brc, , asc_loadalign_brc_elem)
ASCTWIN_EARLIER(asc_loadalign_brc, _v2, asc_loadalign_brc_datablock)
ASCTWIN_EARLIER(asc_loadalign_brc, _v3, asc_loadalign_brc_elem2datablock)
ASCTWIN_EARLIER(asc_loadalign_unpack, _v2, asc_loadalign_unpack4)
ASCTWIN_EARLIER(asc_storealign_pack, _v2, asc_storealign_pack_quarter)
#undef ASCTWIN_EARLIER

ASCTWIN_C_REGISTERS(asc_load, c_api::Reg::Load)
ASCTWIN_C_REGISTERS(asc_store, c_api::Reg::Store)
ASCTWIN_C_REGISTERS(asc_gather, c_api::Reg::Gather)
ASCTWIN_C_REGISTERS(asc_loadunalign_pre, c_api::Reg::LoadUnAlignPre)
ASCTWIN_C_REGISTERS(asc_loadunalign, c_api::Reg::LoadUnAlign)
ASCTWIN_C_REGISTERS(asc_loadunalign_postupdate, c_api::Reg::LoadUnAlign)
ASCTWIN_C_REGISTERS(asc_storeunalign_post_postupdate, c_api::Reg::StoreUnAlignPost)

template <class T, vec::AnyRegister R>
ASCTWIN_INLINE void asc_storeunalign(T* dst, vector_store_unalign& held, const R& src,
                                     uint32_t count) {
  AscendC::Reg::StoreUnAlign(dst, src, held, count);
}
template <class Pointer, class R, class... Count>
ASCTWIN_INLINE void asc_storeunalign_postupdate(Pointer&& dst, vector_store_unalign& held,
                                                const R& src, Count... count) {
  AscendC::Reg::StoreUnAlign(dst, src, held, count...);
}
template <class T, c_api::Offset... By>
ASCTWIN_INLINE void asc_storeunalign_post(T* dst, vector_store_unalign& held, By... offset) {
  AscendC::Reg::StoreUnAlignPost(dst, held, offset...);
}

template <class T>
ASCTWIN_INLINE void asc_gather_datablock(
    AscendC::Reg::RegTensor<T>& dst, T* src, const vector_uint32_t& offsets,
    const vector_bool& mask = vec::KnownMask(vec::ByteMask::All())) {
  AscendC::Reg::GatherB(dst, src, offsets, mask);
}

template <class T, vec::AnyRegister Indices>
ASCTWIN_INLINE void asc_scatter(T* dst, const AscendC::Reg::RegTensor<T>& src,
                                const Indices& indices, const vector_bool& mask) {
  AscendC::Reg::Scatter(dst, src, indices, mask);
}
// The earlier order.
template <class T, vec::AnyRegister Indices>
ASCTWIN_INLINE void asc_scatter(const AscendC::Reg::RegTensor<T>& src, T* dst,
                                const Indices& indices, const vector_bool& mask) {
  AscendC::Reg::Scatter(dst, src, indices, mask);
}

template <class Barrier>
ASCTWIN_INLINE void asc_mem_bar(Barrier barrier) {
  mem_bar(barrier);
}

}  // namespace asctwin::intrinsics::inline ASCTWIN_ABI
