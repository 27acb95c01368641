// Reductions of LocalTensors.
#include <algorithm>
#include <bit>
#include <cstring>

#include "asctwin/base/arithmetic.h"
#include "asctwin/device/argument_limits.h"
#include "asctwin/device/vector/engine.h"
#include "asctwin/numerics/convert.h"
#include "device/vector/operand_rules.h"
#include "device/vector/walk.h"

namespace asctwin::vec {
namespace {

using device::AccessKind;

// Far more than UB holds, unless repeats overlap.
constexpr int64_t kMaxReducedRepeats = 65535;

uint64_t CodeAt(const uint8_t* data, int width, int64_t index) {
  uint64_t code = 0;
  std::memcpy(&code, data + index * width, width);
  return code;
}

void FillWithIdentity(const Reducer& reducer, uint8_t* data, int64_t bytes) {
  const uint64_t word = reducer.identity * (~uint64_t{0} / CodeMask(reducer.dtype));
  for (int64_t at = 0; at < bytes; at += sizeof(word)) std::memcpy(data + at, &word, sizeof(word));
}

// The first element that is `extreme`, where any NaN matches NaN.
int64_t IndexOf(Dtype dtype, const uint8_t* data, int64_t count, uint64_t extreme) {
  const bool nan = IsFloat(dtype) && extreme == CanonicalNan(dtype);
  for (int64_t i = 0; i < count; ++i) {
    const uint64_t code = CodeAt(data, ItemBytes(dtype), i);
    if (nan ? Unpack(code, dtype).kind == Number::kNan : code == extreme) return i;
  }
  return 0;
}

int ReportBytes(Report report, int width) {
  return report == Report::kValue ? width : report == Report::kIndex ? 4 : 2 * width;
}

void WriteReport(uint8_t* dst, Report report, int width, uint64_t value, uint64_t index) {
  const bool value_first = report == Report::kValue || report == Report::kValueThenIndex;
  std::memcpy(dst, value_first ? &value : &index, report == Report::kIndex ? 4 : width);
  if (report == Report::kValueThenIndex || report == Report::kIndexThenValue) {
    std::memcpy(dst + width, value_first ? &index : &value, width);
  }
}

// A tile of 16-bit integers, to two of 32-bit ones.
void WidenInPlace(uint8_t* data, Dtype to) {
  for (int i = kRegisterBytes / 2 - 1; i >= 0; --i) {
    const uint64_t code = CodeAt(data, 2, i);
    const uint32_t wide = IsSigned(to) ? static_cast<int16_t>(code) : code;
    std::memcpy(data + 4 * i, &wide, sizeof(wide));
  }
}

// Leaves the result in the first element.
void FoldInSequence(const Reducer& reducer, uint8_t* data, int64_t repeats) {
  for (uint8_t* repeat = data; repeat < data + repeats * kRegisterBytes; repeat += kRegisterBytes) {
    reducer.fold(repeat, kRegisterBytes, ItemBytes(reducer.dtype));
    if (repeat != data) reducer.combine(data, repeat, kRegisterBytes);
  }
}

// Keeps the extreme of all repeats so far, and where it first was, in the core's registers.
void NoteExtreme(const Reducer& reducer, bool is_first, uint64_t value, int64_t index) {
  device::VectorState& state = device::CurrentCore().vector;
  alignas(64)
      uint64_t pair[2][kRegisterBytes / sizeof(uint64_t)] = {{state.last_reduction}, {value}};
  reducer.combine(reinterpret_cast<uint8_t*>(pair[0]), reinterpret_cast<uint8_t*>(pair[1]),
                  kRegisterBytes);
  if (!is_first && (pair[0][0] & CodeMask(reducer.dtype)) == state.last_reduction) return;
  state.last_reduction = value;
  state.last_extreme_index = index;
}

int64_t FoldableBytes(int64_t bytes) {
  return std::bit_ceil(static_cast<uint64_t>(std::max<int64_t>(bytes, kRegisterBytes)));
}

// Copies a range into a Scratch() that is padded for folding.
uint8_t* Foldable(const Reducer& reducer, const uint8_t* src, int64_t bytes) {
  uint8_t* const data = Scratch(FoldableBytes(bytes));
  const int64_t whole = RoundDown(bytes, sizeof(uint64_t));
  FillWithIdentity(reducer, data + whole, FoldableBytes(bytes) - whole);
  std::memcpy(data, src, bytes);
  return data;
}

const uint8_t* StartOnMatrix(Opcode opcode, const InstructionOperand& result,
                             const Matrix& matrix) {
  const int width = ItemBytes(result.dtype);
  if (TracesInstructions()) {
    const int64_t bytes = matrix.columns * width;
    IssueOnTensors(opcode, {matrix.rows * RoundUp(bytes, kRegisterBytes), matrix.rows * bytes},
                   result,
                   {InUb(matrix.start, result.dtype, bytes, matrix.rows, matrix.pitch * width)});
  }
  return Touch(AccessKind::kRead, matrix.start, 0, matrix.columns * width, kBlockBytes, matrix.rows,
               matrix.pitch * width);
}

}  // namespace

void ReduceEachRepeat(const Reducer& reducer, const device::Endpoint& dst, const Operand& src,
                      const Extent& extent, int results, int64_t dst_stride, Report report) {
  RequireInRange("dstRepStride", dst_stride, 0, UINT16_MAX);
  RequireInRange("srcBlkStride", src.strides.block, 0, UINT16_MAX);
  RequireInRange("srcRepStride", src.strides.repeat, 0, UINT16_MAX);
  const Plan plan(extent, src.bits);
  const int width = ItemBytes(reducer.dtype);
  const int each = ReportBytes(report, width);
  const int64_t pitch = dst_stride * results * each;
  const int stretch = kRegisterBytes / results;
  if (TracesInstructions()) {
    const Dtype dtype = report == Report::kIndex ? Dtype::kU32 : reducer.dtype;
    IssueOnTensors(ReductionOpcode(reducer.finds_extreme, results), plan.coverage(),
                   InUb(dst, dtype, int64_t{results} * each, plan.Repeats(), pitch),
                   {plan.Describe(src)});
  }
  const bool skips_idle =
      results == kBlocksPerRegister && !device::CurrentChip().vector.reduces_idle_blocks;
  const bool keeps_extreme = reducer.finds_extreme && results == 1 &&
                             !arch::Lacks(device::CurrentChip(), "GetReduceRepeatMaxMinSpr");
  if (IsChecked()) CheckReducedRepeats(dst, int64_t{results} * each, pitch, src, plan);
  for (const Segment& segment : plan.segments()) {
    Footprint source;
    source.Reset(src, plan, segment);
    source.Announce(AccessKind::kRead);
    // Counter mode writes no result for what lies past the count.
    const int written =
        plan.counted() ? CeilDiv(segment.active.CountActive() * src.bits / 8, stretch) : results;
    uint8_t* out = Touch(AccessKind::kWrite, dst, segment.first * pitch, written * each,
                         std::min(results * each, kBlockBytes), segment.repeats, pitch);
    for (int64_t repeat = 0; repeat < segment.repeats; ++repeat, out += pitch) {
      alignas(64) uint8_t tile[kRegisterBytes];
      alignas(64) uint8_t data[2 * kRegisterBytes];
      uint8_t shadow[kRegisterBytes] = {};
      FillWithIdentity(reducer, tile, kRegisterBytes);
      source.Gather(tile, repeat);
      if (IsChecked()) source.Gather(shadow, repeat, true);
      std::memcpy(data, tile, kRegisterBytes);
      if (src.bits < 8 * width) WidenInPlace(data, reducer.dtype);
      reducer.fold(data, plan.lanes() * width, results * width);
      for (int i = 0; i < written; ++i) {
        const int lanes = plan.lanes() / results;
        if (skips_idle && !(segment.active & ~ByteMask::First(int64_t{i} * lanes) &
                            ByteMask::First(int64_t{i + 1} * lanes))
                               .AnyActive())
          continue;
        const uint64_t value = CodeAt(data, width, i);
        const bool needs_index = report != Report::kValue || keeps_extreme;
        const int64_t index = needs_index ? IndexOf(reducer.dtype, tile, plan.lanes(), value) : 0;
        WriteReport(out + i * each, report, width, value, index);
        const int64_t number = segment.first + repeat;
        if (keeps_extreme) NoteExtreme(reducer, number == 0, value, number * plan.lanes() + index);
        if (IsChecked())
          SetPoisoned(out + i * each, each, AnyNonzero(shadow + i * stretch, stretch));
      }
    }
  }
}

void ReduceEverything(const Reducer& reducer, const device::Endpoint& dst, const Operand& src,
                      const Extent& extent, Report report) {
  const Plan plan(extent, src.bits, kMaxReducedRepeats);
  const int width = ItemBytes(reducer.dtype);
  if (TracesInstructions()) {
    IssueOnTensors(ReductionOpcode(reducer.finds_extreme, 1), plan.coverage(),
                   InUb(dst, reducer.dtype, ReportBytes(report, width)), {plan.Describe(src)});
  }
  Footprint sources[2];
  const auto segments = plan.segments();
  for (size_t i = 0; i < segments.size(); ++i) {
    sources[i].Reset(src, plan, segments[i]);
    sources[i].Announce(AccessKind::kRead);
  }
  uint8_t* const out = Touch(AccessKind::kWrite, dst, 0, ReportBytes(report, width), width);

  const int64_t used = plan.Repeats() * kRegisterBytes;
  int64_t bytes = FoldableBytes(used);
  uint8_t* const data = Scratch(bytes);
  const auto gather = [&](bool shadow) {
    for (size_t i = 0; i < segments.size(); ++i) {
      for (int64_t repeat = 0; repeat < segments[i].repeats; ++repeat) {
        sources[i].Gather(data + (segments[i].first + repeat) * kRegisterBytes, repeat, shadow);
      }
    }
  };
  bool poisoned = false;
  if (IsChecked()) {
    std::memset(data, 0, used);
    gather(true);
    poisoned = AnyNonzero(data, used);
  }
  FillWithIdentity(reducer, data, bytes);
  gather(false);
  const arch::Arithmetic& arithmetic = device::CurrentChip().vector.arithmetic;
  if (plan.has_count() && arithmetic.sums_repeats_in_sequence) {
    FoldInSequence(reducer, data, plan.Repeats());
    bytes = width;
  } else if (plan.counted() && used <= arithmetic.lanewise_sum_bytes) {
    for (int64_t at = kRegisterBytes; at < used; at += kRegisterBytes) {
      reducer.combine(data, data + at, kRegisterBytes);
    }
    bytes = kRegisterBytes;
  }
  if (bytes > width) reducer.fold(data, bytes, width);
  const uint64_t value = CodeAt(data, width, 0);
  int64_t index = 0;
  if (report != Report::kValue) {
    FillWithIdentity(reducer, data, used);
    gather(false);
    index = IndexOf(reducer.dtype, data, used / width, value);
  }
  WriteReport(out, report, width, value, index);
  SetPoisoned(out, ReportBytes(report, width), poisoned);
  device::CurrentCore().vector.last_reduction = value;
  device::CurrentCore().vector.last_extreme_index = index;
}

void ReduceRows(const Reducer& reducer, const device::Endpoint& dst, const Matrix& src) {
  const int width = ItemBytes(reducer.dtype);
  const int64_t bytes = src.columns * width;
  const uint8_t* row = StartOnMatrix(ReductionOpcode(reducer.finds_extreme, 1),
                                     InUb(dst, reducer.dtype, src.rows * width), src);
  uint8_t* out = Touch(AccessKind::kWrite, dst, 0, src.rows * width, width);
  for (int64_t i = 0; i < src.rows; ++i, row += src.pitch * width, out += width) {
    uint8_t* const data = Foldable(reducer, row, bytes);
    reducer.fold(data, FoldableBytes(bytes), width);
    SetPoisoned(out, width, IsPoisoned(row, bytes));
    std::memcpy(out, data, width);
  }
}

void ReduceColumns(const Reducer& reducer, const device::Endpoint& dst, const Matrix& src) {
  const int width = ItemBytes(reducer.dtype);
  const int64_t bytes = src.columns * width;
  const int64_t pitch = RoundUp(bytes, kRegisterBytes);
  const uint8_t* const first =
      StartOnMatrix(reducer.finds_extreme ? Opcode::kExtreme : Opcode::kAdd,
                    InUb(dst, reducer.dtype, bytes), src);
  uint8_t* const out = Touch(AccessKind::kWrite, dst, 0, bytes, width);
  uint8_t* const data = Scratch((src.rows + 2) * pitch);
  uint8_t* const shadow = data + (src.rows + 1) * pitch;
  FillWithIdentity(reducer, data, (src.rows + 1) * pitch);
  std::memset(shadow, 0, bytes);
  for (int64_t i = 0; i < src.rows; ++i) {
    const uint8_t* const row = first + i * src.pitch * width;
    std::memcpy(data + i * pitch, row, bytes);
    if (!IsPoisoned(row, bytes)) continue;
    for (int64_t at = 0; at < bytes; ++at) shadow[at] |= ShadowOf(row)[at];
  }
  for (int64_t rows = src.rows; rows > 1;) {
    const int64_t kept = std::bit_floor(static_cast<uint64_t>(rows - 1));
    reducer.combine(data, data + kept * pitch, (rows - kept) * pitch);
    rows = kept;
  }
  std::memcpy(out, data, bytes);
  for (int64_t at = 0; IsChecked() && at < bytes; at += width) {
    SetPoisoned(out + at, width, AnyNonzero(shadow + at, width));
  }
}

}  // namespace asctwin::vec
