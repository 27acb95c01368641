// Batch, group and deep normalization, and the gradients of layer normalization.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/high_level/normalize.h"
#include "asctwin/ascendc/high_level/optional_scratch.h"

namespace AscendC {
struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};
}  // namespace AscendC

#define ASCTWIN_TENSOR const LocalTensor<T>&
#define ASCTWIN_NUMBER std::type_identity_t<T>

namespace AscendC::inline ASCTWIN_ABI {

// The statistics are those of each column. Each row has its own gamma and beta.
ASCTWIN_WITH_OPTIONAL_SCRATCH((class T, bool = false, bool = false), BatchNorm,
                              (ASCTWIN_TENSOR y, ASCTWIN_TENSOR mean, ASCTWIN_TENSOR variance,
                               ASCTWIN_TENSOR x, ASCTWIN_TENSOR gamma, ASCTWIN_TENSOR beta),
                              (ASCTWIN_NUMBER epsilon, const BatchNormTiling& tiling),
                              const int64_t columns = tiling.meanVarSize;
                              twin::BatchNorm(twin::NormalizationOf(y, x, gamma, beta, epsilon,
                                                                    {tiling.originalBLength,
                                                                     columns, columns, columns}),
                                              twin::ArrayOf(mean), twin::ArrayOf(variance)))

// Each channel's H by W plane is padded to whole blocks.
ASCTWIN_WITH_OPTIONAL_SCRATCH(
    (class T, bool = false), GroupNorm,
    (ASCTWIN_TENSOR y, ASCTWIN_TENSOR mean, ASCTWIN_TENSOR variance, ASCTWIN_TENSOR x,
     ASCTWIN_TENSOR gamma, ASCTWIN_TENSOR beta),
    (ASCTWIN_NUMBER epsilon, const GroupNormTiling& tiling),
    twin::GroupNorm(twin::NormalizationOf(y, x, gamma, beta, epsilon,
                                          {int64_t{tiling.n} * tiling.c, tiling.hw, tiling.hw,
                                           tiling.hwAlignSize}),
                    twin::ArrayOf(mean), twin::ArrayOf(variance), tiling.c, tiling.g))

// The layer normalization of alpha * x + sublayer. The reference names the second statistic
// rstd, but its sample values are variances.
ASCTWIN_WITH_OPTIONAL_SCRATCH(
    (class T, bool = false, bool = false), DeepNorm,
    (ASCTWIN_TENSOR y, ASCTWIN_TENSOR mean, ASCTWIN_TENSOR variance, ASCTWIN_TENSOR x,
     ASCTWIN_TENSOR sublayer, ASCTWIN_TENSOR beta, ASCTWIN_TENSOR gamma),
    (ASCTWIN_NUMBER alpha, ASCTWIN_NUMBER epsilon, const DeepNormTiling& tiling),
    twin::Normalization job = twin::NormalizationOf(y, x, gamma, beta, epsilon,
                                                    twin::RowsOf(tiling));
    job.addend = twin::ArrayOf(sublayer); job.weight = alpha;
    twin::LayerNorm(job, twin::ArrayOf(mean), twin::ArrayOf(variance), false))

// `normalized` is x before gamma and beta, which LayerNormGradBeta takes.
ASCTWIN_WITH_OPTIONAL_SCRATCH(
    (class T, bool = false), LayerNormGrad,
    (ASCTWIN_TENSOR dx, ASCTWIN_TENSOR normalized, ASCTWIN_TENSOR dy, ASCTWIN_TENSOR x,
     ASCTWIN_TENSOR variance, ASCTWIN_TENSOR mean, ASCTWIN_TENSOR gamma),
    (ASCTWIN_NUMBER epsilon, const LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& = {}),
    twin::LayerNormGradient(twin::NormalizationOf(normalized, x, gamma, gamma, epsilon,
                                                  twin::RowsOf(tiling)),
                            twin::ArrayOf(dx), twin::ArrayOf(dy), twin::ArrayOf(mean),
                            twin::ArrayOf(variance)))

ASCTWIN_WITH_OPTIONAL_SCRATCH((class T, bool = false), LayerNormGradBeta,
                              (ASCTWIN_TENSOR dgamma, ASCTWIN_TENSOR dbeta,
                               ASCTWIN_TENSOR normalized, ASCTWIN_TENSOR dy),
                              (const LayerNormGradBetaTiling& tiling),
                              ASCTWIN_REQUIRE_TYPE(LayerNormGradBeta, twin::HalfOrFloat<T>);
                              twin::AffineGradients(twin::ArrayOf(dgamma), twin::ArrayOf(dbeta),
                                                    twin::ArrayOf(normalized), twin::ArrayOf(dy),
                                                    twin::RowsOf(tiling)))

}  // namespace AscendC::inline ASCTWIN_ABI

#undef ASCTWIN_NUMBER
#undef ASCTWIN_TENSOR
