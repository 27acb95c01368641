// Fixpipe, and the form of DataCopy that does the same from registers.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/memory/tensors.h"

// The card's compiler has this at global scope. A V takes a parameter for each column.
// clang-format off
enum QuantMode_t : uint8_t {
  NoQuant, F322F16, F322BF16, DEQF16, VDEQF16, REQ8, VREQ8, QF322B8_PRE, VQF322B8_PRE,
  QS322BF16_PRE, VQS322BF16_PRE, QF322F16_PRE, VQF322F16_PRE, QF322BF16_PRE, VQF322BF16_PRE,
  QF322F32_PRE, VQF322F32_PRE, QF322FP8_PRE, VQF322FP8_PRE, QF322HIF8_PRE, VQF322HIF8_PRE,
  QF322HIF8_PRE_HYBRID, VQF322HIF8_PRE_HYBRID,
};
// clang-format on

namespace AscendC {

using ::QuantMode_t;

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

// Real kernels use this, and the reference does not describe it. asctwin models the first two.
enum class ReluMode : uint8_t { NO_RELU, NORMAL_RELU, SCALAR_RELU, VECTOR_RELU };

struct FixpipeConfig {
  CO2Layout format;
  bool isToUB = false;
};
inline constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR = {CO2Layout::COLUMN_MAJOR};

// srcStride counts lines of 16 sums, and srcNdStride the same, or on the 910B their fractals.
// dstStride counts elements, or for NZ blocks of 32 bytes.
struct FixpipeParamsV220 {
  constexpr FixpipeParamsV220() {}
  constexpr FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t source_stride,
                              uint32_t target_stride, bool relu, QuantMode_t mode = NoQuant,
                              uint64_t parameter = 0, uint16_t matrices = 1,
                              uint16_t source_matrix_stride = 0, uint16_t target_matrix_stride = 0,
                              uint8_t unit_flag = 0)
      : nSize(columns),
        mSize(rows),
        srcStride(source_stride),
        dstStride(target_stride),
        quantPre(mode),
        deqScalar(parameter),
        ndNum(matrices),
        srcNdStride(source_matrix_stride),
        dstNdStride(target_matrix_stride),
        reluEn(relu),
        unitFlag(unit_flag) {}

  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint16_t dstNdStride = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};

// In both, the source's strides count lines of 16 sums, and the destination's elements.
struct Nz2NdParams {
  constexpr Nz2NdParams(uint16_t matrices = 1, uint16_t source_stride = 0,
                        uint32_t target_stride = 0)
      : ndNum(matrices), srcNdStride(source_stride), dstNdStride(target_stride) {}

  uint16_t ndNum;
  uint16_t srcNdStride;
  uint32_t dstNdStride;
};

struct Nz2DnParams {
  constexpr Nz2DnParams(uint16_t matrices = 1, uint16_t source_stride = 0,
                        uint32_t target_stride = 0, uint16_t row_stride = 0)
      : dnNum(matrices),
        srcNzMatrixStride(source_stride),
        dstDnMatrixStride(target_stride),
        srcNzC0Stride(row_stride) {}

  uint16_t dnNum;
  uint16_t srcNzMatrixStride;
  uint32_t dstDnMatrixStride;
  uint16_t srcNzC0Stride;
};

template <CO2Layout kLayout>
struct TransformParams {
  using PARAMS = std::conditional_t<
      kLayout == CO2Layout::NZ, uint8_t,
      std::conditional_t<kLayout == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>;
};

// Its strides count as those of FixpipeParamsV220.
struct DataCopyCO12DstParams {
  constexpr DataCopyCO12DstParams() {}
  constexpr DataCopyCO12DstParams(uint16_t columns, uint16_t rows, uint32_t target_stride,
                                  uint16_t source_stride, QuantMode_t mode, uint8_t relu,
                                  bool splits_channels, bool row_major)
      : nSize(columns),
        mSize(rows),
        dstStride(target_stride),
        srcStride(source_stride),
        quantPre(mode),
        reluPre(relu),
        channelSplit(splits_channels),
        nz2ndEn(row_major) {}

