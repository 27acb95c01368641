// The scratch sizes that the vendor's helpers give for every generation alike.
#pragma once

#include <algorithm>
#include <bit>

#include "asctwin/arch/high_level.h"
#include "asctwin/base/arithmetic.h"

namespace asctwin::arch::scratch {

using Size = std::optional<ScratchSize>;

inline constexpr int64_t kRegister = kVectorRegisterBytes;
inline constexpr int64_t kBlock = kUbBlockBytes;

constexpr Size Exactly(int64_t bytes) { return ScratchSize{bytes, bytes}; }
constexpr Size None(const Workload&) { return Exactly(0); }
constexpr Size Unassigned(const Workload&) { return std::nullopt; }

constexpr bool IsWide(const Workload& call) { return call.width() == sizeof(float); }

constexpr int64_t PowerOfTwoUpTo(int64_t count) {
  return std::bit_floor(static_cast<uint64_t>(count));
}
// How many partial results the first round of a pairwise reduction leaves.
constexpr int64_t AfterOneFold(int64_t count) {
  return count > 1 ? PowerOfTwoUpTo(count - 1) : count;
}

constexpr Size Times(int64_t factor, int64_t bytes) {
  return ScratchSize{factor * kRegister, factor * std::max(bytes, kRegister)};
}

// So many temporaries as large as the source.
template <int kOfFloat, int kOfHalf, int kOfReusedFloat = kOfFloat>
constexpr Size Temporaries(const Workload& call) {
  // NOLINTNEXTLINE(bugprone-branch-clone): most functions gain nothing from reuse.
  const int of_float = call.reuses_source ? kOfReusedFloat : kOfFloat;
  return Times(IsWide(call) ? of_float : kOfHalf, call.bytes());
}

constexpr Size Acosh(const Workload& call) {
  const int64_t factor = IsWide(call) ? 1 : 2;
  return ScratchSize{factor * kRegister, call.width() * std::max(factor * call.count(), kRegister)};
}

constexpr Size Exp(const Workload& call) {
  return Times(!IsWide(call) ? 4 : call.reuses_source ? 2 : 3, 4 * call.count());
}

constexpr Size Gelu(const Workload& call) { return Times(3, 4 * call.count()); }

constexpr Size Log2(const Workload& call) { return Times(IsWide(call) ? 0 : 1, 4 * call.count()); }

constexpr Size Clamp(const Workload& call) {
  const int64_t least = kRegister / call.width();
  return ScratchSize{least, std::max(call.count(), least)};
}

constexpr Size Records(const Workload& call) { return Exactly(8 * call.count()); }

constexpr int64_t MadeIndexBytes(const Workload& call) {
  if (call.sort.given_index_bytes != 0) return 0;
  return 4 * (call.sort.small ? call.count() : call.columns);
}

constexpr Size MergeTopK(const Workload& call) {
  return Exactly((call.sort.small ? 8 * call.count() : 16 * call.columns) + MadeIndexBytes(call));
}

constexpr Size LayerNorm(const Workload& call) {
  const int64_t copies = IsWide(call) && call.reuses_source ? 2 : 3;
  const int64_t statistics = 2 * RoundUp(4 * call.rows, kBlock);
  return ScratchSize{copies * RoundUp(4 * call.columns, kBlock) + statistics,
                     copies * RoundUp(4 * call.count(), kBlock) + statistics};
}

constexpr Size RmsNorm(const Workload& call) {
  const int64_t copies = IsWide(call) ? 1 : 2;
  return ScratchSize{4 * (copies * call.columns + 8),
                     4 * (copies * call.count() + RoundUp(call.rows, kBlock / call.width()))};
}

constexpr Size CumSum(const Workload& call) {
  if (!call.along_rows) return Exactly(IsWide(call) ? 0 : 4 * call.count());
  const int64_t per_row = call.columns * (IsWide(call) ? 8 : 6);
  return ScratchSize{16 * per_row, RoundUp(call.rows, 16) * per_row};
}

constexpr Size Sum(const Workload& call) {
  return Exactly(RoundUp(call.width() * CeilDiv(call.columns * call.width(), kRegister), kBlock));
}

// The partial results in each row of a sum or a product along the rows.
constexpr int64_t FoldedColumns(const Workload& call) {
  return call.rows > 1 ? AfterOneFold(call.columns) : PowerOfTwoUpTo(call.columns);
}

// It counts 4 bytes an element, whatever the type.
constexpr Size ReduceSum(const Workload& call) {
  if (call.reuses_source) return Exactly(0);
  if (!call.along_rows) return Exactly(4 * AfterOneFold(call.rows) * RoundUp(call.columns, 8));
  return Exactly(call.columns <= 64 ? 0 : 4 * call.rows * FoldedColumns(call));
}

// It counts 1 byte an element for every type but these three.
constexpr Size ReduceExtreme(const Workload& call) {
  if (call.reuses_source) return Exactly(0);
  const bool is_known =
      call.dtype == Dtype::kF32 || call.dtype == Dtype::kI32 || call.dtype == Dtype::kF16;
  const int64_t row_bytes = call.columns * (is_known ? call.width() : 1);
  if (!call.along_rows) return Exactly(AfterOneFold(call.rows) * RoundUp(row_bytes, kBlock));
  return Exactly(call.rows * (row_bytes <= kBlock     ? 0
                              : row_bytes < kRegister ? kBlock
                                                      : kRegister));
}

constexpr Size ReduceProd(const Workload& call) {
  if (!call.along_rows) return ReduceExtreme(call);
  if (call.reuses_source) return Exactly(kRegister);
  return Exactly(4 * (std::max<int64_t>(8, FoldedColumns(call)) + 8 * call.rows) + kRegister);
}

constexpr Size ReduceTruth(const Workload& call) {
  if (call.dtype != Dtype::kU8 || !call.along_rows) return ReduceExtreme(call);
  return Exactly(2 * RoundUp(call.columns, kBlock) + kBlock * call.rows);
}

}  // namespace asctwin::arch::scratch
