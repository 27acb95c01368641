#include <array>
#include <memory>

#include "asctwin/numerics/math.h"
#include "asctwin/ops/cast.h"
#include "ops/blocks/scale_rule.h"
#include "ops/common/tile_scaler.h"
#include "ops/gelu_quant/activation.h"
#include "ops/gelu_quant/peaks.h"
#include "ops/gelu_quant/problem.h"
#include "tensor/traversal.h"

namespace asctwin {
namespace {

alignas(kCacheLineBytes) constexpr auto kNoOffsets = [] {
  std::array<float, kCacheLineBytes / sizeof(float)> line{};
  line.fill(kNoOffset);
  return line;
}();

// What all threads of one call share.
struct Stages {
  explicit Stages(const GeluQuantProblem& problem)
      : scale(problem.scale, 1, problem.x.shape),
        offset(problem.offset, kNoOffset, problem.x.shape),
        activate(ActivationKernelFor(problem.x.dtype, problem.form)) {}

  F32Operand scale;
  F32Operand offset;
  ActivationKernel activate;
};

void QuantizeStatically(const GeluQuantProblem& problem, const Stages& stages) {
  const TileConverter round(Dtype::kF32, problem.y.dtype, problem.rounding, Saturation::kOn);
  const auto kernel = [&](TileInput in, OperandTile scales, OperandTile offsets, TileOutput tile,
                          int64_t count) {
    TileBuffer<> activated;
    stages.activate(in, scales, offsets, activated.data, count);
    round(activated.data, tile, count);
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
        divide_(Dtype::kF32, ScaleFormula::kDivide, problem.y.dtype, problem.rounding),
        divide_unflushed_(Dtype::kF32, ScaleFormula::kDivideUnflushed, problem.y.dtype,
                          problem.rounding),
        formula_(formula),
        limit_(LargestValue(problem.y.dtype)),
        length_(problem.x.shape.back()),
        x_(problem.x),
        scales_(stages.scale.view()),
        offsets_(stages.offset.view()),
        y_(problem.y),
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
    const float reciprocal = 1 / limit_;
    if (formula_ == RowScaleFormula::kTimesReciprocal) {
      for (int64_t i = 0; i < rows; ++i) row_scales_[i] = Canonical(row_scales_[i] * reciprocal);
    } else {
      for (int64_t i = 0; i < rows; ++i) row_scales_[i] = Div(row_scales_[i], limit_);
    }
    out_scale_.Scatter(reinterpret_cast<const std::byte*>(row_scales_), rows);
  }

  // Rounds the rows in values_, and activates at most as many new elements in their place.
  void RoundAndActivate(int64_t rows, int64_t length, int64_t new_elements) {
    const bool tiny = HasTinyScale(row_scales_, rows);
    const TileScaler& divide = tiny ? divide_ : divide_unflushed_;
    TileReader divisors({row_scales_, Dtype::kF32, {rows, length}, {sizeof(float), 0}});
    for (int64_t i = 0; i < rows * length; i += kTileElements) {
      const int64_t count = std::min(rows * length - i, kTileElements);
      y_.Write(count, [&](TileOutput tile, int64_t padded) {
        divide(ValuesAt(i), divisors.ReadOperand(count),
               {reinterpret_cast<const std::byte*>(kNoOffsets.data()), 0}, tile, padded);
      });
      Activate(i, std::min(i + count, new_elements));
    }
  }

  const Stages& stages_;
  const PeakKernel find_peaks_ = ActivePeakKernel();
  const TileScaler divide_;
  const TileScaler divide_unflushed_;
  const RowScaleFormula formula_;
  const float limit_;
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