  uint8_t sid = 0;
  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  uint8_t unitFlag = 0;
  uint8_t clipReluPre = 0;
  uint8_t eltWiseOp = 0;
  QuantMode_t quantPre = NoQuant;
  uint8_t reluPre = 0;
  bool channelSplit = false;
  bool nz2ndEn = false;
};

}  // namespace AscendC

namespace asctwin::cube {

// The fields of FixpipeParamsArch3510 that every layout has. dstStride counts elements.
struct OutputParams {
  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  uint8_t dualDstCtl = 0;  // 1 gives each vector core half of the rows, and 2 of the columns.
  bool subBlockId = false;
  bool isChannelSplit = false;
  AscendC::ReluMode preReluMode = AscendC::ReluMode::NO_RELU;
  uint64_t reluScalar = 0;  // For SCALAR_RELU.
  uint64_t vectorRelu = 0;  // For VECTOR_RELU.
};

// An older form, which real kernels use and the reference no longer describes. A burst is one
// column of fractals, and its length counts 32 bytes.
struct BurstParams {
  struct Quantization {
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
  };
  struct Rows {
    bool nz2ndEn = false;
    uint16_t ndNum = 1;
    uint16_t srcNdStride = 0;
    uint16_t dstNdStride = 0;
    uint16_t originalNSize = 0;
  };

  uint16_t cburstNum = 0;
  uint16_t burstLen = 0;
  uint16_t srcStride = 0;  // A gap. asctwin models only 0.
  uint32_t dstStride = 0;  // Elements between rows, or for NZ a gap in blocks.
  Quantization quantParams = {};
  bool reluEn = false;
  Rows nz2ndParams = {};
  uint8_t unitFlag = 0;
};

// What a call's tensors and template arguments say.
struct OutputCall {
  device::Endpoint to;
  device::Endpoint from;
  Dtype to_dtype;
  Dtype from_dtype;
  AscendC::FixpipeConfig config;
  const device::Endpoint* parameters = nullptr;  // In L1.
};

// On a vector core these do nothing.
void Fixpipe(const OutputCall& call, const AscendC::FixpipeParamsV220& params);
void Fixpipe(const OutputCall& call, const OutputParams& params, const AscendC::Nz2DnParams& batch);
void Fixpipe(const OutputCall& call, const BurstParams& params);
void CopyOut(const OutputCall& call, const AscendC::DataCopyCO12DstParams& params);

// The instruction itself, which takes its batch and its quantization parameters from registers.
// `relu` is 0 for none, 1 for the plain one and 2 for a leaky one.
void WriteFromRegisters(const OutputCall& call, const OutputParams& params, int relu);

void SetOutputBatch(int64_t matrices, int64_t source_stride, int64_t target_stride);
void SetQuantization(uint64_t parameter);
void SetColumnParameters(const device::Endpoint& parameters, bool clears_unit_flags);

constexpr AscendC::Nz2DnParams BatchOf(uint8_t) { return {1, 0, 0, 1}; }
constexpr AscendC::Nz2DnParams BatchOf(const AscendC::Nz2NdParams& batch) {
  return {batch.ndNum, batch.srcNdStride, batch.dstNdStride, 1};
}
constexpr AscendC::Nz2DnParams BatchOf(const AscendC::Nz2DnParams& batch) { return batch; }

}  // namespace asctwin::cube

namespace AscendC {

template <CO2Layout kLayout = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 : asctwin::cube::OutputParams {
  constexpr FixpipeParamsArch3510() {}
  constexpr FixpipeParamsArch3510(uint16_t columns, uint16_t rows, uint16_t source_stride,
                                  uint32_t target_stride)
      : OutputParams{columns, rows, source_stride, target_stride} {}

  typename TransformParams<kLayout>::PARAMS params = {};
};

template <CO2Layout kLayout = CO2Layout::ROW_MAJOR>
using FixpipeParamsC310 = FixpipeParamsArch3510<kLayout>;

template <class Sum = int32_t>
struct FixpipeParams : asctwin::cube::BurstParams {
  constexpr FixpipeParams(uint16_t bursts = 0, uint16_t blocks = 0, uint16_t source_gap = 0,
                          uint32_t target_stride = 0)
      : BurstParams{bursts, blocks, source_gap, target_stride} {}
};

}  // namespace AscendC

