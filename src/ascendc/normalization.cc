// Normalizations, computed in float and rounded once to the result's type.
#include "ascendc/tracked_values.h"
#include "asctwin/ascendc/argument_limits.h"
#include "asctwin/ascendc/high_level/routines.h"
#include "asctwin/numerics/logarithm.h"

namespace asctwin::vec {
namespace {

using device::AccessKind;

class Normalizer {
 public:
  explicit Normalizer(const Normalization& job)
      : job_(job),
        x_(AccessKind::kRead, job.x, job.shape),
        gamma_(AccessKind::kRead, job.gamma, 1, job.shape.written),
        beta_(AccessKind::kRead, job.beta, 1, job.shape.written),
        y_(AccessKind::kWrite, job.y, job.shape) {}

  Tracked Mean(int64_t row) const {
    return Average([&](int64_t i) { return x_.Get(row, i); });
  }

  Tracked Variance(int64_t row, Tracked mean) const {
    return Average([&](int64_t i) { return Square(x_.Get(row, i) - mean); });
  }

  // Returns the reciprocal of the standard deviation.
  Tracked Write(int64_t row, Tracked mean, Tracked variance) const {
    const Tracked rstd = {ReciprocalSqrt(variance.value + job_.epsilon), variance.poisoned};
    for (int64_t i = 0; i < job_.shape.written; ++i) {
      Tracked value = (x_.Get(row, i) - mean) * rstd;
      if (gamma_.present()) value = value * gamma_.Get(0, i);
      if (beta_.present()) value = value + beta_.Get(0, i);
      y_.Set(row, i, value);
    }
    return rstd;
  }

 private:
  // Scales before it sums, so that large values do not overflow.
  template <class Term>
  Tracked Average(const Term& term) const {
    const float share = 1.0F / static_cast<float>(job_.shape.length);
    return TreeSum(job_.shape.length, [&](int64_t i) { return term(i) * share; });
  }

  const Normalization& job_;
  TrackedMatrix x_, gamma_, beta_, y_;
};

}  // namespace

void LayerNorm(const Normalization& job, const Array& means, const Array& spreads, bool rstd) {
  const Normalizer rows(job);
  const TrackedMatrix mean_of(AccessKind::kWrite, means, job.shape.count, 1);
  const TrackedMatrix spread_of(AccessKind::kWrite, spreads, job.shape.count, 1);
  for (int64_t row = 0; row < job.shape.count; ++row) {
    const Tracked mean = rows.Mean(row);
    const Tracked variance = rows.Variance(row, mean);
    const Tracked reciprocal = rows.Write(row, mean, variance);
    mean_of.Set(row, 0, mean);
    spread_of.Set(row, 0, rstd ? reciprocal : variance);
  }
}

void Normalize(const Normalization& job, const Array& rstds, const Array& means,
               const Array& variances) {
  const TrackedMatrix mean_of(AccessKind::kRead, means, job.shape.count, 1);
  const TrackedMatrix variance_of(AccessKind::kRead, variances, job.shape.count, 1);
  const Normalizer rows(job);
  const TrackedMatrix rstd_of(AccessKind::kWrite, rstds, job.shape.count, 1);
  for (int64_t row = 0; row < job.shape.count; ++row) {
    rstd_of.Set(row, 0, rows.Write(row, mean_of.Get(row), variance_of.Get(row)));
  }
}

void RmsNorm(const Normalization& job) {
  const Normalizer rows(job);
  for (int64_t row = 0; row < job.shape.count; ++row) rows.Write(row, 0, rows.Variance(row, 0));
}

void UpdateMoments(const Moments& dst, const Moments& src, const Array& values, int64_t count,
                   int64_t written, float share) {
  RequireInRange("abComputeLength", count, 1, written);
  const TrackedMatrix x(AccessKind::kRead, values, 1, count);
  const TrackedMatrix means(AccessKind::kRead, src.means, 1, written);
  const TrackedMatrix squares(AccessKind::kRead, src.squares, 1, written);
  const TrackedMatrix new_means(AccessKind::kWrite, dst.means, 1, written);
  const TrackedMatrix new_squares(AccessKind::kWrite, dst.squares, 1, written);
  for (int64_t i = 0; i < written; ++i) {
    Tracked mean = means.Get(0, i);
    Tracked square = squares.Get(0, i);
    if (i < count) {
      const Tracked distance = x.Get(0, i) - mean;
      mean = mean + distance * share;
      square = square + distance * (x.Get(0, i) - mean);
    }
    new_means.Set(0, i, mean);
    new_squares.Set(0, i, square);
  }
}

void CombineMoments(const Moments& dst, const Moments& src, int64_t lanes, const LaneCounts& counts,
                    float mean_share, float variance_share) {
  const TrackedMatrix means(AccessKind::kRead, src.means, 1, lanes);
  const TrackedMatrix squares(AccessKind::kRead, src.squares, 1, lanes);
  const TrackedMatrix each(AccessKind::kRead, counts.each, 1, lanes);
  const auto count_of = [&](int64_t i) {
    return each.present() ? each.Get(0, i)
                          : static_cast<float>(i < counts.head_lanes ? counts.head : counts.tail);
  };
  const Tracked mean =
      TreeSum(lanes, [&](int64_t i) { return count_of(i) * mean_share * means.Get(0, i); });
  const Tracked variance = TreeSum(lanes, [&](int64_t i) {
    return (squares.Get(0, i) + count_of(i) * Square(means.Get(0, i) - mean)) * variance_share;
  });
  TrackedMatrix(AccessKind::kWrite, dst.means, 1, 1).Set(0, 0, mean);
  TrackedMatrix(AccessKind::kWrite, dst.squares, 1, 1).Set(0, 0, variance);
}

}  // namespace asctwin::vec
