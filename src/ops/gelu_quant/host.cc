#include <memory>

#include "asctwin/numerics/math.h"
#include "asctwin/ops/cast.h"
#include "numerics/tile_converter.h"
#include "ops/gelu_quant/activation.h"
#include "ops/gelu_quant/constants.h"
#include "ops/gelu_quant/problem.h"
#include "ops/gelu_quant/row_scaling.h"
#include "tensor/traversal.h"

namespace asctwin {
namespace {

// What all threads of one call share.
struct Stages {
  explicit Stages(const GeluQuantProblem& problem)
      : scale(problem.scale, 1, problem.x.shape),
        offset(problem.offset, kNoOffset, problem.x.shape),
        activate(ActivationKernelFor(problem.x.dtype, problem.form)),
        round(Dtype::kF32, problem.y.dtype, problem.rounding, Saturation::kOn) {}

  F32Operand scale;
  F32Operand offset;
  ActivationKernel activate;
  TileConverter round;
};

void QuantizeStatically(const GeluQuantProblem& problem, const Stages& stages) {
  const auto kernel = [&](TileInput in, OperandTile scales, OperandTile offsets, TileOutput tile,
                          int64_t count) {
    TileBuffer<> activated;
    stages.activate(in, scales, offsets, activated.data, count);
    stages.round(activated.data, tile, count);
  };
  ForEachTile(Work::kHeavy, kernel, problem.y, problem.x, stages.scale.view(),
              stages.offset.view());
}

// One thread's part of dynamic quantization. It keeps the activations of a batch of rows between
// finding their peaks and rounding them.
class RowQuantizer {
 public:
  RowQuantizer(const GeluQuantProblem& problem, const View& out_scale, const Stages& stages,
               RowScaleFormula formula)
      : stages_(stages),
        formula_(formula),
        limit_(gelu_constants::QuantizedLimit(problem.y.dtype)),
        length_(problem.x.shape.back()),
        x_(problem.x),
        scales_(stages.scale.view()),
        offsets_(stages.offset.view()),
        y_(problem.y),
        out_scale_(out_scale) {
    if (length_ > kBatchElements) {
      long_row_.reset(new Line[CeilDiv(std::min(length_, kMaxKeptElements), kTileGrain) + 2]);
      values_ = long_row_[0].values;
    }
  }

  void Run(int64_t first_row, int64_t end_row) {
    SeekInputs(first_row * length_);
    y_.Seek(first_row * length_);
    out_scale_.Seek(first_row);
    const int64_t batch = std::clamp<int64_t>(kBatchElements / length_, 1, kBatchRows);
    for (int64_t row = first_row; row < end_row; row += batch) {
      length_ > kMaxKeptElements ? RunHugeRow(row) : RunBatch(std::min(batch, end_row - row));
    }
  }

 private:
  static constexpr int64_t kBatchElements = 4096;
  static constexpr int64_t kBatchRows = 512;
  static constexpr int64_t kMaxKeptElements = 1 << 20;

  struct alignas(kCacheLineBytes) Line {
    float values[kTileGrain];
  };

  void RunBatch(int64_t rows) {
    Activate(rows * length_);
    kernels_.find_peaks(values_, rows, length_, row_scales_);
    TurnPeaksIntoScales(rows);
    kernels_.divide(values_, rows, length_, row_scales_);
    Round(rows * length_);
  }

  // Activates the row twice rather than keep it.
  void RunHugeRow(int64_t row) {
    const auto for_each_part = [&](const auto& fn) {
      SeekInputs(row * length_);
      for (int64_t left = length_; left > 0; left -= kMaxKeptElements) {
        const int64_t count = std::min(left, kMaxKeptElements);
        Activate(count);
        fn(count);
      }
    };
    float peak = 0;
    for_each_part([&](int64_t count) {
      kernels_.find_peaks(values_, 1, count, row_scales_);
      peak = Max(peak, row_scales_[0]);
    });
    row_scales_[0] = peak;
    TurnPeaksIntoScales(1);
    for_each_part([&](int64_t count) {
      kernels_.divide(values_, 1, count, row_scales_);
      Round(count);
    });
  }

  void SeekInputs(int64_t index) {
    for (TileReader* reader : {&x_, &scales_, &offsets_}) reader->Seek(index);
  }

  std::byte* ValuesAt(int64_t index) { return reinterpret_cast<std::byte*>(values_ + index); }

  void Activate(int64_t total) {
    for (int64_t i = 0; i < total; i += kTileElements) {
      const int64_t count = std::min(total - i, kTileElements);
      stages_.activate(x_.Read(count), scales_.ReadOperand(count), offsets_.ReadOperand(count),
                       ValuesAt(i), Padded(count));
    }
  }

  void TurnPeaksIntoScales(int64_t rows) {
    const float reciprocal = 1 / limit_;
    if (formula_ == RowScaleFormula::kTimesReciprocal) {
      for (int64_t i = 0; i < rows; ++i) row_scales_[i] = Canonical(row_scales_[i] * reciprocal);
    } else {
      for (int64_t i = 0; i < rows; ++i) row_scales_[i] = Div(row_scales_[i], limit_);
    }
    out_scale_.Scatter(reinterpret_cast<const std::byte*>(row_scales_), rows);
  }

  void Round(int64_t total) {
    for (int64_t i = 0; i < total; i += kTileElements) {
      y_.Write(std::min(total - i, kTileElements),
               [&](TileOutput tile, int64_t count) { stages_.round(ValuesAt(i), tile, count); });
    }
  }

  const Stages& stages_;
  const RowKernels kernels_ = ActiveRowKernels();
  const RowScaleFormula formula_;
  const float limit_;
  const int64_t length_;
  TileReader x_;
  TileReader scales_;
  TileReader offsets_;
  TileWriter y_;
  Cursor out_scale_;
  alignas(kCacheLineBytes) float batch_[kBatchElements + kTileGrain];
  float row_scales_[kBatchRows + kTileGrain] = {};
  std::unique_ptr<Line[]> long_row_;
  float* values_ = batch_;
};

// A row without elements has no magnitude above 0.
void ZeroScales(const View& out_scale) {
  const float zero = 0;
  Cast(BroadcastTo({&zero, Dtype::kF32, {}}, out_scale.shape), out_scale);
}

}  // namespace

void GeluQuantOnHost(const GeluQuantProblem& problem, const Platform& platform) {
  const Stages stages(problem);
  if (!problem.out_scale) return QuantizeStatically(problem, stages);
  const View& out_scale = *problem.out_scale;
  if (problem.x.Count() == 0) return ZeroScales(out_scale);

  const int64_t length = problem.x.shape.back();
  ShareQueue shares(out_scale.Count(), length < kTileElements ? kTileGrain : 1, length,
                    problem.form ? Work::kHeavy : Work::kLight);
  RunTeam(shares.threads(), [&](int, int) {
    RowQuantizer quantizer(problem, out_scale, stages, ChooseRowScaleFormula(length, platform));
    shares.Drain([&](int64_t begin, int64_t end) { quantizer.Run(begin, end); });
  });
}

}  // namespace asctwin
