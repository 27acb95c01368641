#include "asctwin/op_host/scratch_figures.h"

#include <algorithm>

#include "asctwin/base/arithmetic.h"
#include "asctwin/numerics/type_codes.h"

namespace asctwin::op_host::figures {
namespace {

using arch::Algorithm, arch::Workload;

// Most helpers are not told the platform.
const Chip& HostsChip() { return *platform_ascendc::PlatformAscendCManager::GetInstance(); }

Size SizeOf(Routine routine, const Workload& work, const Chip& chip = HostsChip()) {
  const arch::RoutineRules rules = chip.chip().high_level->Of(routine);
  return rules.size != nullptr ? rules.size(work) : kUnknownSize;
}

// A helper that is told only a size takes the type for a float, if there is one.
Dtype TypeOfSize(uint32_t bytes) {
  return bytes == 1   ? Dtype::kU8
         : bytes == 2 ? Dtype::kF16
         : bytes == 8 ? Dtype::kI64
                      : Dtype::kF32;
}

Dtype TypeOf(ge::DataType type) { return DtypeWithCode(type).value_or(Dtype::kU8); }

Workload MatrixOf(const ge::Shape& shape, Dtype dtype, bool reuses_source) {
  Workload work = {.dtype = dtype, .columns = 1, .reuses_source = reuses_source};
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    (axis + 1 < shape.GetDimNum() ? work.rows : work.columns) *= shape.GetDim(axis);
  }
  return work;
}

Algorithm AlgorithmOf(const auto& config) {
  return config.algo == decltype(config.algo)::RADIAN_REDUCTION ? Algorithm::kPrecise
                                                                : Algorithm::kQuick;
}

Size OfConfigured(Routine routine, Algorithm algorithm, const ge::Shape& shape, uint32_t type_bytes,
                  bool reuses_source) {
  Workload work = MatrixOf(shape, TypeOfSize(type_bytes), reuses_source);
  work.algorithm = algorithm;
  return SizeOf(routine, work);
}

Workload SelectionOf(Dtype dtype, int32_t columns, int32_t rows, bool reuses_source,
                     bool has_indices, AscendC::TopKMode mode, bool largest) {
  return {.dtype = dtype,
          .rows = rows,
          .columns = columns,
          .reuses_source = reuses_source,
          .sort = {.given_index_bytes = has_indices ? 4 : 0,
                   .gives_indices = true,
                   .descending = largest,
                   .small = mode == AscendC::TopKMode::TOPK_NSMALL}};
}

// The line through the figures of two sizes, both past any floor.
std::optional<Factors> FitFactors(Routine routine, Workload work, const Chip& chip = HostsChip()) {
  work.columns = 1 << 16;
  const int64_t bytes = work.bytes();
  const Size once = SizeOf(routine, work, chip);
  work.columns *= 2;
  const Size twice = SizeOf(routine, work, chip);
  if (!once || !twice) return std::nullopt;
  const int64_t growth = twice->most - once->most;
  return Factors{CeilDiv(growth, bytes), once->most - growth};
}

}  // namespace

Size OfMatrix(Routine routine, const ge::Shape& shape, uint32_t type_bytes, bool reuses_source) {
  return OfMatrix(routine, HostsChip(), shape, type_bytes, reuses_source);
}

Size OfMatrix(Routine routine, const Chip& chip, const ge::Shape& shape, uint32_t type_bytes,
              bool reuses_source) {
  return SizeOf(routine, MatrixOf(shape, TypeOfSize(type_bytes), reuses_source), chip);
}

Size OfMatrix(Routine routine, const AscendC::SinConfig& config, const ge::Shape& shape,
              uint32_t type_bytes, bool reuses_source) {
  return OfConfigured(routine, AlgorithmOf(config), shape, type_bytes, reuses_source);
}

Size OfMatrix(Routine routine, const AscendC::CosConfig& config, const ge::Shape& shape,
              uint32_t type_bytes, bool reuses_source) {
  return OfConfigured(routine, AlgorithmOf(config), shape, type_bytes, reuses_source);
}

Size OfNothing(Routine routine) { return SizeOf(routine, {}); }

Size OfPower(Routine routine, const ge::Shape& bases, const ge::Shape& exponents, bool is_integer,
             uint32_t type_bytes, bool reuses_source) {
  const Dtype dtype = is_integer ? Dtype::kI32 : TypeOfSize(type_bytes);
  const auto [fewer, count] = std::minmax({MatrixOf(bases, dtype, reuses_source).count(),
                                           MatrixOf(exponents, dtype, reuses_source).count()});
  return SizeOf(
      routine,
      {.dtype = dtype, .columns = count, .reuses_source = reuses_source, .has_scalar = fewer == 1});
}

Size OfReduction(Routine routine, const ge::Shape& shape, ge::DataType type,
                 AscendC::ReducePattern pattern, bool /*is_padded*/, bool reuses_source) {
  Workload work = MatrixOf(shape, TypeOf(type), reuses_source);
  work.along_rows = pattern != AscendC::ReducePattern::RA;
  return SizeOf(routine, work);
}

Size OfSum(Routine routine, uint32_t count, uint32_t type_bytes, bool reuses_source) {
  return SizeOf(
      routine, {.dtype = TypeOfSize(type_bytes), .columns = count, .reuses_source = reuses_source});
}

Size OfRecords(Routine routine, const Chip& chip, uint32_t count, uint32_t type_bytes) {
  return SizeOf(routine, {.dtype = TypeOfSize(type_bytes), .columns = count}, chip);
}

