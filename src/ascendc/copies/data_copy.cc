#include "asctwin/ascendc/copies/data_copy.h"

#include <cinttypes>

#include "asctwin/ascendc/cube/copies.h"
#include "asctwin/base/arithmetic.h"
#include "asctwin/device/argument_limits.h"
#include "asctwin/device/cube/rules.h"

namespace asctwin::copies {
namespace {

using device::Complain;
using device::Fault;
using device::Severity;

const arch::CopyLimits& Limits() { return device::CurrentChip().copies; }

void CheckPaddedBlocks(const AscendC::DataCopyExtParams& params, int32_t element_bytes) {
  RequireInRange("DataCopyPad: blockCount", params.blockCount, 0, Limits().runs);
  RequireInRange("DataCopyPad: blockLen", params.blockLen, 0, Limits().run_bytes);
  if (params.blockLen % element_bytes != 0) {
    Complain(Severity::kError, Fault::kInvalidArgument,
             "DataCopyPad: blockLen is %u, which is not a whole number of %d-byte elements; it "
             "counts bytes",
             params.blockLen, element_bytes);
  }
}

// The distance between the starts of blocks. One block has no gap, so kernels leave anything there.
int64_t Pitch(const AscendC::DataCopyExtParams& params, int64_t block_bytes, const char* gap_name,
              int64_t gap, int64_t gap_unit, int64_t lowest_gap = 0) {
  if (params.blockCount <= 1) return block_bytes;
  RequireInRange(gap_name, gap, lowest_gap,
                 gap_unit == 1 ? Limits().gm_stride_bytes : Limits().ub_gap_blocks);
  return block_bytes + gap * gap_unit;
}

}  // namespace

Route ActualRoute(Route route, const Endpoint& to, const Endpoint& from) {
  const auto actual = [](arch::Space space, const Endpoint& end) {
    const arch::Space home = space == arch::Space::kGm ? space : device::HomeOf(end);
    // A tensor that was never allocated is reported by the copy.
    return home == arch::Space::kGm ? space : home;
  };
  return {actual(route.from, from), actual(route.to, to)};
}

void CopyContiguous(Route route, const Endpoint& to, const Endpoint& from, int64_t bytes,
                    int32_t element_bytes) {
  route = ActualRoute(route, to, from);
  const int64_t moved = RoundDown(bytes, kUbBlockBytes);
  if (moved == 0 && route == device::kUbToUb) {
    Complain(Severity::kError, Fault::kInvalidArgument,
             "DataCopy within UB of less than 32 bytes, which the card may fault on; skip the call "
             "when there is nothing to copy");
  } else if (moved != bytes) {
    Complain(Severity::kWarning, Fault::kMisaligned,
             "DataCopy of %" PRId64 " bytes moves only %" PRId64
             ", a multiple of 32; DataCopyPad would move them all",
             bytes, moved);
  }
  if (cube::Serves(route)) return cube::Copy({route, to, from, moved});
  device::Copy({route, to, from, moved, 1, 0, 0, element_bytes});
}

void CopyBlocks(Route route, const Endpoint& to, const Endpoint& from,
                const AscendC::DataCopyParams& params, int32_t element_bytes) {
  RequireInRange("DataCopy: blockCount", params.blockCount, 0, Limits().runs);
  route = ActualRoute(route, to, from);
  if (cube::Serves(route)) return cube::CopyBlocks(route, to, from, params);
  const int64_t bytes = params.blockLen * kUbBlockBytes;
  device::Copy({route, to, from, bytes, params.blockCount, bytes + params.dstStride * kUbBlockBytes,
                bytes + params.srcStride * kUbBlockBytes, element_bytes});
}

void CopyInPadded(const Endpoint& to, const Endpoint& from,
                  const AscendC::DataCopyExtParams& params, const device::Padding& padding) {
  CheckPaddedBlocks(params, padding.element_bytes);
  const int64_t bytes = params.blockLen;
  int64_t ub_pitch = bytes;
  if (padding.compact) {
    device::RequireApi("PaddingMode::Compact");
  } else {
    RequireInRange("DataCopyPad: leftPadding in bytes", padding.left_bytes, 0, kUbBlockBytes);
    RequireInRange("DataCopyPad: rightPadding in bytes", padding.right_bytes, 0, kUbBlockBytes);
    const int64_t row = RoundUp(padding.left_bytes + bytes + padding.right_bytes, kUbBlockBytes);
    ub_pitch = Pitch(params, row, "DataCopyPad: dstStride", params.dstStride, kUbBlockBytes);
  }
  if (padding.has_value && padding.element_bytes == 8 && padding.value != 0) {
    Complain(Severity::kError, Fault::kInvalidArgument,
             "DataCopyPad: paddingValue must be 0 for a 64-bit type");
  }
  const int64_t gm_pitch =
      Pitch(params, bytes, "DataCopyPad: srcStride", params.srcStride, 1, -bytes);
  if (gm_pitch < bytes && !Limits().gm_stride_may_be_negative) {
    Complain(Severity::kError, Fault::kUnsupported,
             "DataCopyPad: srcStride is %" PRId64 ", and is unsigned on the %s", params.srcStride,
             device::CurrentChip().names.product);
  }
  const Route route = ActualRoute(device::kGmToUb, to, from);
  if (cube::Serves(route)) device::cube::Require(arch::CubeFeature::kPaddedCopyToL1);
  device::CopyPadded({route, to, from, bytes, params.blockCount, ub_pitch, gm_pitch}, padding);
}

void CopyOutPadded(const Endpoint& to, const Endpoint& from,
                   const AscendC::DataCopyExtParams& params, int32_t element_bytes, bool compact) {
  CheckPaddedBlocks(params, element_bytes);
  if (compact) device::RequireApi("PaddingMode::Compact");
  const int64_t bytes = params.blockLen;
  const int64_t ub_pitch = compact
                               ? bytes
                               : Pitch(params, RoundUp(bytes, kUbBlockBytes),
                                       "DataCopyPad: srcStride", params.srcStride, kUbBlockBytes);
  const int64_t gm_pitch = Pitch(params, bytes, "DataCopyPad: dstStride", params.dstStride, 1);
  const Route route = ActualRoute(device::kUbToGm, to, from);
  if (cube::Serves(route)) {
    Complain(Severity::kError, Fault::kUnsupported, "DataCopyPad to GM takes UB, not %s",
             SpaceName(route.from));
  }
  device::Copy({route, to, from, bytes, params.blockCount, gm_pitch, ub_pitch});
}

void CopyNd(const device::NdCopy& copy) {
  device::RequireApi("DataCopy with NdDmaParams");
  for (int axis = 0; axis < copy.rank; ++axis) {
    const device::NdCopy::Dimension& dimension = copy.dimensions[axis];
    RequireInRange("DataCopy: loopSize", dimension.size, 0, Limits().nd_size);
    RequireInRange("DataCopy: loopLpSize", dimension.left_padding, 0, 255);
    RequireInRange("DataCopy: loopRpSize", dimension.right_padding, 0, 255);
    if (dimension.size <= 1) continue;
    RequireInRange("DataCopy: loopSrcStride", dimension.from_pitch, 0, Limits().gm_stride_bytes);
    RequireInRange("DataCopy: loopDstStride", dimension.to_pitch, 0, Limits().nd_size);
  }
  device::CopyNd(copy);
}

void SetLoopMode(AscendC::DataCopyMVType type, const AscendC::LoopModeParams& params) {
  device::RequireApi("SetLoopModePara");
  const bool inward = type == AscendC::DataCopyMVType::OUT_TO_UB;
  const auto pitch = [](uint64_t stride) { return static_cast<int64_t>(stride); };
  const device::LoopMode loops{{params.loop1Size, params.loop2Size},
                               {pitch(params.loop1DstStride), pitch(params.loop2DstStride)},
                               {pitch(params.loop1SrcStride), pitch(params.loop2SrcStride)}};
  for (int loop = 0; loop < 2; ++loop) {
    RequireInRange("SetLoopModePara: a loop's size", loops.count[loop], 0, Limits().loop_size);
    if (loops.count[loop] <= 1) continue;
    RequireInRange("SetLoopModePara: a stride in UB",
                   (inward ? loops.to_pitch : loops.from_pitch)[loop], 0, Limits().loop_size);
    RequireInRange("SetLoopModePara: a stride in GM",
                   (inward ? loops.from_pitch : loops.to_pitch)[loop], 0, Limits().gm_stride_bytes);
  }
  device::SetLoopMode(inward ? device::kGmToUb : device::kUbToGm, loops);
}

}  // namespace asctwin::copies
