// The compiler's built-ins that work from UB to UB, on a chip that has no vector registers. Their
// names are short, so no other chip's kernels see them. Each acts as the documented function that
// it stands for.
#pragma once

#include "asctwin/ascendc/copies/on_pointers.h"
#include "asctwin/ascendc/tensor_ops/conversion_names.h"
#include "asctwin/ascendc/tensor_ops/on_pointers.h"

namespace asctwin::builtins::inline ASCTWIN_ABI {

// The device's addresses have 32 bits, and kernels pass no more.
template <class T>
ASCTWIN_INLINE const T* InUb(uint32_t address) {
  uint8_t* const ub = device::CurrentCore().ub().base;
  return reinterpret_cast<T*>(ub +
                              static_cast<uint32_t>(address - reinterpret_cast<uintptr_t>(ub)));
}

// It has strides for a source that is not there.
template <class T, class Value>
ASCTWIN_INLINE void Duplicate(T* dst, Value value, uint8_t repeats, uint16_t block,
                              uint16_t /*src_block*/, uint16_t repeat, uint16_t /*src_repeat*/) {
  on_pointers::Duplicate(dst, value, repeats, block, repeat);
}

template <class T, class... Extent>
ASCTWIN_INLINE void Gather(T* dst, const uint32_t* offsets, uint32_t base, Extent... extent) {
  on_pointers::Gather(dst, InUb<T>(base), offsets, extent...);
}
template <class T, class... Extent>
ASCTWIN_INLINE void GatherBlocks(T* dst, const uint32_t* offsets, uint32_t base, Extent... extent) {
  on_pointers::GatherBlocks(dst, InUb<T>(base), offsets, extent...);
}

template <class T>
ASCTWIN_INLINE void SumRepeats(T* dst, const T* src, uint8_t repeats, uint16_t dst_repeat,
                               uint16_t src_block, uint16_t src_repeat,
                               bool into_register = false) {
  RequireInRange("vcadd's mode, of which asctwin has only the sums by repeat,", into_register, 0,
                 0);
  on_pointers::Reduce(ASCTWIN_BY(ReduceRepeat<AscendC::ReduceType::SUM>) dst, src, repeats,
                      dst_repeat, src_block, src_repeat);
}

// `stream` is reserved.
template <class... Extent>
ASCTWIN_INLINE void CopyBlocks(device::Route route, void* dst, const void* src, uint8_t /*stream*/,
                               Extent... extent) {
  on_pointers::CopyBlocks(route, dst, src, extent...);
}
template <class... Extent>
ASCTWIN_INLINE void CopyPadded(device::Route route, int32_t width, void* dst, const void* src,
                               uint8_t /*stream*/, Extent... extent) {
  on_pointers::CopyPadded(route, width, dst, src, extent...);
}

}  // namespace asctwin::builtins::inline ASCTWIN_ABI

