// Layer and root-mean-square normalization, and Welford's running mean and variance.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/high_level/composite.h"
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

// Gamma and beta have `weights` elements each.
ASCTWIN_INLINE Call CallOf(Routine routine, const ScratchSpace& scratch, const Normalization& job,
                           int64_t weights, const Stretch& first_statistic = {},
                           const Stretch& second_statistic = {}) {
  Workload work = WorkloadOf(job.x, job.shape);
  work.has_narrow_weights = job.gamma.present && ItemBytes(job.gamma.dtype) == 2;
  return {routine,
          work,
          scratch,
          {RowsIn(job.y, job.shape), first_statistic, second_statistic},
          {RowsIn(job.x, job.shape), RowsIn(job.addend, job.shape)},
          {First(weights, job.gamma), First(weights, job.beta)}};
}

// With a mean and a spread for each row.
ASCTWIN_INLINE Call CallOfRows(Routine routine, const ScratchSpace& scratch,
                               const Normalization& job, const auto& means, const auto& spreads) {
  return CallOf(routine, scratch, job, job.shape.written, First(job.shape.count, means),
                First(job.shape.count, spreads));
}

ASCTWIN_INLINE void Finalize(const AscendC::WelfordFinalizeConfig& config,
                             const LocalTensor<float>& mean, const LocalTensor<float>& variance,
                             const LocalTensor<float>& means, const LocalTensor<float>& squares,
                             const Array& counts, const ScratchSpace& scratch,
                             const AscendC::WelfordFinalizePara& params) {
  const int64_t lanes = params.abLength;
  const Composite call({Routine::kWelfordFinalize,
                        {.columns = lanes},
                        scratch,
                        {First(1, mean), First(1, variance)},
                        {First(lanes, means), First(lanes, squares), First(lanes, counts)}});
  const bool has_tail = params.tailCountLength != 0;
  const int64_t described = int64_t{params.headCountLength} + params.tailCountLength;
  if (kChecked && !counts.present && described != lanes) {
    // Without a tail every lane has the same count, wherever the head ends.
    device::Complain(has_tail ? device::Severity::kError : device::Severity::kWarning,
                     device::Fault::kInvalidArgument,
                     "WelfordFinalize's headCountLength and tailCountLength add up to %ld; "
                     "expected abLength, %ld",
                     described, lanes);
  }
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

template <class T, bool kReuseSource = false>
ASCTWIN_API void LayerNorm(const LocalTensor<T>& y, const LocalTensor<T>& mean,
                           const LocalTensor<T>& variance, const LocalTensor<T>& x,
                           const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
                           const twin::OptionalScratch& scratch, std::type_identity_t<T> epsilon,
                           const LayerNormTiling& tiling) {
  ASCTWIN_ENTER();
  const twin::Normalization job =
      twin::NormalizationOf(y, x, gamma, beta, epsilon, twin::RowsOf(tiling));
  twin::Call description =
      twin::CallOfRows(twin::Routine::kLayerNorm, scratch, job, mean, variance);
  description.workload.reuses_source = kReuseSource;
  const twin::Composite call(description);
  twin::LayerNorm(job, twin::ArrayOf(mean), twin::ArrayOf(variance), /*rstd=*/false);
}

template <class T, bool kReuseSource = false>
ASCTWIN_API void LayerNorm(const LocalTensor<T>& y, const LocalTensor<T>& mean,
                           const LocalTensor<T>& variance, const LocalTensor<T>& x,
                           const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
                           std::type_identity_t<T> epsilon, const LayerNormTiling& tiling) {
  ASCTWIN_ENTER();
  LayerNorm<T, kReuseSource>(y, mean, variance, x, gamma, beta, twin::kFreeUb, epsilon, tiling);
}

// `spread` is the reciprocal of the standard deviation, or the variance.
template <class U, class T, bool kReuseSource = false, LayerNormConfig kConfig = LNCFG_NORM>
ASCTWIN_API void LayerNorm(const LocalTensor<T>& y, const LocalTensor<float>& mean,
                           const LocalTensor<float>& spread, const LocalTensor<T>& x,
                           const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
                           const twin::OptionalScratch& scratch, const LayerNormPara& shape,
                           const LayerNormSeparateTiling& /*tiling*/) {
  ASCTWIN_ENTER();
  static_assert(!kConfig.isOnlyOutput, "LayerNorm does not take isOnlyOutput");
  const twin::Normalization job = twin::NormalizationOf(kConfig, y, x, gamma, beta, epsilon, shape);
  twin::Call description =
      twin::CallOfRows(twin::Routine::kLayerNormOfRows, scratch, job, mean, spread);
  description.workload.gives_variance = !kConfig.isOutputRstd;
  const twin::Composite call(description);
  twin::LayerNorm(job, twin::ArrayOf(mean), twin::ArrayOf(spread), kConfig.isOutputRstd);
}

template <class U, class T, bool kReuseSource = false, LayerNormConfig kConfig = LNCFG_NORM>
ASCTWIN_API void LayerNorm(const LocalTensor<T>& y, const LocalTensor<float>& mean,
                           const LocalTensor<float>& spread, const LocalTensor<T>& x,
                           const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,
                           const LayerNormPara& shape, const LayerNormSeparateTiling& tiling) {
  ASCTWIN_ENTER();
  LayerNorm<U, T, kReuseSource, kConfig>(y, mean, spread, x, gamma, beta, epsilon, twin::kFreeUb,
                                         shape, tiling);
}

template <class U, class T, bool kReuseSource = false, NormalizeConfig kConfig = NLCFG_NORM>
ASCTWIN_API void Normalize(const LocalTensor<T>& y, const LocalTensor<float>& rstd,
                           const LocalTensor<float>& mean, const LocalTensor<float>& variance,
                           const LocalTensor<T>& x, const LocalTensor<U>& gamma,
                           const LocalTensor<U>& beta, const twin::OptionalScratch& scratch,
                           float epsilon, const NormalizePara& shape) {
  ASCTWIN_ENTER();
  static_assert(kConfig.reducePattern == ReducePattern::AR && !kConfig.isOnlyOutput,
                "Normalize takes ReducePattern::AR, without isOnlyOutput");
  const twin::Normalization job = twin::NormalizationOf(kConfig, y, x, gamma, beta, epsilon, shape);
  twin::Call description = twin::CallOf(twin::Routine::kNormalize, scratch, job, shape.rLength,
                                        twin::First(shape.aLength, rstd));
  description.sources[1] = twin::First(shape.aLength, variance);
  description.sources[2] = twin::First(shape.aLength, mean);
  const twin::Composite call(description);
  twin::Normalize(job, twin::ArrayOf(rstd), twin::ArrayOf(mean), twin::ArrayOf(variance));
}

template <class U, class T, bool kReuseSource = false, NormalizeConfig kConfig = NLCFG_NORM>
ASCTWIN_API void Normalize(const LocalTensor<T>& y, const LocalTensor<float>& rstd,
                           const LocalTensor<float>& mean, const LocalTensor<float>& variance,
                           const LocalTensor<T>& x, const LocalTensor<U>& gamma,
                           const LocalTensor<U>& beta, float epsilon, const NormalizePara& shape) {
  ASCTWIN_ENTER();
  Normalize<U, T, kReuseSource, kConfig>(y, rstd, mean, variance, x, gamma, beta, twin::kFreeUb,
                                         epsilon, shape);
}

template <class T, bool kBasicBlock = false>
ASCTWIN_API void RmsNorm(const LocalTensor<T>& y, const LocalTensor<T>& x,
                         const LocalTensor<T>& gamma, const twin::OptionalScratch& scratch,
                         std::type_identity_t<T> epsilon, const RmsNormTiling& tiling) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(RmsNorm, twin::HalfOrFloat<T>);
  using twin::ArrayOf;
  const twin::Normalization job = {ArrayOf(y), ArrayOf(x), ArrayOf(gamma),
                                   {},         epsilon,    twin::RowsOf(tiling)};
  const twin::Composite call(
      twin::CallOf(twin::Routine::kRmsNorm, scratch, job, job.shape.written));
  twin::RmsNorm(job);
}

