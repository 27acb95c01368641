#include "asctwin/ascendc/cube/fixpipe.h"

#include <algorithm>

#include "ascendc/cube/unit_flag.h"
#include "asctwin/device/argument_limits.h"
#include "asctwin/device/cube/fixpipe.h"
#include "asctwin/device/cube/rules.h"

namespace asctwin::cube {
namespace {

namespace unit = device::cube;
using arch::CubeFeature, arch::kLineBytes, arch::kSumLineBytes, arch::Quantization, arch::Space;
using AscendC::CO2Layout;
using device::Complain, device::Endpoint, device::Fail, device::Fault, device::HomeOf,
    device::Severity;
using unit::OutputLayout;

// From DEQF16 on, QuantMode_t has each Quantization twice: with one parameter, then with many.
unit::Conversion ConversionOf(const OutputCall& call, const OutputParams& params) {
  RequireInRange("quantPre", params.quantPre, NoQuant, VQF322HIF8_PRE_HYBRID);
  if (params.preReluMode > AscendC::ReluMode::NORMAL_RELU) {
    Fail(Fault::kUnsupported, "asctwin does not model a preReluMode with a slope");
  }
  const int beyond_casts = std::max(params.quantPre - DEQF16, 0);
  return {.from = call.from_dtype,
          .to = call.to_dtype,
          .quantization = static_cast<Quantization>(params.quantPre - (beyond_casts + 1) / 2),
          .parameter = params.deqScalar,
          .per_column = beyond_casts % 2 == 1,
          .relu = params.reluEn || params.preReluMode == AscendC::ReluMode::NORMAL_RELU};
}

void CheckUbOutput(const unit::Output& output) {
  const bool by_rows = output.ub_target == unit::UbTarget::kHalfTheRowsEach;
  if (!by_rows && output.ub_target != unit::UbTarget::kHalfTheColumnsEach) return;
  if (by_rows ? output.rows % 2 != 0 : output.columns % 32 != 0) {
    Complain(Severity::kError, Fault::kInvalidArgument, "dualDstCtl needs %s",
             by_rows ? "an even mSize" : "an nSize that is a multiple of 32");
  }
  if (output.layout == OutputLayout::kColumnMajor || output.conversion.relu ||
      output.conversion.quantization != Quantization::kNone) {
    Complain(Severity::kError, Fault::kUnsupported,
             "dualDstCtl takes no quantization, no ReLU and no column-major output");
  }
}

void CheckOutput(const unit::Output& output, Space space) {
  RequireInRange("Fixpipe: nSize", output.columns, 0, unit::Rules().largest_extent);
  if (output.rows == 0 || output.columns == 0) return;
  if (output.layout == OutputLayout::kColumnMajor) {
    unit::Require(CubeFeature::kColumnMajorOutput);
    RequireInRange("Fixpipe: srcNzC0Stride", output.from_row_step, 1, 65535);
    if (output.from_row_step != 1 && output.unit_flag != unit::UnitFlag::kUnused) {
      Complain(Severity::kError, Fault::kInvalidArgument, "unitFlag needs a srcNzC0Stride of 1");
    }
  }
  if (space == Space::kL1 && output.conversion.quantization == Quantization::kNone) {
    unit::Require(CubeFeature::kUnconvertedOutputToL1);
  }
  if (space == Space::kUb) CheckUbOutput(output);
}

// All but the parameters of the quantization and the batch.
unit::Output OutputOf(const OutputCall& call, const OutputParams& params) {
  const Space space = HomeOf(call.to);
  // A chip that cannot write rows to L1 ignores the request, which is Fixpipe's default.
  const bool keeps_fractals = call.config.format == CO2Layout::NZ ||
                              (space == Space::kL1 && !unit::Has(CubeFeature::kRowMajorOutputToL1));
  unit::Output output{.to = call.to,
                      .from = call.from,
                      .conversion = ConversionOf(call, params),
                      .rows = params.mSize,
                      .columns = params.nSize,
                      .from_pitch = params.srcStride * kSumLineBytes,
                      .to_pitch = int64_t{params.dstStride} * ItemBytes(call.to_dtype),
                      .layout = keeps_fractals ? OutputLayout::kFractal
                                : call.config.format == CO2Layout::ROW_MAJOR
                                    ? OutputLayout::kRowMajor
                                    : OutputLayout::kColumnMajor,
                      .unit_flag = UnitFlagOf(params.unitFlag)};
  if (params.isChannelSplit && space != Space::kUb) {
    output.splits_channels = keeps_fractals && call.to_dtype == Dtype::kF32;
    if (!output.splits_channels) {
      Complain(Severity::kError, Fault::kInvalidArgument,
               "a channel split needs an NZ output of floats");
    }
  }
  if (space == Space::kUb) {
    RequireInRange("Fixpipe: dualDstCtl", params.dualDstCtl, 0, 2);
    output.ub_target = static_cast<unit::UbTarget>(params.dualDstCtl != 0 ? params.dualDstCtl + 1
                                                                          : int{params.subBlockId});
  }
  return output;
}

Endpoint ParametersInBuffer() {
  return {device::CurrentCore().memory(Space::kFixpipe).base +
          unit::CurrentRegisters().quantization_offset};
}

// Fixpipe sets the registers that DataCopy expects the kernel to have set.
void SetRegistersAndWrite(const OutputCall& call, unit::Output output,
                          const unit::Registers::Batch& batch) {
  unit::Registers& registers = unit::CurrentRegisters();
  if (output.layout != OutputLayout::kFractal) output.batch = registers.batch = batch;
  if (output.conversion.per_column) {
    output.conversion.parameters =
        call.parameters != nullptr ? *call.parameters : ParametersInBuffer();
  } else if (output.conversion.quantization > Quantization::kCastToBf16) {
    registers.quantization = output.conversion.parameter;
  }
  const Space space = HomeOf(call.to);
  if (space != Space::kGm && call.config.isToUB != (space == Space::kUb)) {
    Complain(Severity::kError, Fault::kInvalidArgument,
             "Fixpipe's dst is in %s, but its config's isToUB is %s", SpaceName(space),
             call.config.isToUB ? "true" : "false");
  }
  CheckOutput(output, space);
  unit::WriteOutput(output);
}

}  // namespace

void Fixpipe(const OutputCall& call, const AscendC::FixpipeParamsV220& params) {
  if (!unit::IsCubeCore()) return;
  unit::Output output = OutputOf(call, {.nSize = params.nSize,
                                        .mSize = params.mSize,
                                        .srcStride = params.srcStride,
                                        .dstStride = params.dstStride,
                                        .quantPre = params.quantPre,
                                        .deqScalar = params.deqScalar,
                                        .reluEn = params.reluEn,
                                        .unitFlag = params.unitFlag,
                                        .isChannelSplit = params.isChannelSplit});
  if (output.layout == OutputLayout::kFractal) output.to_pitch = params.dstStride * kLineBytes;
  SetRegistersAndWrite(
      call, output,
      {params.ndNum, params.srcNdStride * unit::Rules().matrix_stride_bytes, params.dstNdStride});
}

void Fixpipe(const OutputCall& call, const OutputParams& params,
             const AscendC::Nz2DnParams& batch) {
  if (!unit::IsCubeCore()) return;
  unit::Require(CubeFeature::kElementStrideParams);
  unit::Output output = OutputOf(call, params);
  output.from_row_step = batch.srcNzC0Stride;
  SetRegistersAndWrite(
      call, output,
      {batch.dnNum, batch.srcNzMatrixStride * kSumLineBytes, batch.dstDnMatrixStride});
}

void Fixpipe(const OutputCall& call, const BurstParams& params) {
  if (!unit::IsCubeCore()) return;
  if (params.srcStride != 0) {
    Fail(Fault::kUnsupported,
         "asctwin models FixpipeParams only with a srcStride of 0; use FixpipeParamsV220");
  }
  const BurstParams::Rows& batch = params.nz2ndParams;
  const auto rows = static_cast<uint16_t>(params.burstLen * kLineBytes / kSumLineBytes);
  const int64_t burst_blocks =
      rows * std::max(arch::kFractalLines * ItemBytes(call.to_dtype) / kLineBytes, int64_t{1});
  OutputCall laid_out = call;
  laid_out.config.format = batch.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ;
  Fixpipe(laid_out,
          AscendC::FixpipeParamsV220(
              batch.nz2ndEn ? batch.originalNSize : params.cburstNum * arch::kFractalLines, rows,
              rows, params.dstStride + (batch.nz2ndEn ? 0 : burst_blocks), params.reluEn,
              params.quantParams.quantPre, params.quantParams.deqScalar, batch.ndNum,
              batch.srcNdStride, batch.dstNdStride, params.unitFlag));
}

void WriteFromRegisters(const OutputCall& call, const OutputParams& params, int relu) {
  if (!unit::IsCubeCore()) return;
  if (relu > 2)
    Fail(Fault::kUnsupported, "asctwin does not model a ReLU with a slope for each column");
  const unit::Registers& registers = unit::CurrentRegisters();
  unit::Output output = OutputOf(call, params);
  output.conversion.parameter = registers.quantization;
  output.conversion.parameters = ParametersInBuffer();
  output.conversion.relu = relu != 0;
  output.conversion.negative_slope = relu == 2 ? registers.leaky_slope : 0;
  if (output.layout != OutputLayout::kFractal) {
    output.batch = registers.batch;
    if (output.batch.matrices == 0) {
      Complain(Severity::kError, Fault::kInvalidArgument,
               "this row-major output has no matrices; give their number to SetFixpipeNz2ndFlag or "
               "asc_set_l0c2gm_nz2nd first");
    }
  }
  CheckOutput(output, HomeOf(call.to));
  unit::WriteOutput(output);
}

void CopyOut(const OutputCall& call, const AscendC::DataCopyCO12DstParams& params) {
  if (!unit::IsCubeCore()) return;
  if (params.clipReluPre != 0 || params.eltWiseOp != 0) {
    Complain(Severity::kError, Fault::kUnsupported, "the %s has no clipReluPre and no eltWiseOp",
             device::CurrentChip().names.product);
  }
  const bool row_major = params.nz2ndEn && (HomeOf(call.to) != Space::kL1 ||
                                            unit::Has(CubeFeature::kRowMajorOutputToL1));
  OutputCall laid_out = call;
  laid_out.config.format = row_major ? CO2Layout::ROW_MAJOR : CO2Layout::NZ;
  const auto stride = static_cast<uint32_t>(
      params.dstStride * (row_major ? 1 : kLineBytes / ItemBytes(call.to_dtype)));
  WriteFromRegisters(laid_out,
                     {.nSize = params.nSize,
                      .mSize = params.mSize,
                      .srcStride = params.srcStride,
                      .dstStride = stride,
                      .quantPre = params.quantPre,
                      .unitFlag = params.unitFlag,
                      .isChannelSplit = params.channelSplit},
                     params.reluPre);
}

void SetOutputBatch(int64_t matrices, int64_t source_stride, int64_t target_stride) {
  unit::CurrentRegisters().batch = {matrices, source_stride * unit::Rules().matrix_stride_bytes,
                                    target_stride};
}

void SetQuantization(uint64_t parameter) { unit::CurrentRegisters().quantization = parameter; }

void SetColumnParameters(const Endpoint& parameters, bool clears_unit_flags) {
  if (!unit::IsCubeCore()) return;
  if (clears_unit_flags) unit::ClearUnitFlags();
  unit::CurrentRegisters().cleared_unit_flags = clears_unit_flags;
  if (HomeOf(parameters) == Space::kFixpipe) {
    unit::CurrentRegisters().quantization_offset =
        device::CurrentCore().memory(Space::kFixpipe).OffsetOf(parameters.address);
  } else if (!clears_unit_flags && parameters.address != nullptr) {
    Complain(Severity::kError, Fault::kInvalidArgument,
             "SetFixPipeConfig's parameters are in %s; expected the Fixpipe buffer, at C2PIPE2GM",
             SpaceName(HomeOf(parameters)));
  }
}

}  // namespace asctwin::cube
