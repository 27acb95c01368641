// The rules of the Ascend 950's high-level functions. Most of its element-wise functions work in
// registers, and leave alone the scratch that their size helpers ask for.
#include "arch/common_demands.h"
#include "arch/scratch_formulas.h"
#include "asctwin/arch/ascend950.h"

namespace asctwin::arch::ascend950 {
namespace {

using namespace demands;
using scratch::Exactly, scratch::kBlock, scratch::kRegister, scratch::Size, scratch::Temporaries;

// The sizes that are the 950's own.

constexpr Size SineSize(const Workload& call) {
  if (call.algorithm == Algorithm::kUnnamed) return Temporaries<3, 8, 2>(call);
  return Exactly(call.algorithm == Algorithm::kQuick ? 0 : 8 * RoundUp(call.count(), 32) + 32);
}

constexpr Size PowerSize(const Workload& call) {
  return Exactly(IsInteger(call.dtype) ? 0 : 12 * call.count());
}

constexpr Size SoftMaxSize(const Workload& call) {
  const int64_t padded = call.columns + kBlock / call.width();
  const int64_t floor = call.rows * (call.columns + 8) + 256 + RoundUp(call.rows, 8);
  return ScratchSize{4 * std::max(floor, call.rows * padded),
                     4 * std::max(floor, call.rows * (padded + 64))};
}

constexpr Size WelfordFinalizeSize(const Workload& call) {
  return Exactly(4 * (call.columns + RoundUp(scratch::PowerOfTwoUpTo(call.columns) / 64, 128)));
}

constexpr Size LayerNormOfRowsSize(const Workload& call) {
  const int64_t statistics = call.gives_variance ? 2 * call.rows : call.rows;
  return Exactly(4 * (RoundUp(CeilDiv(call.columns, 64), 128) + statistics));
}

constexpr Size RadixSortSize(const Workload& call) {
  const int64_t count = RoundUp(call.columns, 32);
  const bool makes_indices = call.sort.gives_indices && call.sort.given_index_bytes == 0;
  if (call.width() == 1) return Exactly(512 + (makes_indices ? 5 : 7) * count);
  const int64_t copied = call.reuses_source ? 0 : call.width() + call.sort.given_index_bytes;
  return Exactly(512 + (7 + copied + (makes_indices ? 4 : 0)) * count);
}

// Whether it has to change the values into keys that order as unsigned integers.
constexpr bool RecodesKeys(const Workload& call) {
  return IsFloat(call.dtype) || IsSigned(call.dtype) || !call.sort.descending;
}

constexpr Size RadixTopKSize(const Workload& call) {
  const int64_t row_bytes = call.columns * call.width();
  int64_t bytes = call.width() == 8 ? 8 * std::max<int64_t>(call.columns, 256) : row_bytes;
  bytes += std::max<int64_t>(4 * call.columns, 512) + scratch::MadeIndexBytes(call);
  if (RecodesKeys(call) && !call.reuses_source) bytes += row_bytes;
  if (call.sort.sorted) {
    bytes += RadixSortSize({.dtype = call.dtype,
                            .columns = call.sort.k,
                            .sort = {.given_index_bytes = 4, .gives_indices = true}})
                 ->least;
  }
  return Exactly(bytes);
}

constexpr Size BroadcastSize(const Workload& call) {
  if (call.source_count != call.count() && call.source_count != 1) return std::nullopt;
  if (call.width() != 1) return Exactly(0);
  return Exactly(2 * (RoundUp(call.source_count, 16) + RoundUp(call.count(), 16)) + kBlock);
}

// What the functions do and need.

constexpr Demands Sine(const Workload& call, int64_t least) {
  if (call.algorithm == Algorithm::kPrecise) return {.scratch_bytes = least};
  return {.domain = Domain{-kLargestHalf, kLargestHalf}};
}

constexpr Demands Exp(const Workload& call, int64_t) {
  return {.scratch_bytes = call.algorithm == Algorithm::kPrecise ? kRegister : 0};
}

constexpr Demands Power(const Workload& call, int64_t least) {
  return {.scratch_bytes = call.algorithm == Algorithm::kPrecise ? least : 0};
}

// Partial results go to the scratch, or else to the start of the source. There are none where each
// result comes from one register, or from one row.
constexpr Demands Fold(const Workload& call, int64_t least, int64_t folded_columns) {
  if (call.along_rows ? call.columns * call.width() <= kRegister : call.rows == 1) return {};
  const Corner partial_results = call.along_rows
                                     ? Corner{call.rows, folded_columns}
                                     : Corner{scratch::AfterOneFold(call.rows), call.columns};
  return {.scratch_bytes = least,
          .written_source = call.reuses_source ? partial_results : Corner()};
}

constexpr Demands FoldPairwise(const Workload& call, int64_t least) {
  return Fold(call, least, scratch::FoldedColumns(call));
}

constexpr Demands FoldExtremes(const Workload& call, int64_t least) {
  return Fold(call, least, kRegister / call.width());
}

constexpr Demands FoldTruths(const Workload& call, int64_t least) {
  Demands demands = FoldExtremes(call, least);
  demands.domain = {.lowest = 0, .highest = 1, .whole_numbers = true};
  return demands;
}

// It keeps a partial sum for each repeat, except that a count of up to four adds lane by lane.
constexpr Demands BasicReduceSum(const Workload& call, int64_t) {
  const int64_t repeats = CeilDiv(call.bytes(), kRegister);
  const bool keeps_sums =
      call.form == ExtentForm::kMask ? repeats > 1 : IsFloat(call.dtype) && repeats > 4;
  return {.scratch_bytes = keeps_sums ? repeats * call.width() : 0,
          .shares_scratch = true,
          .scalar_waits = call.form == ExtentForm::kCount && IsFloat(call.dtype)};
}

// Runs of 32 are sorted straight into the result, and only then merged by way of the scratch.
constexpr Demands FullSort(const Workload& call, int64_t least) {
  return {.scratch_bytes = call.columns > 32 ? least : 0, .shares_scratch = true};
}

// It sorts downward into records, so going upward it first flips the source's signs for good.
constexpr Demands MergeSort(const Workload& call, int64_t least) {
  return {.scratch_bytes = least,
          .result_bytes = 8 * call.columns,
          .written_source = call.sort.descending ? Corner() : Corner{1, call.columns},
          .rows = {.column_multiple = 32}};
}

// Bytes take one pass, which needs no second copy of them.
constexpr Demands RadixSort(const Workload& call, int64_t least) {
  const bool reuses = call.reuses_source && call.width() > 1;
  return {.scratch_bytes = least,
          .written_source = reuses ? Corner{1, call.columns} : Corner(),
          .destroys_indices = reuses};
}

// For the smallest it negates the source, and then negates it back.
constexpr Demands MergeTopK(const Workload& call, int64_t least) {
  return {.scratch_bytes = least,
          .written_source = call.sort.descending ? Corner() : Corner{call.rows, call.columns},
          .restores_source = true,
          .needs_tiling = true,
          .rows = TopKRows(call, 4096)};
}

// The reference's limit of 4096 is the merge's: the vendor's own operator gives this longer rows.
constexpr Demands RadixTopK(const Workload& call, int64_t least) {
  const bool reuses = call.reuses_source && RecodesKeys(call);
  return {.scratch_bytes = least,
          .written_source = reuses ? Corner{call.rows, call.columns} : Corner(),
          .rows = TopKRows(call, INT64_MAX)};
}

// Short rows go by a table of indices in free UB. Its size is not known, so a block stands for it.
constexpr int64_t IndexTableBytes(const Workload& call) {
  return call.rank == 2 && call.rows > 1 && call.columns * call.width() < 128 ? kBlock : 0;
}

constexpr Demands Broadcast(const Workload& call, int64_t) {
  if (call.source_count == call.count() || call.source_count == 1) return {};
  return {.free_ub_bytes = IndexTableBytes(call),
          .rows = call.along_rows ? RowLimits() : kWholeBlocks};
}

constexpr Demands Philox(const Workload& call, int64_t) {
  return {.free_ub_bytes = IndexTableBytes(call)};
}

using enum Routine;
using enum Overlap;

constexpr RoutineRules kRoutines[] = {
    {kAcos, kInPlaceWorks, Temporaries<2, 6>, ArcSine},
    {kAcosh, kInPlaceWorks, scratch::Acosh, Acosh},
    {kAsin, kInPlaceWorks, nullptr, ArcSine},
    {kAsinh, kInPlaceWorks, nullptr, Asinh},
    {kAtan, kInPlaceWorks, Temporaries<5, 12>},
    {kAtanh, kInPlaceWorks},
    {kAxpy, kInPlaceWorks},
    {kBitwise, kInPlaceWorks},
    {kCeil, kInPlaceWorks, Temporaries<1, 2>},
    {kClamp, kInPlaceWorks, scratch::Clamp},
    {kClampMax, kInPlaceWorks},
    {kClampMin, kInPlaceWorks},
    {kCos, kInPlaceWorks, SineSize, Sine},
    {kCosh, kInPlaceWorks},
    {kDigamma, kInPlaceWorks},
    {kErf, kInPlaceWorks, Temporaries<3, 8>},
    {kErfc, kInPlaceWorks, Temporaries<7, 16>},
    {kExp, kInPlaceWorks, scratch::Exp, Exp},
    {kFasterGelu, kInPlace},
    {kFasterGeluV2, kInPlace},
    {kFloor, kInPlaceWorks, Temporaries<0, 2>},
    {kFma, kInPlaceWorks, scratch::None},
    {kFmod, kInPlaceWorks, Temporaries<1, 8>},
    {kFrac, kInPlaceWorks},
    {kGeGLU, kInPlaceWorks},
    {kGelu, kInPlace, scratch::Gelu},
    {kHypot, kInPlaceWorks},
    {kIsFinite, kInPlaceWorks},
    {kIsInf, kInPlaceWorks},
    {kIsNan, kInPlaceWorks},
    {kLgamma, kInPlaceWorks},
    {kLog, kInPlaceWorks, scratch::None},
    {kLog10, kInPlaceWorks, scratch::None},
    {kLog2, kInPlaceWorks, scratch::Log2},
    {kLogical, kInPlaceWorks},
    {kPower, kInPlaceWorks, PowerSize, Power},
    {kReGlu, kInPlaceWorks},
    {kRint, kInPlaceWorks},
    {kRound, kInPlace, scratch::Unassigned},
    {kSigmoid, kInPlaceWorks, Temporaries<1, 1>},
    {kSign, kInPlaceWorks, Temporaries<3, 3>},
    {kSilu, kInPlaceWorks, scratch::None},
    {kSin, kInPlaceWorks, SineSize, Sine},
    {kSinCos, kApart},
    {kSinh, kInPlaceWorks},
    {kSwiGLU, kInPlaceWorks, Temporaries<0, 6>},
    {kSwish, kInPlaceWorks, scratch::None},
    {kTan, kInPlaceWorks, nullptr, Tan},
    {kTanh, kInPlaceWorks, Temporaries<1, 4>},
    {kTrunc, kInPlace, Temporaries<1, 2>},
    {kWhere, kInPlaceWorks},
    {kXor, kInPlaceWorks, Temporaries<1, 1>},

    {kAdjustSoftMaxRes, kAnywhere, nullptr, TakesBlocks},
    {kLogSoftMax, kInPlaceWorks, nullptr, TakesBlocks},
    {kSimpleSoftMax, kInPlace, nullptr, TakesBlocks},
    {kSoftMax, kInPlace, SoftMaxSize, UsesScratchOnBlocks},
    {kSoftmaxFlash, kInPlace, nullptr, TakesBlocks},
    {kSoftmaxFlashV2, kInPlace, nullptr, TakesBlocks},
    {kSoftmaxFlashV3, kInPlace},
    {kSoftmaxGrad, kInPlace, nullptr, TakesBlocks},
    {kSoftmaxGradFront, kAnywhere, nullptr, TakesBlocks},

    {kBatchNorm, kAnywhere, nullptr, TakesBlocks},
    {kDeepNorm, kInPlaceWorks, nullptr, InPlaceIfTold},
    {kLayerNorm, kInPlace, scratch::LayerNorm, UsesScratch},
    {kLayerNormGrad, kInPlace},
    {kLayerNormOfRows, kInPlaceWorks, LayerNormOfRowsSize, UsesScratch},
    {kNormalize, kInPlaceWorks, scratch::None},
    {kRmsNorm, kInPlace, scratch::RmsNorm, UsesScratch},
    {kWelfordFinalize, kInPlaceWorks, WelfordFinalizeSize, UsesScratchOnBlocks},
    {kWelfordUpdate, kInPlaceWorks, scratch::None, WelfordUpdate},

    {kCumSum, kAnywhere, scratch::CumSum, UsesScratchOnBlocks},
    {kMean, kInPlaceWorks},
    {kReduceAll, kInPlaceWorks, scratch::ReduceTruth, FoldTruths},
    {kReduceAny, kInPlaceWorks, scratch::ReduceTruth, FoldTruths},
    {kReduceMax, kInPlaceWorks, scratch::ReduceExtreme, FoldExtremes},
    {kReduceMean, kInPlaceWorks, scratch::ReduceSum, FoldPairwise},
    {kReduceMin, kInPlaceWorks, scratch::ReduceExtreme, FoldExtremes},
    {kReduceProd, kInPlaceWorks, scratch::ReduceProd, FoldPairwise},
    {kReduceSum, kInPlaceWorks, scratch::ReduceSum, FoldPairwise},
    {kSum, kInPlaceWorks, scratch::Sum, UsesScratch},
    {kBasicReduceSum, kAnywhere, nullptr, BasicReduceSum},

    {kConcat, kAnywhere, scratch::None},
    {kFullSort, kAnywhere, scratch::Records, FullSort},
    {kMergeSort, kApart, scratch::Records, MergeSort},
    {kMergeTopK, kApart, scratch::MergeTopK, MergeTopK},
    {kMrgSort, kApart},
    {kRadixSort, kApart, RadixSortSize, RadixSort},
    {kRadixTopK, kApart, RadixTopKSize, RadixTopK},

    {kAntiQuantize, kInPlaceWorks},
    {kAscendQuant, kInPlace},
    {kDequantize, kInPlaceWorks},
    {kDropOut, kInPlace},
    {kQuantize, kInPlaceWorks},
    {kSelect, kInPlace},

    {kArange, kAnywhere, scratch::None},
    {kBroadcast, kInPlaceWorks, BroadcastSize, Broadcast},
    {kPermuteAxes, kApart},
    {kPhilox, kAnywhere, nullptr, Philox},
    {kTransData, kApart},
};

}  // namespace

constinit const HighLevelRules kHighLevel = {.routines = kRoutines,
                                             .fill = {.most_staged_bytes = 255 * kRegister}};

}  // namespace asctwin::arch::ascend950
