// The classes that fill in a TCubeTiling. The vendor's search is not published, so ours may choose
// other tiles. A setter returns 0, or -1 for an argument that it cannot take.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/matmul/tiling.h"
#include "asctwin/op_host/platform.h"
#include "asctwin/op_host/tiling_data.h"
#include "asctwin/op_host/types.h"

namespace optiling {

class TCubeTiling : public TilingDef {
 public:
  TCubeTiling() : TilingDef("AscendC::tiling::TCubeTiling") {}
#define ASCTWIN_FIELD(name) TILING_DATA_FIELD_DEF(int32_t, name)
  ASCTWIN_CUBE_TILING_FIELDS(ASCTWIN_FIELD)
#undef ASCTWIN_FIELD
};

}  // namespace optiling

namespace matmul_tiling {

#define ASCTWIN_ENUMERATOR(name, code, ...) DT_##name = (code),
enum class DataType : int32_t {
  ASCTWIN_TYPE_CODES(ASCTWIN_ENUMERATOR) DT_MAX,
  DT_BFLOAT16 = DT_BF16
};
#undef ASCTWIN_ENUMERATOR

// clang-format off
enum class TPosition : int32_t {
  GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM,
  MAX,
};
// clang-format on
enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion;
  uint64_t l1Size = 0;
  uint64_t l0CSize = 0;
  uint64_t ubSize = 0;
  uint64_t l0ASize = 0;
  uint64_t l0BSize = 0;
};

struct MatmulConfigParams {
  MatmulConfigParams(int32_t config = 1, bool caches_ub_in_l1 = false,
                     ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                     MatrixTraverse order = MatrixTraverse::NOSET, bool vector_nd2nz = false)
      : mmConfigType(config),
        enableL1CacheUB(caches_ub_in_l1),
        scheduleType(schedule),
        traverse(order),
        enVecND2NZ(vector_nd2nz) {}

  int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;
};

struct SysTilingTempBufSize {
  int32_t ubSize = 0;
  int32_t l1Size = 0;
  int32_t l0cSize = 0;
};

}  // namespace matmul_tiling

namespace asctwin::op_host {

// All that the search is told. A size of -1 is left to it, and arrays are indexed by M, N and K.
struct MatmulProblem {
  struct Matrix {
    matmul_tiling::TPosition position = matmul_tiling::TPosition::GM;
    matmul_tiling::CubeFormat format = matmul_tiling::CubeFormat::ND;
    int64_t bits = 16;
    bool is_transposed = false;
  };
  struct Axis {
    int64_t size = -1;
    int64_t single = -1;
    int64_t least_single = -1;
    int64_t most_single = -1;
    int64_t single_unit = -1;
    int64_t base = -1;
    int64_t least_base = -1;
    int64_t most_base = -1;
  };
  struct Room {
    int64_t l1;
    int64_t l0a;
    int64_t l0b;
    int64_t l0c;
    int64_t ub;
    int64_t bias_table;
  };

  Matrix a;
  Matrix b;
  Matrix c;
  Matrix bias;
  Axis axes[3];
  Room room = {};
  int64_t cores = 1;
  bool has_bias = false;
  bool splits_k = false;
  bool is_scaled = false;
  bool is_sparse = false;
  bool has_column_scales = false;
  matmul_tiling::MatrixTraverse traverse = matmul_tiling::MatrixTraverse::NOSET;
  matmul_tiling::ScheduleType schedule = matmul_tiling::ScheduleType::INNER_PRODUCT;
  AscendC::tiling::TCubeTiling given;  // The whole shape and the layouts, which pass through.
};

}  // namespace asctwin::op_host

namespace matmul_tiling {

class MatmulApiTilingBase {
 public:
  MatmulApiTilingBase();
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform);
  explicit MatmulApiTilingBase(const PlatformInfo& platform);
  virtual ~MatmulApiTilingBase() = default;

  int32_t SetAType(TPosition position, CubeFormat format, DataType type,
                   bool is_transposed = false);
  int32_t SetBType(TPosition position, CubeFormat format, DataType type,
                   bool is_transposed = false);
  int32_t SetCType(TPosition position, CubeFormat format, DataType type);
  int32_t SetBiasType(TPosition position, CubeFormat format, DataType type);
  // No effect: a base block's scales have their room in L1 wherever they come from.
  int32_t SetScaleAType(TPosition, CubeFormat, bool /*is_transposed*/ = false) { return 0; }
  // No effect, likewise.
  int32_t SetScaleBType(TPosition, CubeFormat, bool /*is_transposed*/ = true) { return 0; }

