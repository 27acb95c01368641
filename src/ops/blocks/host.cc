// Each panel is read twice: once for its blocks' peaks, and once to round it.
#include "asctwin/numerics/math.h"
#include "asctwin/ops/cast.h"
#include "ops/blocks/mx_tiles.h"
#include "ops/blocks/problem.h"
#include "ops/common/scaling.h"
#include "ops/common/tile_scaler.h"
#include "ops/gelu_quant/peaks.h"
#include "tensor/traversal.h"

namespace asctwin {
namespace {

// One thread's part.
class PanelQuantizer {
 public:
  PanelQuantizer(const BlockQuantProblem& problem, const BlockGrid& grid)
      : grid_(grid),
        rule_(problem.rule),
        largest_(LargestValue(problem.y.dtype)),
        widen_(problem.x.dtype, Dtype::kF32, Rounding::kRint, Saturation::kOff),
        round_(problem.x.dtype, IsMx(rule_) ? ScaleFormula::kMultiply : ScaleFormula::kDivide,
               problem.y.dtype, problem.rounding),
        x_(problem.x),
        y_(problem.y),
        scales_(problem.scales) {
    std::ranges::fill(no_offsets_, kNoOffset);
    if (IsMx(rule_) && grid.block == kMxTileBlock && problem.rounding == Rounding::kRint) {
      mx_tile_ = MxTileKernelsFor(problem.x.dtype, problem.y.dtype);
    }
  }

  void Run(int64_t first_panel, int64_t end_panel) {
    const BlockGrid grid = grid_;  // A copy lets the compiler take its divisions out of the loop.
    scales_.Seek(grid.PanelAt(first_panel).first_scale);
    for (int64_t index = first_panel; index < end_panel; ++index) {
      const Panel panel = grid.PanelAt(index);
      if (grid_.BlocksAreColumns()) {
        RunColumns(panel);
      } else if (panel.depth > kTileElements) {
        RunLongBlock(panel);
      } else {
        RunTile(panel);
      }
    }
  }

 private:
  void RunTile(const Panel& panel) {
    const int64_t count = panel.blocks * panel.depth;
    const TileInput tile = Read(panel.start, count);
    if (mx_tile_.find_scales != nullptr && count == kTileElements && RunMxTile(panel, tile)) return;
    find_peaks_(Widened(tile, count), panel.blocks, panel.depth, peaks_);
    TurnPeaksIntoFactors(panel.blocks);
    for (int64_t block = 0; block < panel.blocks; ++block) {
      std::fill_n(floats_ + block * panel.depth, panel.depth, peaks_[block]);
    }
    Round(tile, panel.start, count, {BytesOf(floats_), -1});
  }

  bool RunMxTile(const Panel& panel, TileInput tile) {
    MxTileScales found;
    if (!mx_tile_.find_scales(tile, rule_, found)) return false;
    scales_.Scatter(BytesOf(found.codes), panel.blocks);
    Write(panel.start, kTileElements,
          [&](TileOutput out, int64_t) { mx_tile_.round(tile, found, out); });
    return true;
  }

  void RunLongBlock(const Panel& panel) {
    const auto for_each_tile = [&](const auto& fn) {
      for (int64_t done = 0; done < panel.depth; done += kTileElements) {
        const int64_t count = std::min(panel.depth - done, kTileElements);
        fn(Read(panel.start + done, count), panel.start + done, count);
      }
    };
    float peak = 0;
    for_each_tile([&](TileInput tile, int64_t, int64_t count) {
      find_peaks_(Widened(tile, count), 1, count, peaks_);
      peak = Max(peak, peaks_[0]);
    });
    peaks_[0] = peak;
    TurnPeaksIntoFactors(1);
    std::fill_n(floats_, kFloatsPerLine, peaks_[0]);
    for_each_tile([&](TileInput tile, int64_t at, int64_t count) {
      Round(tile, at, count, {BytesOf(floats_), 0});
    });
  }

