// Normalizations, computed in float and rounded once to the result's type.
#include "ascendc/high_level/tracked_values.h"
#include "asctwin/ascendc/high_level/routines.h"
#include "asctwin/device/argument_limits.h"
#include "asctwin/numerics/logarithm.h"

namespace asctwin::vec {
namespace {

using device::AccessKind;

// Scales before it sums, so that large values do not overflow.
template <class Term>
Tracked Average(int64_t count, const Term& term) {
  const float share = 1.0F / static_cast<float>(count);
  return TreeSum(count, [&](int64_t i) { return term(i) * share; });
}

Tracked ReciprocalDeviation(Tracked variance, float epsilon) {
  return {ReciprocalSqrt(variance.value + epsilon), variance.poisoned};
}

struct Place {
  int64_t row;
  int64_t column;
};

// Normalizes each of `sets` sets of `size` elements. Gamma and beta repeat every `channels` rows.
template <class PlaceOf>
void NormalizeSets(const Normalization& job, const Array& means, const Array& variances,
                   int64_t channels, int64_t sets, int64_t size, const PlaceOf& place_of) {
  const TrackedMatrix x(AccessKind::kRead, job.x, job.shape);
  const TrackedMatrix gamma(AccessKind::kRead, job.gamma, 1, channels);
  const TrackedMatrix beta(AccessKind::kRead, job.beta, 1, channels);
  const TrackedMatrix y(AccessKind::kWrite, job.y, job.shape);
  const TrackedMatrix mean_of(AccessKind::kWrite, means, 1, sets);
  const TrackedMatrix variance_of(AccessKind::kWrite, variances, 1, sets);
  for (int64_t set = 0; set < sets; ++set) {
    const auto member = [&](int64_t i) {
      const Place place = place_of(set, i);
      return x.Get(place.row, place.column);
    };
    const Tracked mean = Average(size, member);
    const Tracked variance = Average(size, [&](int64_t i) { return Square(member(i) - mean); });
    const Tracked rstd = ReciprocalDeviation(variance, job.epsilon);
    for (int64_t i = 0; i < size; ++i) {
      const Place place = place_of(set, i);
      const int64_t channel = place.row % channels;
      y.Set(place.row, place.column,
            (member(i) - mean) * rstd * gamma.Get(0, channel) + beta.Get(0, channel));
    }
    mean_of.Set(0, set, mean);
    variance_of.Set(0, set, variance);
  }
}

class Normalizer {
 public:
  explicit Normalizer(const Normalization& job)
      : job_(job),
        x_(AccessKind::kRead, job.x, job.shape),
        addend_(AccessKind::kRead, job.addend, job.shape),
        gamma_(AccessKind::kRead, job.gamma, 1, job.shape.written),
        beta_(AccessKind::kRead, job.beta, 1, job.shape.written),
        y_(AccessKind::kWrite, job.y, job.shape) {}

  Tracked Mean(int64_t row) const {
    return Average(job_.shape.length, [&](int64_t i) { return Input(row, i); });
  }

  Tracked Variance(int64_t row, Tracked mean) const {
    return Average(job_.shape.length, [&](int64_t i) { return Square(Input(row, i) - mean); });
  }

  // Returns the reciprocal of the standard deviation.
  Tracked Write(int64_t row, Tracked mean, Tracked variance) const {
    const Tracked rstd = ReciprocalDeviation(variance, job_.epsilon);
    for (int64_t i = 0; i < job_.shape.written; ++i) {
      Tracked value = (Input(row, i) - mean) * rstd;
      if (gamma_.present()) value = value * gamma_.Get(0, i);
      if (beta_.present()) value = value + beta_.Get(0, i);
      y_.Set(row, i, value);
    }
    return rstd;
  }

 private:
  Tracked Input(int64_t row, int64_t i) const {
    return addend_.present() ? x_.Get(row, i) * job_.weight + addend_.Get(row, i) : x_.Get(row, i);
  }

  const Normalization& job_;
  TrackedMatrix x_, addend_, gamma_, beta_, y_;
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

void BatchNorm(const Normalization& job, const Array& means, const Array& variances) {
  NormalizeSets(job, means, variances, job.shape.count, job.shape.length, job.shape.count,
                [](int64_t column, int64_t row) {
                  return Place{row, column};
                });
}

void GroupNorm(const Normalization& job, const Array& means, const Array& variances,
               int64_t channels, int64_t groups) {
  if (groups == 0 || channels == 0 || channels % groups != 0) {
    device::Fail(device::Fault::kInvalidArgument,
                 "GroupNorm cannot divide %ld channels into %ld groups", channels, groups);
  }
  const int64_t rows = channels / groups;
  const int64_t plane = job.shape.length;
  NormalizeSets(job, means, variances, channels, job.shape.count / rows, rows * plane,
                [&](int64_t set, int64_t i) {
                  return Place{set * rows + i / plane, i % plane};
                });
}

void LayerNormGradient(const Normalization& job, const Array& x_gradients, const Array& y_gradients,
                       const Array& means, const Array& variances) {
  const Rows& shape = job.shape;
  const TrackedMatrix x(AccessKind::kRead, job.x, shape);
  const TrackedMatrix dy(AccessKind::kRead, y_gradients, shape);
  const TrackedMatrix gamma(AccessKind::kRead, job.gamma, 1, shape.written);
  const TrackedMatrix mean_of(AccessKind::kRead, means, shape.count, 1);
  const TrackedMatrix variance_of(AccessKind::kRead, variances, shape.count, 1);
  const TrackedMatrix dx(AccessKind::kWrite, x_gradients, shape);
  const TrackedMatrix y(AccessKind::kWrite, job.y, shape);
  for (int64_t row = 0; row < shape.count; ++row) {
    const Tracked mean = mean_of.Get(row);
    const Tracked rstd = ReciprocalDeviation(variance_of.Get(row), job.epsilon);
    const auto normalized = [&](int64_t i) { return (x.Get(row, i) - mean) * rstd; };
    const auto pulled = [&](int64_t i) { return dy.Get(row, i) * gamma.Get(0, i); };
    const Tracked through_variance =
        Average(shape.length, [&](int64_t i) { return pulled(i) * normalized(i); });
    // The second term is zero unless the given mean is not the row's.
    const Tracked through_mean =
        Average(shape.length, pulled) - through_variance * Average(shape.length, normalized);
    for (int64_t i = 0; i < shape.written; ++i) {
      const Tracked value = normalized(i);
      dx.Set(row, i, (pulled(i) - value * through_variance - through_mean) * rstd);
      y.Set(row, i, value);
    }
  }
}

void AffineGradients(const Array& gamma_gradients, const Array& beta_gradients,
                     const Array& normalized, const Array& y_gradients, const Rows& shape) {
  const TrackedMatrix x(AccessKind::kRead, normalized, shape);
  const TrackedMatrix dy(AccessKind::kRead, y_gradients, shape);
  const TrackedMatrix dgamma(AccessKind::kWrite, gamma_gradients, 1, shape.written);
  const TrackedMatrix dbeta(AccessKind::kWrite, beta_gradients, 1, shape.written);
  for (int64_t i = 0; i < shape.written; ++i) {
    const Tracked sum = TreeSum(shape.count, [&](int64_t row) { return dy.Get(row, i); });
    dgamma.Set(0, i,
               TreeSum(shape.count, [&](int64_t row) { return dy.Get(row, i) * x.Get(row, i); }));
    dbeta.Set(0, i, sum);
  }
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
