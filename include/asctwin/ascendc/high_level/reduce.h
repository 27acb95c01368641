// The high-level reductions and running sums over one axis of a matrix.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/high_level/composite.h"
#include "asctwin/ascendc/high_level/routines.h"
#include "asctwin/ascendc/tensor_ops/arithmetic.h"
#include "asctwin/ascendc/tensor_ops/fill.h"
#include "asctwin/ascendc/tensor_ops/reduce.h"
#include "asctwin/device/argument_limits.h"

namespace AscendC {

// R is the axis that is reduced, and A the one that is kept.
namespace Pattern::Reduce {
struct AR {};
struct RA {};
}  // namespace Pattern::Reduce

struct SumParams {
  uint32_t outter = 1;
  uint32_t inner = 0;  // The pitch of the rows, which have n elements.
  uint32_t n = 0;
};
using MeanParams = SumParams;

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE = 0, CUMSUM_ALGORITHM_SKLANSKY };
struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};
struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};

}  // namespace AscendC

namespace asctwin::vec::inline ASCTWIN_ABI {

// A mean is a sum, divided.
template <Routine kRoutine, class Pattern, class T>
ASCTWIN_INLINE void ReduceAxis(const Reducer& reducer, const LocalTensor<T>& dst,
                               const LocalTensor<T>& src, const ScratchSpace& scratch,
                               const uint32_t* shape, bool reuses_source, bool padded_rows) {
  static_assert(OneOf<Pattern, AscendC::Pattern::Reduce::AR, AscendC::Pattern::Reduce::RA>,
                "the pattern must be Pattern::Reduce::AR or RA");
  constexpr bool kRows = std::is_same_v<Pattern, AscendC::Pattern::Reduce::AR>;
  const arch::Generation& chip = device::CurrentChip();
  const int64_t pitch =
      chip.vector.pads_reduced_rows ? RoundUp(shape[1], kBlockBytes / sizeof(T)) : shape[1];
  if (kChecked && chip.vector.pads_reduced_rows && !padded_rows) {
    device::Complain(
        pitch == shape[1] ? device::Severity::kWarning : device::Severity::kError,
        device::Fault::kUnsupported,
        "srcInnerPad must be true on the %s, whose rows start at multiples of 32 bytes",
        chip.names.product);
  }
  const Workload work = {.dtype = kDtypeOf<T>,
                         .rows = shape[0],
                         .columns = shape[1],
                         .along_rows = kRows,
                         .reuses_source = reuses_source};
  const int64_t results = shape[kRows ? 0 : 1];
  const Composite call({kRoutine,
                        work,
                        scratch,
                        {First(results, dst)},
                        {RowsIn(src, {shape[0], shape[1], shape[1], pitch})}});
  (kRows ? ReduceRows : ReduceColumns)(reducer, dst.endpoint(),
                                       {src.endpoint(), shape[0], shape[1], pitch});
  if constexpr (kRoutine == Routine::kReduceMean) {
    if (results == 0) return;
    Map<DivOp<true>>(Extent::Count(results), Elements(dst), Elements(dst),
                     OneValue<T>(work.count() / results));
  }
}

ASCTWIN_INLINE Call CallOf(Routine routine, const ScratchSpace& scratch, const Array& dst,
                           const Array& src, const AscendC::SumParams& shape) {
  return {routine,
          {.dtype = src.dtype, .rows = shape.outter, .columns = shape.n},
          scratch,
          {First(shape.outter, dst)},
          {RowsIn(src, {shape.outter, shape.n, shape.n, shape.inner})}};
}

template <class T>
inline constexpr Reducer kProduct = ReducerOf<MulOp>(T(1));

}  // namespace asctwin::vec::inline ASCTWIN_ABI

// The last argument is the Reducer.
#define ASCTWIN_AXIS_REDUCE(name, takes, ...)                                                \
  template <class T, class Pattern, bool kReuseSource = false>                               \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                \
                        const twin::OptionalScratch& scratch, const uint32_t* shape,         \
                        bool padded) {                                                       \
    ASCTWIN_ENTER();                                                                         \
    ASCTWIN_REQUIRE_TYPE(name, takes);                                                       \
    ASCTWIN_ACCEPTED(name, "pattern", T);                                                    \
    twin::ReduceAxis<twin::Routine::k##name, Pattern>(__VA_ARGS__, dst, src, scratch, shape, \
                                                      kReuseSource, padded);                 \
  }                                                                                          \
  template <class T, class Pattern, bool kReuseSource = false>                               \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                \
                        const uint32_t* shape, bool padded) {                                \
    ASCTWIN_ENTER();                                                                         \
    name<T, Pattern, kReuseSource>(dst, src, twin::kFreeUb, shape, padded);                  \
  }
#define ASCTWIN_AXIS_REDUCE_BY(name, type) \
  ASCTWIN_AXIS_REDUCE(name, twin::Integer<T> || twin::Float<T>, twin::kReducer<ReduceType::type, T>)

