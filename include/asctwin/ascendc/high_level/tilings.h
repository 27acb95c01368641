// What host code and kernels share about the high-level functions. Our functions work outside UB,
// so a tiling only carries shapes. It is not laid out as the vendor's is.
#pragma once

#include <cstdint>

// clang-format off
#define ASCTWIN_SOFTMAX_FIELDS(X)                                                            \
  X(srcM) X(srcK) X(srcSize) X(outMaxM) X(outMaxK) X(outMaxSize) X(splitM) X(splitK)         \
  X(splitSize) X(reduceM) X(reduceK) X(reduceSize) X(rangeM) X(tailM) X(tailSplitSize)       \
  X(tailReduceSize)
#define ASCTWIN_BSH_FIELDS(X) X(bLength) X(sLength) X(hLength) X(originalHLength)
#define ASCTWIN_AR_FIELDS(X) X(aLength) X(rLength)
#define ASCTWIN_TOPK_FIELDS(X) X(tmpLocalSize) X(allDataSize)

#define ASCTWIN_HIGH_LEVEL_TILINGS(X)               \
  X(SoftMaxTiling, ASCTWIN_SOFTMAX_FIELDS)          \
  X(LogSoftMaxTiling, ASCTWIN_SOFTMAX_FIELDS)       \
  X(LayerNormTiling, ASCTWIN_BSH_FIELDS)            \
  X(RmsNormTiling, ASCTWIN_BSH_FIELDS)              \
  X(LayerNormSeparateTiling, ASCTWIN_AR_FIELDS)     \
  X(TopkTiling, ASCTWIN_TOPK_FIELDS)
// clang-format on

#define ASCTWIN_FIELD(name) uint32_t name = 0;
#define ASCTWIN_STRUCT(Name, FIELDS) \
  struct Name {                      \
    FIELDS(ASCTWIN_FIELD)            \
  };
namespace AscendC::tiling {
ASCTWIN_HIGH_LEVEL_TILINGS(ASCTWIN_STRUCT)
}
#undef ASCTWIN_STRUCT
#undef ASCTWIN_FIELD

namespace AscendC {

enum class ReducePattern : uint32_t { AR, RA };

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
