// Dynamic quantization of any rows. It keeps the exact activations of a batch of rows between
// finding their peaks and rounding them.
#pragma once

#include <memory>

#include "asctwin/numerics/math.h"
#include "ops/gelu_quant/peaks.h"
#include "ops/gelu_quant/stages.h"
#include "tensor/tile_stream.h"

namespace asctwin {

// One thread's part.
class BatchedRowQuantizer {
 public:
  BatchedRowQuantizer(const GeluQuantStages& stages, const View& out_scale)
      : stages_(stages),
        divider_(Dtype::kF32, stages.problem),
        length_(stages.problem.x.shape.back()),
        x_(stages.problem.x),
        scales_(stages.scale.view()),
        offsets_(stages.offset.view()),
        y_(stages.problem.y),
        out_scale_(out_scale) {
    if (length_ > kBatchElements) {
      long_row_ = std::make_unique_for_overwrite<Line[]>(
          CeilDiv(std::min(length_, kMaxKeptElements), kTileGrain) + 2);
      values_ = long_row_[0].values;
    }
  }

  void Run(int64_t first_row, int64_t end_row) {
    SeekInputs(first_row * length_);
    y_.Seek(first_row * length_);
    out_scale_.Seek(first_row);
    if (length_ <= kMaxKeptElements) return RunBatches(end_row - first_row);
    for (int64_t row = first_row; row < end_row; ++row) RunHugeRow(row);
  }

 private:
  static constexpr int64_t kBatchElements = 4096;
  static constexpr int64_t kBatchRows = 512;
  static constexpr int64_t kMaxKeptElements = 1 << 20;

  struct alignas(kCacheLineBytes) Line {
    float values[kTileGrain];
  };

  // Each tile that is rounded makes room for one of the next batch, so memory is never left idle.
  void RunBatches(int64_t rows_left) {
    const int64_t batch = std::clamp<int64_t>(kBatchElements / length_, 1, kBatchRows);
    Activate(0, std::min(batch, rows_left) * length_);
    while (rows_left > 0) {
      const int64_t rows = std::min(batch, rows_left);
      rows_left -= rows;
      find_peaks_(values_, rows, length_, row_scales_);
      TurnPeaksIntoScales(rows);
      RoundAndActivate(rows, length_, std::min(batch, rows_left) * length_);
    }
  }

  // Activates the row twice rather than keep it.
  void RunHugeRow(int64_t row) {
    const auto for_each_part = [&](const auto& fn) {
      SeekInputs(row * length_);
      for (int64_t left = length_; left > 0; left -= kMaxKeptElements) {
        const int64_t count = std::min(left, kMaxKeptElements);
        Activate(0, count);
        fn(count);
      }
    };
    float peak = 0;
    for_each_part([&](int64_t count) {
      find_peaks_(values_, 1, count, row_scales_);
      peak = Max(peak, row_scales_[0]);
    });
    row_scales_[0] = peak;
    TurnPeaksIntoScales(1);
    for_each_part([&](int64_t count) { RoundAndActivate(1, count, 0); });
  }

  void SeekInputs(int64_t index) {
    for (TileReader* reader : {&x_, &scales_, &offsets_}) reader->Seek(index);
  }

  std::byte* ValuesAt(int64_t index) { return reinterpret_cast<std::byte*>(values_ + index); }

  void Activate(int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; i += kTileElements) {
      const int64_t count = std::min(end - i, kTileElements);
      stages_.activate(x_.Read(count), scales_.ReadOperand(count), offsets_.ReadOperand(count),
                       ValuesAt(i), Padded(count));
    }
  }

  void TurnPeaksIntoScales(int64_t rows) {
    stages_.TurnPeaksIntoScales(row_scales_, rows);
    out_scale_.Scatter(reinterpret_cast<const std::byte*>(row_scales_), rows);
  }

  // Rounds the rows in values_, and activates at most as many new elements in their place.
  void RoundAndActivate(int64_t rows, int64_t length, int64_t new_elements) {
    const TileScaler& divide = divider_.For(HasExtremeScale(row_scales_, rows));
    TileReader divisors({row_scales_, Dtype::kF32, {rows, length}, {sizeof(float), 0}});
    for (int64_t i = 0; i < rows * length; i += kTileElements) {
      const int64_t count = std::min(rows * length - i, kTileElements);
      y_.Write(count, [&](TileOutput tile, int64_t padded) {
        divide(ValuesAt(i), divisors.ReadOperand(count), kNoOffsets.tile(), tile, padded);
      });
      Activate(i, std::min(i + count, new_elements));
    }
  }

  const GeluQuantStages& stages_;
  const PeakKernel find_peaks_ = ActivePeakKernel();
  const RowDivider divider_;
  const int64_t length_;
  TileReader x_;
  TileReader scales_;
  TileReader offsets_;
  TileWriter y_;
  Cursor out_scale_;
  alignas(kCacheLineBytes) float batch_[kBatchElements + kTileGrain];
  float row_scales_[kBatchRows];
  std::unique_ptr<Line[]> long_row_;
  float* values_ = batch_;
};

}  // namespace asctwin