  int32_t SetShape(int32_t m, int32_t n, int32_t k);
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t a_k, int32_t b_k);
  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1);
  int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1);
  int32_t SetSplitRange(int32_t most_m = -1, int32_t most_n = -1, int32_t most_k = -1,
                        int32_t least_m = -1, int32_t least_n = -1, int32_t least_k = -1);
  int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1,
                         int32_t bias_table = -1);

  int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBatchInfoForNormal(int32_t a_count, int32_t b_count, int32_t m, int32_t n, int32_t k);
  int32_t SetBatchNum(int32_t count);

  int32_t EnableBias(bool has_bias = false);
  int32_t SetBias(bool has_bias = false) { return EnableBias(has_bias); }
  int32_t SetDequantType(DequantType type);
  int32_t SetMadType(MatrixMadType type);
  int32_t SetSparse(bool is_sparse = false);
  int32_t SetTraverse(MatrixTraverse traverse);
  // No effect, on the card too.
  int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }
  void SetMatmulConfigParams(const MatmulConfigParams& params);
  void SetMatmulConfigParams(int32_t config = 1, bool caches_ub_in_l1 = false,
                             ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse traverse = MatrixTraverse::NOSET,
                             bool vector_nd2nz = false) {
    SetMatmulConfigParams({config, caches_ub_in_l1, schedule, traverse, vector_nd2nz});
  }

  // -1 if no tiling fits. The log then says why.
  int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling);
  int64_t GetTiling(optiling::TCubeTiling& tiling);
  int32_t GetBaseM() const { return result_.baseM; }
  int32_t GetBaseN() const { return result_.baseN; }
  int32_t GetBaseK() const { return result_.baseK; }
  // No effect: the search does not lay out L1 for this, so it always answers no.
  bool EnableL1BankConflictOptimise() const { return false; }

 protected:
  asctwin::op_host::MatmulProblem problem_;
  AscendC::tiling::TCubeTiling result_;

  // How many cores divide M and N. False before GetTiling.
  bool CountCores(int32_t& all, int32_t& along_m, int32_t& along_n) const;

 private:
  asctwin::op_host::MatmulProblem::Room whole_room_ = {};
};

class MatmulApiTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t SetDim(int32_t cores);
  int32_t SetSingleRange(int32_t most_m = -1, int32_t most_n = -1, int32_t most_k = -1,
                         int32_t least_m = -1, int32_t least_n = -1, int32_t least_k = -1);
  int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k);
  void EnableMultiCoreSplitK(bool splits) { problem_.splits_k = splits; }
  void SetSplitK(bool splits) { EnableMultiCoreSplitK(splits); }
  int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const;
  int32_t GetCoreNum(int32_t& all, int32_t& along_m, int32_t& along_n) const {
    return CountCores(all, along_m, along_n) ? 0 : -1;
  }
};

// One core takes all of a call's batches.
class BatchMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t GetCoreNum(int32_t& all, int32_t& along_m, int32_t& along_n, int32_t& along_batch_m,
                     int32_t& along_batch_n) const {
    along_batch_m = along_batch_n = 1;
    return CountCores(all, along_m, along_n) ? 0 : -1;
  }
};

}  // namespace matmul_tiling

int32_t MatmulGetTmpBufSize(const optiling::TCubeTiling& tiling,
                            matmul_tiling::SysTilingTempBufSize& sizes);
int32_t MatmulGetTmpBufSizeV2(const AscendC::tiling::TCubeTiling& tiling,
                              matmul_tiling::SysTilingTempBufSize& sizes);

#define ASCTWIN_SAME_SIZES(name, Tiling, as)                                              \
  inline int32_t name(const Tiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) { \
    return as(tiling, sizes);                                                             \
  }
ASCTWIN_SAME_SIZES(MultiCoreMatmulGetTmpBufSize, optiling::TCubeTiling, MatmulGetTmpBufSize)
ASCTWIN_SAME_SIZES(BatchMatmulGetTmpBufSize, optiling::TCubeTiling, MatmulGetTmpBufSize)
ASCTWIN_SAME_SIZES(MultiCoreMatmulGetTmpBufSizeV2, AscendC::tiling::TCubeTiling,
                   MatmulGetTmpBufSizeV2)
ASCTWIN_SAME_SIZES(BatchMatmulGetTmpBufSizeV2, AscendC::tiling::TCubeTiling, MatmulGetTmpBufSizeV2)
#undef ASCTWIN_SAME_SIZES
