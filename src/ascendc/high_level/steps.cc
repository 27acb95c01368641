// The steps are those of each function's usual formula. The vendor's own sequences are not
// published, so the number of terms of a polynomial is an estimate.
#include "ascendc/high_level/steps.h"

#include <algorithm>
#include <array>
#include <bit>

#include "asctwin/base/arithmetic.h"
#include "asctwin/device/trace.h"
#include "device/vector/walk.h"

namespace asctwin::vec {
namespace recipes {
namespace {

using enum Opcode;
using R = Routine;

// What one instruction covers.
enum class Over : uint8_t {
  kElements,
  kRows,         // One register for each row.
  kStatistics,   // One lane for each row.
  kFoldedRows,   // As kRows, but a reduction down the columns has no such step.
  kMergeRounds,  // The elements, in each round of four-way merges of runs of 32.
  kDigits,       // The elements, for each of their bytes.
};
using enum Over;

struct Step {
  Opcode opcode = kMove;
  int times = 0;
  Over over = kElements;
};

enum class Lanes : uint8_t {
  kFloat,    // Floats are widened after their load, and narrowed before their store.
  kOwn,      // Loads and stores, with no change of type.
  kRecords,  // Each instruction reads and writes 8-byte records in UB.
};
using enum Lanes;

struct Recipe {
  Routine routine;
  Lanes lanes;
  Step steps[9];
};

constexpr Step kRowSum = {kReduceSum, 1, kRows};
constexpr Step kRowMaximum = {kReduceExtreme, 1, kRows};
constexpr Step kRootOfEachRow = {kSqrt, 1, kStatistics};
constexpr Step kInverseOfEachRow = {kDiv, 1, kStatistics};

constexpr Recipe kRecipes[] = {
    {R::kAcos,
     kFloat,
     {{kSign, 1}, {kMul, 3}, {kMulAdd, 8}, {kSqrt, 1}, {kAdd, 3}, {kCompare, 2}, {kSelect, 2}}},
    {R::kAcosh, kFloat, {{kMulAdd, 1}, {kSqrt, 1}, {kAdd, 1}, {kLog, 1}}},
    {R::kAsin,
     kFloat,
     {{kSign, 1}, {kMul, 3}, {kMulAdd, 8}, {kSqrt, 1}, {kAdd, 2}, {kCompare, 2}, {kSelect, 2}}},
    {R::kAsinh,
     kFloat,
     {{kSign, 2}, {kMulAdd, 1}, {kSqrt, 1}, {kAdd, 1}, {kLog, 1}, {kCompare, 1}, {kSelect, 1}}},
    {R::kAtan,
     kFloat,
     {{kSign, 2}, {kDiv, 1}, {kMul, 2}, {kMulAdd, 8}, {kAdd, 1}, {kCompare, 2}, {kSelect, 3}}},
    {R::kAtanh, kFloat, {{kAdd, 2}, {kDiv, 1}, {kLog, 1}, {kMul, 1}}},
    {R::kAxpy, kFloat, {{kMul, 1}, {kAdd, 1}}},
    {R::kBitwise, kOwn, {{kLogic, 1}}},
    {R::kCeil, kOwn, {{kCast, 1}}},
    {R::kClamp, kOwn, {{kExtreme, 2}}},
    {R::kClampMax, kOwn, {{kExtreme, 1}}},
    {R::kClampMin, kOwn, {{kExtreme, 1}}},
    {R::kCos, kFloat, {{kMul, 3}, {kCast, 2}, {kMulAdd, 10}, {kAdd, 2}}},
    {R::kCosh, kFloat, {{kExp, 1}, {kDiv, 1}, {kAdd, 1}, {kMul, 1}}},
    {R::kDigamma,
     kFloat,
     {{kAdd, 20}, {kDiv, 12}, {kLog, 1}, {kMulAdd, 16}, {kMul, 4}, {kCompare, 3}, {kSelect, 3}}},
    {R::kErf, kFloat, {{kExtreme, 2}, {kMul, 2}, {kMulAdd, 10}, {kDiv, 1}}},
    {R::kErfc,
     kFloat,
     {{kSign, 1},
      {kExtreme, 1},
      {kMul, 3},
      {kMulAdd, 14},
      {kDiv, 1},
      {kExp, 1},
      {kCompare, 1},
      {kSelect, 1}}},
    {R::kExp, kFloat, {{kExp, 1}}},
    {R::kFasterGelu, kFloat, {{kMul, 1}, {kExp, 1}, {kAdd, 1}, {kDiv, 1}}},
    {R::kFasterGeluV2, kFloat, {{kSign, 2}, {kExtreme, 1}, {kAdd, 2}, {kMul, 3}, {kMulAdd, 1}}},
    {R::kFloor, kOwn, {{kCast, 1}}},
    {R::kFma, kOwn, {{kMulAdd, 1}}},
    {R::kFmod, kFloat, {{kDiv, 1}, {kCast, 1}, {kMulAdd, 1}, {kCompare, 2}, {kSelect, 2}}},
    {R::kFrac, kOwn, {{kCast, 1}, {kAdd, 1}}},
    {R::kGeGLU, kFloat, {{kMul, 4}, {kMulAdd, 1}, {kExp, 1}, {kAdd, 1}, {kDiv, 1}}},
    {R::kGelu, kFloat, {{kMul, 3}, {kMulAdd, 1}, {kExp, 1}, {kAdd, 1}, {kDiv, 1}}},
    {R::kHypot,
     kFloat,
     {{kSign, 2}, {kExtreme, 2}, {kDiv, 1}, {kMulAdd, 1}, {kSqrt, 1}, {kMul, 1}}},
    {R::kIsFinite, kOwn, {{kSign, 1}, {kCompare, 1}, {kSelect, 1}}},
    {R::kIsInf, kOwn, {{kSign, 1}, {kCompare, 1}, {kSelect, 1}}},
    {R::kIsNan, kOwn, {{kCompare, 1}, {kSelect, 1}}},
    {R::kLgamma,
     kFloat,
     {{kSign, 2},
      {kAdd, 12},
      {kMul, 10},
      {kLog, 3},
      {kDiv, 1},
      {kMulAdd, 14},
      {kCompare, 3},
      {kSelect, 3}}},
    {R::kLog, kOwn, {{kLog, 1}}},
    {R::kLog10, kOwn, {{kLog, 1}, {kMul, 1}}},
    {R::kLog2, kFloat, {{kLog, 1}, {kMul, 1}}},
    {R::kLogical, kOwn, {{kCompare, 2}, {kMask, 1}, {kSelect, 1}}},
    {R::kPower,
     kFloat,
     {{kSign, 2}, {kLog, 1}, {kMul, 1}, {kExp, 1}, {kCast, 1}, {kCompare, 4}, {kSelect, 4}}},
    {R::kReGlu, kFloat, {{kExtreme, 1}, {kMul, 1}}},
    {R::kRint, kOwn, {{kCast, 1}}},
    {R::kRound, kOwn, {{kCast, 1}}},
    {R::kSigmoid, kOwn, {{kSign, 1}, {kExp, 1}, {kAdd, 1}, {kDiv, 1}}},
    {R::kSign, kOwn, {{kCompare, 2}, {kSelect, 2}}},
    {R::kSilu, kOwn, {{kSign, 1}, {kExp, 1}, {kAdd, 1}, {kDiv, 1}}},
    {R::kSin, kFloat, {{kMul, 3}, {kCast, 2}, {kMulAdd, 10}, {kAdd, 1}}},
    {R::kSinCos, kFloat, {{kMul, 4}, {kCast, 2}, {kMulAdd, 14}, {kCompare, 2}, {kSelect, 4}}},
    {R::kSinh, kFloat, {{kExp, 1}, {kDiv, 1}, {kAdd, 1}, {kMul, 1}}},
    {R::kSwiGLU, kFloat, {{kMul, 2}, {kExp, 1}, {kAdd, 1}, {kDiv, 1}}},
    {R::kSwish, kOwn, {{kMul, 1}, {kExp, 1}, {kAdd, 1}, {kDiv, 1}}},
    {R::kTan, kFloat, {{kMul, 4}, {kCast, 1}, {kMulAdd, 9}, {kAdd, 2}, {kDiv, 1}}},
    {R::kTanh, kFloat, {{kExtreme, 2}, {kMul, 1}, {kExp, 1}, {kAdd, 2}, {kDiv, 1}}},
    {R::kTrunc, kOwn, {{kCast, 1}}},
    {R::kWhere, kOwn, {{kCompare, 1}, {kSelect, 1}}},
    {R::kXor, kOwn, {{kLogic, 1}}},

    {R::kAdjustSoftMaxRes, kOwn, {{kCompare, 1, kRows}, {kSelect, 1}}},
    {R::kLogSoftMax,
     kFloat,
     {{kExtreme, 1}, kRowMaximum, {kAdd, 2}, {kExp, 1}, kRowSum, {kDiv, 1}, {kLog, 1}, {kMul, 1}}},
    {R::kSimpleSoftMax, kFloat, {{kAdd, 1}, {kExp, 1}, {kDiv, 1}}},
    {R::kSoftMax,
     kFloat,
     {{kExtreme, 1}, kRowMaximum, {kAdd, 1}, {kExp, 1}, {kAdd, 1}, kRowSum, {kDiv, 1}}},
    {R::kSoftmaxFlash,
     kFloat,
     {{kExtreme, 1},
      kRowMaximum,
      {kAdd, 2},
      {kExp, 1},
      kRowSum,
      {kExp, 1, kRows},
      {kMulAdd, 1, kRows},
      {kDiv, 1}}},
    {R::kSoftmaxFlashV2,
     kFloat,
     {{kExtreme, 1},
      kRowMaximum,
      {kAdd, 2},
      {kExp, 1},
      kRowSum,
      {kExp, 1, kRows},
      {kMulAdd, 1, kRows}}},
    {R::kSoftmaxFlashV3,
     kFloat,
     {{kAdd, 2},
      kRowSum,
      {kExtreme, 1},
      kRowMaximum,
      {kAdd, 2},
      {kExp, 1},
      kRowSum,
      {kExp, 1, kRows},
      {kMulAdd, 4, kRows}}},
    {R::kSoftmaxGrad, kFloat, {{kMulAdd, 1}, kRowSum, {kAdd, 1}, {kMul, 1}}},
    {R::kSoftmaxGradFront, kFloat, {{kMulAdd, 1}, kRowSum}},

    {R::kBatchNorm,
     kFloat,
     {{kMulAdd, 2}, {kAdd, 1}, {kMul, 1}, {kSqrt, 1, kRows}, {kDiv, 1}, {kMulAdd, 1}}},
    {R::kDeepNorm,
     kFloat,
     {{kMulAdd, 2},
      kRowSum,
      {kAdd, 1},
      {kMulAdd, 1},
      kRowSum,
      kRootOfEachRow,
      kInverseOfEachRow,
      {kMul, 1},
      {kMulAdd, 1}}},
    {R::kGroupNorm,
     kFloat,
     {{kMulAdd, 1},
      kRowSum,
      {kAdd, 1},
      {kMulAdd, 1},
      kRowSum,
      kRootOfEachRow,
      kInverseOfEachRow,
      {kMul, 1},
      {kMulAdd, 1}}},
    {R::kLayerNorm,
     kFloat,
     {{kMulAdd, 1},
      kRowSum,
      {kAdd, 1},
      {kMulAdd, 1},
      kRowSum,
      kRootOfEachRow,
      kInverseOfEachRow,
      {kMul, 1},
      {kMulAdd, 1}}},
    {R::kLayerNormGrad,
     kFloat,
     {kRootOfEachRow,
      kInverseOfEachRow,
      {kAdd, 4},
      {kMul, 3},
      {kMulAdd, 2},
      {kReduceSum, 3, kRows}}},
    {R::kLayerNormGradBeta, kFloat, {{kAdd, 1}, {kMulAdd, 1}}},
    {R::kLayerNormOfRows,
     kFloat,
     {{kMulAdd, 1},
      kRowSum,
      {kAdd, 1},
      {kMulAdd, 1},
      kRowSum,
      kRootOfEachRow,
      kInverseOfEachRow,
      {kMul, 1},
      {kMulAdd, 1}}},
    {R::kNormalize,
     kFloat,
     {kRootOfEachRow, kInverseOfEachRow, {kAdd, 1}, {kMul, 1}, {kMulAdd, 1}}},
    {R::kRmsNorm, kFloat, {{kMulAdd, 1}, kRowSum, kRootOfEachRow, kInverseOfEachRow, {kMul, 2}}},
    {R::kWelfordFinalize,
     kFloat,
     {{kMulAdd, 1}, kRowSum, {kAdd, 1}, {kMul, 1}, {kMulAdd, 2}, kRowSum}},
    {R::kWelfordUpdate, kFloat, {{kAdd, 2}, {kMulAdd, 2}}},

    {R::kCumSum, kFloat, {{kAdd, 1}}},
    {R::kMean, kFloat, {{kAdd, 1}, kRowSum, {kMul, 1, kStatistics}}},
    {R::kReduceAll, kOwn, {{kExtreme, 1}, {kReduceExtreme, 1, kFoldedRows}}},
    {R::kReduceAny, kOwn, {{kExtreme, 1}, {kReduceExtreme, 1, kFoldedRows}}},
    {R::kReduceMax, kOwn, {{kExtreme, 1}, {kReduceExtreme, 1, kFoldedRows}}},
    {R::kReduceMean, kOwn, {{kAdd, 1}, {kReduceSum, 1, kFoldedRows}, {kMul, 1, kStatistics}}},
    {R::kReduceMin, kOwn, {{kExtreme, 1}, {kReduceExtreme, 1, kFoldedRows}}},
    {R::kReduceProd, kOwn, {{kMul, 1}, {kInterleave, 6, kFoldedRows}, {kMul, 6, kFoldedRows}}},
    {R::kReduceSum, kOwn, {{kAdd, 1}, {kReduceSum, 1, kFoldedRows}}},
    {R::kSum, kOwn, {{kAdd, 1}, kRowSum}},

    {R::kExtract, kOwn, {{kInterleave, 1}}},
    {R::kFullSort, kRecords, {{kSort, 1}, {kMergeSort, 1, kMergeRounds}}},
    {R::kMergeSort, kRecords, {{kSort, 1}, {kMergeSort, 1, kMergeRounds}, {kInterleave, 1}}},
    {R::kMergeTopK, kRecords, {{kSort, 1}, {kMergeSort, 1, kMergeRounds}, {kInterleave, 1, kRows}}},
    {R::kMrgSort, kRecords, {{kMergeSort, 1}}},
    {R::kRadixSort,
     kOwn,
     {{kShift, 1, kDigits},
      {kHistogram, 1, kDigits},
      {kGather, 1, kDigits},
      {kScatter, 2, kDigits}}},
    {R::kRadixTopK,
     kOwn,
     {{kShift, 1, kDigits}, {kHistogram, 1, kDigits}, {kCompare, 1}, {kSqueeze, 2}}},
    {R::kSort32, kRecords, {{kSort, 1}}},

    {R::kAntiQuantize, kFloat, {{kAdd, 1}, {kMul, 1}}},
    {R::kAscendQuant, kFloat, {{kMul, 1}, {kAdd, 1}}},
    {R::kDequantize, kFloat, {{kMul, 1}}},
    {R::kDropOut, kOwn, {{kCompare, 1}, {kMul, 1}, {kSelect, 1}}},
    {R::kQuantize, kFloat, {{kMul, 1}, {kAdd, 1}}},
    {R::kSelect, kOwn, {{kCompare, 1}, {kSelect, 1}}},

    {R::kPad, kOwn, {{kSelect, 1}}},
    {R::kPermuteAxes, kOwn, {{kGather, 1}}},
    {R::kPhilox, kOwn, {{kMul, 7}, {kLogic, 7}, {kInterleave, 1}}},
    {R::kTransData, kOwn, {{kTranspose, 1}}},
    {R::kTranspose, kOwn, {{kGather, 1}}},
};

constexpr auto kByRoutine = [] {
  std::array<const Recipe*, arch::kRoutineCount> index = {};
  for (const Recipe& recipe : kRecipes) index[static_cast<int>(recipe.routine)] = &recipe;
  return index;
}();

InstructionOperand Describe(const Stretch& operand) {
  if (operand.count == 0) return {};
  return InUb(operand.start, operand.dtype, CeilDiv(operand.count * Bits(operand.dtype), 8));
}

class Emitter {
 public:
  Emitter(device::Core& core, const Call& call, Lanes lanes)
      : core_(core),
        call_(call),
        lanes_(lanes),
        dtype_(lanes == kFloat && IsFloat(call.workload.dtype) ? Dtype::kF32 : call.workload.dtype),
        lane_bytes_(lanes == kRecords ? 8 : ItemBytes(dtype_)) {}

