// What a generation's high-level functions ask of their caller: scratch, operands that stay apart,
// shapes and values. The host's size helpers and the kernel's checks both read it.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "asctwin/arch/units.h"
#include "asctwin/numerics/dtype.h"

namespace asctwin::arch {

// A function that the vendor's library builds from many instructions.
// clang-format off
enum class Routine : uint8_t {
  // Element by element.
  kAcos, kAcosh, kAsin, kAsinh, kAtan, kAtanh, kAxpy, kBitwise, kCeil, kClamp, kClampMax, kClampMin,
  kCos, kCosh, kDigamma, kErf, kErfc, kExp, kFasterGelu, kFasterGeluV2, kFloor, kFma, kFmod, kFrac,
  kGeGLU, kGelu, kHypot, kIsFinite, kIsInf, kIsNan, kLgamma, kLog, kLog10, kLog2, kLogical, kPower,
  kReGlu, kRint, kRound, kSigmoid, kSign, kSilu, kSin, kSinCos, kSinh, kSwiGLU, kSwish, kTan, kTanh,
  kTrunc, kWhere, kXor,
  // Softmax.
  kAdjustSoftMaxRes, kLogSoftMax, kSimpleSoftMax, kSoftMax, kSoftmaxFlash, kSoftmaxFlashV2,
  kSoftmaxFlashV3, kSoftmaxGrad, kSoftmaxGradFront,
  // Normalization. kLayerNorm takes [B, S, H], and kLayerNormOfRows [A, R].
  kBatchNorm, kDeepNorm, kGroupNorm, kLayerNorm, kLayerNormGrad, kLayerNormGradBeta,
  kLayerNormOfRows, kNormalize, kRmsNorm, kWelfordFinalize, kWelfordUpdate,
  // Reductions over one axis, and then the basic API's to one value.
  kCumSum, kMean, kReduceAll, kReduceAny, kReduceMax, kReduceMean, kReduceMin, kReduceProd,
  kReduceSum, kSum, kBasicReduceExtreme, kBasicReduceSum,
  // Sorting. kFullSort gives records, as kSort32 does.
  kConcat, kExtract, kFullSort, kMergeSort, kMergeTopK, kMrgSort, kRadixSort, kRadixTopK, kSort32,
  // Quantization and masking.
  kAntiQuantize, kAscendQuant, kDequantize, kDropOut, kQuantize, kSelect,
  // Making and moving elements. kPermuteAxes is the Transpose of a plain tensor of three axes.
  kArange, kBroadcast, kPad, kPermuteAxes, kPhilox, kTransData, kTranspose, kUnPad,
};
// clang-format on
inline constexpr int kRoutineCount = static_cast<int>(Routine::kUnPad) + 1;

// These belong to the basic API, and treat the mask register as its other calls do.
constexpr bool IsBasic(Routine routine) {
  using enum Routine;
  return routine == kBasicReduceExtreme || routine == kBasicReduceSum || routine == kMrgSort ||
         routine == kSort32;
}

// kPrecise is RADIAN_REDUCTION, DOUBLE_FLOAT_TECH or a Taylor series.
enum class Algorithm : uint8_t { kUnnamed, kQuick, kPrecise };

// How a basic function is told its extent.
enum class ExtentForm : uint8_t { kCount, kCounterMode, kMask };

struct SortOptions {
  int given_index_bytes = 0;  // Of each source index, if there are any.
  bool gives_indices = false;
  bool descending = false;
  // TopK's.
  int64_t k = 0;
  bool small = false;
  bool sorted = false;
};

// One call, as far as a rule can depend on it.
struct Workload {
  Dtype dtype = Dtype::kF32;
  int64_t rows = 1;
  int64_t columns = 0;     // With their padding.
  bool along_rows = true;  // Whether it reduces, sums or broadcasts along the last axis.
  bool reuses_source = false;
  bool in_place = false;  // Whether it is told that its results replace its sources.
  bool gives_variance = false;
  bool gives_index = false;         // Of a basic reduction.
  bool has_scalar = false;          // In place of one of two tensors.
  bool has_narrow_weights = false;  // A norm's gamma and beta have 16 bits.
  Algorithm algorithm = Algorithm::kUnnamed;
  ExtentForm form = ExtentForm::kCount;
  int rank = 0;              // Of a broadcast, or of random numbers.
  int64_t source_count = 0;  // Of a broadcast.
  SortOptions sort = {};

  constexpr int64_t width() const { return ItemBytes(dtype); }
  constexpr int64_t count() const { return rows * columns; }
  constexpr int64_t bytes() const { return count() * width(); }
};

// In bytes. A function works with the least, and is fastest with the most.
struct ScratchSize {
  int64_t least;
  int64_t most;
};

// Where a result may lie. "In place" is at a source's start, and no larger than that source.
enum class Overlap : uint8_t {
  kAnywhere,
  kInPlace,
  kInPlaceWorks,  // The reference forbids it, but each element is read before it is overwritten.
  kApart,
};

// The values that a function takes.
struct Domain {
  double lowest;
  double highest;
  bool whole_numbers = false;
  // Outside these mathematics gives no result either, so no right one is lost.
  double defined_from = -std::numeric_limits<double>::infinity();
  double defined_to = std::numeric_limits<double>::infinity();
};

struct RowLimits {
  int64_t byte_multiple = 1;
  int64_t column_multiple = 1;
  int64_t most_columns = INT64_MAX;
};

// The first columns of a source's first rows.
struct Corner {
  int64_t rows = 0;
  int64_t columns = 0;
};

// What one call does beside computing its results, and what it needs to compute them.
struct Demands {
  int64_t scratch_bytes = 0;       // Of the scratch tensor, or else of free UB.
  int64_t most_scratch_bytes = 0;  // That it uses if they are there. Follows from fills_scratch.
  int64_t free_ub_bytes = 0;       // Even if it has a scratch tensor.
  int64_t result_bytes = 0;        // The room that it works in, from its first result's start.
  Corner written_source = {};
  bool fills_scratch =
      false;  // It works in as much as it is given, up to the helper's larger figure.
  bool shares_scratch = false;  // With its operands, if the caller likes.
  bool restores_source = false;
  bool destroys_indices = false;
  bool needs_tiling = false;
  bool scalar_waits = false;            // At its end, for the vector pipe.
  std::optional<Overlap> overlap = {};  // In place of the routine's.
  RowLimits rows = {};
  std::optional<Domain> domain = {};
};

struct RoutineRules {
  Routine routine;
  Overlap overlap = Overlap::kAnywhere;
  // What the size helper gives, which is nothing where it leaves its results unassigned. Null
  // where the vendor's figure is not known.
  std::optional<ScratchSize> (*size)(const Workload&) = nullptr;
  // `least` is that helper's smaller figure. Null for a function with no demands.
  Demands (*demands)(const Workload&, int64_t least) = nullptr;
  bool exists = true;
};

// Fill writes GM from a stretch of free UB.
struct GlobalFillRules {
  int64_t most_staged_bytes;
};

struct HighLevelRules {
  std::span<const RoutineRules> routines;
  GlobalFillRules fill;
  const HighLevelRules* otherwise = nullptr;  // For a routine that is not listed.

  constexpr RoutineRules Of(Routine routine) const {
    for (const RoutineRules& rules : routines) {
      if (rules.routine == routine) return rules;
    }
    return otherwise != nullptr ? otherwise->Of(routine) : RoutineRules{routine};
  }
};

}  // namespace asctwin::arch
