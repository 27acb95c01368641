// Dynamic quantization of long rows, straight from x. A row is read once for its peak and once to
// be rounded, and few of its elements, if any, go through the exact GELU.
#pragma once

#include "ops/common/tile_scaler.h"
#include "ops/gelu_quant/peaks.h"
#include "ops/gelu_quant/tile_rounder.h"
#include "tensor/tile_stream.h"

namespace asctwin {

// One thread's part.
class DirectRowQuantizer {
 public:
  static bool Suits(const GeluQuantStages& stages);

  DirectRowQuantizer(const GeluQuantStages& stages, const View& out_scale);

  // Returns the row that it stopped at, which is before `end_row` if shortcuts do not pay there.
  int64_t Run(int64_t first_row, int64_t end_row);

 private:
  template <class Fn>
  void ScanRow(const Fn& fn);
  std::optional<float> FindPeak();
  std::optional<float> PeakFromExtremes();
  std::optional<float> PeakFromEstimates();
  float ExactPeak(TileInput in, OperandTile scales, int64_t count) const;
  float WriteScale(float peak);
  void RoundRow(float scale);
  float RoundRowAndScanNext(float scale);

  const GeluQuantStages& stages_;
  const int64_t length_;
  const Dtype from_;
  const bool has_one_scale_;
  const bool row_stays_cached_;
  const ExtremesKernel widen_extremes_;
  const RoundAndScanKernel round_and_scan_;  // Only without a GELU, and to int8.
  const PeakKernel find_peaks_ = ActivePeakKernel();
  const ActivationKernel activate_f32_;
  const RowDivider divider_;
  GeluTileRounder rounder_;
  float tail_peak_ = 0;  // Of what ScanRow() left out.
  TileReader scanned_x_;
  TileReader scanned_scales_;
  TileReader x_;
  TileReader scales_;
  TileWriter y_;
  Cursor out_scale_;
};

}  // namespace asctwin
