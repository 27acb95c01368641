// The register interface's earlier names, which most published kernels still use.
#pragma once

#include "asctwin/ascendc/reg/arithmetic.h"
#include "asctwin/ascendc/reg/cast.h"
#include "asctwin/ascendc/reg/gather.h"
#include "asctwin/ascendc/reg/load.h"
#include "asctwin/ascendc/reg/rearrange.h"
#include "asctwin/ascendc/reg/reduce.h"
#include "asctwin/ascendc/reg/select.h"
#include "asctwin/ascendc/reg/store.h"
#include "asctwin/ascendc/reg/unaligned.h"

#define ASCTWIN_LIST(...) __VA_ARGS__

// `old_name` with these template parameters is the call given last, wherever that one is valid.
#define ASCTWIN_RENAMED(old_name, parameters, ...)                                  \
  template <ASCTWIN_LIST parameters, class... Arguments>                            \
  requires requires(Arguments && ... arguments) { Reg::__VA_ARGS__(arguments...); } \
  ASCTWIN_API_INLINE void old_name(Arguments&&... arguments) {                      \
    ASCTWIN_ENTER();                                                                \
    Reg::__VA_ARGS__(arguments...);                                                 \
  }
#define ASCTWIN_RENAMED_1(old_name, name) \
  ASCTWIN_RENAMED(old_name, (class T = DefaultType, auto... kModes), name<T, kModes...>)
#define ASCTWIN_RENAMED_2(old_name, name)                                                   \
  ASCTWIN_RENAMED(old_name, (class T = DefaultType, class U = DefaultType, auto... kModes), \
                  name<T, U, kModes...>)
#define ASCTWIN_RENAMED_REDUCE(old_name, type)                                                 \
  ASCTWIN_RENAMED(old_name, (class T = DefaultType, auto... kModes), Reduce<ReduceType::type>) \
  ASCTWIN_RENAMED(old_name##WithDataBlock, (class T = DefaultType, auto... kModes),            \
                  ReduceDataBlock<ReduceType::type>)

namespace AscendC::Reg::inline ASCTWIN_ABI {

// The order of the arguments tells a load from a store.
ASCTWIN_RENAMED_1(DataCopy, LoadAlign)
ASCTWIN_RENAMED_1(DataCopy, StoreAlign)
ASCTWIN_RENAMED_1(DataCopyUnAlign, LoadUnAlign)
ASCTWIN_RENAMED_1(DataCopyUnAlign, StoreUnAlign)
ASCTWIN_RENAMED_1(DataCopyUnAlignPre, LoadUnAlignPre)
ASCTWIN_RENAMED_1(DataCopyUnAlignPost, StoreUnAlignPost)
ASCTWIN_RENAMED(DataCopyGather,
                (class T0 = DefaultType, class T1 = DefaultType, class T2 = DefaultType), Gather)
ASCTWIN_RENAMED_1(DataCopyGatherB, GatherB)
ASCTWIN_RENAMED_2(DataCopyScatter, Scatter)

ASCTWIN_RENAMED_1(Copy, Move)
ASCTWIN_RENAMED(CompareScalar, (class T = DefaultType, CMPMODE kMode = CMPMODE::EQ),
                Compares<T, kMode>)
ASCTWIN_RENAMED_1(GatherMask, Squeeze)
ASCTWIN_RENAMED_1(PrefixSum, Unsqueeze)
ASCTWIN_RENAMED_1(Mula, MulAddDst)
ASCTWIN_RENAMED_1(FusedMulDstAdd, MulDstAdd)
ASCTWIN_RENAMED_1(FusedAbsSub, AbsSub)
ASCTWIN_RENAMED_2(FusedExpSub, ExpSub)
ASCTWIN_RENAMED_1(AddCarryOut, Add)
ASCTWIN_RENAMED_1(AddCarryOuts, AddC)
ASCTWIN_RENAMED_1(SubCarryOut, Sub)
ASCTWIN_RENAMED_1(SubCarryOuts, SubC)
ASCTWIN_RENAMED_REDUCE(ReduceSum, SUM)
ASCTWIN_RENAMED_REDUCE(ReduceMax, MAX)
ASCTWIN_RENAMED_REDUCE(ReduceMin, MIN)
ASCTWIN_RENAMED(PairReduceSum, (class T = DefaultType, auto... kModes),
                PairReduceElem<PairReduce::SUM, T, kModes...>)

ASCTWIN_RENAMED(MaskMov, (class = void), Move)
ASCTWIN_RENAMED(MaskNot, (class = void), Not)
ASCTWIN_RENAMED(MaskAnd, (class = void), And)
ASCTWIN_RENAMED(MaskOr, (class = void), Or)
ASCTWIN_RENAMED(MaskXor, (class = void), Xor)
ASCTWIN_RENAMED(MaskSel, (class = void), Select)
ASCTWIN_RENAMED(MaskPack, (HighLowPart kPart = HighLowPart::LOWEST), Pack<kPart>)
ASCTWIN_RENAMED(MaskUnPack, (HighLowPart kPart = HighLowPart::LOWEST), UnPack<kPart>)
ASCTWIN_RENAMED(MaskInterleave, (class T), Interleave<T>)
ASCTWIN_RENAMED(MaskDeInterleave, (class T), DeInterleave<T>)

}  // namespace AscendC::Reg::inline ASCTWIN_ABI

#undef ASCTWIN_RENAMED_REDUCE
#undef ASCTWIN_RENAMED_2
#undef ASCTWIN_RENAMED_1
#undef ASCTWIN_RENAMED
#undef ASCTWIN_LIST
