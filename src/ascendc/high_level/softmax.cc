// Softmax, computed in float and rounded once to the result's type.
#include "ascendc/high_level/tracked_values.h"
#include "asctwin/ascendc/high_level/routines.h"
#include "asctwin/numerics/logarithm.h"
#include "asctwin/numerics/math.h"

namespace asctwin::vec {
namespace {

using device::AccessKind;

// One value for each row, alone or repeated to fill a block.
class RowValues {
 public:
  RowValues(AccessKind kind, const Array& array, int64_t rows, bool fills_block = true)
      : copies_(fills_block ? kBlockBytes / ItemBytes(array.dtype) : 1),
        values_(kind, array, rows, copies_) {}

  bool present() const { return values_.present(); }
  Tracked Get(int64_t row) const { return values_.Get(row); }
  void Set(int64_t row, Tracked value) const {
    for (int i = 0; present() && i < copies_; ++i) values_.Set(row, i, value);
  }

 private:
  int copies_;
  TrackedMatrix values_;
};

Tracked ExpOf(Tracked x) { return {Exp(x.value), x.poisoned}; }

Tracked Larger(Tracked a, Tracked b) { return {Max(a.value, b.value), a.poisoned || b.poisoned}; }

template <class Term>
Tracked Maximum(int64_t count, const Term& term) {
  Tracked maximum = -kF32Infinity;
  for (int64_t i = 0; i < count; ++i) maximum = Larger(maximum, term(i));
  return maximum;
}

struct StepOperands {
  explicit StepOperands(const SoftmaxStep& job)
      : step(job),
        x(AccessKind::kRead, job.src, job.shape),
        earlier_sums(AccessKind::kRead, job.earlier.sums, job.shape.count, job.in_blocks),
        earlier_maxima(AccessKind::kRead, job.earlier.maxima, job.shape.count, job.in_blocks),
        y(AccessKind::kWrite, job.dst, job.shape),
        sums(AccessKind::kWrite, job.totals.sums, job.shape.count, job.in_blocks),
        maxima(AccessKind::kWrite, job.totals.maxima, job.shape.count, job.in_blocks),
        corrections(AccessKind::kWrite, job.corrections, job.shape.count, job.in_blocks) {}

  bool updates() const { return earlier_maxima.present(); }

  // `decay` brings the earlier sum to the new maximum.
  template <class Exponent>
  void Finish(int64_t row, const Exponent& exponent, Tracked maximum, Tracked decay) const {
    const auto power = [&](int64_t i) { return ExpOf(exponent(i)); };
    Tracked sum = TreeSum(step.shape.length, power);
    if (updates()) {
      const Tracked kept = decay * earlier_sums.Get(row);
      sum = kept + sum;
      corrections.Set(row, step.divides ? kept / sum : decay);
    }
    for (int64_t i = 0; i < step.shape.written; ++i)
      y.Set(row, i, step.divides ? power(i) / sum : power(i));
    sums.Set(row, sum);
    maxima.Set(row, maximum);
  }