namespace AscendC::inline ASCTWIN_ABI {

ASCTWIN_AXIS_REDUCE_BY(ReduceSum, SUM)
ASCTWIN_AXIS_REDUCE_BY(ReduceMax, MAX)
ASCTWIN_AXIS_REDUCE_BY(ReduceMin, MIN)
// The elements of these two are 0 or 1.
ASCTWIN_AXIS_REDUCE_BY(ReduceAny, MAX)
ASCTWIN_AXIS_REDUCE_BY(ReduceAll, MIN)
ASCTWIN_AXIS_REDUCE(ReduceProd, twin::HalfOrFloat<T>, twin::kProduct<T>)
ASCTWIN_AXIS_REDUCE(ReduceMean, twin::HalfOrFloat<T>, twin::kReducer<ReduceType::SUM, T>)

template <class T, int32_t kAxis = -1, bool kReuseSource = false, bool kBasicBlock = false>
ASCTWIN_API void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                     const twin::OptionalScratch& scratch, const SumParams& params) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Sum, twin::HalfOrFloat<T>);
  const twin::Composite call(
      twin::CallOf(twin::Routine::kSum, scratch, twin::ArrayOf(dst), twin::ArrayOf(src), params));
  twin::ReduceRows(twin::kReducer<ReduceType::SUM, T>, dst.endpoint(),
                   {src.endpoint(), params.outter, params.n, params.inner});
}

template <class T, int32_t kAxis = -1, bool kReuseSource = false, bool kBasicBlock = false>
ASCTWIN_API void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                     const SumParams& params) {
  ASCTWIN_ENTER();
  Sum<T, kAxis, kReuseSource, kBasicBlock>(dst, src, twin::kFreeUb, params);
}

// It sums in float, whatever `Accumulator` is.
template <class T, class Accumulator = T, bool kReuseSource = false, bool kBasicBlock = false,
          int32_t kAxis = -1>
ASCTWIN_API void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                      const twin::OptionalScratch& scratch, const MeanParams& params) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Mean, twin::HalfOrFloat<T>);
  const twin::Composite call(
      twin::CallOf(twin::Routine::kMean, scratch, twin::ArrayOf(dst), twin::ArrayOf(src), params));
  twin::MeanOfRows(twin::ArrayOf(dst), twin::ArrayOf(src), params.outter, params.n, params.inner);
}

template <class T, class Accumulator = T, bool kReuseSource = false, bool kBasicBlock = false,
          int32_t kAxis = -1>
ASCTWIN_API void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                      const MeanParams& params) {
  ASCTWIN_ENTER();
  Mean<T, Accumulator, kReuseSource, kBasicBlock, kAxis>(dst, src, twin::kFreeUb, params);
}

// Its scratch is held to Xor's rules, since the reference gives it none of its own.
template <class T, bool kReuseSource = false>
ASCTWIN_API void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& a,
                              const LocalTensor<T>& b, const twin::OptionalScratch& scratch,
                              uint32_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(ReduceXorSum, std::is_same_v<T, int16_t>);
  const twin::Composite call(
      {twin::Routine::kXor,
       {.dtype = asctwin::kDtypeOf<T>, .rows = 1, .columns = count, .reuses_source = kReuseSource},
       scratch,
       {twin::First(1, dst)},
       {twin::First(count, a), twin::First(count, b)}});
  twin::SumOfXors(twin::ArrayOf(dst), twin::ArrayOf(a), twin::ArrayOf(b), count);
}

template <class T, bool kReuseSource = false>
ASCTWIN_API void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& a,
                              const LocalTensor<T>& b, uint32_t count) {
  ASCTWIN_ENTER();
  ReduceXorSum<T, kReuseSource>(dst, a, b, twin::kFreeUb, count);
}

template <class T, CumSumConfig kConfig = defaultCumSumConfig>
ASCTWIN_API void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& last_row,
                        const LocalTensor<T>& src, const twin::OptionalScratch& scratch,
                        const CumSumInfo& info) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(CumSum, twin::HalfOrFloat<T>);
  asctwin::RequireInRange("CumSum's number of rows", info.outter, 1, INT32_MAX);
  const twin::Workload work = {.dtype = asctwin::kDtypeOf<T>,
                               .rows = info.outter,
                               .columns = info.inner,
                               .along_rows = kConfig.isLastAxis};
  const twin::Composite call({twin::Routine::kCumSum,
                              work,
                              scratch,
                              {twin::First(work.count(), dst),
                               twin::First(kConfig.outputLastRow ? info.inner : 0, last_row)},
                              {twin::First(work.count(), src)}});
  twin::RunningSums(twin::ArrayOf(dst), twin::ArrayOf(src), info.outter, info.inner,
                    kConfig.isLastAxis,
                    kConfig.algorithm == CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY);
  if constexpr (kConfig.outputLastRow)
    twin::CopyTensor(twin::Extent::Count(info.inner), twin::Elements(last_row),
                     twin::Elements(dst[(info.outter - 1) * info.inner]));
}

template <class T, CumSumConfig kConfig = defaultCumSumConfig>
ASCTWIN_API void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& last_row,
                        const LocalTensor<T>& src, const CumSumInfo& info) {
  ASCTWIN_ENTER();
  CumSum<T, kConfig>(dst, last_row, src, twin::kFreeUb, info);
}

}  // namespace AscendC::inline ASCTWIN_ABI

#undef ASCTWIN_AXIS_REDUCE
#undef ASCTWIN_AXIS_REDUCE_BY