template <class T, bool kBasicBlock = false>
ASCTWIN_API void RmsNorm(const LocalTensor<T>& y, const LocalTensor<T>& x,
                         const LocalTensor<T>& gamma, std::type_identity_t<T> epsilon,
                         const RmsNormTiling& tiling) {
  ASCTWIN_ENTER();
  RmsNorm<T, kBasicBlock>(y, x, gamma, twin::kFreeUb, epsilon, tiling);
}

// `squares` are sums of squared distances from the mean.
template <class T, class U, bool kReuseSource = false,
          WelfordUpdateConfig kConfig = WFUPDATE_DEFAULT_CFG>
ASCTWIN_API void WelfordUpdate(const LocalTensor<U>& new_means, const LocalTensor<U>& new_squares,
                               const LocalTensor<U>& means, const LocalTensor<U>& squares,
                               const LocalTensor<T>& x, const twin::OptionalScratch& scratch,
                               const WelfordUpdateParam& params) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(WelfordUpdate, twin::Float<T> && (std::is_same_v<U, float>));
  using twin::ArrayOf, twin::First;
  if (asctwin::kChecked && params.rnLength != 1) {
    asctwin::device::Complain(asctwin::device::Severity::kError,
                              asctwin::device::Fault::kInvalidArgument,
                              "WelfordUpdate's rnLength is %u; expected 1", params.rnLength);
  }
  const int64_t count = params.abComputeLength;
  const int64_t written = kConfig.isInplace ? params.abLength : count;
  const twin::Composite call({twin::Routine::kWelfordUpdate,
                              {.dtype = asctwin::kDtypeOf<T>,
                               .columns = params.abLength,
                               .reuses_source = kReuseSource,
                               .in_place = kConfig.isInplace},
                              scratch,
                              {First(written, new_means), First(written, new_squares)},
                              {First(written, means), First(written, squares), First(count, x)}});
  twin::UpdateMoments({ArrayOf(new_means), ArrayOf(new_squares)},
                      {ArrayOf(means), ArrayOf(squares)}, ArrayOf(x), count, written, params.nRec);
}