  void Load(const Stretch& source) const {
    if (source.count == 0 || lanes_ == kRecords) return;
    device::Instruction load = Covering(kLoad, source);
    load.sources[0] = Describe(source);
    device::TraceInstruction(core_, load);
    Convert(source);
  }

  void Store(const Stretch& result) const {
    if (result.count == 0 || lanes_ == kRecords) return;
    Convert(result);
    device::Instruction store = Covering(kStore, result);
    store.result = Describe(result);
    device::TraceInstruction(core_, store);
  }

  void Take(const Step& step) const {
    device::Instruction instruction = Covering(step.opcode, step.over);
    if (lanes_ == kRecords) {
      instruction.result = Describe(call_.results[0]);
      std::ranges::transform(call_.sources, instruction.sources.begin(), Describe);
    }
    for (int i = 0; i < step.times * Rounds(step.over); ++i) {
      device::TraceInstruction(core_, instruction);
    }
  }

 private:
  void Convert(const Stretch& operand) const {
    if (lanes_ != kFloat || operand.dtype == dtype_) return;
    device::TraceInstruction(core_, Covering(kCast, operand));
  }

  int Rounds(Over over) const {
    const Workload& work = call_.workload;
    if (over == kDigits) return ItemBytes(work.dtype);
    if (over == kFoldedRows) return work.along_rows ? 1 : 0;
    if (over != kMergeRounds) return 1;
    const auto runs = static_cast<uint64_t>(CeilDiv(work.columns, 32));
    return static_cast<int>(std::bit_width(runs - 1) + 1) / 2;
  }

