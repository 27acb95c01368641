// Where the Ascend 910B's high-level functions differ from the 950's. It has no registers, so they
// keep each step's results in their scratch.
#include "arch/common_demands.h"
#include "arch/scratch_formulas.h"
#include "asctwin/arch/ascend910b.h"
#include "asctwin/arch/ascend950.h"

namespace asctwin::arch::ascend910b {
namespace {

using namespace demands;
using scratch::Exactly, scratch::IsWide, scratch::kBlock, scratch::kRegister, scratch::Size,
    scratch::Temporaries;

// The sizes that are the 910B's own.

constexpr Size Plus(int64_t bytes, const Size& size) {
  return ScratchSize{bytes + size->least, bytes + size->most};
}

constexpr Size PowerSize(const Workload& call) {
  if (!IsWide(call))
    return ScratchSize{2048, 14 * std::max<int64_t>(call.bytes(), 128) + kRegister};
  const int64_t copies = (IsInteger(call.dtype) ? 6 : 4) + (call.has_scalar ? 1 : 0);
  return Plus(IsInteger(call.dtype) ? 0 : kRegister, scratch::Times(copies, call.bytes()));
}

constexpr Size SoftMaxSize(const Workload& call) {
  const int64_t per_row = 4 * (call.columns + kBlock / call.width() + 64);
  return ScratchSize{per_row, call.rows * per_row};
}

constexpr Size WelfordUpdateSize(const Workload& call) {
  const int64_t least = (!IsWide(call) ? 3 : call.reuses_source ? 1 : 2) * kRegister;
  return ScratchSize{least, least * CeilDiv(call.count(), 64)};
}

constexpr Size WelfordFinalizeSize(const Workload& call) {
  return ScratchSize{1024, call.columns <= 64 ? 1024 : 512 + 8 * call.columns};
}

constexpr Size NormalizeSize(const Workload& call) {
  const int64_t padded = RoundUp(call.columns, kBlock / call.width());
  return ScratchSize{
      std::max(RoundUp(4 * call.rows, kBlock), (call.has_narrow_weights ? 16 : 8) * padded),
      8 * padded * (1 + RoundUp(call.rows, 8))};
}

constexpr Size LayerNormOfRowsSize(const Workload& call) {
  return Plus(RoundUp(4 * call.rows, kBlock), NormalizeSize(call));
}

constexpr Size MergeTopKSize(const Workload& call) {
  const Size shared = scratch::MergeTopK(call);
  if (!call.sort.small) return shared;
  return Plus(64 + (call.sort.descending ? 0 : 4 * call.count()), shared);
}

// Bytes go by way of half.
constexpr Size BroadcastSize(const Workload& call) {
  const bool has_bytes = call.width() == 1;
  const int64_t widened =
      has_bytes ? 2 * (RoundUp(call.source_count, 16) + RoundUp(call.count(), 16)) : 0;
  if (call.source_count == call.count() || call.source_count == 1) {
    return Exactly(has_bytes ? widened + kBlock : 0);
  }
  if (!call.along_rows) return Exactly(widened + kBlock);
  const int64_t width = has_bytes ? 2 : call.width();
  const int64_t per_block = kBlock / width;
  const int64_t padded = call.columns % per_block == 0 ? 0 : RoundUp(call.columns, per_block);
  return ScratchSize{widened + kBlock * (per_block + padded),
                     widened + kBlock * RoundUp(call.rows, 8) + call.rows * width * padded};
}

// What the functions do and need.

constexpr Demands NoDemands(const Workload&, int64_t) { return {}; }

// Those demands, and all the scratch that it can use.
template <Demands (*kOthers)(const Workload&, int64_t) = NoDemands>
constexpr Demands Working(const Workload& call, int64_t least) {
  Demands demands = kOthers(call, least);
  demands.scratch_bytes = least;
  demands.fills_scratch = true;
  return demands;
}

// A source of floats that is given up stands in for a part of the scratch.
template <Demands (*kOthers)(const Workload&, int64_t) = NoDemands>
constexpr Demands WorkingInSource(const Workload& call, int64_t least) {
  Demands demands = Working<kOthers>(call, least);
  if (call.reuses_source && IsWide(call)) demands.written_source = {call.rows, call.columns};
  return demands;
}

constexpr Demands SineDomain(const Workload&, int64_t) {
  return {.domain = Domain{-kLargestHalf, kLargestHalf}};
}

// A float needs only one instruction.
constexpr Demands RoundToWhole(const Workload& call, int64_t least) {
  return IsWide(call) ? Demands() : Working(call, least);
}

// With a count it adds in a register of its own, and the scalar pipe writes the result.
constexpr Demands BasicReduceSum(const Workload& call, int64_t) {
  if (call.form == ExtentForm::kCount) return {.scalar_waits = call.count() > 0};
  return {.scratch_bytes = CeilDiv(call.bytes(), kRegister) * call.width(), .shares_scratch = true};
}

// Each round keeps a value and an index for each repeat of the one before.
constexpr Demands BasicReduceExtreme(const Workload& call, int64_t) {
  const auto pairs_of = [&](int64_t bytes) { return 2 * CeilDiv(bytes, kRegister) * call.width(); };
  int64_t round = pairs_of(call.bytes());
  int64_t bytes = round;
  for (int later = 0; call.gives_index && later < 2 && round > 2 * call.width(); ++later) {
    round = pairs_of(round);
    bytes = RoundUp(bytes, kBlock) + round;
  }
  return {.scratch_bytes = bytes, .shares_scratch = true};
}

constexpr Demands Broadcast(const Workload& call, int64_t least) {
  if (call.source_count == call.count() || call.source_count == 1) return Working(call, least);
  return call.along_rows ? Working(call, least) : Working<TakesBlocks>(call, least);
}

constexpr Demands MergeTopK(const Workload& call, int64_t least) {
  return {.scratch_bytes = least, .needs_tiling = true, .rows = TopKRows(call, 4096)};
}

using enum Routine;
using enum Overlap;

constexpr RoutineRules kRoutines[] = {
    {kAcos, kInPlaceWorks, Temporaries<2, 6>, Working<ArcSine>},
    {kAcosh, kInPlaceWorks, scratch::Acosh, Working<Acosh>},
    {kAtan, kInPlaceWorks, Temporaries<5, 12>, Working},
    {kCeil, kInPlaceWorks, Temporaries<1, 2>, RoundToWhole},
    {kCos, kInPlaceWorks, Temporaries<3, 8, 2>, WorkingInSource<SineDomain>},
    {kErf, kInPlaceWorks, Temporaries<3, 8>, Working},
    {kErfc, kInPlaceWorks, Temporaries<7, 16>, Working},
    {kExp, kInPlaceWorks, scratch::Exp, WorkingInSource},
    {kFloor, kInPlaceWorks, Temporaries<0, 2>, RoundToWhole},
    {kFmod, kInPlaceWorks, Temporaries<1, 8>, Working},
    {kGelu, kInPlace, scratch::Gelu, Working},
    {kLog2, kInPlaceWorks, scratch::Log2, Working},
    {kPower, kInPlaceWorks, PowerSize, Working},
    {kRound, kInPlace, Temporaries<0, 1>, RoundToWhole},
    {kSigmoid, kInPlaceWorks, Temporaries<1, 1>, Working},
    {kSign, kInPlaceWorks, Temporaries<3, 3>, Working},
    {kSin, kInPlaceWorks, Temporaries<3, 8, 2>, WorkingInSource<SineDomain>},
    {kSwiGLU, kInPlaceWorks, Temporaries<0, 6>, Working},
    {kTanh, kInPlaceWorks, Temporaries<1, 4>, Working},
    {kTrunc, kInPlace, Temporaries<1, 2>, RoundToWhole},
    {kXor, kInPlaceWorks, Temporaries<1, 1>, Working},

    {kSoftMax, kInPlace, SoftMaxSize, Working<TakesBlocks>},
    {kLayerNorm, kInPlace, scratch::LayerNorm, WorkingInSource},
    {kLayerNormOfRows, kInPlaceWorks, LayerNormOfRowsSize, Working},
    {kNormalize, kInPlaceWorks, NormalizeSize, Working},
    {kWelfordFinalize, kInPlaceWorks, WelfordFinalizeSize, Working<TakesBlocks>},
    {kWelfordUpdate, kInPlaceWorks, WelfordUpdateSize, WorkingInSource<WelfordUpdate>},

    {kBasicReduceExtreme, kAnywhere, nullptr, BasicReduceExtreme},
    {kBasicReduceSum, kAnywhere, nullptr, BasicReduceSum},
    {kMergeTopK, kApart, MergeTopKSize, MergeTopK},
    {.routine = kRadixTopK, .exists = false},
    {kBroadcast, kInPlaceWorks, BroadcastSize, Broadcast},
};

}  // namespace

constinit const HighLevelRules kHighLevel = {.routines = kRoutines,
                                             .fill = {.most_staged_bytes = 255 * kRegister},
                                             .otherwise = &ascend950::kHighLevel};

}  // namespace asctwin::arch::ascend910b
