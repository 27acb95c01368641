// Softmax over the rows of a matrix, and its variants. The NZ format is not supported.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/high_level/kernel_tilings.h"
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

}  // namespace asctwin::vec::inline ASCTWIN_ABI

// Defines a function with and without the scratch tensor, which stands between `operands` and the
// tiling. The trailing arguments are its body.
#define ASCTWIN_SOFTMAX(parameters, name, operands, rest, ...)                                   \
  template <ASCTWIN_LIST parameters>                                                             \
  ASCTWIN_API void name(ASCTWIN_LIST operands, ASCTWIN_LIST rest) {                              \
    ASCTWIN_ENTER();                                                                             \
    __VA_ARGS__;                                                                                 \
  }                                                                                              \
  template <ASCTWIN_LIST parameters>                                                             \
  ASCTWIN_API void name(ASCTWIN_LIST operands, const LocalTensor<uint8_t>&, ASCTWIN_LIST rest) { \
    ASCTWIN_ENTER();                                                                             \
    __VA_ARGS__;                                                                                 \
  }
#define ASCTWIN_LIST(...) __VA_ARGS__
#define ASCTWIN_TILING (const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {})
#define ASCTWIN_ROWS twin::RowsOf<T, kNz>(tiling, shape)

namespace AscendC::inline ASCTWIN_ABI {

// The sums and maxima are of type S, and each fills a block.
ASCTWIN_SOFTMAX((class T, bool = false, bool = false, bool kNz = false,
                 const SoftmaxConfig& = SOFTMAX_DEFAULT_CFG, class S),
                SoftMax,
                (const LocalTensor<T>& y, const LocalTensor<S>& sums, const LocalTensor<S>& maxima,
                 const LocalTensor<T>& x),
                ASCTWIN_TILING,
                twin::Softmax(twin::ArrayOf(y), twin::TotalsOf(sums, maxima), twin::ArrayOf(x),
                              ASCTWIN_ROWS, false))

ASCTWIN_SOFTMAX((class T, bool = false, bool = false, const SoftmaxConfig& = SOFTMAX_DEFAULT_CFG),
                SoftMax, (const LocalTensor<T>& y, const LocalTensor<T>& x), ASCTWIN_TILING,
                twin::Softmax(twin::ArrayOf(y), {}, twin::ArrayOf(x),
                              twin::RowsOf<T, false>(tiling, shape), false))

// The reference has the logarithm to base 10.
ASCTWIN_SOFTMAX((class T, bool = false, bool kNz = false), LogSoftMax,
                (const LocalTensor<T>& y, const LocalTensor<T>& sums, const LocalTensor<T>& maxima,
                 const LocalTensor<T>& x),
                (const LogSoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}),
                twin::Softmax(twin::ArrayOf(y), twin::TotalsOf(sums, maxima), twin::ArrayOf(x),
                              ASCTWIN_ROWS, true))

ASCTWIN_SOFTMAX((class T, bool = false, bool = false, bool kNz = false,
                 const SoftmaxConfig& = SOFTMAX_DEFAULT_CFG, class S),
                SimpleSoftMax,
                (const LocalTensor<T>& y, const LocalTensor<S>& sums, const LocalTensor<S>& maxima,
                 const LocalTensor<T>& x),
                ASCTWIN_TILING,
                twin::SoftmaxFromTotals(twin::ArrayOf(y), twin::TotalsOf(sums, maxima),
                                        twin::ArrayOf(x), ASCTWIN_ROWS))

ASCTWIN_SOFTMAX((class T, bool kUpdate = false, bool = false, bool = false, bool kNz = false,
                 const SoftmaxConfig& kConfig = SOFTMAX_DEFAULT_CFG, class S),
                SoftmaxFlashV2,
                (const LocalTensor<T>& y, const LocalTensor<S>& sums, const LocalTensor<S>& maxima,
                 const LocalTensor<T>& x, const LocalTensor<T>& corrections,
                 const LocalTensor<S>& earlier_sums, const LocalTensor<S>& earlier_maxima),
                ASCTWIN_TILING,
                twin::OnlineSoftmax(twin::ArrayOf(y), twin::TotalsOf(sums, maxima),
                                    kUpdate ? twin::ArrayOf(corrections) : twin::Array(),
                                    twin::ArrayOf(x),
                                    kUpdate ? twin::TotalsOf(earlier_sums, earlier_maxima)
                                            : twin::RowTotals(),
                                    ASCTWIN_ROWS, kConfig.mode == SoftmaxMode::SOFTMAX_NORMAL))

// `y` is the softmax's result.
ASCTWIN_SOFTMAX((class T, bool = false, bool kNz = false), SoftmaxGrad,
                (const LocalTensor<T>& dst, const LocalTensor<T>& dy, const LocalTensor<T>& y),
                (const SoftMaxTiling& tiling, bool sums_only = false,
                 const SoftMaxShapeInfo& shape = {}),
                twin::SoftmaxGradient(twin::ArrayOf(dst), twin::ArrayOf(dy), twin::ArrayOf(y),
                                      ASCTWIN_ROWS, sums_only))

ASCTWIN_SOFTMAX((class T, bool = false, bool kNz = false), SoftmaxGradFront,
                (const LocalTensor<T>& dst, const LocalTensor<T>& dy, const LocalTensor<T>& y),
                ASCTWIN_TILING,
                twin::SoftmaxGradient(twin::ArrayOf(dst), twin::ArrayOf(dy), twin::ArrayOf(y),
                                      ASCTWIN_ROWS, true))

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
#undef ASCTWIN_TILING
#undef ASCTWIN_LIST
#undef ASCTWIN_SOFTMAX
