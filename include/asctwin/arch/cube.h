// What a generation's cube unit can do, and the units in which its instructions count.
#pragma once

#include <cstdint>
#include <span>

#include "asctwin/numerics/dtype.h"

namespace asctwin::arch {

// The cube unit works on fractals: 16 lines of 32 bytes, or in L0C of 16 sums.
inline constexpr int64_t kFractalLines = 16;
inline constexpr int64_t kLineBytes = 32;
inline constexpr int64_t kFractalBytes = kFractalLines * kLineBytes;
inline constexpr int64_t kSumBytes = 4;
inline constexpr int64_t kSumLineBytes = kFractalLines * kSumBytes;
inline constexpr int64_t kSumFractalBytes = kFractalLines * kSumLineBytes;

// The elements of a line, which the vendor calls C0.
constexpr int64_t LineElements(Dtype dtype) { return kLineBytes * 8 / Bits(dtype); }

// Which of a matrix's fractals are neighbours: those along K (ZZ), or those across it (NZ and ZN).
enum class FractalOrder : uint8_t { kAlongK, kAcrossK };

enum class Product : uint8_t { kDense, kScaled, kSparse };

struct ProductTypes {
  Product product;
  Dtype a;
  Dtype b;
  Dtype sum;
};

// A conversion on the way out of L0C.
enum class Quantization : uint8_t {
  kNone,
  kCastToF16,
  kCastToBf16,
  kI32ToF16,
  kI32ToB8,
  kF32ToB8,
  kI32ToBf16,
  kF32ToF16,
  kF32ToBf16,
  kF32ToF32,
  kF32ToE4m3,
  kF32ToHif8,
  kF32ToHif8Hybrid,
};

// What only some generations have, besides routes and types.
enum class CubeFeature : uint8_t {
  kColumnMajorInput,
  kSmallColumns,
  kPaddedCopyToL1,
  kGridLoad,
  kTransposedLoadToL0a,
  kSpreadTransposedLoad,
  kImageLoadStride,
  kImageBoundary,
  kTransposedByteImage,
  kFillOfL0,
  kBfloat16Bias,
  kGemvSwitch,
  kElementStrideParams,
  kColumnMajorOutput,
  kRowMajorOutputToL1,
  kUnconvertedOutputToL1,
  kMatmulRelu,
};

constexpr const char* Name(CubeFeature feature) {
  constexpr const char* kNames[] = {
      "DN to NZ copy",
      "enableSmallC0",
      "DataCopyPad to L1",
      "LoadData with LoadData2DParamsV2",
      "LoadDataWithTranspose to L0A",
      "LoadDataWithTranspose with LoadData2dTransposeParamsV2",
      "dstStride in a 3D LoadData",
      "SetLoadDataBoundary",
      "transposing 3D LoadData of 8-bit elements",
      "Fill of L0A or L0B",
      "bfloat16 bias",
      "disableGemv",
      "FixpipeParamsArch3510",
      "column-major output from L0C",
      "row-major output from L0C to L1",
      "output from L0C to L1 without a conversion",
      "enableRelu in a MatmulConfig",
  };
  return kNames[static_cast<int>(feature)];
}

struct CubeRules {
  std::span<const CubeFeature> features;
  std::span<const ProductTypes> products;
  std::span<const Quantization> quantizations;
  FractalOrder a_order;
  int64_t largest_extent;  // Of m, n and k.
  // The unit itself orders a multiply with at least this many result fractals against the next.
  int64_t self_ordering_fractals;
  int hf32_fraction_bits;
  bool shifts_before_scaling;   // Whether bits 32 to 36 of a quantization parameter count.
  int64_t bias_block_bytes;     // The unit of a copy to the bias table.
  int64_t scale_block_bytes;    // The unit of the C API's copy to the Fixpipe buffer.
  int64_t matrix_stride_bytes;  // The unit of an output's srcNdStride.
  int64_t largest_nd_row;       // Of an ND to NZ copy's dValue.
  int64_t largest_nd_stride;    // Of its strides in GM.
  // Otherwise the messages between a Matmul object's cores may take a buffer of their own.
  bool matmul_needs_workspace;
  // Under the MDL configuration, SetOrgShape then also gives the shape of an operand in L1.
  bool matmul_l1_has_whole_shape;
};

}  // namespace asctwin::arch
