// The cube units, from the vendor's reference.
#include "asctwin/arch/cube.h"
#include "asctwin/arch/generations.h"

namespace asctwin::arch {
namespace cube_tables {
namespace {

using enum CubeFeature;
using enum Dtype;
using enum Product;
using enum Quantization;

constexpr CubeFeature k950Features[] = {kColumnMajorInput,
                                        kSmallColumns,
                                        kPaddedCopyToL1,
                                        kGridLoad,
                                        kSpreadTransposedLoad,
                                        kImageLoadStride,
                                        kTransposedByteImage,
                                        kBfloat16Bias,
                                        kGemvSwitch,
                                        kElementStrideParams,
                                        kColumnMajorOutput,
                                        kRowMajorOutputToL1,
                                        kUnconvertedOutputToL1,
                                        kMatmulRelu};

constexpr ProductTypes k950Products[] = {
    {kDense, kF16, kF16, kF32},    {kDense, kBf16, kBf16, kF32},  {kDense, kF32, kF32, kF32},
    {kDense, kI8, kI8, kI32},      {kDense, kHif8, kHif8, kF32},  {kDense, kE4m3, kE4m3, kF32},
    {kDense, kE4m3, kE5m2, kF32},  {kDense, kE5m2, kE4m3, kF32},  {kDense, kE5m2, kE5m2, kF32},
    {kScaled, kE4m3, kE4m3, kF32}, {kScaled, kE4m3, kE5m2, kF32}, {kScaled, kE5m2, kE4m3, kF32},
    {kScaled, kE5m2, kE5m2, kF32}, {kScaled, kE2m1, kE2m1, kF32}, {kScaled, kE2m1, kE1m2, kF32},
    {kScaled, kE1m2, kE2m1, kF32}, {kScaled, kE1m2, kE1m2, kF32}};

constexpr Quantization k950Quantizations[] = {
    kNone,     kCastToF16, kCastToBf16, kI32ToF16,  kI32ToB8,   kF32ToB8,        kI32ToBf16,
    kF32ToF16, kF32ToBf16, kF32ToF32,   kF32ToE4m3, kF32ToHif8, kF32ToHif8Hybrid};

constexpr CubeFeature k910bFeatures[] = {kTransposedLoadToL0a, kImageBoundary, kFillOfL0};

constexpr ProductTypes k910bProducts[] = {{kDense, kF16, kF16, kF32}, {kDense, kBf16, kBf16, kF32},
                                          {kDense, kF32, kF32, kF32}, {kDense, kI8, kI8, kI32},
                                          {kDense, kI4, kI4, kI32},   {kSparse, kI8, kI8, kI32}};

constexpr Quantization k910bQuantizations[] = {kNone,     kCastToF16, kCastToBf16,
                                               kI32ToF16, kI32ToB8,   kF32ToB8};

}  // namespace
}  // namespace cube_tables

const CubeRules ascend950::kCube = {.features = cube_tables::k950Features,
                                    .products = cube_tables::k950Products,
                                    .quantizations = cube_tables::k950Quantizations,
                                    .a_order = FractalOrder::kAcrossK,
                                    .largest_extent = 4095,
                                    .self_ordering_fractals = 10,
                                    .hf32_fraction_bits = 10,
                                    .shifts_before_scaling = false,
                                    .bias_block_bytes = 32,
                                    .scale_block_bytes = 64,
                                    .matrix_stride_bytes = kSumLineBytes,
                                    .largest_nd_row = (1 << 21) - 1,
                                    .largest_nd_stride = (int64_t{1} << 40) - 1,
                                    .matmul_needs_workspace = false,
                                    .matmul_l1_has_whole_shape = true};

const CubeRules ascend910b::kCube = {.features = cube_tables::k910bFeatures,
                                     .products = cube_tables::k910bProducts,
                                     .quantizations = cube_tables::k910bQuantizations,
                                     .a_order = FractalOrder::kAlongK,
                                     .largest_extent = 4095,
                                     .self_ordering_fractals = 10,
                                     .hf32_fraction_bits = 11,
                                     .shifts_before_scaling = true,
                                     .bias_block_bytes = 64,
                                     .scale_block_bytes = 128,
                                     .matrix_stride_bytes = kSumFractalBytes,
                                     .largest_nd_row = 65535,
                                     .largest_nd_stride = 65535,
                                     .matmul_needs_workspace = true,
                                     .matmul_l1_has_whole_shape = false};

}  // namespace asctwin::arch
