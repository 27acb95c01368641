#include "asctwin/ascendc/cube/loads.h"

#include <cinttypes>

#include "asctwin/ascendc/cube/bit_modes.h"
#include "asctwin/base/arithmetic.h"
#include "asctwin/device/argument_limits.h"
#include "asctwin/device/cube/loads.h"
#include "asctwin/device/cube/registers.h"
#include "asctwin/device/cube/rules.h"

namespace asctwin::cube {
namespace {

namespace unit = device::cube;
using arch::CubeFeature, arch::kFractalBytes, arch::kLineBytes, arch::Space;
using device::Complain, device::Fail, device::Fault, device::HomeOf, device::Severity;

constexpr int64_t kMostSteps = 255;

// Whether a load that was asked to transpose does. One from GM ignores the request.
bool Transposes(bool asked, const Endpoint& from) { return asked && HomeOf(from) != Space::kGm; }

void RequireMultiple(const char* what, int64_t value, int64_t unit, Dtype dtype) {
  if (value % unit == 0) return;
  Complain(Severity::kError, Fault::kInvalidArgument,
           "%s is %" PRId64 "; for %s expected a multiple of %" PRId64, what, value, Name(dtype),
           unit);
}

// A last plane may be narrower than the others, but only by halves, and down to 4 channels.
int64_t CheckedChannels(int64_t channels, Dtype dtype) {
  const int64_t plane = arch::LineElements(dtype), rest = channels % plane;
  const int64_t least = Bits(dtype) == 4 ? 8 : 4;
  if (rest == 0 || (rest >= least && plane % rest == 0)) return channels;
  Complain(Severity::kError, Fault::kInvalidArgument,
           "LoadData: channelSize is %" PRId64 "; for %s expected a multiple of %" PRId64
           ", plus at most one smaller power of two from %" PRId64,
           channels, Name(dtype), plane, least);
  return RoundUp(channels, plane);
}

}  // namespace

void Load(const Endpoint& to, const Endpoint& from, Dtype dtype,
          const AscendC::LoadData2DParams& params) {
  if (!unit::IsCubeCore()) return;
  // The reference says that the 950 ignores dstGap, but the vendor's examples for it rely on it.
  const Endpoint first = Offset(from, params.startIndex * kFractalBytes);
  const int64_t to_pitch = (params.dstGap + 1) * kFractalBytes;
  const int64_t from_pitch = (params.addrMode != 0 ? -1 : 1) * kFractalBytes * params.srcStride;
  if (!Transposes(params.ifTranspose, from)) {
    return unit::LoadFractals({to, first, 1, params.repeatTimes, to_pitch, from_pitch});
  }
  if (Bits(dtype) != 16) {
    Complain(Severity::kError, Fault::kUnsupported,
             "LoadData's ifTranspose takes 16-bit elements, not %s; use LoadDataWithTranspose",
             Name(dtype));
  }
  unit::LoadTransposed(
      {to, first, Dtype::kF16, {params.repeatTimes, 1}, {0, to_pitch}, {0, from_pitch}});
}

void Load(const Endpoint& to, const Endpoint& from, Dtype dtype,
          const AscendC::LoadData2DParamsV2& params) {
  if (!unit::IsCubeCore()) return;
  unit::Require(CubeFeature::kGridLoad);
  RequireInRange("LoadData: mStep", params.mStep, 0, kMostSteps);
  RequireInRange("LoadData: kStep", params.kStep, 0, kMostSteps);
  const int64_t to_pitch = params.dstStride * kFractalBytes,
                from_pitch = params.srcStride * kFractalBytes;
  const Endpoint first = Offset(
      from, params.kStartPosition * std::abs(from_pitch) + params.mStartPosition * kFractalBytes);
  if (!Transposes(params.ifTranspose, from)) {
    return unit::LoadFractals({to, first, params.mStep, params.kStep, to_pitch, from_pitch});
  }
  // A square of floats spans two steps along K, and one of narrow elements several along M.
  const bool is_wide = Bits(dtype) == 32;
  const int64_t parts = unit::FractalsPerSquare(dtype);
  const int64_t along_m = is_wide ? 1 : parts, along_k = is_wide ? parts : 1;
  RequireMultiple("a transposing LoadData's mStep", params.mStep, along_m, dtype);
  RequireMultiple("a transposing LoadData's kStep", params.kStep, along_k, dtype);
  unit::LoadTransposed({.to = to,
                        .from = first,
                        .dtype = dtype,
                        .counts = {CeilDiv(params.kStep, along_k), CeilDiv(params.mStep, along_m)},
                        .to_pitches = {is_wide ? to_pitch : kFractalBytes, along_m * kFractalBytes,
                                       along_k * to_pitch},
                        .from_pitches = {is_wide ? from_pitch : kFractalBytes, along_k * from_pitch,
                                         along_m * kFractalBytes}});
}

void Load(const Endpoint& to, const Endpoint& from, Dtype dtype,
          const AscendC::LoadData2dTransposeParams& params) {
  if (!unit::IsCubeCore()) return;
  if (HomeOf(to) == Space::kL0a) {
    unit::Require(CubeFeature::kTransposedLoadToL0a);
    if (Bits(dtype) == 4) {
      Complain(Severity::kError, Fault::kUnsupported, "LoadDataWithTranspose takes %s only to L0B",
               Name(dtype));
    }
  }
  const int64_t square = unit::FractalsPerSquare(dtype) * kFractalBytes;
  unit::LoadTransposed(
      {.to = to,
       .from = Offset(from, params.startIndex * square),
       .dtype = dtype,
       .counts = {params.repeatTimes, 1},
       .to_pitches = {(params.dstFracGap + 1) * kFractalBytes, (params.dstGap + 1) * kFractalBytes},
       .from_pitches = {kFractalBytes,
                        (params.addrMode != 0 ? -square : square) * params.srcStride}});
}

void Load(const Endpoint& to, const Endpoint& from, Dtype dtype,
          const AscendC::LoadData2dTransposeParamsV2& params) {
  if (!unit::IsCubeCore()) return;
  unit::Require(CubeFeature::kSpreadTransposedLoad);
  if (HomeOf(to) == Space::kL0a) unit::Require(CubeFeature::kTransposedLoadToL0a);
  if (Bits(dtype) == 32) {
    Fail(Fault::kUnsupported,
         "asctwin does not model LoadData2dTransposeParamsV2 for 32-bit elements, whose layout the "
         "reference leaves open; LoadData2DParamsV2 transposes them");
  }
  unit::LoadTransposed(
      {.to = to,
       .from = Offset(from, params.startIndex * kFractalBytes),
       .dtype = dtype,
       .counts = {params.repeatTimes, 1},
       .to_pitches = {(params.dstFracGap + 1) * kFractalBytes, (params.dstGap + 1) * kFractalBytes},
       .from_pitches = {
           (params.srcFracGap + 1) * kFractalBytes,
           (params.addrMode != 0 ? -kFractalBytes : kFractalBytes) * params.srcStride}});
}

void Load(const Endpoint& to, const Endpoint& from, Dtype dtype, const ImageParams& params) {
  if (!unit::IsCubeCore()) return;
  RequireInRange("LoadData: strideW", params.strideW, 0, 63);
  RequireInRange("LoadData: strideH", params.strideH, 0, 63);
  if (params.enSmallK) {
    Complain(Severity::kError, Fault::kUnsupported, "the %s has no enSmallK",
             device::CurrentChip().names.product);
  }
  if (Bits(dtype) <= 8 && (params.enTranspose || HomeOf(to) == Space::kL0b)) {
    unit::Require(CubeFeature::kTransposedByteImage);
  }
  const int64_t plane = arch::LineElements(dtype);
  RequireMultiple("LoadData: kStartPt", params.kStartPt, plane, dtype);
  constexpr int64_t kFilterExtension = 256;
  unit::LoadImage(
      {.to = to,
       .from = from,
       .dtype = dtype,
       .channels = CheckedChannels(params.channelSize, dtype),
       .down = {params.strideH, params.filterH + (params.filterSizeH ? kFilterExtension : 0),
                params.dilationFilterH},
       .across = {params.strideW, params.filterW + (params.filterSizeW ? kFilterExtension : 0),
                  params.dilationFilterW},
       .first_row = params.mStartPt,
       .rows = params.mExtension,
       .first_column = RoundDown(params.kStartPt, plane),
       .columns = params.kExtension,
       .transposes = params.enTranspose,
       .uses_second_image = params.fMatrixCtrl});
}

void Load(const Endpoint& to, const Endpoint& from, Dtype dtype,
          const AscendC::LoadData3DParamsV2Pro& params) {
  const auto extent = [&](int index) {
    return static_cast<uint16_t>(params.extConfig >> 16 * index);
  };
  const auto filter = [&](int index) {
    return static_cast<uint8_t>(params.filterConfig >> 8 * index);
  };
  Load(to, from, dtype,
       ImageParams{{},
                   0,
                   0,
                   params.channelSize,
                   extent(0),
                   extent(1),
                   extent(2),
                   extent(3),
                   filter(0),
                   filter(1),
                   filter(2),
                   filter(3),
                   filter(4),
                   filter(5),
                   params.enTranspose,
                   params.enSmallK,
                   params.filterSizeW,
                   params.filterSizeH,
                   params.fMatrixCtrl});
}

void Load(const Endpoint& to, const Endpoint& from, Dtype dtype,
          const AscendC::Load2DBitModeParam& params) {
  Load(to, from, dtype,
       AscendC::LoadData2DParamsV2(params.GetMStartPosition(), params.GetKStartPosition(),
                                   params.GetMStep(), params.GetKStep(), params.GetSrcStride(),
                                   params.GetDstStride(), params.GetIfTranspose(), 0));
}

void Load(const Endpoint& to, const Endpoint& from, Dtype dtype,
          const AscendC::Load3DBitModeParam& params) {
  Load(to, from, dtype,
       ImageParams{.channelSize = params.GetChannelSize(),
                   .kExtension = params.GetKExtension(),
                   .mExtension = params.GetMExtension(),
                   .kStartPt = params.GetKStartPt(),
                   .mStartPt = params.GetMStartPt(),
                   .strideW = params.GetStrideW(),
                   .strideH = params.GetStrideH(),
                   .filterW = params.GetFilterW(),
                   .filterH = params.GetFilterH(),
                   .dilationFilterW = params.GetDilationFilterW(),
                   .dilationFilterH = params.GetDilationFilterH(),
                   .enTranspose = params.GetTranspose(),
                   .filterSizeW = params.GetFilterSizeW(),
                   .filterSizeH = params.GetFilterSizeH(),
                   .fMatrixCtrl = params.GetFmatrixCtrl()});
}

void LoadScales(const Endpoint& to, const Endpoint& from,
                const AscendC::LoadData2DMxParams& params) {
  if (!unit::IsCubeCore()) return;
  const int64_t from_pitch = params.srcStride * kLineBytes;
  unit::LoadScales(
      {to, Offset(from, params.xStartPosition * from_pitch + params.yStartPosition * kLineBytes),
       params.yStep * kLineBytes, params.xStep, params.dstStride * kLineBytes, from_pitch});
}

void LoadSparse(const Endpoint& to, const Endpoint& from, const Endpoint& indices, int64_t first,
                int64_t fractals) {
  if (!unit::IsCubeCore()) return;
  unit::LoadSparse(to, Offset(from, first * kFractalBytes),
                   Offset(indices, first * kFractalBytes / 4), fractals);
}

void RequireImageStride() {
  if (!unit::IsCubeCore()) return;
  unit::Require(CubeFeature::kImageLoadStride);
  if (unit::Has(CubeFeature::kImageLoadStride) &&
      unit::CurrentRegisters().image_repeat.to_stride == 0) {
    Complain(Severity::kError, Fault::kInvalidArgument,
             "LoadDataWithStride needs a dstStride; give it to SetLoadDataRepeatWithStride first");
  }
}

void RefuseFirstImageLoad() {
  if (!unit::IsCubeCore()) return;
  Fail(Fault::kUnsupported,
       "the %s has no LoadData with LoadData3DParamsV1; use LoadData3DParamsV2",
       device::CurrentChip().names.product);
}

void Fill(const Endpoint& to, int64_t repeats, int64_t blocks, int64_t gap, uint64_t value,
          int value_bytes) {
  if (!unit::IsCubeCore()) return;
  constexpr int64_t kLargestField = 32767;
  RequireInRange("Fill: repeatTimes", repeats, 0, kLargestField);
  RequireInRange("Fill: blockNum", blocks, 0, kLargestField);
  if (repeats > 1) RequireInRange("Fill: dstGap", gap, 0, kLargestField);
  const Space space = HomeOf(to);
  if (space == Space::kL0a || space == Space::kL0b) {
    unit::Require(CubeFeature::kFillOfL0);
  } else if (space != Space::kL1) {
    Fail(Fault::kInvalidArgument, "Fill's dst is in %s; expected L1, L0A or L0B", SpaceName(space));
  }
  if (value_bytes > 4 && value >> 32 != (value & UINT32_MAX)) {
    Complain(Severity::kError, Fault::kUnsupported,
             "Fill repeats 32 bits, but this value's halves differ");
  }
  for (int bytes = value_bytes; bytes < 4; bytes *= 2) value |= value << 8 * bytes;
  const int64_t block = space == Space::kL1 ? kLineBytes : kFractalBytes;
  unit::Fill(to, blocks * block, repeats, (blocks + gap) * block, static_cast<uint32_t>(value));
}

void SetImage(int64_t height, int64_t width, const uint8_t* pads, AscendC::FmatrixMode which) {
  RequireInRange("l1H", height, 0, 32767);
  RequireInRange("l1W", width, 0, 32767);
  unit::CurrentRegisters().images[which == AscendC::FmatrixMode::FMATRIX_RIGHT] = {
      height, width, pads[0], pads[1], pads[2], pads[3]};
}

void SetImage(const AscendC::SetFMatrixBitModeParams& params, AscendC::FmatrixMode which) {
  uint8_t pads[AscendC::PAD_SIZE];
  for (int side = 0; side < AscendC::PAD_SIZE; ++side)
    pads[side] = params.GetConfig0() >> (32 + 8 * side);
  SetImage(params.GetL1H(), params.GetL1W(), pads, which);
}

void SetImagePadding(uint64_t code) { unit::CurrentRegisters().image_padding = code; }

void SetImageRepeat(const AscendC::LoadDataRepeatParam& params) {
  RequireInRange("SetLoadDataRepeat: repeatMode", params.repeatMode, 0, 1);
  if (params.dstStride != 0) unit::Require(CubeFeature::kImageLoadStride);
  unit::CurrentRegisters().image_repeat = {params.repeatTime, params.repeatStride,
                                           params.repeatMode == 1, params.dstStride};
}

void SetImageBoundary(uint64_t bytes) {
  unit::Require(CubeFeature::kImageBoundary);
  if (bytes != 0) {
    RequireInRange("SetLoadDataBoundary: a boundary other than 0", static_cast<int64_t>(bytes),
                   1024, device::kMaxLocalBytes);
  }
  unit::CurrentRegisters().image_boundary = static_cast<int64_t>(bytes);
}

}  // namespace asctwin::cube