namespace asctwin::intrinsics::inline ASCTWIN_ABI {

inline constexpr uint8_t inc = 0;  // LoadData's addrMode, for walking up.

enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

// After the name come a function's, and the arguments that go before the caller's.
#define ASCTWIN_BUILTIN(name, function, ...)      \
  template <class T, class... Rest>               \
  ASCTWIN_API void name(T* first, Rest... rest) { \
    ASCTWIN_ENTER();                              \
    function(__VA_ARGS__ first, rest...);         \
  }

ASCTWIN_BUILTIN(vabs, on_pointers::Unary, ASCTWIN_BY(Abs))
ASCTWIN_BUILTIN(vexp, on_pointers::Unary, ASCTWIN_BY(Exp))
ASCTWIN_BUILTIN(vln, on_pointers::Unary, ASCTWIN_BY(Ln))
ASCTWIN_BUILTIN(vnot, on_pointers::Unary, ASCTWIN_BY(Not))
ASCTWIN_BUILTIN(vrec, on_pointers::Unary, ASCTWIN_BY(Reciprocal))
ASCTWIN_BUILTIN(vrelu, on_pointers::Unary, ASCTWIN_BY(Relu))
ASCTWIN_BUILTIN(vrsqrt, on_pointers::Unary, ASCTWIN_BY(Rsqrt))
ASCTWIN_BUILTIN(vsqrt, on_pointers::Unary, ASCTWIN_BY(Sqrt))

ASCTWIN_BUILTIN(vadd, on_pointers::Binary, ASCTWIN_BY(Add))
ASCTWIN_BUILTIN(vaddrelu, on_pointers::Binary, ASCTWIN_BY(AddRelu))
ASCTWIN_BUILTIN(vand, on_pointers::Binary, ASCTWIN_BY(And))
ASCTWIN_BUILTIN(vdiv, on_pointers::Binary, ASCTWIN_BY(Div))
ASCTWIN_BUILTIN(vmadd, on_pointers::Binary, ASCTWIN_BY(FusedMulAdd))
ASCTWIN_BUILTIN(vmaddrelu, on_pointers::Binary, ASCTWIN_BY(MulAddRelu))
ASCTWIN_BUILTIN(vmax, on_pointers::Binary, ASCTWIN_BY(Max))
ASCTWIN_BUILTIN(vmin, on_pointers::Binary, ASCTWIN_BY(Min))
ASCTWIN_BUILTIN(vmla, on_pointers::Binary, ASCTWIN_BY(MulAddDst))
ASCTWIN_BUILTIN(vmul, on_pointers::Binary, ASCTWIN_BY(Mul))
ASCTWIN_BUILTIN(vor, on_pointers::Binary, ASCTWIN_BY(Or))
ASCTWIN_BUILTIN(vsub, on_pointers::Binary, ASCTWIN_BY(Sub))
ASCTWIN_BUILTIN(vsubrelu, on_pointers::Binary, ASCTWIN_BY(SubRelu))

ASCTWIN_BUILTIN(vadds, on_pointers::WithValue, ASCTWIN_BY(Adds))
ASCTWIN_BUILTIN(vaxpy, on_pointers::WithValue, ASCTWIN_BY(Axpy))
ASCTWIN_BUILTIN(vlrelu, on_pointers::WithValue, ASCTWIN_BY(LeakyRelu))
ASCTWIN_BUILTIN(vmaxs, on_pointers::WithValue, ASCTWIN_BY(Maxs))
ASCTWIN_BUILTIN(vmins, on_pointers::WithValue, ASCTWIN_BY(Mins))
ASCTWIN_BUILTIN(vmuls, on_pointers::WithValue, ASCTWIN_BY(Muls))
ASCTWIN_BUILTIN(vshl, on_pointers::WithValue, ASCTWIN_BY(ShiftLeft))
ASCTWIN_BUILTIN(vshr, on_pointers::ShiftRight)
ASCTWIN_BUILTIN(vcopy, on_pointers::Copy)
ASCTWIN_BUILTIN(vbrcb, on_pointers::FillBlocks)
ASCTWIN_BUILTIN(vsel, on_pointers::Select)
ASCTWIN_BUILTIN(vreducev2, on_pointers::KeepChosen)
ASCTWIN_BUILTIN(vtranspose, on_pointers::Transpose)
ASCTWIN_BUILTIN(vbitsort, on_pointers::Sort32)
ASCTWIN_BUILTIN(set_cmpmask, on_pointers::LoadCompareMask)
ASCTWIN_BUILTIN(get_cmpmask, on_pointers::StoreCompareMask)
ASCTWIN_BUILTIN(vector_dup, builtins::Duplicate)
ASCTWIN_BUILTIN(vgather, builtins::Gather)
ASCTWIN_BUILTIN(vgatherb, builtins::GatherBlocks)
ASCTWIN_BUILTIN(vcadd, builtins::SumRepeats)

ASCTWIN_BUILTIN(vcmax, on_pointers::Reduce, ASCTWIN_BY(ReduceRepeat<AscendC::ReduceType::MAX>))
ASCTWIN_BUILTIN(vcmin, on_pointers::Reduce, ASCTWIN_BY(ReduceRepeat<AscendC::ReduceType::MIN>))
ASCTWIN_BUILTIN(vcgmax, on_pointers::Reduce, ASCTWIN_BY(ReduceDataBlock<AscendC::ReduceType::MAX>))
ASCTWIN_BUILTIN(vcgmin, on_pointers::Reduce, ASCTWIN_BY(ReduceDataBlock<AscendC::ReduceType::MIN>))
ASCTWIN_BUILTIN(vcgadd, on_pointers::Reduce, ASCTWIN_BY(ReduceDataBlock<AscendC::ReduceType::SUM>))
ASCTWIN_BUILTIN(vcpadd, on_pointers::Reduce, ASCTWIN_BY(ReducePairElem<AscendC::ReduceType::SUM>))

#define ASCTWIN_COMPARISON(name, mode)                                        \
  ASCTWIN_BUILTIN(vcmp_##name, on_pointers::Compare<AscendC::CMPMODE::mode>)  \
  ASCTWIN_BUILTIN(vcmpv_##name, on_pointers::Compare<AscendC::CMPMODE::mode>) \
  ASCTWIN_BUILTIN(vcmpvs_##name, on_pointers::CompareWithScalar<AscendC::CMPMODE::mode>)
ASCTWIN_COMPARISON(eq, EQ)
ASCTWIN_COMPARISON(ne, NE)
ASCTWIN_COMPARISON(lt, LT)
ASCTWIN_COMPARISON(le, LE)
ASCTWIN_COMPARISON(gt, GT)
ASCTWIN_COMPARISON(ge, GE)
#undef ASCTWIN_COMPARISON

#define ASCTWIN_CONVERSION(name, To, From, mode) \
  ASCTWIN_BUILTIN(name, (on_pointers::Convert<To, From, AscendC::RoundMode::mode>))
#define ASCTWIN_PLAIN_CAST(in_c, name, To, From) \
  ASCTWIN_CONVERSION(vconv_##name, To, From, CAST_NONE)
#define ASCTWIN_ROUNDED_CAST(in_c, name, To, From)          \
  ASCTWIN_CONVERSION(vconv_##name##r, To, From, CAST_RINT)  \
  ASCTWIN_CONVERSION(vconv_##name##a, To, From, CAST_ROUND) \
  ASCTWIN_CONVERSION(vconv_##name##f, To, From, CAST_FLOOR) \
  ASCTWIN_CONVERSION(vconv_##name##c, To, From, CAST_CEIL)  \
  ASCTWIN_CONVERSION(vconv_##name##z, To, From, CAST_TRUNC)
ASCTWIN_FOR_EACH_CONVERSION(ASCTWIN_PLAIN_CAST, ASCTWIN_ROUNDED_CAST)
ASCTWIN_CONVERSION(vconv_f322f16o, half, float, CAST_ODD)
ASCTWIN_CONVERSION(vconv_deq, half, int32_t, CAST_NONE)
#undef ASCTWIN_ROUNDED_CAST
#undef ASCTWIN_PLAIN_CAST
#undef ASCTWIN_CONVERSION

ASCTWIN_BUILTIN(copy_gm_to_ubuf, builtins::CopyBlocks, device::kGmToUb, )
ASCTWIN_BUILTIN(copy_ubuf_to_gm, builtins::CopyBlocks, device::kUbToGm, )
ASCTWIN_BUILTIN(copy_ubuf_to_ubuf, builtins::CopyBlocks, device::kUbToUb, )
#define ASCTWIN_PADDED_COPIES(bits)                                                     \
  ASCTWIN_BUILTIN(copy_gm_to_ubuf_align_b##bits, builtins::CopyPadded, device::kGmToUb, \
                  (bits) / 8, )                                                         \
  ASCTWIN_BUILTIN(copy_ubuf_to_gm_align_b##bits, builtins::CopyPadded, device::kUbToGm, \
                  (bits) / 8, )
ASCTWIN_PADDED_COPIES(8)
ASCTWIN_PADDED_COPIES(16)
ASCTWIN_PADDED_COPIES(32)
#undef ASCTWIN_PADDED_COPIES
#undef ASCTWIN_BUILTIN

ASCTWIN_INLINE void set_mask_count() { AscendC::SetMaskCount(); }
ASCTWIN_INLINE void set_mask_norm() { AscendC::SetMaskNorm(); }
ASCTWIN_INLINE void set_vector_mask(uint64_t high, uint64_t low) {
  AscendC::SetVectorMask<void>(high, low);
}
ASCTWIN_INLINE void set_deqscale(half scale) { AscendC::SetDeqScale(scale); }
ASCTWIN_API void set_mov_pad_val(uint64_t bits) { device::SetPadValue(bits); }
ASCTWIN_API int64_t get_rsvd_cnt() { return device::CurrentCore().vector.kept_elements; }

}  // namespace asctwin::intrinsics::inline ASCTWIN_ABI
