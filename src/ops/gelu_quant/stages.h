// What all threads of one call on the host share.
#pragma once

#include <array>

#include "ops/common/tile_scaler.h"
#include "ops/gelu_quant/activation.h"
#include "ops/gelu_quant/estimate.h"
#include "ops/gelu_quant/problem.h"

namespace asctwin {

// An operand that is the same throughout a tile.
class UniformOperand {
 public:
  constexpr explicit UniformOperand(float value) { line_.fill(value); }

  OperandTile tile() const { return {reinterpret_cast<const std::byte*>(line_.data()), 0}; }

 private:
  alignas(kCacheLineBytes) std::array<float, kCacheLineBytes / sizeof(float)> line_{};
};

inline constexpr UniformOperand kNoOffsets(kNoOffset);

// Divides rows by their scales, and rounds them.
class RowDivider {
 public:
  RowDivider(Dtype from, const GeluQuantProblem& problem)
      : flushing_(from, ScaleFormula::kDivide, problem.y.dtype, problem.rounding),
        unflushed_(from, ScaleFormula::kDivideUnflushed, problem.y.dtype, problem.rounding) {}

  const TileScaler& For(bool extreme_scale) const { return extreme_scale ? flushing_ : unflushed_; }

 private:
  TileScaler flushing_;
  TileScaler unflushed_;
};

struct GeluQuantStages {
  GeluQuantStages(const GeluQuantProblem& call, const Platform& platform);

  // In dynamic mode, replaces each row's peak with its scale.
  void TurnPeaksIntoScales(float* peaks, int64_t rows) const;

  const GeluQuantProblem& problem;
  F32Operand scale;
  F32Operand offset;
  ActivationKernel activate;
  std::optional<GeluEstimator> estimator;  // Only for a GELU to int8, where it pays.
  float largest_scale = 1;                 // Magnitudes, found only for the estimator.
  float largest_offset = 0;
  RowScaleFormula formula = RowScaleFormula::kTimesReciprocal;
  float limit;
};

}  // namespace asctwin
