// Layer and root-mean-square normalization, and Welford's running mean and variance.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/high_level/kernel_structs.h"
#include "asctwin/ascendc/high_level/routines.h"
#include "asctwin/ascendc/tensor_ops/map.h"

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;
};
inline constexpr LayerNormConfig LNCFG_NORM = {};

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
};
inline constexpr NormalizeConfig NLCFG_NORM = {};

struct LayerNormPara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};
using NormalizePara = LayerNormPara;

struct WelfordUpdateConfig {
  bool isInplace = false;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG = {};

struct WelfordUpdateParam {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t abComputeLength;
  float nRec;
};

struct WelfordFinalizeConfig {
  bool isCorrection = false;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG = {};

struct WelfordFinalizePara {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t headCount;
  uint32_t headCountLength;
  uint32_t tailCount;
  uint32_t tailCountLength;
  float abRec;
  float rRec;
  float rRecWithCorrection;
};

}  // namespace AscendC

namespace asctwin::vec::inline ASCTWIN_ABI {

template <class T>
ASCTWIN_INLINE Normalization NormalizationOf(const LocalTensor<T>& y, const LocalTensor<T>& x,
                                             const LocalTensor<T>& gamma,
                                             const LocalTensor<T>& beta, float epsilon,
                                             const Rows& shape) {
  ASCTWIN_REQUIRE_TYPE(normalization, HalfOrFloat<T>);
  return {ArrayOf(y), ArrayOf(x), ArrayOf(gamma), ArrayOf(beta), epsilon, shape};
}

template <class T, class U>
ASCTWIN_INLINE Normalization NormalizationOf(const auto& config, const LocalTensor<T>& y,
                                             const LocalTensor<T>& x, const LocalTensor<U>& gamma,
                                             const LocalTensor<U>& beta, float epsilon,
                                             const AscendC::LayerNormPara& shape) {
  ASCTWIN_REQUIRE_TYPE(normalization, Float<T> && (OneOf<U, T, float>));
  return {.y = ArrayOf(y),
          .x = ArrayOf(x),
          .gamma = config.isNoGamma ? Array() : ArrayOf(gamma),
          .beta = config.isNoBeta ? Array() : ArrayOf(beta),
          .epsilon = epsilon,
          .shape = {shape.aLength, shape.rLength, shape.rLength, shape.rLengthWithPadding}};
}

ASCTWIN_INLINE void Finalize(const AscendC::WelfordFinalizeConfig& config,
                             const LocalTensor<float>& mean, const LocalTensor<float>& variance,
                             const LocalTensor<float>& means, const LocalTensor<float>& squares,
                             const Array& counts, const AscendC::WelfordFinalizePara& params) {
  const bool has_tail = params.tailCountLength != 0;
  CombineMoments({ArrayOf(mean), ArrayOf(variance)}, {ArrayOf(means), ArrayOf(squares)},
                 params.abLength,
                 {counts, has_tail ? params.headCount : params.rnLength,
                  has_tail ? params.headCountLength : params.abLength, params.tailCount},
                 params.rRec, config.isCorrection ? params.rRecWithCorrection : params.rRec);
}

ASCTWIN_INLINE Rows RowsOf(const auto& tiling) {
  return {int64_t{tiling.bLength} * tiling.sLength, tiling.originalHLength, tiling.hLength,
          tiling.hLength};
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::inline ASCTWIN_ABI {

template <class T, bool = false>
ASCTWIN_API void LayerNorm(const LocalTensor<T>& y, const LocalTensor<T>& mean,
                           const LocalTensor<T>& variance, const LocalTensor<T>& x,
                           const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
                           std::type_identity_t<T> epsilon, const LayerNormTiling& tiling) {
  ASCTWIN_ENTER();
  twin::LayerNorm(twin::NormalizationOf(y, x, gamma, beta, epsilon, twin::RowsOf(tiling)),
                  twin::ArrayOf(mean), twin::ArrayOf(variance), false);
}

template <class T, bool = false>
ASCTWIN_API void LayerNorm(const LocalTensor<T>& y, const LocalTensor<T>& mean,
                           const LocalTensor<T>& variance, const LocalTensor<T>& x,
                           const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
                           const LocalTensor<uint8_t>& /*scratch*/, std::type_identity_t<T> epsilon,
                           const LayerNormTiling& tiling) {
  ASCTWIN_ENTER();
  LayerNorm(y, mean, variance, x, gamma, beta, epsilon, tiling);
}

// `spread` is the reciprocal of the standard deviation, or the variance.
template <class U, class T, bool = false, LayerNormConfig kConfig = LNCFG_NORM>
ASCTWIN_API void LayerNorm(const LocalTensor<T>& y, const LocalTensor<float>& mean,
                           const LocalTensor<float>& spread, const LocalTensor<T>& x,
                           const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
                           const LayerNormPara& shape, const LayerNormSeparateTiling& /*tiling*/) {
  ASCTWIN_ENTER();
  static_assert(!kConfig.isOnlyOutput, "LayerNorm does not take isOnlyOutput");
  twin::LayerNorm(twin::NormalizationOf(kConfig, y, x, gamma, beta, epsilon, shape),
                  twin::ArrayOf(mean), twin::ArrayOf(spread), kConfig.isOutputRstd);
}

template <class U, class T, bool = false, LayerNormConfig kConfig = LNCFG_NORM>
ASCTWIN_API void LayerNorm(const LocalTensor<T>& y, const LocalTensor<float>& mean,
                           const LocalTensor<float>& spread, const LocalTensor<T>& x,
                           const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
                           const LocalTensor<uint8_t>& /*scratch*/, const LayerNormPara& shape,
                           const LayerNormSeparateTiling& tiling) {
  ASCTWIN_ENTER();
  LayerNorm<U, T, false, kConfig>(y, mean, spread, x, gamma, beta, epsilon, shape, tiling);
}

template <class U, class T, bool = false, NormalizeConfig kConfig = NLCFG_NORM>
ASCTWIN_API void Normalize(const LocalTensor<T>& y, const LocalTensor<float>& rstd,
                           const LocalTensor<float>& mean, const LocalTensor<float>& variance,
                           const LocalTensor<T>& x, const LocalTensor<U>& gamma,
                           const LocalTensor<U>& beta, float epsilon, const NormalizePara& shape) {
  ASCTWIN_ENTER();
  static_assert(kConfig.reducePattern == ReducePattern::AR && !kConfig.isOnlyOutput,
                "Normalize takes ReducePattern::AR, without isOnlyOutput");
  twin::Normalize(twin::NormalizationOf(kConfig, y, x, gamma, beta, epsilon, shape),
                  twin::ArrayOf(rstd), twin::ArrayOf(mean), twin::ArrayOf(variance));
}

template <class U, class T, bool = false, NormalizeConfig kConfig = NLCFG_NORM>
ASCTWIN_API void Normalize(const LocalTensor<T>& y, const LocalTensor<float>& rstd,
                           const LocalTensor<float>& mean, const LocalTensor<float>& variance,
                           const LocalTensor<T>& x, const LocalTensor<U>& gamma,
                           const LocalTensor<U>& beta, const LocalTensor<uint8_t>& /*scratch*/,
                           float epsilon, const NormalizePara& shape) {
  ASCTWIN_ENTER();
  Normalize<U, T, false, kConfig>(y, rstd, mean, variance, x, gamma, beta, epsilon, shape);
}

template <class T, bool = false>
ASCTWIN_API void RmsNorm(const LocalTensor<T>& y, const LocalTensor<T>& x,
                         const LocalTensor<T>& gamma, std::type_identity_t<T> epsilon,
                         const RmsNormTiling& tiling) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(RmsNorm, twin::HalfOrFloat<T>);
  using twin::ArrayOf;
  twin::RmsNorm({ArrayOf(y), ArrayOf(x), ArrayOf(gamma), {}, epsilon, twin::RowsOf(tiling)});
}

template <class T, bool = false>
ASCTWIN_API void RmsNorm(const LocalTensor<T>& y, const LocalTensor<T>& x,
                         const LocalTensor<T>& gamma, const LocalTensor<uint8_t>& /*scratch*/,
                         std::type_identity_t<T> epsilon, const RmsNormTiling& tiling) {
  ASCTWIN_ENTER();
  RmsNorm(y, x, gamma, epsilon, tiling);
}

// `squares` are sums of squared distances from the mean.
template <class T, class U, bool = false, WelfordUpdateConfig kConfig = WFUPDATE_DEFAULT_CFG>
ASCTWIN_API void WelfordUpdate(const LocalTensor<U>& new_means, const LocalTensor<U>& new_squares,
                               const LocalTensor<U>& means, const LocalTensor<U>& squares,
                               const LocalTensor<T>& x, const WelfordUpdateParam& params) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(WelfordUpdate, twin::Float<T> && (std::is_same_v<U, float>));
  using twin::ArrayOf;
  twin::UpdateMoments({ArrayOf(new_means), ArrayOf(new_squares)},
                      {ArrayOf(means), ArrayOf(squares)}, ArrayOf(x), params.abComputeLength,
                      kConfig.isInplace ? params.abLength : params.abComputeLength, params.nRec);
}

template <class T, class U, bool = false, WelfordUpdateConfig kConfig = WFUPDATE_DEFAULT_CFG>
ASCTWIN_API void WelfordUpdate(const LocalTensor<U>& new_means, const LocalTensor<U>& new_squares,
                               const LocalTensor<U>& means, const LocalTensor<U>& squares,
                               const LocalTensor<T>& x, const LocalTensor<uint8_t>& /*scratch*/,
                               const WelfordUpdateParam& params) {
  ASCTWIN_ENTER();
  WelfordUpdate<T, U, false, kConfig>(new_means, new_squares, means, squares, x, params);
}

template <bool = false, WelfordFinalizeConfig kConfig = WFFINALIZE_DEFAULT_CFG>
ASCTWIN_API void WelfordFinalize(const LocalTensor<float>& mean, const LocalTensor<float>& variance,
                                 const LocalTensor<float>& means, const LocalTensor<float>& squares,
                                 const LocalTensor<int32_t>& counts,
                                 const WelfordFinalizePara& params) {
  ASCTWIN_ENTER();
  twin::Finalize(kConfig, mean, variance, means, squares, twin::ArrayOf(counts), params);
}

template <bool = false, WelfordFinalizeConfig kConfig = WFFINALIZE_DEFAULT_CFG>
ASCTWIN_API void WelfordFinalize(const LocalTensor<float>& mean, const LocalTensor<float>& variance,
                                 const LocalTensor<float>& means, const LocalTensor<float>& squares,
                                 const LocalTensor<int32_t>& counts,
                                 const LocalTensor<uint8_t>& /*scratch*/,
                                 const WelfordFinalizePara& params) {
  ASCTWIN_ENTER();
  WelfordFinalize<false, kConfig>(mean, variance, means, squares, counts, params);
}

template <bool = false, WelfordFinalizeConfig kConfig = WFFINALIZE_DEFAULT_CFG>
ASCTWIN_API void WelfordFinalize(const LocalTensor<float>& mean, const LocalTensor<float>& variance,
                                 const LocalTensor<float>& means, const LocalTensor<float>& squares,
                                 const WelfordFinalizePara& params) {
  ASCTWIN_ENTER();
  twin::Finalize(kConfig, mean, variance, means, squares, {}, params);
}

template <bool = false, WelfordFinalizeConfig kConfig = WFFINALIZE_DEFAULT_CFG>
ASCTWIN_API void WelfordFinalize(const LocalTensor<float>& mean, const LocalTensor<float>& variance,
                                 const LocalTensor<float>& means, const LocalTensor<float>& squares,
                                 const LocalTensor<uint8_t>& /*scratch*/,
                                 const WelfordFinalizePara& params) {
  ASCTWIN_ENTER();
  WelfordFinalize<false, kConfig>(mean, variance, means, squares, params);
}

}  // namespace AscendC::inline ASCTWIN_ABI
