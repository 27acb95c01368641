#include "device/cube/doubts.h"

#include <algorithm>
#include <cinttypes>

#include "asctwin/base/error.h"

namespace asctwin::device::cube {
namespace {

constexpr size_t kProductsRemembered = 16;

// An operand's values with their doubts.
class Judged {
 public:
  explicit Judged(const UnpackedOperand& operand) : operand_(operand) {
    if (!operand.layout.IsAllWritten()) doubts_ = operand.layout.Doubts();
  }

  int64_t lines() const { return operand_.layout.panels() * kFractalLines; }
  int64_t depth() const { return operand_.layout.depth(); }
  bool has_doubts() const { return !doubts_.empty(); }
  bool IsDoubtful(int64_t line, int64_t k) const {
    return has_doubts() && doubts_[At(line, k)] != 0;
  }
  float Value(int64_t line, int64_t k) const { return operand_.values[At(line, k)]; }

  // Whether one of its first lines has written data other than zero at this k.
  bool HasNonzero(int64_t count, int64_t k) const {
    for (int64_t line = 0; line < count; ++line) {
      if (Value(line, k) != 0 && !IsDoubtful(line, k)) return true;
    }
    return false;
  }

  bool IsSurelyZero(int64_t count, int64_t k) const {
    for (int64_t line = 0; line < count; ++line) {
      if (Value(line, k) != 0 || IsDoubtful(line, k)) return false;
    }
    return true;
  }

 private:
  int64_t At(int64_t line, int64_t k) const {
    return line / kFractalLines * operand_.layout.panel_size() + k * kFractalLines +
           line % kFractalLines;
  }

  const UnpackedOperand& operand_;
  std::vector<uint8_t> doubts_;
};

// For each line, the first k at which it spoils the result, or -1.
std::vector<int32_t> FirstDoubts(const Multiplication& multiplication, const Judged& own,
                                 const Judged& other, int64_t other_lines) {
  std::vector<int32_t> firsts(own.lines(), -1);
  for (int32_t k = 0; own.has_doubts() && k < multiplication.k; ++k) {
    // Zero times any integer is zero, but a stray float may be NaN.
    if (IsInteger(multiplication.types.sum) && other.IsSurelyZero(other_lines, k)) continue;
    for (int64_t line = 0; line < own.lines(); ++line) {
      if (firsts[line] < 0 && own.IsDoubtful(line, k)) firsts[line] = k;
    }
  }
  return firsts;
}

// The reference says that padding is ignored, but kernels have seen it enter their results.
void WarnOfStalePadding(const Multiplication& multiplication, const Judged& a, const Judged& b) {
  for (int64_t k = multiplication.k; k < std::min(a.depth(), b.depth()); ++k) {
    if (!a.HasNonzero(multiplication.m, k) || !b.HasNonzero(multiplication.n, k)) continue;
    return Complain(Severity::kWarning, Fault::kUninitialized,
                    "k is %" PRId64 ", but the fractals of both A and B hold data at %" PRId64
                    ", which the card may add in; zero the padding of one of them",
                    multiplication.k, k);
  }
}

std::string CauseOfDoubt(const DoubtfulProduct& product, int64_t row, int64_t column) {
  if (product.rows[row] >= 0) {
    return Concat("this Mmad read row ", row,
                  " of A, which was never written at k = ", product.rows[row]);
  }
  if (product.columns[column] >= 0) {
    return Concat("this Mmad read column ", column,
                  " of B, which was never written at k = ", product.columns[column]);
  }
  if (product.bias[column]) {
    return Concat("this Mmad read column ", column, " of the bias, which was never written");
  }
  return product.adds_to_unwritten ? "this Mmad added to L0C that was never written; the first of "
                                     "a sum needs cmatrixInitVal"
                                   : "";
}

}  // namespace

void FollowDoubts(Core& core, const Multiplication& multiplication, const UnpackedOperand& a,
                  const UnpackedOperand& b) {
  const Judged left(a), right(b);
  WarnOfStalePadding(multiplication, left, right);
  const int64_t rows = left.lines(), columns = right.lines();
  uint8_t* const shadow = LocalShadow(multiplication.c.address);
  const bool adds = multiplication.initial == InitialSum::kL0c;
  const uint8_t* const bias = multiplication.initial == InitialSum::kBias
                                  ? LocalShadow(multiplication.bias.address)
                                  : nullptr;
  const int64_t offset = core.memory(Space::kL0c).OffsetOf(multiplication.c.address);
  std::vector<DoubtfulProduct>& products = StateOf(core).doubtful_products;
  if (!adds) {
    std::memset(shadow, 0, rows * columns * kSumBytes);
    std::erase_if(products, [&](const DoubtfulProduct& old) { return old.offset == offset; });
  }
  // The first sum is no padding, so it tells whether there was a first Mmad.
  const bool adds_to_unwritten =
      adds && shadow[0] != 0 && std::ranges::count(products, offset, &DoubtfulProduct::offset) == 0;
  if (!left.has_doubts() && !right.has_doubts() && !adds_to_unwritten &&
      (bias == nullptr || AllZero(bias, columns * kSumBytes))) {
    return;
  }

  DoubtfulProduct product{core.site.return_address,
                          offset,
                          FirstDoubts(multiplication, left, right, multiplication.n),
                          FirstDoubts(multiplication, right, left, multiplication.m),
                          std::vector<bool>(columns),
                          adds_to_unwritten};
  for (int64_t first = 0; first < columns; first += kFractalLines) {
    uint8_t spoiled[kSumLineBytes] = {};
    for (int64_t column = first; column < first + kFractalLines; ++column) {
      product.bias[column] = bias != nullptr && !AllZero(bias + column * kSumBytes, kSumBytes);
      if (product.columns[column] < 0 && !product.bias[column]) continue;
      std::memset(spoiled + (column - first) * kSumBytes, kPoison, kSumBytes);
    }
    for (int64_t row = 0; row < rows; ++row) {
      uint8_t* line = shadow + first * rows * kSumBytes + row * kSumLineBytes;
      const uint8_t whole = product.rows[row] < 0 ? 0 : kPoison;
      for (int64_t at = 0; at < kSumLineBytes; ++at) line[at] |= spoiled[at] | whole;
    }
  }
  if (products.size() == kProductsRemembered) products.erase(products.begin() + 1);
  products.push_back(std::move(product));
}

void ReportDoubtfulSum(Core& core, const uint8_t* sum, int64_t row, int64_t column) {
  const int64_t offset = core.memory(Space::kL0c).OffsetOf(sum);
  std::vector<SiteNote> notes;
  for (const DoubtfulProduct& product : StateOf(core).doubtful_products) {
    const int64_t rows = std::ssize(product.rows), index = (offset - product.offset) / kSumBytes;
    if (index < 0 || index >= rows * std::ssize(product.columns)) continue;
    const int64_t line = index / kFractalLines;
    std::string cause =
        CauseOfDoubt(product, line % rows, line / rows * kFractalLines + index % kFractalLines);
    if (cause.empty()) continue;
    notes.push_back({product.site, std::move(cause)});
    break;
  }
  Complain(Severity::kError, Fault::kUninitialized,
           Concat("row ", row, ", column ", column, " of this output goes to GM from L0C offset ",
                  offset, ", which was never written or comes from bytes that were not"),
           notes);
}

}  // namespace asctwin::device::cube
