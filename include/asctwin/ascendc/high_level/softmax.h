// Softmax over the rows of a matrix, and its variants. The NZ format is not supported.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/high_level/kernel_structs.h"
#include "asctwin/ascendc/high_level/optional_scratch.h"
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

// The rows are padded from oriSrcK to srcK elements. Without it the tiling gives the shape.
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

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape,
                                                 uint32_t /*value_bytes*/, uint32_t sum_bytes,
                                                 uint32_t /*scratch_bytes*/, bool = false,
                                                 bool = false, bool = false, bool = false) {
  return asctwin::vec::SoftmaxTilingOf<SoftMaxTiling>(shape.srcM, shape.srcK, sum_bytes);
}

}  // namespace AscendC

namespace asctwin::vec::inline ASCTWIN_ABI {

template <class T, bool kNz>
ASCTWIN_INLINE Rows RowsOf(const auto& tiling, const AscendC::SoftMaxShapeInfo& shape) {
  ASCTWIN_REQUIRE_TYPE(softmax, HalfOrFloat<T>);
  static_assert(!kNz, "asctwin's softmax does not support the NZ format");
  if (shape.srcM == 0 || shape.srcK == 0)
    return {tiling.srcM, tiling.srcK, tiling.srcK, tiling.srcK};
  return {shape.srcM, shape.oriSrcK, shape.srcK, shape.srcK};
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

}  // namespace asctwin::vec::inline ASCTWIN_ABI

#define ASCTWIN_TILING (const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {})
#define ASCTWIN_STEP(updates, rows) \
  twin::StepOf(y, sums, maxima, x, corrections, earlier_sums, earlier_maxima, updates, rows)
#define ASCTWIN_ROWS twin::RowsOf<T, kNz>(tiling, shape)

namespace AscendC::inline ASCTWIN_ABI {

// The sums and maxima are of type S, and each fills a block.
ASCTWIN_WITH_OPTIONAL_SCRATCH((class T, bool = false, bool = false, bool kNz = false,
                               SoftmaxConfig = SOFTMAX_DEFAULT_CFG, class S),
                              SoftMax,
                              (const LocalTensor<T>& y, const LocalTensor<S>& sums,
                               const LocalTensor<S>& maxima, const LocalTensor<T>& x),
                              ASCTWIN_TILING,
                              twin::Softmax(twin::ArrayOf(y), twin::TotalsOf(sums, maxima),
                                            twin::ArrayOf(x), ASCTWIN_ROWS, false))

ASCTWIN_WITH_OPTIONAL_SCRATCH((class T, bool = false, bool = false,
                               SoftmaxConfig = SOFTMAX_DEFAULT_CFG),
                              SoftMax, (const LocalTensor<T>& y, const LocalTensor<T>& x),
                              ASCTWIN_TILING,
                              twin::Softmax(twin::ArrayOf(y), {}, twin::ArrayOf(x),
                                            twin::RowsOf<T, false>(tiling, shape), false))

// The reference has the logarithm to base 10.
ASCTWIN_WITH_OPTIONAL_SCRATCH((class T, bool = false, bool kNz = false), LogSoftMax,
                              (const LocalTensor<T>& y, const LocalTensor<T>& sums,
                               const LocalTensor<T>& maxima, const LocalTensor<T>& x),
                              (const LogSoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}),
                              twin::Softmax(twin::ArrayOf(y), twin::TotalsOf(sums, maxima),
                                            twin::ArrayOf(x), ASCTWIN_ROWS, true))

ASCTWIN_WITH_OPTIONAL_SCRATCH((class T, bool = false, bool = false, bool kNz = false,
                               SoftmaxConfig = SOFTMAX_DEFAULT_CFG, class S),
                              SimpleSoftMax,
                              (const LocalTensor<T>& y, const LocalTensor<S>& sums,
                               const LocalTensor<S>& maxima, const LocalTensor<T>& x),
                              ASCTWIN_TILING,
                              twin::SoftmaxFromTotals(twin::ArrayOf(y),
                                                      twin::TotalsOf(sums, maxima),
                                                      twin::ArrayOf(x), ASCTWIN_ROWS))

ASCTWIN_WITH_OPTIONAL_SCRATCH(
    (class T, bool kUpdate = false, bool = false, bool = false, bool kNz = false,
     SoftmaxConfig kConfig = SOFTMAX_DEFAULT_CFG, class S),
    SoftmaxFlashV2,
    (const LocalTensor<T>& y, const LocalTensor<S>& sums, const LocalTensor<S>& maxima,
     const LocalTensor<T>& x, const LocalTensor<T>& corrections, const LocalTensor<S>& earlier_sums,
     const LocalTensor<S>& earlier_maxima),
    ASCTWIN_TILING, twin::SoftmaxStep step = ASCTWIN_STEP(kUpdate, (ASCTWIN_ROWS));
    step.in_blocks = kConfig.mode == SoftmaxMode::SOFTMAX_NORMAL; twin::OnlineSoftmax(step))

// `piece_maxima` leave the earlier ones out, and are written only in an update.
ASCTWIN_WITH_OPTIONAL_SCRATCH(
    (class T, bool kUpdate = false, bool = false, bool = false, bool kNz = false,
     SoftmaxConfig kConfig = SOFTMAX_DEFAULT_CFG),
    SoftmaxFlashV2,
    (const LocalTensor<T>& y, const LocalTensor<T>& piece_maxima, const LocalTensor<T>& sums,
     const LocalTensor<T>& maxima, const LocalTensor<T>& x, const LocalTensor<T>& corrections,
     const LocalTensor<T>& earlier_sums, const LocalTensor<T>& earlier_maxima),
    ASCTWIN_TILING, twin::SoftmaxStep step = ASCTWIN_STEP(kUpdate, (ASCTWIN_ROWS));
    step.in_blocks = kConfig.mode == SoftmaxMode::SOFTMAX_NORMAL;
    if (kUpdate) step.piece_maxima = twin::ArrayOf(piece_maxima); twin::OnlineSoftmax(step))

// Unlike the later versions, it divides by the sum.
ASCTWIN_WITH_OPTIONAL_SCRATCH(
    (class = void, bool = false, bool = false, class T, class S), SoftmaxFlash,
    (const LocalTensor<T>& y, const LocalTensor<S>& sums, const LocalTensor<S>& maxima,
     const LocalTensor<T>& x, const LocalTensor<T>& corrections, const LocalTensor<S>& earlier_sums,
     const LocalTensor<S>& earlier_maxima),
    (const SoftMaxTiling& tiling, bool updates = false, const SoftMaxShapeInfo& shape = {}),
    twin::SoftmaxStep step = ASCTWIN_STEP(updates, (twin::RowsOf<T, false>(tiling, shape)));
    step.divides = true; twin::OnlineSoftmax(step))

ASCTWIN_WITH_OPTIONAL_SCRATCH(
    (class T, class S, bool kUpdate = false, bool = false, bool = false, bool = false,
     SoftmaxConfig = SOFTMAX_DEFAULT_CFG),
    SoftmaxFlashV3,
    (const LocalTensor<T>& y, const LocalTensor<S>& means, const LocalTensor<S>& sums,
     const LocalTensor<S>& maxima, const LocalTensor<T>& x, const LocalTensor<T>& corrections,
     const LocalTensor<S>& earlier_means, const LocalTensor<S>& earlier_sums,
     const LocalTensor<S>& earlier_maxima),
    (const SoftMaxTiling&, const SoftMaxParams& params),
    ASCTWIN_REQUIRE_TYPE(SoftmaxFlashV3, (std::is_same_v<T, half> && std::is_same_v<S, float>));
    asctwin::RequireInRange("splitMeanCnt", params.splitMeanCnt, 8, 8);
    const twin::Rows rows = {params.srcM, params.srcK, params.srcK, params.srcK};
    twin::ShiftedOnlineSoftmax(ASCTWIN_STEP(kUpdate, rows), twin::ArrayOf(means),
                               kUpdate ? twin::ArrayOf(earlier_means) : twin::Array(),
                               params.loopCnt, params.alpha))

// `y` is the softmax's result.
ASCTWIN_WITH_OPTIONAL_SCRATCH((class T, bool = false, bool kNz = false), SoftmaxGrad,
                              (const LocalTensor<T>& dst, const LocalTensor<T>& dy,
                               const LocalTensor<T>& y),
                              (const SoftMaxTiling& tiling, bool sums_only = false,
                               const SoftMaxShapeInfo& shape = {}),
                              twin::SoftmaxGradient(twin::ArrayOf(dst), twin::ArrayOf(dy),
                                                    twin::ArrayOf(y), ASCTWIN_ROWS, sums_only))

ASCTWIN_WITH_OPTIONAL_SCRATCH((class T, bool = false, bool kNz = false), SoftmaxGradFront,
                              (const LocalTensor<T>& dst, const LocalTensor<T>& dy,
                               const LocalTensor<T>& y),
                              ASCTWIN_TILING,
                              twin::SoftmaxGradient(twin::ArrayOf(dst), twin::ArrayOf(dy),
                                                    twin::ArrayOf(y), ASCTWIN_ROWS, true))

// Fills each row whose maximum has the bits `from`. Returns whether there was one.
template <class T, class S, bool kNz = false, uint8_t kDenseMaxima = 0>
ASCTWIN_API bool AdjustSoftMaxRes(const LocalTensor<T>& y, const LocalTensor<S>& maxima,
                                  uint32_t from, std::type_identity_t<T> to,
                                  const SoftMaxShapeInfo& shape) {
  ASCTWIN_ENTER();
  return twin::ReplaceRows(twin::ArrayOf(y), twin::ArrayOf(maxima), kDenseMaxima == 0,
                           asctwin::FromCode<S>(from), to,
                           twin::RowsOf<T, kNz>(SoftMaxTiling(), shape));
}

}  // namespace AscendC::inline ASCTWIN_ABI

#undef ASCTWIN_ROWS
#undef ASCTWIN_STEP
#undef ASCTWIN_TILING
