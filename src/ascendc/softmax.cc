// Softmax, computed in float and rounded once to the result's type.
#include "ascendc/tracked_values.h"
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

Tracked RowMaximum(const TrackedMatrix& x, int64_t row, int64_t length,
                   Tracked maximum = -kF32Infinity) {
  for (int64_t i = 0; i < length; ++i) {
    const Tracked next = x.Get(row, i);
    maximum = {Max(maximum.value, next.value), maximum.poisoned || next.poisoned};
  }
  return maximum;
}

Tracked SumOfExps(const TrackedMatrix& x, int64_t row, int64_t length, Tracked maximum) {
  return TreeSum(length, [&](int64_t i) { return ExpOf(x.Get(row, i) - maximum); });
}

}  // namespace

void Softmax(const Array& dst, const RowTotals& totals, const Array& src, const Rows& shape,
             bool logarithm) {
  const TrackedMatrix x(AccessKind::kRead, src, shape);
  const TrackedMatrix y(AccessKind::kWrite, dst, shape);
  const RowValues sums(AccessKind::kWrite, totals.sums, shape.count);
  const RowValues maxima(AccessKind::kWrite, totals.maxima, shape.count);
  for (int64_t row = 0; row < shape.count; ++row) {
    const Tracked maximum = RowMaximum(x, row, shape.length);
    const Tracked sum = SumOfExps(x, row, shape.length, maximum);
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

void OnlineSoftmax(const Array& dst, const RowTotals& totals, const Array& corrections,
                   const Array& src, const RowTotals& earlier, const Rows& shape, bool in_blocks) {
  const TrackedMatrix x(AccessKind::kRead, src, shape);
  const RowValues earlier_sums(AccessKind::kRead, earlier.sums, shape.count, in_blocks);
  const RowValues earlier_maxima(AccessKind::kRead, earlier.maxima, shape.count, in_blocks);
  const TrackedMatrix y(AccessKind::kWrite, dst, shape);
  const RowValues sums(AccessKind::kWrite, totals.sums, shape.count, in_blocks);
  const RowValues maxima(AccessKind::kWrite, totals.maxima, shape.count, in_blocks);
  const RowValues factors(AccessKind::kWrite, corrections, shape.count, in_blocks);
  const bool updates = earlier_maxima.present();
  for (int64_t row = 0; row < shape.count; ++row) {
    const Tracked before = updates ? earlier_maxima.Get(row) : -kF32Infinity;
    const Tracked maximum = RowMaximum(x, row, shape.length, before);
    Tracked sum = SumOfExps(x, row, shape.length, maximum);
    if (updates) {
      const Tracked factor = ExpOf(before - maximum);
      sum = factor * earlier_sums.Get(row) + sum;
      factors.Set(row, factor);
    }
    for (int64_t i = 0; i < shape.written; ++i) y.Set(row, i, ExpOf(x.Get(row, i) - maximum));
    sums.Set(row, sum);
    maxima.Set(row, maximum);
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