  device::Instruction Covering(Opcode opcode, int64_t rows, int64_t columns) const {
    return {.opcode = opcode,
            .dtype = dtype_,
            .repeats = rows * CeilDiv(columns * lane_bytes_, kVectorRegisterBytes),
            .active_lane_bytes = rows * columns * lane_bytes_};
  }

  device::Instruction Covering(Opcode opcode, Over over) const {
    const Workload& work = call_.workload;
    if (over == kStatistics) return Covering(opcode, 1, work.rows);
    const bool one_register = over == kRows || over == kFoldedRows;
    const int64_t lanes = kVectorRegisterBytes / lane_bytes_;
    return Covering(opcode, work.rows, one_register ? std::min(work.columns, lanes) : work.columns);
  }

  // An operand as large as the whole matrix goes row by row.
  device::Instruction Covering(Opcode opcode, const Stretch& operand) const {
    return operand.count == call_.workload.count() ? Covering(opcode, kElements)
                                                   : Covering(opcode, 1, operand.count);
  }

  device::Core& core_;
  const Call& call_;
  Lanes lanes_;
  Dtype dtype_;
  int64_t lane_bytes_;
};

}  // namespace
}  // namespace recipes

bool HasSteps(Routine routine) { return recipes::kByRoutine[static_cast<int>(routine)] != nullptr; }

void TraceSteps(device::Core& core, const Call& call) {
  const recipes::Recipe& recipe = *recipes::kByRoutine[static_cast<int>(call.routine)];
  const recipes::Emitter emitter(core, call, recipe.lanes);
  for (const Stretch& source : call.sources) emitter.Load(source);
  for (const Stretch& weights : call.weights) emitter.Load(weights);
  for (const recipes::Step& step : recipe.steps) emitter.Take(step);
  for (const Stretch& result : call.results) emitter.Store(result);
}

}  // namespace asctwin::vec
