// The high-level reductions and running sums over one axis of a matrix.
#pragma once

#include <cstdint>
#include <type_traits>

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

// Returns the number of results.
template <class Pattern, class T>
ASCTWIN_INLINE int64_t ReduceAxis(const Reducer& reducer, const LocalTensor<T>& dst,
                                  const LocalTensor<T>& src, const uint32_t* shape) {
  static_assert(OneOf<Pattern, AscendC::Pattern::Reduce::AR, AscendC::Pattern::Reduce::RA>,
                "the pattern must be Pattern::Reduce::AR or RA");
  constexpr bool kRows = std::is_same_v<Pattern, AscendC::Pattern::Reduce::AR>;
  (kRows ? ReduceRows : ReduceColumns)(reducer, dst.endpoint(),
                                       {src.endpoint(), shape[0], shape[1], shape[1]});
  return shape[kRows ? 0 : 1];
}

template <class T>
inline constexpr Reducer kProduct = ReducerOf<MulOp>(T(1));

}  // namespace asctwin::vec::inline ASCTWIN_ABI

// The 950 ignores srcInnerPad: the rows are as long as the shape says. The trailing arguments run
// it.
#define ASCTWIN_AXIS_REDUCE(name, takes, ...)                                           \
  template <class T, class Pattern, bool kReuseSource = false>                          \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,           \
                        const uint32_t* shape, bool /*srcInnerPad*/) {                  \
    ASCTWIN_ENTER();                                                                    \
    ASCTWIN_REQUIRE_TYPE(name, takes);                                                  \
    __VA_ARGS__;                                                                        \
  }                                                                                     \
  template <class T, class Pattern, bool kReuseSource = false>                          \
  ASCTWIN_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,           \
                        const LocalTensor<uint8_t>& /*scratch*/, const uint32_t* shape, \
                        bool padded) {                                                  \
    ASCTWIN_ENTER();                                                                    \
    name<T, Pattern>(dst, src, shape, padded);                                          \
  }
#define ASCTWIN_AXIS_REDUCE_BY(name, type)      \
  ASCTWIN_AXIS_REDUCE(                          \
      name, twin::Integer<T> || twin::Float<T>, \
      twin::ReduceAxis<Pattern>(twin::kReducer<ReduceType::type, T>, dst, src, shape))

namespace AscendC::inline ASCTWIN_ABI {

ASCTWIN_AXIS_REDUCE_BY(ReduceSum, SUM)
ASCTWIN_AXIS_REDUCE_BY(ReduceMax, MAX)
ASCTWIN_AXIS_REDUCE_BY(ReduceMin, MIN)
// The elements of these two are 0 or 1.
ASCTWIN_AXIS_REDUCE_BY(ReduceAny, MAX)
ASCTWIN_AXIS_REDUCE_BY(ReduceAll, MIN)
ASCTWIN_AXIS_REDUCE(ReduceProd, twin::HalfOrFloat<T>,
                    twin::ReduceAxis<Pattern>(twin::kProduct<T>, dst, src, shape))
ASCTWIN_AXIS_REDUCE(ReduceMean, twin::HalfOrFloat<T>,
                    const int64_t results = twin::ReduceAxis<Pattern>(
                        twin::kReducer<ReduceType::SUM, T>, dst, src, shape);
                    if (results > 0)
                        Divs(dst, dst, int64_t{shape[0]} * shape[1] / results, results))

template <class T, int32_t = -1, bool = false, bool = false>
ASCTWIN_API void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                     const SumParams& params) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Sum, twin::HalfOrFloat<T>);
  twin::ReduceRows(twin::kReducer<ReduceType::SUM, T>, dst.endpoint(),
                   {src.endpoint(), params.outter, params.n, params.inner});
}

template <class T, int32_t = -1, bool = false, bool = false>
ASCTWIN_API void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                     const LocalTensor<uint8_t>& /*scratch*/, const SumParams& params) {
  ASCTWIN_ENTER();
  Sum(dst, src, params);
}

// It sums in float, whatever `Accumulator` is.
template <class T, class Accumulator = T, bool = false, bool = false, int32_t = -1>
ASCTWIN_API void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                      const MeanParams& params) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(Mean, twin::HalfOrFloat<T>);
  twin::MeanOfRows(twin::ArrayOf(dst), twin::ArrayOf(src), params.outter, params.n, params.inner);
}

template <class T, class Accumulator = T, bool = false, bool = false, int32_t = -1>
ASCTWIN_API void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                      const LocalTensor<uint8_t>& /*scratch*/, const MeanParams& params) {
  ASCTWIN_ENTER();
  Mean(dst, src, params);
}

template <class T, CumSumConfig kConfig = defaultCumSumConfig>
ASCTWIN_API void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& last_row,
                        const LocalTensor<T>& src, const CumSumInfo& info) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(CumSum, twin::HalfOrFloat<T>);
  asctwin::RequireInRange("CumSum's number of rows", info.outter, 1, INT32_MAX);
  twin::RunningSums(twin::ArrayOf(dst), twin::ArrayOf(src), info.outter, info.inner,
                    kConfig.isLastAxis,
                    kConfig.algorithm == CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY);
  if constexpr (kConfig.outputLastRow)
    Copy(last_row, dst[(info.outter - 1) * info.inner], info.inner);
}

template <class T, CumSumConfig kConfig = defaultCumSumConfig>
ASCTWIN_API void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& last_row,
                        const LocalTensor<T>& src, const LocalTensor<uint8_t>& /*scratch*/,
                        const CumSumInfo& info) {
  ASCTWIN_ENTER();
  CumSum<T, kConfig>(dst, last_row, src, info);
}

}  // namespace AscendC::inline ASCTWIN_ABI

#undef ASCTWIN_AXIS_REDUCE
#undef ASCTWIN_AXIS_REDUCE_BY