template <class T, class U, bool kReuseSource = false,
          WelfordUpdateConfig kConfig = WFUPDATE_DEFAULT_CFG>
ASCTWIN_API void WelfordUpdate(const LocalTensor<U>& new_means, const LocalTensor<U>& new_squares,
                               const LocalTensor<U>& means, const LocalTensor<U>& squares,
                               const LocalTensor<T>& x, const WelfordUpdateParam& params) {
  ASCTWIN_ENTER();
  WelfordUpdate<T, U, kReuseSource, kConfig>(new_means, new_squares, means, squares, x,
                                             twin::kFreeUb, params);
}

template <bool kReuseSource = false, WelfordFinalizeConfig kConfig = WFFINALIZE_DEFAULT_CFG>
ASCTWIN_API void WelfordFinalize(const LocalTensor<float>& mean, const LocalTensor<float>& variance,
                                 const LocalTensor<float>& means, const LocalTensor<float>& squares,
                                 const LocalTensor<int32_t>& counts,
                                 const twin::OptionalScratch& scratch,
                                 const WelfordFinalizePara& params) {
  ASCTWIN_ENTER();
  twin::Finalize(kConfig, mean, variance, means, squares, twin::ArrayOf(counts), scratch, params);
}

template <bool kReuseSource = false, WelfordFinalizeConfig kConfig = WFFINALIZE_DEFAULT_CFG>
ASCTWIN_API void WelfordFinalize(const LocalTensor<float>& mean, const LocalTensor<float>& variance,
                                 const LocalTensor<float>& means, const LocalTensor<float>& squares,
                                 const LocalTensor<int32_t>& counts,
                                 const WelfordFinalizePara& params) {
  ASCTWIN_ENTER();
  WelfordFinalize<kReuseSource, kConfig>(mean, variance, means, squares, counts, twin::kFreeUb,
                                         params);
}

template <bool kReuseSource = false, WelfordFinalizeConfig kConfig = WFFINALIZE_DEFAULT_CFG>
ASCTWIN_API void WelfordFinalize(const LocalTensor<float>& mean, const LocalTensor<float>& variance,
                                 const LocalTensor<float>& means, const LocalTensor<float>& squares,
                                 const twin::OptionalScratch& scratch,
                                 const WelfordFinalizePara& params) {
  ASCTWIN_ENTER();
  twin::Finalize(kConfig, mean, variance, means, squares, {}, scratch, params);
}

template <bool kReuseSource = false, WelfordFinalizeConfig kConfig = WFFINALIZE_DEFAULT_CFG>
ASCTWIN_API void WelfordFinalize(const LocalTensor<float>& mean, const LocalTensor<float>& variance,
                                 const LocalTensor<float>& means, const LocalTensor<float>& squares,
                                 const WelfordFinalizePara& params) {
  ASCTWIN_ENTER();
  WelfordFinalize<kReuseSource, kConfig>(mean, variance, means, squares, twin::kFreeUb, params);
}

}  // namespace AscendC::inline ASCTWIN_ABI
