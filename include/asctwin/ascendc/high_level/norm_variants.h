// Batch, group and deep normalization, and the gradients of layer normalization.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/high_level/normalize.h"

namespace AscendC {
struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};
}  // namespace AscendC

namespace AscendC::inline ASCTWIN_ABI {

// The statistics are those of each column. Each row has its own gamma and beta.
template <class T, bool kReuseSource = false, bool kBasicBlock = false>
ASCTWIN_API void BatchNorm(const LocalTensor<T>& y, const LocalTensor<T>& mean,
                           const LocalTensor<T>& variance, const LocalTensor<T>& x,
                           const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
                           const twin::OptionalScratch& scratch, std::type_identity_t<T> epsilon,
                           const BatchNormTiling& tiling) {
  ASCTWIN_ENTER();
  const int64_t columns = tiling.meanVarSize;
  const twin::Normalization job = twin::NormalizationOf(
      y, x, gamma, beta, epsilon, {tiling.originalBLength, columns, columns, columns});
  const twin::Composite call(twin::CallOf(twin::Routine::kBatchNorm, scratch, job, job.shape.count,
                                          twin::First(columns, mean),
                                          twin::First(columns, variance)));
  twin::BatchNorm(job, twin::ArrayOf(mean), twin::ArrayOf(variance));
}

template <class T, bool kReuseSource = false, bool kBasicBlock = false>
ASCTWIN_API void BatchNorm(const LocalTensor<T>& y, const LocalTensor<T>& mean,
                           const LocalTensor<T>& variance, const LocalTensor<T>& x,
                           const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
                           std::type_identity_t<T> epsilon, const BatchNormTiling& tiling) {
  ASCTWIN_ENTER();
  BatchNorm<T, kReuseSource, kBasicBlock>(y, mean, variance, x, gamma, beta, twin::kFreeUb, epsilon,
                                          tiling);
}

// Each channel's H by W plane is padded to whole blocks.
template <class T, bool kReuseSource = false>
ASCTWIN_API void GroupNorm(const LocalTensor<T>& y, const LocalTensor<T>& mean,
                           const LocalTensor<T>& variance, const LocalTensor<T>& x,
                           const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
                           const twin::OptionalScratch& scratch, std::type_identity_t<T> epsilon,
                           const GroupNormTiling& tiling) {
  ASCTWIN_ENTER();
  const twin::Normalization job = twin::NormalizationOf(
      y, x, gamma, beta, epsilon,
      {int64_t{tiling.n} * tiling.c, tiling.hw, tiling.hw, tiling.hwAlignSize});
  const int64_t groups = int64_t{tiling.n} * tiling.g;
  const twin::Composite call(twin::CallOf(twin::Routine::kGroupNorm, scratch, job, tiling.c,
                                          twin::First(groups, mean),
                                          twin::First(groups, variance)));
  twin::GroupNorm(job, twin::ArrayOf(mean), twin::ArrayOf(variance), tiling.c, tiling.g);
}

template <class T, bool kReuseSource = false>
ASCTWIN_API void GroupNorm(const LocalTensor<T>& y, const LocalTensor<T>& mean,
                           const LocalTensor<T>& variance, const LocalTensor<T>& x,
                           const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
                           std::type_identity_t<T> epsilon, const GroupNormTiling& tiling) {
  ASCTWIN_ENTER();
  GroupNorm<T, kReuseSource>(y, mean, variance, x, gamma, beta, twin::kFreeUb, epsilon, tiling);
}

// The layer normalization of alpha * x + sublayer. The reference names the second statistic
// rstd, but its sample values are variances.
template <class T, bool kReuseSource = false, bool kBasicBlock = false>
ASCTWIN_API void DeepNorm(const LocalTensor<T>& y, const LocalTensor<T>& mean,
                          const LocalTensor<T>& variance, const LocalTensor<T>& x,
                          const LocalTensor<T>& sublayer, const LocalTensor<T>& beta,
                          const LocalTensor<T>& gamma, const twin::OptionalScratch& scratch,
                          std::type_identity_t<T> alpha, std::type_identity_t<T> epsilon,
                          const DeepNormTiling& tiling) {
  ASCTWIN_ENTER();
  twin::Normalization job = twin::NormalizationOf(y, x, gamma, beta, epsilon, twin::RowsOf(tiling));
  job.addend = twin::ArrayOf(sublayer);
  job.weight = alpha;
  twin::Call description = twin::CallOfRows(twin::Routine::kDeepNorm, scratch, job, mean, variance);
  description.workload.in_place = kReuseSource;
  const twin::Composite call(description);
  twin::LayerNorm(job, twin::ArrayOf(mean), twin::ArrayOf(variance), /*rstd=*/false);
}

template <class T, bool kReuseSource = false, bool kBasicBlock = false>
ASCTWIN_API void DeepNorm(const LocalTensor<T>& y, const LocalTensor<T>& mean,
                          const LocalTensor<T>& variance, const LocalTensor<T>& x,
                          const LocalTensor<T>& sublayer, const LocalTensor<T>& beta,
                          const LocalTensor<T>& gamma, std::type_identity_t<T> alpha,
                          std::type_identity_t<T> epsilon, const DeepNormTiling& tiling) {
  ASCTWIN_ENTER();
  DeepNorm<T, kReuseSource, kBasicBlock>(y, mean, variance, x, sublayer, beta, gamma, twin::kFreeUb,
                                         alpha, epsilon, tiling);
}

// `normalized` is x before gamma and beta, which LayerNormGradBeta takes.
template <class T, bool kReuseSource = false>
ASCTWIN_API void LayerNormGrad(const LocalTensor<T>& dx, const LocalTensor<T>& normalized,
                               const LocalTensor<T>& dy, const LocalTensor<T>& x,
                               const LocalTensor<T>& variance, const LocalTensor<T>& mean,
                               const LocalTensor<T>& gamma, const twin::OptionalScratch& scratch,
                               std::type_identity_t<T> epsilon, const LayerNormGradTiling& tiling,
                               const LayerNormGradShapeInfo& /*format*/ = {}) {
  ASCTWIN_ENTER();
  using twin::ArrayOf, twin::First, twin::RowsIn;
  const twin::Rows rows = twin::RowsOf(tiling);
  const twin::Composite call(
      {twin::Routine::kLayerNormGrad,
       twin::WorkloadOf(ArrayOf(x), rows),
       scratch,
       {RowsIn(dx, rows), RowsIn(normalized, rows)},
       {RowsIn(dy, rows), RowsIn(x, rows), First(rows.count, variance), First(rows.count, mean)},
       {First(rows.written, gamma)}});
  twin::LayerNormGradient(twin::NormalizationOf(normalized, x, gamma, gamma, epsilon, rows),
                          ArrayOf(dx), ArrayOf(dy), ArrayOf(mean), ArrayOf(variance));
}

template <class T, bool kReuseSource = false>
ASCTWIN_API void LayerNormGrad(const LocalTensor<T>& dx, const LocalTensor<T>& normalized,
                               const LocalTensor<T>& dy, const LocalTensor<T>& x,
                               const LocalTensor<T>& variance, const LocalTensor<T>& mean,
                               const LocalTensor<T>& gamma, std::type_identity_t<T> epsilon,
                               const LayerNormGradTiling& tiling,
                               const LayerNormGradShapeInfo& format = {}) {
  ASCTWIN_ENTER();
  LayerNormGrad<T, kReuseSource>(dx, normalized, dy, x, variance, mean, gamma, twin::kFreeUb,
                                 epsilon, tiling, format);
}

template <class T, bool kReuseSource = false>
ASCTWIN_API void LayerNormGradBeta(const LocalTensor<T>& dgamma, const LocalTensor<T>& dbeta,
                                   const LocalTensor<T>& normalized, const LocalTensor<T>& dy,
                                   const twin::OptionalScratch& scratch,
                                   const LayerNormGradBetaTiling& tiling) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(LayerNormGradBeta, twin::HalfOrFloat<T>);
  using twin::ArrayOf, twin::First, twin::RowsIn;
  const twin::Rows rows = twin::RowsOf(tiling);
  const twin::Composite call({twin::Routine::kLayerNormGradBeta,
                              twin::WorkloadOf(ArrayOf(dy), rows),
                              scratch,
                              {First(rows.written, dgamma), First(rows.written, dbeta)},
                              {RowsIn(normalized, rows), RowsIn(dy, rows)}});
  twin::AffineGradients(ArrayOf(dgamma), ArrayOf(dbeta), ArrayOf(normalized), ArrayOf(dy), rows);
}

template <class T, bool kReuseSource = false>
ASCTWIN_API void LayerNormGradBeta(const LocalTensor<T>& dgamma, const LocalTensor<T>& dbeta,
                                   const LocalTensor<T>& normalized, const LocalTensor<T>& dy,
                                   const LayerNormGradBetaTiling& tiling) {
  ASCTWIN_ENTER();
  LayerNormGradBeta<T, kReuseSource>(dgamma, dbeta, normalized, dy, twin::kFreeUb, tiling);
}

}  // namespace AscendC::inline ASCTWIN_ABI