namespace asctwin::cube {

template <AscendC::CO2Layout kLayout, class Params>
ASCTWIN_INLINE void FixpipeIn(const OutputCall& call, const Params& params) {
  if constexpr (std::is_base_of_v<OutputParams, Params>) {
    static_assert(std::is_base_of_v<AscendC::FixpipeParamsArch3510<kLayout>, Params>,
                  "FixpipeParamsArch3510 must have the layout of Fixpipe's config");
    Fixpipe(call, params, BatchOf(params.params));
  } else {
    Fixpipe(call, params);
  }
}

}  // namespace asctwin::cube

namespace AscendC {

inline namespace ASCTWIN_ABI {

#define ASCTWIN_OUTPUT_CALL(...) \
  { dst.endpoint(), src.endpoint(), asctwin::kDtypeOf<T>, asctwin::kDtypeOf<U>, __VA_ARGS__ }
#define ASCTWIN_FIXPIPE(To)                                                                     \
  template <class T, class U, FixpipeConfig kConfig = CFG_ROW_MAJOR,                            \
            class Params = FixpipeParamsV220>                                                   \
  ASCTWIN_API void Fixpipe(const To<T>& dst, const LocalTensor<U>& src, const Params& params) { \
    ASCTWIN_ENTER();                                                                            \
    asctwin::cube::FixpipeIn<kConfig.format>(ASCTWIN_OUTPUT_CALL(kConfig), params);             \
  }                                                                                             \
  template <class T, class U, FixpipeConfig kConfig = CFG_ROW_MAJOR, class S = uint64_t,        \
            class Params = FixpipeParamsV220>                                                   \
  ASCTWIN_API void Fixpipe(const To<T>& dst, const LocalTensor<U>& src,                         \
                           const LocalTensor<S>& column_parameters, const Params& params) {     \
    static_assert(sizeof(S) == 8, "a quantization parameter is a uint64_t");                    \
    ASCTWIN_ENTER();                                                                            \
    asctwin::cube::FixpipeIn<kConfig.format>(                                                   \
        ASCTWIN_OUTPUT_CALL(kConfig, &column_parameters.endpoint()), params);                   \
  }
ASCTWIN_FIXPIPE(GlobalTensor)
ASCTWIN_FIXPIPE(LocalTensor)
#undef ASCTWIN_FIXPIPE

template <class T, class U>
ASCTWIN_API void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<U>& src,
                          const DataCopyCO12DstParams& params) {
  ASCTWIN_ENTER();
  asctwin::cube::CopyOut(ASCTWIN_OUTPUT_CALL(CFG_NZ), params);
}

template <class T, class U>
ASCTWIN_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                          const DataCopyCO12DstParams& params) {
  ASCTWIN_ENTER();
  asctwin::cube::CopyOut(ASCTWIN_OUTPUT_CALL(CFG_NZ), params);
}
#undef ASCTWIN_OUTPUT_CALL

inline void SetFixpipeNz2ndFlag(uint16_t matrices, uint16_t source_stride, uint32_t target_stride) {
  asctwin::cube::SetOutputBatch(matrices, source_stride, target_stride);
}

inline void SetFixpipePreQuantFlag(uint64_t parameter) {
  asctwin::cube::SetQuantization(parameter);
}

template <class T, bool kIsRelu = false>
ASCTWIN_API void SetFixPipeConfig(const LocalTensor<T>& column_parameters,
                                  bool clears_unit_flags = false) {
  static_assert(!kIsRelu, "SetFixPipeConfig takes no ReLU parameters");
  ASCTWIN_ENTER();
  asctwin::cube::SetColumnParameters(column_parameters.endpoint(), clears_unit_flags);
  // The reference's own example has no barrier between the copy of the parameters and their use.
  ASCTWIN_TRACE(Wait, asctwin::device::Pipe::kFixpipe, asctwin::device::Pipe::kFixpipe);
}

// The first tensor is reserved.
template <class T>
ASCTWIN_INLINE void SetFixPipeConfig(const LocalTensor<T>&, const LocalTensor<T>& column_parameters,
                                     bool clears_unit_flags = false) {
  SetFixPipeConfig(column_parameters, clears_unit_flags);
}

}  // namespace ASCTWIN_ABI
}  // namespace AscendC
