// What host code and kernels share about the high-level functions. Our functions work outside UB,
// so a tiling only carries shapes. It is not laid out as the vendor's is.
#pragma once

#include <cstdint>

// Host code has them only from tiling_api.h, since without it they may be the operator's own names.
#ifndef ASCTWIN_HOST_CODE
namespace AscendC {
inline constexpr int32_t BLOCK_CUBE = 16;
inline constexpr uint16_t ONE_BLK_SIZE = 32;
}  // namespace AscendC
#endif

// X declares a count, and F a float.
// clang-format off
#define ASCTWIN_SOFTMAX_FIELDS(X, F)                                                         \
  X(srcM) X(srcK) X(srcSize) X(outMaxM) X(outMaxK) X(outMaxSize) X(splitM) X(splitK)         \
  X(splitSize) X(reduceM) X(reduceK) X(reduceSize) X(rangeM) X(tailM) X(tailSplitSize)       \
  X(tailReduceSize)
#define ASCTWIN_BSH_FIELDS(X, F) X(bLength) X(sLength) X(hLength) X(originalHLength)
// Some kernels fill in all of these themselves.
#define ASCTWIN_RMS_FIELDS(X, F)                                                             \
  ASCTWIN_BSH_FIELDS(X, F) F(reciprocalOfHLength) X(mainBshLength) X(mainBsLength)           \
  X(mainBsLengthAlign) X(loopRound) X(inputTailPos) X(tailBshLength) X(tailBsLength)
#define ASCTWIN_BATCH_FIELDS(X, F) X(originalBLength) X(meanVarSize)
#define ASCTWIN_GROUP_FIELDS(X, F) X(n) X(c) X(hw) X(g) X(d) X(hwAlignSize)
#define ASCTWIN_AR_FIELDS(X, F) X(aLength) X(rLength)
#define ASCTWIN_TOPK_FIELDS(X, F) X(tmpLocalSize) X(allDataSize)
#define ASCTWIN_PAD_FIELDS(X, F) X(srcHeight) X(srcWidth) X(srcOriWidth)
#define ASCTWIN_TRANSPOSE_FIELDS(X, F) X(param0) X(param1) X(param2) X(param3) X(param4) X(param5)

#define ASCTWIN_HIGH_LEVEL_TILINGS(X)               \
  X(SoftMaxTiling, ASCTWIN_SOFTMAX_FIELDS)          \
  X(LogSoftMaxTiling, ASCTWIN_SOFTMAX_FIELDS)       \
  X(LayerNormTiling, ASCTWIN_BSH_FIELDS)            \
  X(LayerNormGradTiling, ASCTWIN_BSH_FIELDS)        \
  X(LayerNormGradBetaTiling, ASCTWIN_BSH_FIELDS)    \
  X(DeepNormTiling, ASCTWIN_BSH_FIELDS)             \
  X(RmsNormTiling, ASCTWIN_RMS_FIELDS)              \
  X(BatchNormTiling, ASCTWIN_BATCH_FIELDS)          \
  X(GroupNormTiling, ASCTWIN_GROUP_FIELDS)          \
  X(LayerNormSeparateTiling, ASCTWIN_AR_FIELDS)     \
  X(TopkTiling, ASCTWIN_TOPK_FIELDS)                \
  X(PadTiling, ASCTWIN_PAD_FIELDS)                  \
  X(UnPadTiling, ASCTWIN_PAD_FIELDS)                \
  X(ConfusionTransposeTiling, ASCTWIN_TRANSPOSE_FIELDS)
// clang-format on

#define ASCTWIN_COUNT(name) uint32_t name = 0;
#define ASCTWIN_FLOAT(name) float name = 0;
#define ASCTWIN_STRUCT(Name, FIELDS)     \
  struct Name {                          \
    FIELDS(ASCTWIN_COUNT, ASCTWIN_FLOAT) \
  };
namespace AscendC::tiling {
ASCTWIN_HIGH_LEVEL_TILINGS(ASCTWIN_STRUCT)
}
#undef ASCTWIN_STRUCT
#undef ASCTWIN_FLOAT
#undef ASCTWIN_COUNT

namespace AscendC {

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };
struct TransDataConfig {
  DataFormat srcFormat;
  DataFormat dstFormat;
};

enum class CosAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
struct CosConfig {
  CosAlgo algo = CosAlgo::POLYNOMIAL_APPROXIMATION;
};
enum class SinAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
struct SinConfig {
  SinAlgo algo = SinAlgo::POLYNOMIAL_APPROXIMATION;
};

// R, a single row, is for the host's size helpers.
enum class ReducePattern : uint32_t { AR, RA, R };

enum class SortType { RADIX_SORT, MERGE_SORT };
struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false;
  // Only the host's size helper asks for these two.
  bool hasSrcIndex = false;
  bool hasDstIndex = false;
};

enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
enum class TopKAlgo { RADIX_SELECT, MERGE_SORT };
enum class TopKOrder { UNSET, LARGEST, SMALLEST };
struct TopKConfig {
  TopKAlgo algo = TopKAlgo::MERGE_SORT;
  TopKOrder order = TopKOrder::UNSET;
  bool sorted = true;
};

}  // namespace AscendC

namespace asctwin::vec {

// All rows in one step.
template <class Tiling>
constexpr Tiling SoftmaxTilingOf(uint32_t rows, uint32_t columns, uint32_t type_bytes) {
  Tiling tiling;
  tiling.srcM = tiling.outMaxM = tiling.splitM = tiling.reduceM = rows;
  tiling.srcK = tiling.splitK = columns;
  tiling.srcSize = tiling.splitSize = rows * columns;
  tiling.outMaxK = tiling.reduceK = 32 / type_bytes;
  tiling.outMaxSize = tiling.reduceSize = rows * tiling.reduceK;
  tiling.rangeM = 1;
  return tiling;
}

}  // namespace asctwin::vec
