#include "asctwin/base/float_mode.h"
#include "asctwin/ops/cast.h"
#include "ops/gelu_quant/batched_rows.h"
#include "ops/gelu_quant/direct_rows.h"
#include "ops/gelu_quant/tile_rounder.h"
#include "tensor/traversal.h"

namespace asctwin {
namespace {

void QuantizeStatically(const GeluQuantStages& stages) {
  const GeluQuantProblem& problem = stages.problem;
  const TileConverter round(Dtype::kF32, problem.y.dtype, problem.rounding, Saturation::kOn);
  const ScopedFloatMode float_mode;
  const auto window =
      EstimateWindow::For(*problem.form, 1, stages.largest_scale, stages.largest_offset);
  const auto kernel = [&, rounder = GeluTileRounder(stages)](TileInput in, OperandTile scales,
                                                             OperandTile offsets, TileOutput tile,
                                                             int64_t count) mutable {
    rounder.Round(in, scales, offsets, window, tile, count, round);
  };
  ForEachTile(Work::kHeavy, kernel, problem.y, problem.x, stages.scale.view(),
              stages.offset.view());
}

// Where shortcuts do not pay for a row, the next few rows do not try them.
void QuantizeLongRows(const GeluQuantStages& stages, const View& out_scale, ShareQueue& shares) {
  constexpr int64_t kMostRowsOfRest = 16;
  DirectRowQuantizer direct(stages, out_scale);
  std::unique_ptr<BatchedRowQuantizer> batched;
  int64_t rest = 1;
  shares.Drain([&](int64_t row, int64_t end) {
    while (row < end) {
      const int64_t stop = direct.Run(row, end);
      if (stop == end) return;
      rest = stop - row > kMostRowsOfRest ? 1 : std::min(2 * rest, kMostRowsOfRest);
      row = std::min(stop + rest, end);
      if (!batched) batched = std::make_unique<BatchedRowQuantizer>(stages, out_scale);
      batched->Run(stop, row);
    }
  });
}

// A row without elements has no magnitude above 0.
void ZeroScales(const View& out_scale) {
  const float zero = 0;
  Cast(BroadcastTo({&zero, Dtype::kF32, {}}, out_scale.shape), out_scale);
}

}  // namespace

void GeluQuantOnHost(const GeluQuantProblem& problem, const Platform& platform) {
  const GeluQuantStages stages(problem, platform);
  if (!problem.out_scale) return QuantizeStatically(stages);
  const View& out_scale = *problem.out_scale;
  if (problem.x.Count() == 0) return ZeroScales(out_scale);

  const int64_t length = problem.x.shape.back();
  ShareQueue shares(out_scale.Count(), length < kTileElements ? kTileGrain : 1, length,
                    problem.form ? Work::kHeavy : Work::kLight);
  RunTeam(shares.threads(), [&](int, int) {
    if (DirectRowQuantizer::Suits(stages)) return QuantizeLongRows(stages, out_scale, shares);
    BatchedRowQuantizer quantizer(stages, out_scale);
    shares.Drain([&](int64_t begin, int64_t end) { quantizer.Run(begin, end); });
  });
}

}  // namespace asctwin
