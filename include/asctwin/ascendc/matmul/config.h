// MatmulConfig, and the functions that make one. The vendor has these at global scope.
#pragma once

#include <cstdint>

enum class BatchMode : uint8_t {
  NONE,
  BATCH_LESS_THAN_L1,
  BATCH_LARGE_THAN_L1,
  SINGLE_LARGE_THAN_L1
};
enum class BatchOutMode : uint8_t { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder : uint8_t { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType : uint8_t { INNER_PRODUCT, OUTER_PRODUCT };
enum class MatmulConfigMode : uint8_t {
  CONFIG_NORM,
  CONFIG_MDL,
  CONFIG_SPECIALMDL,
  CONFIG_IBSHARE
};

enum IterateMode : uint8_t {
  ITERATE_MODE_NORMAL = 1,
  ITERATE_MODE_ALL = 2,
  ITERATE_MODE_BATCH = 4,
  ITERATE_MODE_N_BATCH = 8,
  ITERATE_MODE_DEFAULT = 0xFF,
};

// Kernels fill in the first fields by position. docs/matmul.md says which change only the time.
struct MatmulConfig {
  bool doNorm = false;
  bool doBasicBlock = false;
  bool doMultiDataLoad = false;
  uint32_t basicM = 0;
  uint32_t basicN = 0;
  uint32_t basicK = 0;
  bool intrinsicsCheck = false;
  bool isNBatch = false;
  bool enVecND2NZ = false;
  bool doSpecialBasicBlock = false;
  uint32_t doMTE2Preload = 0;
  uint32_t singleCoreM = 0;
  uint32_t singleCoreN = 0;
  uint32_t singleCoreK = 0;
  uint32_t stepM = 0;
  uint32_t stepN = 0;
  uint32_t baseMN = 0;
  uint32_t singleCoreMN = 0;
  bool enUnitFlag = true;
  bool isPerTensor = false;
  bool hasAntiQuantOffset = false;
  bool doIBShareNorm = false;
  bool doSpecialMDL = false;
  bool enableInit = true;
  BatchMode batchMode = BatchMode::NONE;
  bool enableEnd = true;
  bool enableGetTensorC = true;
  bool enableSetOrgShape = true;
  bool enableSetBias = true;
  bool enableSetTail = true;
  bool enableQuantVector = true;
  bool enableSetDefineData = true;
  uint8_t iterateMode = ITERATE_MODE_DEFAULT;
  bool enableReuse = true;
  bool enableUBReuse = true;
  bool enableL1CacheUB = false;
  bool intraBlockPartSum = false;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableDoubleCache = false;
  bool isBiasBatch = true;
  bool enableStaticPadZeros = false;
  bool isPartialOutput = false;
  bool enableMixDualMaster = false;
  bool isA2B2Shared = false;
  bool isEnableChannelSplit = false;
  bool enableKdimReorderLoad = false;
  bool isCO1Shared = false;
  uint32_t sharedCO1BufferSize = 64 << 10;
  BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH;
  bool enableL1BankConflictOptimise = false;
  bool enableRelu = false;
};

constexpr MatmulConfig GetNormalConfig(bool long_rows = false, bool many_batches = false,
                                       bool vector_nd2nz = false,
                                       BatchMode batch_mode = BatchMode::BATCH_LESS_THAN_L1,
                                       bool reuses_message = true,
                                       IterateOrder order = IterateOrder::UNDEF,
                                       ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                                       bool unit_flag = true, bool dual_master = false,
                                       BatchOutMode batch_output = BatchOutMode::SINGLE_BATCH) {
  return {.doNorm = true,
          .intrinsicsCheck = long_rows,
          .isNBatch = many_batches,
          .enVecND2NZ = vector_nd2nz,
          .enUnitFlag = unit_flag,
          .batchMode = batch_mode,
          .enableReuse = reuses_message,
          .iterateOrder = order,
          .scheduleType = schedule,
          .enableMixDualMaster = dual_master,
          .bmmOutMode = batch_output};
}

constexpr MatmulConfig GetMDLConfig(bool long_rows = false, bool many_batches = false,
                                    uint32_t preload = 0, bool vector_nd2nz = false,
                                    bool per_tensor = false, bool has_offset = false,
                                    bool unit_flag = false, bool reuses_message = true,
                                    bool reuses_ub = true, bool caches_ub_in_l1 = false,
                                    bool dual_master = false, bool staggers_k = false) {
  return {.doMultiDataLoad = true,
          .intrinsicsCheck = long_rows,
          .isNBatch = many_batches,
          .enVecND2NZ = vector_nd2nz,
          .doMTE2Preload = preload,
          .enUnitFlag = unit_flag,
          .isPerTensor = per_tensor,
          .hasAntiQuantOffset = has_offset,
          .enableReuse = reuses_message,
          .enableUBReuse = reuses_ub,
          .enableL1CacheUB = caches_ub_in_l1,
          .enableMixDualMaster = dual_master,
          .enableKdimReorderLoad = staggers_k};
}

constexpr MatmulConfig GetSpecialMDLConfig(bool long_rows = false, bool many_batches = false,
                                           uint32_t preload = 0, bool vector_nd2nz = false,
                                           bool per_tensor = false, bool has_offset = false) {
  MatmulConfig config =
      GetMDLConfig(long_rows, many_batches, preload, vector_nd2nz, per_tensor, has_offset);
  config.doMultiDataLoad = false;
  config.doSpecialMDL = true;
  return config;
}

constexpr MatmulConfig GetIBShareNormConfig(bool long_rows = false, bool many_batches = false,
                                            bool vector_nd2nz = false,
                                            BatchMode batch_mode = BatchMode::BATCH_LESS_THAN_L1,
                                            bool double_cache = false, bool unit_flag = true) {
  MatmulConfig config = GetNormalConfig(long_rows, many_batches, vector_nd2nz, batch_mode);
  config.doNorm = false;
  config.doIBShareNorm = true;
  config.enableDoubleCache = double_cache;
  config.enUnitFlag = unit_flag;
  return config;
}

constexpr MatmulConfig GetBasicConfig(uint32_t base_m, uint32_t base_n, uint32_t base_k,
                                      bool long_rows = false, bool many_batches = false,
                                      BatchMode batch_mode = BatchMode::BATCH_LESS_THAN_L1) {
  return {.doBasicBlock = true,
          .basicM = base_m,
          .basicN = base_n,
          .basicK = base_k,
          .intrinsicsCheck = long_rows,
          .isNBatch = many_batches,
          .enUnitFlag = false,
          .batchMode = batch_mode};
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();
inline constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 64);

struct MatmulShapeParams {
  uint32_t singleCoreM = 0;
  uint32_t singleCoreN = 0;
  uint32_t singleCoreK = 0;
  uint32_t basicM = 0;
  uint32_t basicN = 0;
  uint32_t basicK = 0;
};

struct MatmulQuantParams {
  bool isPerTensor = false;
  bool hasAntiQuantOffset = false;
};

struct MatmulBatchParams {
  bool isNBatch = false;
  BatchMode batchMode = BatchMode::BATCH_LESS_THAN_L1;
  bool isBiasBatch = true;
  BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH;
};

struct MatmulFuncParams {
  bool intrinsicsLimit = false;
  bool enVecND2NZ = false;
  bool enableDoubleCache = false;
  bool enableL1CacheUB = false;
  uint32_t doMTE2Preload = 0;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableReuse = true;
  bool enableUBReuse = true;
  bool isPartialOutput = false;
  bool isA2B2Shared = false;
  bool isEnableChannelSplit = false;
  bool enableKdimReorderLoad = false;
  bool enableL1BankConflictOptimise = false;
};

namespace asctwin::matmul {

constexpr void Apply(MatmulConfig& config, const MatmulShapeParams& shape) {
  config.singleCoreM = shape.singleCoreM;
  config.singleCoreN = shape.singleCoreN;
  config.singleCoreK = shape.singleCoreK;
  config.basicM = shape.basicM;
  config.basicN = shape.basicN;
  config.basicK = shape.basicK;
}

constexpr void Apply(MatmulConfig& config, const MatmulQuantParams& quantization) {
  config.isPerTensor = quantization.isPerTensor;
  config.hasAntiQuantOffset = quantization.hasAntiQuantOffset;
}

constexpr void Apply(MatmulConfig& config, const MatmulBatchParams& batch) {
  config.isNBatch = batch.isNBatch;
  config.batchMode = batch.batchMode;
  config.isBiasBatch = batch.isBiasBatch;
  config.bmmOutMode = batch.bmmOutMode;
}

constexpr void Apply(MatmulConfig& config, const MatmulFuncParams& features) {
  config.intrinsicsCheck = features.intrinsicsLimit;
  config.enVecND2NZ = features.enVecND2NZ;
  config.enableDoubleCache = features.enableDoubleCache;
  config.enableL1CacheUB = features.enableL1CacheUB;
  config.doMTE2Preload = features.doMTE2Preload;
  config.iterateOrder = features.iterateOrder;
  config.scheduleType = features.scheduleType;
  config.enableReuse = features.enableReuse;
  config.enableUBReuse = features.enableUBReuse;
  config.isPartialOutput = features.isPartialOutput;
  config.isA2B2Shared = features.isA2B2Shared;
  config.isEnableChannelSplit = features.isEnableChannelSplit;
  config.enableKdimReorderLoad = features.enableKdimReorderLoad;
  config.enableL1BankConflictOptimise = features.enableL1BankConflictOptimise;
}

}  // namespace asctwin::matmul

template <MatmulConfigMode kMode, class... Params>
constexpr MatmulConfig GetMMConfig(const Params&... params) {
  constexpr MatmulConfig kByMode[] = {CFG_NORM, CFG_MDL, GetSpecialMDLConfig(), CFG_IBSHARE_NORM};
  MatmulConfig config = kByMode[static_cast<int>(kMode)];
  (asctwin::matmul::Apply(config, params), ...);
  return config;
}

namespace AscendC {
using ::BatchMode, ::BatchOutMode, ::IterateMode, ::IterateOrder, ::ScheduleType;
using ::CFG_IBSHARE_NORM, ::CFG_MDL, ::CFG_NORM, ::MM_CFG_BB;
using ::GetBasicConfig, ::GetIBShareNormConfig, ::GetMDLConfig, ::GetMMConfig, ::GetNormalConfig,
    ::GetSpecialMDLConfig;
using ::MatmulBatchParams, ::MatmulConfig, ::MatmulConfigMode, ::MatmulFuncParams,
    ::MatmulQuantParams, ::MatmulShapeParams;
}  // namespace AscendC
