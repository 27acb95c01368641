#include "asctwin/ascendc/cube/copies.h"

#include "asctwin/base/arithmetic.h"
#include "asctwin/device/argument_limits.h"
#include "asctwin/device/cube/loads.h"
#include "asctwin/device/cube/rules.h"
#include "asctwin/device/service.h"
#include "asctwin/device/trace.h"

namespace asctwin::cube {
namespace {

namespace unit = device::cube;
using arch::CubeFeature, arch::kLineBytes, arch::Space;
using device::Complain, device::Fail, device::Fault, device::HomeOf, device::Severity;

// One line of the reference gives the 950 half of this, but its table and its example do not.
constexpr int64_t kParameterBlockBytes = 128;

// `growth` is how many times wider the elements become.
device::BlockCopy RunsOf(Route route, const Endpoint& to, const Endpoint& from,
                         const AscendC::DataCopyParams& params, int64_t growth) {
  RequireInRange("DataCopy: blockCount", params.blockCount, 0, device::CurrentChip().copies.runs);
  const int64_t block = route.to == Space::kBias      ? unit::Rules().bias_block_bytes
                        : route.to == Space::kFixpipe ? kParameterBlockBytes
                                                      : kLineBytes;
  const int64_t bytes = params.blockLen * block;
  if (route.to == Space::kBias && bytes * growth % arch::kSumLineBytes != 0) {
    Complain(Severity::kError, Fault::kInvalidArgument,
             "DataCopy: blockLen is %d; the bias table takes an even number of 32-byte blocks",
             params.blockLen);
  }
  return {route,
          to,
          from,
          bytes,
          params.blockCount,
          bytes * growth + params.dstStride * block,
          bytes + params.srcStride * kLineBytes};
}

void CheckColumns(const AscendC::Nd2NzParams& params, ColumnSource source, Space from) {
  const arch::CubeRules& rules = unit::Rules();
  RequireInRange("DataCopy: ndNum", params.ndNum, 0, from == Space::kGm ? 4095 : 1);
  RequireInRange("DataCopy: nValue", params.nValue, 0, 16384);
  RequireInRange("DataCopy: dValue", params.dValue, 0, rules.largest_nd_row);
  // A stride that is never taken may hold anything.
  if ((source.column_major ? params.dValue : params.nValue) > 1) {
    RequireInRange("DataCopy: srcDValue", static_cast<int64_t>(params.srcDValue), 0,
                   rules.largest_nd_stride);
  }
  if (params.ndNum > 1) {
    RequireInRange("DataCopy: srcNdMatrixStride", static_cast<int64_t>(params.srcNdMatrixStride), 0,
                   rules.largest_nd_stride);
  }
  if (source.column_major) unit::Require(CubeFeature::kColumnMajorInput);
  if (source.small_columns) {
    unit::Require(CubeFeature::kSmallColumns);
    RequireInRange("DataCopy: dValue under enableSmallC0", params.dValue, 0, 4);
  }
}

// Behind the Matmul class, the cube core makes a vector core's copies to L1, in turn with its
// products.
void CopyOnServer(Space from, FunctionRef<void()> copy) {
  using device::Pipe;
  const auto work = [&] {
    device::Core& server = device::CurrentCore();
    if (server.observed()) device::TraceWait(server, Pipe::kAll, Pipe::kMte2);
    copy();
    if (server.observed()) device::TraceWait(server, Pipe::kMte2, Pipe::kAll);
  };
  device::RunOnServer({.work = work, .reaches_ub = from == Space::kUb});
  if (from == Space::kUb) device::AwaitServer({});
}

}  // namespace

void Copy(const device::BlockCopy& copy, int sub_block) {
  const device::Core& core = device::CurrentCore();
  const Route route = copy.route;
  if (route.from == Space::kL0c || route.to == Space::kL0a || route.to == Space::kL0b) {
    if (!unit::IsCubeCore()) return;
    Fail(Fault::kUnsupported, "DataCopy cannot move blocks from %s to %s; use %s",
         SpaceName(route.from), SpaceName(route.to),
         route.from == Space::kL0c ? "Fixpipe" : "LoadData");
  }
  device::BlockCopy reaching = copy;
  if (route.to == Space::kL1 && IsClient(core)) {
    reaching.to = InPartner(core, copy.to, 0);
    return CopyOnServer(route.from, [&] { device::Copy(reaching); });
  }
  if (route.from != Space::kGm && route.to != Space::kGm && Owns(core, route.from) &&
      !Owns(core, route.to)) {
    reaching.to = InPartner(core, copy.to, sub_block);
  }
  device::Copy(reaching);
}

void CopyBlocks(Route route, const Endpoint& to, const Endpoint& from,
                const AscendC::DataCopyParams& params, int sub_block) {
  if (route.from == Space::kL1 && !unit::IsCubeCore()) return;
  Copy(RunsOf(route, to, from, params, 1), sub_block);
}

void CopyWidened(const Endpoint& to, const Endpoint& from, const AscendC::DataCopyParams& params,
                 Dtype from_dtype) {
  constexpr Route kToBias{Space::kL1, Space::kBias};
  if (Route{HomeOf(from), HomeOf(to)} != kToBias) {
    Fail(Fault::kUnsupported, "DataCopy widens only from L1 to the bias table, not from %s to %s",
         SpaceName(HomeOf(from)), SpaceName(HomeOf(to)));
  }
  if (!unit::IsCubeCore()) return;
  if (from_dtype == Dtype::kBf16) unit::Require(CubeFeature::kBfloat16Bias);
  unit::CopyWidened(RunsOf(kToBias, to, from, params, 2), from_dtype);
}

void CopyToColumns(const Endpoint& to, const Endpoint& from, const AscendC::Nd2NzParams& params,
                   ColumnSource source) {
  const device::Core& core = device::CurrentCore();
  const Space space = HomeOf(from);
  if (!IsClient(core) && SkipsCall(core, arch::OwnerOf(space))) return;
  if (HomeOf(to) != Space::kL1) {
    Fail(Fault::kInvalidArgument, "this DataCopy's dst is in %s; expected L1",
         SpaceName(HomeOf(to)));
  }
  CheckColumns(params, source, space);
  const int64_t item = source.element_bytes;
  const unit::ColumnCopy copy{
      .to = Owns(core, Space::kL1) ? to : InPartner(core, to, 0),
      .from = from,
      .element_bytes = source.element_bytes,
      .matrices = params.ndNum,
      .rows = params.nValue,
      .columns = params.dValue,
      .from_column_major = source.column_major,
      .small_columns = source.small_columns,
      .from_pitch = static_cast<int64_t>(params.srcDValue * item),
      .from_matrix_pitch = static_cast<int64_t>(params.srcNdMatrixStride * item),
      .to_row_pitch = params.dstNzNStride * kLineBytes,
      .to_column_pitch = params.dstNzC0Stride * kLineBytes,
      .to_matrix_pitch = params.dstNzMatrixStride * item};
  if (IsClient(core)) return CopyOnServer(space, [&] { unit::CopyToColumns(copy); });
  unit::CopyToColumns(copy);
}

void CopyRunsToColumns(const Endpoint& to, const Endpoint& from,
                       const AscendC::DataCopyExtParams& runs, AscendC::Nd2NzParams params,
                       int32_t element_bytes) {
  if (SkipsCall(device::CurrentCore(), arch::CoreKind::kVector)) return;
  const int64_t bytes = runs.blockLen, row_bytes = int64_t{params.dValue} * element_bytes;
  const int64_t row_pitch = static_cast<int64_t>(params.srcDValue) * element_bytes;
  const int64_t ub_pitch = RoundUp(bytes, kLineBytes) + runs.srcStride * kLineBytes;
  const bool is_one_run = runs.blockCount == 1 || (ub_pitch == bytes && runs.dstStride == 0);
  const bool runs_are_rows =
      bytes + runs.dstStride == row_pitch && row_bytes <= bytes && params.nValue <= runs.blockCount;
  if (runs_are_rows) {
    params.srcDValue = ub_pitch / element_bytes;
  } else if (!is_one_run || (params.nValue - 1) * row_pitch + row_bytes > runs.blockCount * bytes) {
    Fail(Fault::kUnsupported,
         "asctwin models this DataCopyPad only if its blocks are the matrix's rows, or hold it "
         "without gaps");
  }
  CopyToColumns(to, from, params, {element_bytes});
}

}  // namespace asctwin::cube
