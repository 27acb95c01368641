#include "asctwin/op_host/matmul_tiling.h"

#include <algorithm>
#include <initializer_list>
#include <tuple>

#include "asctwin/base/arithmetic.h"
#include "asctwin/op_host/log.h"
#include "op_host/matmul_search.h"

namespace matmul_tiling {
namespace {

using asctwin::op_host::MatmulProblem;
using Axis = MatmulProblem::Axis;

constexpr int32_t kDone = 0, kRefused = -1;

int32_t Describe(MatmulProblem::Matrix& matrix, TPosition position, CubeFormat format,
                 DataType type, bool is_transposed) {
  const int size = ge::GetSizeByDataType(static_cast<ge::DataType>(type));
  if (size <= 0) return kRefused;
  const int bits = size > ge::kDataTypeSizeBitOffset ? size - ge::kDataTypeSizeBitOffset : 8 * size;
  matrix = {position, format, bits, is_transposed != (format == CubeFormat::COLUMN_MAJOR)};
  return kDone;
}

int32_t SetEach(MatmulProblem& problem, int64_t Axis::*field, int32_t m, int32_t n, int32_t k) {
  if (std::min({m, n, k}) < -1) return kRefused;
  std::tie(problem.axes[0].*field, problem.axes[1].*field, problem.axes[2].*field) =
      std::tie(m, n, k);
  return kDone;
}

int32_t Assign(std::initializer_list<int32_t*> fields, std::initializer_list<int32_t> values) {
  if (std::min(values) < 0) return kRefused;
  const int32_t* value = values.begin();
  for (int32_t* field : fields) *field = *value++;
  return kDone;
}

}  // namespace

MatmulApiTilingBase::MatmulApiTilingBase()
    : MatmulApiTilingBase(*platform_ascendc::PlatformAscendCManager::GetInstance()) {}

MatmulApiTilingBase::MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform) {
  using enum platform_ascendc::CoreMemType;
  const auto size_of = [&](platform_ascendc::CoreMemType memory) {
    uint64_t bytes = 0;
    platform.GetCoreMemSize(memory, bytes);
    return static_cast<int64_t>(bytes);
  };
  problem_.room = whole_room_ = {size_of(L1),   size_of(L0_A), size_of(L0_B),
                                 size_of(L0_C), size_of(UB),   size_of(BT)};
}

MatmulApiTilingBase::MatmulApiTilingBase(const PlatformInfo& platform) : MatmulApiTilingBase() {
  std::tie(whole_room_.l1, whole_room_.l0a, whole_room_.l0b, whole_room_.l0c, whole_room_.ub) =
      std::tie(platform.l1Size, platform.l0ASize, platform.l0BSize, platform.l0CSize,
               platform.ubSize);
  problem_.room = whole_room_;
}

int32_t MatmulApiTilingBase::SetAType(TPosition position, CubeFormat format, DataType type,
                                      bool is_transposed) {
  return Describe(problem_.a, position, format, type, is_transposed);
}

int32_t MatmulApiTilingBase::SetBType(TPosition position, CubeFormat format, DataType type,
                                      bool is_transposed) {
  return Describe(problem_.b, position, format, type, is_transposed);
}

int32_t MatmulApiTilingBase::SetCType(TPosition position, CubeFormat format, DataType type) {
  return Describe(problem_.c, position, format, type, false);
}

int32_t MatmulApiTilingBase::SetBiasType(TPosition position, CubeFormat format, DataType type) {
  return Describe(problem_.bias, position, format, type, false);
}

int32_t MatmulApiTilingBase::SetShape(int32_t m, int32_t n, int32_t k) {
  return SetEach(problem_, &Axis::size, m, n, k);
}

int32_t MatmulApiTilingBase::SetOrgShape(int32_t m, int32_t n, int32_t a_k, int32_t b_k) {
  auto& given = problem_.given;
  return Assign({&given.M, &given.N, &given.Ka, &given.Kb}, {m, n, a_k, b_k});
}

int32_t MatmulApiTilingBase::SetSingleShape(int32_t m, int32_t n, int32_t k) {
  return SetEach(problem_, &Axis::single, m, n, k);
}

int32_t MatmulApiTilingBase::SetFixSplit(int32_t m, int32_t n, int32_t k) {
  return m == 0 || n == 0 || k == 0 ? kRefused : SetEach(problem_, &Axis::base, m, n, k);
}

int32_t MatmulApiTilingBase::SetSplitRange(int32_t most_m, int32_t most_n, int32_t most_k,
                                           int32_t least_m, int32_t least_n, int32_t least_k) {
  return SetEach(problem_, &Axis::most_base, most_m, most_n, most_k) |
         SetEach(problem_, &Axis::least_base, least_m, least_n, least_k);
}

int32_t MatmulApiTilingBase::SetBufferSpace(int32_t l1, int32_t l0c, int32_t ub,
                                            int32_t bias_table) {
  if (std::min({l1, l0c, ub, bias_table}) < -1) return kRefused;
  using Room = MatmulProblem::Room;
  for (const auto& [memory, bytes] : {std::pair(&Room::l1, l1),
                                      {&Room::l0c, l0c},
                                      {&Room::ub, ub},
                                      {&Room::bias_table, bias_table}}) {
    problem_.room.*memory =
        bytes == -1 ? whole_room_.*memory : std::min<int64_t>(bytes, whole_room_.*memory);
  }
  return kDone;
}