  void RunColumns(const Panel& panel) {
    const int64_t width = panel.blocks;
    const int64_t end = panel.start + panel.depth * grid_.inner;
    std::fill_n(peaks_, width, 0.0F);
    for (int64_t at = panel.start; at < end; at += grid_.inner) {
      raise_peaks_(Widened(Read(at, width), width), Padded(width), peaks_);
    }
    TurnPeaksIntoFactors(width);
    for (int64_t at = panel.start; at < end; at += grid_.inner) {
      Round(Read(at, width), at, width, {BytesOf(peaks_), -1});
    }
  }

  // Writes the scales, and leaves in peaks_ what each block is multiplied or divided by.
  void TurnPeaksIntoFactors(int64_t blocks) {
    if (!IsMx(rule_)) {
      for (float& peak : std::span(peaks_, blocks)) {
        peak = rule_ == ScaleRule::kDivide ? Div(peak, largest_) : Canonical(peak * (1 / largest_));
      }
      return scales_.Scatter(BytesOf(peaks_), blocks);
    }
    const mx::Format format(largest_);
    uint8_t codes[kTileElements];
    for (int64_t i = 0; i < blocks; ++i) {
      codes[i] = static_cast<uint8_t>(mx::ScaleCode(peaks_[i], format, rule_));
      peaks_[i] = mx::Multiplier(codes[i], rule_);
    }
    scales_.Scatter(BytesOf(codes), blocks);
  }

  TileInput Read(int64_t at, int64_t count) {
    if (std::exchange(next_read_, at + count) != at) x_.Seek(at);
    return x_.Read(count);
  }

  template <class Fill>
  void Write(int64_t at, int64_t count, const Fill& fill) {
    if (std::exchange(next_written_, at + count) != at) y_.Seek(at);
    y_.Write(count, fill);
  }

  const float* Widened(TileInput tile, int64_t count) {
    widen_(tile, {reinterpret_cast<std::byte*>(floats_)}, Padded(count));
    return floats_;
  }

  void Round(TileInput tile, int64_t at, int64_t count, OperandTile factors) {
    Write(at, count, [&](TileOutput out, int64_t padded) {
      round_(tile, factors, {BytesOf(no_offsets_), 0}, out, padded);
    });
  }

  static const std::byte* BytesOf(const void* data) { return static_cast<const std::byte*>(data); }

  static constexpr int64_t kFloatsPerLine = kCacheLineBytes / sizeof(float);

  const BlockGrid grid_;
  const ScaleRule rule_;
  const float largest_;
  const TileConverter widen_;
  const TileScaler round_;
  const PeakKernel find_peaks_ = ActivePeakKernel();
  const ColumnPeakKernel raise_peaks_ = ActiveColumnPeakKernel();
  MxTileKernels mx_tile_;
  TileReader x_;
  TileWriter y_;
  Cursor scales_;
  int64_t next_read_ = 0;
  int64_t next_written_ = 0;
  alignas(kCacheLineBytes) float no_offsets_[kFloatsPerLine];
  alignas(kCacheLineBytes) float floats_[kTileElements + kTileGrain] = {};
  alignas(kCacheLineBytes) float peaks_[kTileElements] = {};
};

}  // namespace

void QuantizeBlocksOnHost(const BlockQuantProblem& problem) {
  const int64_t count = problem.x.Count();
  if (count == 0) {
    // An empty axis that is one block still has a scale, and no magnitude above 0.
    const float zero = 0;
    return Cast(BroadcastTo({&zero, Dtype::kF32, {}}, problem.scales.shape), problem.scales);
  }
  BlockGrid grid = problem.blocking.GridOf(problem.x.shape);
  grid.panel_blocks =
      grid.BlocksAreColumns() ? kTileElements : std::max<int64_t>(kTileElements / grid.block, 1);
  ShareQueue shares(grid.Panels(), 1, CeilDiv(count, grid.Panels()), Work::kLight);
  RunTeam(shares.threads(), [&](int, int) {
    PanelQuantizer quantizer(problem, grid);
    shares.Drain([&](int64_t begin, int64_t end) { quantizer.Run(begin, end); });
  });
}

}  // namespace asctwin
