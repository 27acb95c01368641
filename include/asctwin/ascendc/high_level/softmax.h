// Softmax over the rows of a matrix, and its variants. The NZ format is not supported.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/high_level/composite.h"
#include "asctwin/ascendc/high_level/kernel_structs.h"
#include "asctwin/ascendc/high_level/routines.h"
#include "asctwin/ascendc/tensor_ops/map.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL = 0, SOFTMAX_OUTPUT_WITHOUT_BRC = 1 };
struct SoftmaxConfig {
  bool isCheckTiling = true;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {};

// The rows are padded from oriSrcK to srcK elements. Without it the source's ShapeInfo gives the
// shape, or else the tiling.
struct SoftMaxShapeInfo {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

struct SoftMaxParams {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  uint32_t loopCnt = 1;
  uint32_t splitMeanCnt = 8;
  float alpha = 0.9375F;
};

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(
    const SoftMaxShapeInfo& shape, uint32_t /*value_bytes*/, uint32_t sum_bytes,
    uint32_t /*scratch_bytes*/, bool /*is_update*/ = false, bool /*is_basic_block*/ = false,
    bool /*is_nz*/ = false, bool /*broadcasts_sums*/ = false) {
  return asctwin::vec::SoftmaxTilingOf<SoftMaxTiling>(shape.srcM, shape.srcK, sum_bytes);
}

}  // namespace AscendC

namespace asctwin::vec::inline ASCTWIN_ABI {

// All axes but the last are rows.
ASCTWIN_INLINE Rows RowsOf(const AscendC::ShapeInfo& info) {
  int64_t count = 1;
  for (int axis = 0; axis + 1 < info.shapeDim; ++axis) count *= info.shape[axis];
  const int64_t stored = info.shape[info.shapeDim - 1];
  const int original_rank = info.originalShapeDim;
  return {count, original_rank > 0 ? info.originalShape[original_rank - 1] : stored, stored,
          stored};
}

template <bool kNz = false, class T>
ASCTWIN_INLINE Rows RowsOf(const LocalTensor<T>& x, const auto& tiling,
                           const AscendC::SoftMaxShapeInfo& shape) {
  ASCTWIN_REQUIRE_TYPE(softmax, HalfOrFloat<T>);
  static_assert(!kNz, "asctwin's softmax does not support the NZ format");
  if (shape.srcM != 0 && shape.srcK != 0)
    return {shape.srcM, shape.oriSrcK, shape.srcK, shape.srcK};
  if (const AscendC::ShapeInfo info = x.GetShapeInfo(); info.shapeDim > 0) return RowsOf(info);
  return {tiling.srcM, tiling.srcK, tiling.srcK, tiling.srcK};
}

// One value for each row, alone or repeated to fill a block.
ASCTWIN_INLINE Stretch RowValuesIn(const Array& array, const Rows& rows, bool in_blocks = true) {
  return First(rows.count * (in_blocks ? kBlockBytes / ItemBytes(array.dtype) : 1), array);
}

template <class S>
ASCTWIN_INLINE RowTotals TotalsOf(const LocalTensor<S>& sums, const LocalTensor<S>& maxima) {
  return {ArrayOf(sums), ArrayOf(maxima)};
}

template <class T, class S>
ASCTWIN_INLINE SoftmaxStep StepOf(const LocalTensor<T>& y, const LocalTensor<S>& sums,
                                  const LocalTensor<S>& maxima, const LocalTensor<T>& x,
                                  const LocalTensor<T>& corrections,
                                  const LocalTensor<S>& earlier_sums,
                                  const LocalTensor<S>& earlier_maxima, bool updates,
                                  const Rows& shape) {
  return {.dst = ArrayOf(y),
          .totals = TotalsOf(sums, maxima),
          .corrections = updates ? ArrayOf(corrections) : Array(),
          .src = ArrayOf(x),
          .earlier = updates ? TotalsOf(earlier_sums, earlier_maxima) : RowTotals(),
          .shape = shape};
}

ASCTWIN_INLINE void RunSoftmax(Routine routine, const ScratchSpace& scratch, const Array& y,
                               const RowTotals& totals, const Array& x, const Rows& rows) {
  const Composite call(
      {routine,
       WorkloadOf(x, rows),
       scratch,
       {RowsIn(y, rows), RowValuesIn(totals.sums, rows), RowValuesIn(totals.maxima, rows)},
       {RowsIn(x, rows)}});
  Softmax(y, totals, x, rows, routine == Routine::kLogSoftMax);
}

ASCTWIN_INLINE Call CallOf(Routine routine, const ScratchSpace& scratch, const SoftmaxStep& step,
                           const Array& means_or_piece_maxima = {},
                           const Array& earlier_means = {}) {
  const auto values = [&](const Array& array)
                          ASCTWIN_LAMBDA { return RowValuesIn(array, step.shape, step.in_blocks); };
  return {routine,
          WorkloadOf(step.src, step.shape),
          scratch,
          {RowsIn(step.dst, step.shape), values(step.totals.sums), values(step.totals.maxima),
           values(means_or_piece_maxima), values(step.corrections)},
          {RowsIn(step.src, step.shape), values(step.earlier.sums), values(step.earlier.maxima),
           values(earlier_means)}};
}

ASCTWIN_INLINE void RunOnlineSoftmax(Routine routine, const ScratchSpace& scratch,
                                     const SoftmaxStep& step) {
  const Composite call(CallOf(routine, scratch, step, step.piece_maxima));
  OnlineSoftmax(step);
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::inline ASCTWIN_ABI {

// The sums and maxima are of type S, and each fills a block.
template <class T, bool kReuseSource = false, bool kBasicBlock = false, bool kNz = false,
          SoftmaxConfig kConfig = SOFTMAX_DEFAULT_CFG, class S>
ASCTWIN_API void SoftMax(const LocalTensor<T>& y, const LocalTensor<S>& sums,
                         const LocalTensor<S>& maxima, const LocalTensor<T>& x,
                         const twin::OptionalScratch& scratch, const SoftMaxTiling& tiling,
                         const SoftMaxShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  twin::RunSoftmax(twin::Routine::kSoftMax, scratch, twin::ArrayOf(y), twin::TotalsOf(sums, maxima),
                   twin::ArrayOf(x), twin::RowsOf<kNz>(x, tiling, shape));
}

template <class T, bool kReuseSource = false, bool kBasicBlock = false, bool kNz = false,
          SoftmaxConfig kConfig = SOFTMAX_DEFAULT_CFG, class S>
ASCTWIN_API void SoftMax(const LocalTensor<T>& y, const LocalTensor<S>& sums,
                         const LocalTensor<S>& maxima, const LocalTensor<T>& x,
                         const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  SoftMax<T, kReuseSource, kBasicBlock, kNz, kConfig, S>(y, sums, maxima, x, twin::kFreeUb, tiling,
                                                         shape);
}

template <class T, bool kReuseSource = false, bool kBasicBlock = false,
          SoftmaxConfig kConfig = SOFTMAX_DEFAULT_CFG>
ASCTWIN_API void SoftMax(const LocalTensor<T>& y, const LocalTensor<T>& x,
                         const twin::OptionalScratch& scratch, const SoftMaxTiling& tiling,
                         const SoftMaxShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  twin::RunSoftmax(twin::Routine::kSoftMax, scratch, twin::ArrayOf(y), {}, twin::ArrayOf(x),
                   twin::RowsOf(x, tiling, shape));
}

template <class T, bool kReuseSource = false, bool kBasicBlock = false,
          SoftmaxConfig kConfig = SOFTMAX_DEFAULT_CFG>
ASCTWIN_API void SoftMax(const LocalTensor<T>& y, const LocalTensor<T>& x,
                         const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  SoftMax<T, kReuseSource, kBasicBlock, kConfig>(y, x, twin::kFreeUb, tiling, shape);
}

// The reference has the logarithm to base 10.
template <class T, bool kReuseSource = false, bool kNz = false>
ASCTWIN_API void LogSoftMax(const LocalTensor<T>& y, const LocalTensor<T>& sums,
                            const LocalTensor<T>& maxima, const LocalTensor<T>& x,
                            const twin::OptionalScratch& scratch, const LogSoftMaxTiling& tiling,
                            const SoftMaxShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  twin::RunSoftmax(twin::Routine::kLogSoftMax, scratch, twin::ArrayOf(y),
                   twin::TotalsOf(sums, maxima), twin::ArrayOf(x),
                   twin::RowsOf<kNz>(x, tiling, shape));
}

template <class T, bool kReuseSource = false, bool kNz = false>
ASCTWIN_API void LogSoftMax(const LocalTensor<T>& y, const LocalTensor<T>& sums,
                            const LocalTensor<T>& maxima, const LocalTensor<T>& x,
                            const LogSoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  LogSoftMax<T, kReuseSource, kNz>(y, sums, maxima, x, twin::kFreeUb, tiling, shape);
}

template <class T, bool kReuseSource = false, bool kBasicBlock = false, bool kNz = false,
          SoftmaxConfig kConfig = SOFTMAX_DEFAULT_CFG, class S>
ASCTWIN_API void SimpleSoftMax(const LocalTensor<T>& y, const LocalTensor<S>& sums,
                               const LocalTensor<S>& maxima, const LocalTensor<T>& x,
                               const twin::OptionalScratch& scratch, const SoftMaxTiling& tiling,
                               const SoftMaxShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  const twin::Rows rows = twin::RowsOf<kNz>(x, tiling, shape);
  const twin::RowTotals totals = twin::TotalsOf(sums, maxima);
  const twin::Composite call({twin::Routine::kSimpleSoftMax,
                              twin::WorkloadOf(twin::ArrayOf(x), rows),
                              scratch,
                              {twin::RowsIn(y, rows)},
                              {twin::RowsIn(x, rows), twin::RowValuesIn(totals.sums, rows),
                               twin::RowValuesIn(totals.maxima, rows)}});
  twin::SoftmaxFromTotals(twin::ArrayOf(y), totals, twin::ArrayOf(x), rows);
}

template <class T, bool kReuseSource = false, bool kBasicBlock = false, bool kNz = false,
          SoftmaxConfig kConfig = SOFTMAX_DEFAULT_CFG, class S>
ASCTWIN_API void SimpleSoftMax(const LocalTensor<T>& y, const LocalTensor<S>& sums,
                               const LocalTensor<S>& maxima, const LocalTensor<T>& x,
                               const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  SimpleSoftMax<T, kReuseSource, kBasicBlock, kNz, kConfig, S>(y, sums, maxima, x, twin::kFreeUb,
                                                               tiling, shape);
}

template <class T, bool kUpdate = false, bool kReuseSource = false, bool kBasicBlock = false,
          bool kNz = false, SoftmaxConfig kConfig = SOFTMAX_DEFAULT_CFG, class S>
ASCTWIN_API void SoftmaxFlashV2(const LocalTensor<T>& y, const LocalTensor<S>& sums,
                                const LocalTensor<S>& maxima, const LocalTensor<T>& x,
                                const LocalTensor<T>& corrections,
                                const LocalTensor<S>& earlier_sums,
                                const LocalTensor<S>& earlier_maxima,
                                const twin::OptionalScratch& scratch, const SoftMaxTiling& tiling,
                                const SoftMaxShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  twin::SoftmaxStep step =
      twin::StepOf(y, sums, maxima, x, corrections, earlier_sums, earlier_maxima, kUpdate,
                   twin::RowsOf<kNz>(x, tiling, shape));
  step.in_blocks = kConfig.mode == SoftmaxMode::SOFTMAX_NORMAL;
  twin::RunOnlineSoftmax(twin::Routine::kSoftmaxFlashV2, scratch, step);
}

template <class T, bool kUpdate = false, bool kReuseSource = false, bool kBasicBlock = false,
          bool kNz = false, SoftmaxConfig kConfig = SOFTMAX_DEFAULT_CFG, class S>
ASCTWIN_API void SoftmaxFlashV2(const LocalTensor<T>& y, const LocalTensor<S>& sums,
                                const LocalTensor<S>& maxima, const LocalTensor<T>& x,
                                const LocalTensor<T>& corrections,
                                const LocalTensor<S>& earlier_sums,
                                const LocalTensor<S>& earlier_maxima, const SoftMaxTiling& tiling,
                                const SoftMaxShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  SoftmaxFlashV2<T, kUpdate, kReuseSource, kBasicBlock, kNz, kConfig, S>(
      y, sums, maxima, x, corrections, earlier_sums, earlier_maxima, twin::kFreeUb, tiling, shape);
}

// `piece_maxima` leave the earlier ones out, and are written only in an update.
template <class T, bool kUpdate = false, bool kReuseSource = false, bool kBasicBlock = false,
          bool kNz = false, SoftmaxConfig kConfig = SOFTMAX_DEFAULT_CFG>
ASCTWIN_API void SoftmaxFlashV2(const LocalTensor<T>& y, const LocalTensor<T>& piece_maxima,
                                const LocalTensor<T>& sums, const LocalTensor<T>& maxima,
                                const LocalTensor<T>& x, const LocalTensor<T>& corrections,
                                const LocalTensor<T>& earlier_sums,
                                const LocalTensor<T>& earlier_maxima,
                                const twin::OptionalScratch& scratch, const SoftMaxTiling& tiling,
                                const SoftMaxShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  twin::SoftmaxStep step =
      twin::StepOf(y, sums, maxima, x, corrections, earlier_sums, earlier_maxima, kUpdate,
                   twin::RowsOf<kNz>(x, tiling, shape));
  step.in_blocks = kConfig.mode == SoftmaxMode::SOFTMAX_NORMAL;
  if (kUpdate) step.piece_maxima = twin::ArrayOf(piece_maxima);
  twin::RunOnlineSoftmax(twin::Routine::kSoftmaxFlashV2, scratch, step);
}

template <class T, bool kUpdate = false, bool kReuseSource = false, bool kBasicBlock = false,
          bool kNz = false, SoftmaxConfig kConfig = SOFTMAX_DEFAULT_CFG>
ASCTWIN_API void SoftmaxFlashV2(const LocalTensor<T>& y, const LocalTensor<T>& piece_maxima,
                                const LocalTensor<T>& sums, const LocalTensor<T>& maxima,
                                const LocalTensor<T>& x, const LocalTensor<T>& corrections,
                                const LocalTensor<T>& earlier_sums,
                                const LocalTensor<T>& earlier_maxima, const SoftMaxTiling& tiling,
                                const SoftMaxShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  SoftmaxFlashV2<T, kUpdate, kReuseSource, kBasicBlock, kNz, kConfig>(
      y, piece_maxima, sums, maxima, x, corrections, earlier_sums, earlier_maxima, twin::kFreeUb,
      tiling, shape);
}

// Unlike the later versions, it divides by the sum. The operands give the types, whatever is named.
template <class Named = void, bool kReuseSource = false, bool kBasicBlock = false, class T, class S>
ASCTWIN_API void SoftmaxFlash(const LocalTensor<T>& y, const LocalTensor<S>& sums,
                              const LocalTensor<S>& maxima, const LocalTensor<T>& x,
                              const LocalTensor<T>& corrections, const LocalTensor<S>& earlier_sums,
                              const LocalTensor<S>& earlier_maxima,
                              const twin::OptionalScratch& scratch, const SoftMaxTiling& tiling,
                              bool updates = false, const SoftMaxShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  twin::SoftmaxStep step = twin::StepOf(y, sums, maxima, x, corrections, earlier_sums,
                                        earlier_maxima, updates, twin::RowsOf(x, tiling, shape));
  step.divides = true;
  twin::RunOnlineSoftmax(twin::Routine::kSoftmaxFlash, scratch, step);
}

template <class Named = void, bool kReuseSource = false, bool kBasicBlock = false, class T, class S>
ASCTWIN_API void SoftmaxFlash(const LocalTensor<T>& y, const LocalTensor<S>& sums,
                              const LocalTensor<S>& maxima, const LocalTensor<T>& x,
                              const LocalTensor<T>& corrections, const LocalTensor<S>& earlier_sums,
                              const LocalTensor<S>& earlier_maxima, const SoftMaxTiling& tiling,
                              bool updates = false, const SoftMaxShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  SoftmaxFlash<Named, kReuseSource, kBasicBlock, T, S>(y, sums, maxima, x, corrections,
                                                       earlier_sums, earlier_maxima, twin::kFreeUb,
                                                       tiling, updates, shape);
}

template <class T, class S, bool kUpdate = false, bool kReuseSource = false,
          bool kBasicBlock = false, bool kNz = false, SoftmaxConfig kConfig = SOFTMAX_DEFAULT_CFG>
ASCTWIN_API void SoftmaxFlashV3(const LocalTensor<T>& y, const LocalTensor<S>& means,
                                const LocalTensor<S>& sums, const LocalTensor<S>& maxima,
                                const LocalTensor<T>& x, const LocalTensor<T>& corrections,
                                const LocalTensor<S>& earlier_means,
                                const LocalTensor<S>& earlier_sums,
                                const LocalTensor<S>& earlier_maxima,
                                const twin::OptionalScratch& scratch,
                                const SoftMaxTiling& /*tiling*/, const SoftMaxParams& params) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(SoftmaxFlashV3, (std::is_same_v<T, half> && std::is_same_v<S, float>));
  asctwin::RequireInRange("splitMeanCnt", params.splitMeanCnt, 8, 8);
  const twin::SoftmaxStep step =
      twin::StepOf(y, sums, maxima, x, corrections, earlier_sums, earlier_maxima, kUpdate,
                   {params.srcM, params.srcK, params.srcK, params.srcK});
  const twin::Array earlier = kUpdate ? twin::ArrayOf(earlier_means) : twin::Array();
  const twin::Composite call(
      twin::CallOf(twin::Routine::kSoftmaxFlashV3, scratch, step, twin::ArrayOf(means), earlier));
  twin::ShiftedOnlineSoftmax(step, twin::ArrayOf(means), earlier, params.loopCnt, params.alpha);
}

template <class T, class S, bool kUpdate = false, bool kReuseSource = false,
          bool kBasicBlock = false, bool kNz = false, SoftmaxConfig kConfig = SOFTMAX_DEFAULT_CFG>
ASCTWIN_API void SoftmaxFlashV3(const LocalTensor<T>& y, const LocalTensor<S>& means,
                                const LocalTensor<S>& sums, const LocalTensor<S>& maxima,
                                const LocalTensor<T>& x, const LocalTensor<T>& corrections,
                                const LocalTensor<S>& earlier_means,
                                const LocalTensor<S>& earlier_sums,
                                const LocalTensor<S>& earlier_maxima, const SoftMaxTiling& tiling,
                                const SoftMaxParams& params) {
  ASCTWIN_ENTER();
  SoftmaxFlashV3<T, S, kUpdate, kReuseSource, kBasicBlock, kNz, kConfig>(
      y, means, sums, maxima, x, corrections, earlier_means, earlier_sums, earlier_maxima,
      twin::kFreeUb, tiling, params);
}

// `y` is the softmax's result.
template <class T, bool kReuseSource = false, bool kNz = false>
ASCTWIN_API void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& dy,
                             const LocalTensor<T>& y, const twin::OptionalScratch& scratch,
                             const SoftMaxTiling& tiling, bool sums_only = false,
                             const SoftMaxShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  const twin::Rows rows = twin::RowsOf<kNz>(y, tiling, shape);
  const twin::Composite call(
      {sums_only ? twin::Routine::kSoftmaxGradFront : twin::Routine::kSoftmaxGrad,
       twin::WorkloadOf(twin::ArrayOf(y), rows),
       scratch,
       {sums_only ? twin::RowValuesIn(twin::ArrayOf(dst), rows) : twin::RowsIn(dst, rows)},
       {twin::RowsIn(dy, rows), twin::RowsIn(y, rows)}});
  twin::SoftmaxGradient(twin::ArrayOf(dst), twin::ArrayOf(dy), twin::ArrayOf(y), rows, sums_only);
}

template <class T, bool kReuseSource = false, bool kNz = false>
ASCTWIN_API void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& dy,
                             const LocalTensor<T>& y, const SoftMaxTiling& tiling,
                             bool sums_only = false, const SoftMaxShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  SoftmaxGrad<T, kReuseSource, kNz>(dst, dy, y, twin::kFreeUb, tiling, sums_only, shape);
}

template <class T, bool kReuseSource = false, bool kNz = false>
ASCTWIN_API void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& dy,
                                  const LocalTensor<T>& y, const twin::OptionalScratch& scratch,
                                  const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  SoftmaxGrad<T, kReuseSource, kNz>(dst, dy, y, scratch, tiling, /*sums_only=*/true, shape);
}