Size OfCumSum(Routine routine, const ge::Shape& shape, uint32_t type_bytes, bool along_rows,
              bool reuses_source) {
  Workload work = MatrixOf(shape, TypeOfSize(type_bytes), reuses_source);
  work.along_rows = along_rows;
  return SizeOf(routine, work);
}

Size OfBroadcast(Routine routine, const Chip& chip, const ge::Shape& source,
                 const ge::Shape& result, uint32_t type_bytes, bool reuses_source) {
  Workload work = MatrixOf(result, TypeOfSize(type_bytes), reuses_source);
  const Workload from = MatrixOf(source, work.dtype, reuses_source);
  work.along_rows = from.columns != work.columns;
  work.rank = static_cast<int>(result.GetDimNum());
  work.source_count = from.count();
  return SizeOf(routine, work, chip);
}

Size OfLayerNorm(Routine routine, const ge::Shape& shape, uint32_t type_bytes, bool reuses_source) {
  return SizeOf(routine, {.dtype = TypeOfSize(type_bytes),
                          .rows = shape.GetDim(0) * shape.GetDim(1),
                          .columns = shape.GetDim(2),
                          .reuses_source = reuses_source});
}

Size OfLayerNorm(Routine /*routine*/, const ge::Shape& shape, uint32_t type_bytes,
                 bool reuses_source, bool gives_rstd, bool /*only_output*/) {
  Workload work = MatrixOf(shape, TypeOfSize(type_bytes), reuses_source);
  work.gives_variance = !gives_rstd;
  return SizeOf(Routine::kLayerNormOfRows, work);
}

Size OfNormalize(Routine routine, const ge::Shape& shape, uint32_t weight_bytes,
                 uint32_t type_bytes, bool reuses_source, bool /*gives_rstd*/,
                 bool /*only_output*/) {
  Workload work = MatrixOf(shape, TypeOfSize(type_bytes), reuses_source);
  work.has_narrow_weights = weight_bytes == 2;
  return SizeOf(routine, work);
}

Size OfWelfordUpdate(Routine routine, const ge::Shape& shape, uint32_t type_bytes,
                     uint32_t /*moment_bytes*/, bool reuses_source, bool in_place) {
  Workload work = MatrixOf(shape, TypeOfSize(type_bytes), reuses_source);
  work.in_place = in_place;
  return SizeOf(routine, work);
}

Size OfSort(Routine /*routine*/, const ge::Shape& shape, ge::DataType type, ge::DataType index_type,
            bool reuses_source, const AscendC::SortConfig& config) {
  const Dtype dtype = TypeOf(type);
  return SizeOf(
      config.type == AscendC::SortType::MERGE_SORT ? Routine::kMergeSort : Routine::kRadixSort,
      {.dtype = dtype,
       .columns = MatrixOf(shape, dtype, reuses_source).count(),
       .reuses_source = reuses_source,
       .sort = {.given_index_bytes = config.hasSrcIndex ? ItemBytes(TypeOf(index_type)) : 0,
                .gives_indices = config.hasDstIndex,
                .descending = config.isDescend}});
}

Size OfTopK(Routine /*routine*/, int32_t columns, int32_t rows, int32_t k, bool reuses_source,
            bool has_indices, AscendC::TopKMode mode, bool largest, ge::DataType type,
            const AscendC::TopKConfig& config) {
  using AscendC::TopKOrder;
  if (config.order != TopKOrder::UNSET) largest = config.order == TopKOrder::LARGEST;
  Workload work =
      SelectionOf(TypeOf(type), columns, rows, reuses_source, has_indices, mode, largest);
  work.sort.k = k;
  work.sort.sorted = config.sorted;
  return SizeOf(
      config.algo == AscendC::TopKAlgo::MERGE_SORT ? Routine::kMergeTopK : Routine::kRadixTopK,
      work);
}

Size OfTopK(Routine routine, const Chip& chip, int32_t columns, int32_t rows, bool reuses_source,
            bool has_indices, AscendC::TopKMode mode, bool largest, uint32_t type_bytes) {
  return SizeOf(
      routine,
      SelectionOf(TypeOfSize(type_bytes), columns, rows, reuses_source, has_indices, mode, largest),
      chip);
}

std::optional<Factors> FactorsOf(Routine routine, uint32_t type_bytes) {
  return FactorsOf(routine, HostsChip(), type_bytes);
}

std::optional<Factors> FactorsOf(Routine routine, const Chip& chip, uint32_t type_bytes) {
  return FitFactors(routine, {.dtype = TypeOfSize(type_bytes)}, chip);
}

std::optional<Factors> FactorsOf(Routine routine, const AscendC::SinConfig& config,
                                 uint32_t type_bytes) {
  return FitFactors(routine, {.dtype = TypeOfSize(type_bytes), .algorithm = AlgorithmOf(config)});
}

std::optional<Factors> FactorsOf(Routine routine, const AscendC::CosConfig& config,
                                 uint32_t type_bytes) {
  return FitFactors(routine, {.dtype = TypeOfSize(type_bytes), .algorithm = AlgorithmOf(config)});
}

std::optional<Factors> FactorsOf(Routine routine, bool base_is_tensor, bool exponent_is_tensor,
                                 bool is_integer, uint32_t type_bytes) {
  return FitFactors(routine, {.dtype = is_integer ? Dtype::kI32 : TypeOfSize(type_bytes),
                              .has_scalar = !base_is_tensor || !exponent_is_tensor});
}

}  // namespace asctwin::op_host::figures