int32_t MatmulApiTilingBase::SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  auto& to = problem_.given;
  return Assign(
      {&to.ALayoutInfoB, &to.ALayoutInfoS, &to.ALayoutInfoN, &to.ALayoutInfoG, &to.ALayoutInfoD},
      {b, s, n, g, d});
}

int32_t MatmulApiTilingBase::SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  auto& to = problem_.given;
  return Assign(
      {&to.BLayoutInfoB, &to.BLayoutInfoS, &to.BLayoutInfoN, &to.BLayoutInfoG, &to.BLayoutInfoD},
      {b, s, n, g, d});
}

int32_t MatmulApiTilingBase::SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  auto& to = problem_.given;
  return Assign(
      {&to.CLayoutInfoB, &to.CLayoutInfoS1, &to.CLayoutInfoN, &to.CLayoutInfoG, &to.CLayoutInfoS2},
      {b, s, n, g, d});
}

int32_t MatmulApiTilingBase::SetBatchInfoForNormal(int32_t a_count, int32_t b_count, int32_t m,
                                                   int32_t n, int32_t k) {
  const int32_t count = std::max(a_count, b_count);
  return SetALayout(a_count, m, 1, 1, k) | SetBLayout(b_count, n, 1, 1, k) |
         SetCLayout(count, m, 1, 1, n) | SetBatchNum(count);
}

int32_t MatmulApiTilingBase::SetBatchNum(int32_t count) {
  return Assign({&problem_.given.BatchNum}, {count});
}

int32_t MatmulApiTilingBase::EnableBias(bool has_bias) {
  problem_.has_bias = has_bias;
  return kDone;
}

int32_t MatmulApiTilingBase::SetDequantType(DequantType type) {
  problem_.has_column_scales = type == DequantType::TENSOR;
  return kDone;
}

int32_t MatmulApiTilingBase::SetMadType(MatrixMadType type) {
  problem_.is_scaled = type == MatrixMadType::MXMODE;
  return kDone;
}

int32_t MatmulApiTilingBase::SetSparse(bool is_sparse) {
  problem_.is_sparse = is_sparse;
  return kDone;
}

int32_t MatmulApiTilingBase::SetTraverse(MatrixTraverse traverse) {
  problem_.traverse = traverse;
  return kDone;
}

// Each of the search's tilings suits both Norm and MDL, and the other two are for other chips.
void MatmulApiTilingBase::SetMatmulConfigParams(const MatmulConfigParams& params) {
  problem_.schedule = params.scheduleType;
  if (params.traverse != MatrixTraverse::NOSET) problem_.traverse = params.traverse;
}

int64_t MatmulApiTilingBase::GetTiling(AscendC::tiling::TCubeTiling& tiling) {
  result_ = {};
  const std::string fault = SearchMatmulTiling(problem_, result_);
  if (!fault.empty()) {
    DlogRecord(0, DLOG_WARN, "MatmulApi Tiling: %s", fault.c_str());
    return kRefused;
  }
  tiling = result_;
  return kDone;
}

int64_t MatmulApiTilingBase::GetTiling(optiling::TCubeTiling& tiling) {
  AscendC::tiling::TCubeTiling plain;
  if (GetTiling(plain) == kRefused) return kRefused;
#define ASCTWIN_COPY_FIELD(name) tiling.set_##name(plain.name);
  ASCTWIN_CUBE_TILING_FIELDS(ASCTWIN_COPY_FIELD)
#undef ASCTWIN_COPY_FIELD
  return kDone;
}

bool MatmulApiTilingBase::CountCores(int32_t& all, int32_t& along_m, int32_t& along_n) const {
  if (result_.usedCoreNum == 0) return false;
  all = result_.usedCoreNum;
  along_m = static_cast<int32_t>(asctwin::CeilDiv(SizeOfAxis(problem_, 0), result_.singleCoreM));
  along_n = static_cast<int32_t>(asctwin::CeilDiv(SizeOfAxis(problem_, 1), result_.singleCoreN));
  return true;
}

int32_t MultiCoreMatmulTiling::SetDim(int32_t cores) {
  if (cores <= 0) return kRefused;
  problem_.cores = cores;
  return kDone;
}

int32_t MultiCoreMatmulTiling::SetSingleRange(int32_t most_m, int32_t most_n, int32_t most_k,
                                              int32_t least_m, int32_t least_n, int32_t least_k) {
  return SetEach(problem_, &Axis::most_single, most_m, most_n, most_k) |
         SetEach(problem_, &Axis::least_single, least_m, least_n, least_k);
}

int32_t MultiCoreMatmulTiling::SetAlignSplit(int32_t m, int32_t n, int32_t k) {
  return SetEach(problem_, &Axis::single_unit, m, n, k);
}

int32_t MultiCoreMatmulTiling::GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
  if (result_.usedCoreNum == 0) return kRefused;
  std::tie(m, n, k) = std::tie(result_.singleCoreM, result_.singleCoreN, result_.singleCoreK);
  return kDone;
}

}  // namespace matmul_tiling

int32_t MatmulGetTmpBufSize(const optiling::TCubeTiling& tiling,
                            matmul_tiling::SysTilingTempBufSize& sizes) {
  sizes = {tiling.get_shareUbSize(), tiling.get_shareL1Size(), tiling.get_shareL0CSize()};
  return 0;
}

int32_t MatmulGetTmpBufSizeV2(const AscendC::tiling::TCubeTiling& tiling,
                              matmul_tiling::SysTilingTempBufSize& sizes) {
  sizes = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize};
  return 0;
}