template <class T, bool kReuseSource = false, bool kNz = false>
ASCTWIN_API void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& dy,
                                  const LocalTensor<T>& y, const SoftMaxTiling& tiling,
                                  const SoftMaxShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  SoftmaxGradFront<T, kReuseSource, kNz>(dst, dy, y, twin::kFreeUb, tiling, shape);
}

// Fills each row whose maximum has the bits `from`. Returns whether there was one.
template <class T, class S, bool kNz = false, uint8_t kDenseMaxima = 0>
ASCTWIN_API bool AdjustSoftMaxRes(const LocalTensor<T>& y, const LocalTensor<S>& maxima,
                                  uint32_t from, std::type_identity_t<T> to,
                                  const SoftMaxShapeInfo& shape) {
  ASCTWIN_ENTER();
  const twin::Rows rows = twin::RowsOf<kNz>(y, SoftMaxTiling(), shape);
  const twin::Array keys = twin::ArrayOf(maxima);
  const twin::Composite call(
      {twin::Routine::kAdjustSoftMaxRes,
       twin::WorkloadOf(twin::ArrayOf(y), rows),
       {},
       {twin::RowsIn(y, rows)},
       {twin::RowsIn(y, rows), twin::RowValuesIn(keys, rows, kDenseMaxima == 0)}});
  return twin::ReplaceRows(twin::ArrayOf(y), keys, kDenseMaxima == 0, asctwin::FromCode<S>(from),
                           to, rows);
}

}  // namespace AscendC::inline ASCTWIN_ABI