  const SoftmaxStep& step;
  TrackedMatrix x;
  RowValues earlier_sums, earlier_maxima;
  TrackedMatrix y;
  RowValues sums, maxima, corrections;
};

}  // namespace

void Softmax(const Array& dst, const RowTotals& totals, const Array& src, const Rows& shape,
             bool logarithm) {
  const TrackedMatrix x(AccessKind::kRead, src, shape);
  const TrackedMatrix y(AccessKind::kWrite, dst, shape);
  const RowValues sums(AccessKind::kWrite, totals.sums, shape.count);
  const RowValues maxima(AccessKind::kWrite, totals.maxima, shape.count);
  for (int64_t row = 0; row < shape.count; ++row) {
    const Tracked maximum = Maximum(shape.length, [&](int64_t i) { return x.Get(row, i); });
    const Tracked sum =
        TreeSum(shape.length, [&](int64_t i) { return ExpOf(x.Get(row, i) - maximum); });
    for (int64_t i = 0; i < shape.written; ++i) {
      Tracked share = ExpOf(x.Get(row, i) - maximum) / sum;
      if (logarithm) share.value = Log(share.value, kBase10);
      y.Set(row, i, share);
    }
    sums.Set(row, sum);
    maxima.Set(row, maximum);
  }
}

void SoftmaxFromTotals(const Array& dst, const RowTotals& totals, const Array& src,
                       const Rows& shape) {
  const TrackedMatrix x(AccessKind::kRead, src, shape);
  const RowValues sums(AccessKind::kRead, totals.sums, shape.count);
  const RowValues maxima(AccessKind::kRead, totals.maxima, shape.count);
  const TrackedMatrix y(AccessKind::kWrite, dst, shape);
  for (int64_t row = 0; row < shape.count; ++row) {
    for (int64_t i = 0; i < shape.written; ++i) {
      y.Set(row, i, ExpOf(x.Get(row, i) - maxima.Get(row)) / sums.Get(row));
    }
  }
}

void OnlineSoftmax(const SoftmaxStep& step) {
  const StepOperands on(step);
  const RowValues piece_maxima(AccessKind::kWrite, step.piece_maxima, step.shape.count,
                               step.in_blocks);
  for (int64_t row = 0; row < step.shape.count; ++row) {
    const auto x = [&](int64_t i) { return on.x.Get(row, i); };
    const Tracked piece_maximum = Maximum(step.shape.length, x);
    const Tracked before = on.updates() ? on.earlier_maxima.Get(row) : -kF32Infinity;
    const Tracked maximum = Larger(before, piece_maximum);
    on.Finish(
        row, [&](int64_t i) { return x(i) - maximum; }, maximum, ExpOf(before - maximum));
    piece_maxima.Set(row, piece_maximum);
  }
}

void ShiftedOnlineSoftmax(const SoftmaxStep& step, const Array& means, const Array& earlier_means,
                          int64_t steps, float alpha) {
  constexpr int kParts = 8;
  constexpr int kLanes = kRegisterBytes / sizeof(float);
  constexpr int kHead = kParts * kLanes;
  const int64_t length = step.shape.length;
  if (length < kHead || length % kLanes != 0) {
    device::Fail(device::Fault::kInvalidArgument,
                 "SoftmaxFlashV3 of rows of %ld: expected a multiple of %d, from %d on", length,
                 kLanes, kHead);
  }
  const int64_t part_length = length / kParts;
  const StepOperands on(step);
  const RowValues earlier_mean_of(AccessKind::kRead, earlier_means, step.shape.count);
  const RowValues mean_of(AccessKind::kWrite, means, step.shape.count);
  const float gain = alpha / (1 - alpha);
  for (int64_t row = 0; row < step.shape.count; ++row) {
    // As the reference has it, a part's mean takes one register of the head, and then one block of
    // each later register.
    Tracked part_means[kParts];
    for (int64_t i = 0; i < length; ++i) {
      Tracked& sum = part_means[i < kHead ? i / kLanes : i % kLanes / (kLanes / kParts)];
      sum = sum + on.x.Get(row, i);
    }
    for (Tracked& sum : part_means) sum = sum / static_cast<float>(part_length);
    const Tracked row_mean = TreeSum(kParts, [&](int64_t i) { return part_means[i]; }) / kParts;
    const auto x = [&](int64_t i) {
      return on.x.Get(row, i) - (row_mean - part_means[i / part_length]) * gain;
    };
    Tracked mean = row_mean;
    Tracked before = -kF32Infinity;
    if (on.updates()) {
      const Tracked earlier_mean = earlier_mean_of.Get(row);
      mean = (row_mean + earlier_mean * static_cast<float>(steps - 1)) / static_cast<float>(steps);
      before = on.earlier_maxima.Get(row) + (earlier_mean - mean) * gain;
    }
    const Tracked shift = (row_mean - mean) * gain;
    const Tracked maximum = Larger(before, Maximum(length, x) + shift);
    on.Finish(
        row, [&](int64_t i) { return x(i) - (maximum - shift); }, maximum, ExpOf(before - maximum));
    mean_of.Set(row, mean);
  }
}

void SoftmaxGradient(const Array& dst, const Array& gradients, const Array& results,
                     const Rows& shape, bool sums_only) {
  const TrackedMatrix dy(AccessKind::kRead, gradients, shape);
  const TrackedMatrix y(AccessKind::kRead, results, shape);
  const TrackedMatrix dx(AccessKind::kWrite, sums_only ? Array() : dst, shape);
  const RowValues sums(AccessKind::kWrite, sums_only ? dst : Array(), shape.count);
  for (int64_t row = 0; row < shape.count; ++row) {
    const Tracked sum =
        TreeSum(shape.length, [&](int64_t i) { return dy.Get(row, i) * y.Get(row, i); });
    sums.Set(row, sum);
    for (int64_t i = 0; !sums_only && i < shape.written; ++i) {
      dx.Set(row, i, (dy.Get(row, i) - sum) * y.Get(row, i));
    }
  }
}

bool ReplaceRows(const Array& dst, const Array& keys, bool in_blocks, float key, float value,
                 const Rows& shape) {
  const RowValues key_of(AccessKind::kRead, keys, shape.count, in_blocks);
  const TrackedMatrix y(AccessKind::kWrite, dst, shape);
  bool replaced = false;
  for (int64_t row = 0; row < shape.count; ++row) {
    const Tracked found = key_of.Get(row);
    if (BitsOf(found.value) != BitsOf(key)) continue;
    replaced = true;
    for (int64_t i = 0; i < shape.written; ++i) y.Set(row, i, {value, found.poisoned});
  }
  return replaced;
}

}  // namespace asctwin::vec
