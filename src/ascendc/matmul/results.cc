// A tile's way from L0C to C.
#include <algorithm>
#include <cinttypes>

#include "ascendc/matmul/operands.h"
#include "asctwin/base/arithmetic.h"
#include "asctwin/device/argument_limits.h"
#include "asctwin/device/cube/fixpipe.h"
#include "asctwin/device/cube/loads.h"
#include "asctwin/device/cube/rules.h"

namespace asctwin::matmul {
namespace {

namespace unit = device::cube;
using arch::kFractalLines, arch::kLineBytes, arch::kSumLineBytes, arch::Quantization, arch::Space;
using device::Complain, device::Fault, device::HomeOf, device::Severity;

struct ResultType {
  Dtype sum;
  Dtype c;
  Quantization scaled;
  Quantization plain = scaled;
};

constexpr ResultType kResultTypes[] = {
    {Dtype::kF32, Dtype::kF32, Quantization::kF32ToF32, Quantization::kNone},
    {Dtype::kF32, Dtype::kF16, Quantization::kF32ToF16, Quantization::kCastToF16},
    {Dtype::kF32, Dtype::kBf16, Quantization::kF32ToBf16, Quantization::kCastToBf16},
    {Dtype::kF32, Dtype::kI8, Quantization::kF32ToB8},
    {Dtype::kF32, Dtype::kU8, Quantization::kF32ToB8},
    {Dtype::kF32, Dtype::kE4m3, Quantization::kF32ToE4m3},
    {Dtype::kF32, Dtype::kHif8, Quantization::kF32ToHif8},
    {Dtype::kI32, Dtype::kI32, Quantization::kNone},
    {Dtype::kI32, Dtype::kF16, Quantization::kI32ToF16},
    {Dtype::kI32, Dtype::kBf16, Quantization::kI32ToBf16},
    {Dtype::kI32, Dtype::kI8, Quantization::kI32ToB8},
    {Dtype::kI32, Dtype::kU8, Quantization::kI32ToB8},
};

unit::Conversion ConversionFor(const Work& work) {
  constexpr uint64_t kScaleOfOne = 0x3F800000 | uint64_t{1} << 46;
  const Description& description = work.description;
  const Dtype sum = SumTypeOf(description), c = description.c.dtype;
  const auto* const type = std::ranges::find_if(
      kResultTypes, [&](const ResultType& known) { return known.sum == sum && known.c == c; });
  if (type == std::end(kResultTypes)) {
    device::Fail(Fault::kUnsupported, "a Matmul of %s cannot give a C of %s",
                 Name(description.operands[kA].dtype), Name(c));
  }
  unit::Conversion conversion{sum, c, type->plain, kScaleOfOne};
  conversion.relu = description.config().enableRelu;
  const bool needs_scale = type->plain > Quantization::kCastToBf16;
  if (work.job.scaling == Scaling::kNone) {
    if (!needs_scale) return conversion;
    Complain(Severity::kError, Fault::kInvalidArgument,
             "a C of %s from sums of %s needs SetQuantScalar or SetQuantVector first", Name(c),
             Name(sum));
    return conversion;
  }
  // Of the floats, only those of 8 bits have their sums scaled on the way to a wide C.
  const bool takes_scale =
      needs_scale || (sum == Dtype::kF32 && Bits(description.operands[kA].dtype) == 8);
  if (!takes_scale) return conversion;
  conversion.quantization = type->scaled;
  conversion.parameter = work.job.scale;
  conversion.per_column = work.job.scaling == Scaling::kVector;
  return conversion;
}

Endpoint StageColumnScales(const Work& work, const Workbench& bench, const Tile& tile) {
  constexpr int64_t kBytes = sizeof(uint64_t);
  const Endpoint scales = Offset(work.job.column_scales, tile.column * kBytes);
  if (HomeOf(scales) == Space::kL1) return InOwnL1(scales);
  Await(Pipe::kFixpipe, Pipe::kMte2, kColumnScaleChannel);
  // A row of fractals may be written whole, so its padding has scales too.
  if (tile.shape.n % kFractalLines != 0) {
    unit::Fill(bench.column_scales(), RoundUp(tile.shape.n, kFractalLines) * kBytes, 1, 0, 0);
    HandOver(Pipe::kMte2, Pipe::kMte2);
  }
  device::Copy(
      {{HomeOf(scales), Space::kL1}, bench.column_scales(), scales, tile.shape.n * kBytes});
  HandOver(Pipe::kMte2, Pipe::kFixpipe);
  return bench.column_scales();
}

// A result to GM obeys it, and afterwards the core has no atomic mode.
class AtomicMode {
 public:
  AtomicMode(uint8_t atomic, Dtype dtype) : is_on_(atomic != 0) {
    using device::AtomicType;
    if (!is_on_) return;
    RequireInRange("enAtomic", atomic, 0, 3);
    const AtomicType type = dtype == Dtype::kF32    ? AtomicType::kFloat
                            : dtype == Dtype::kF16  ? AtomicType::kHalf
                            : dtype == Dtype::kBf16 ? AtomicType::kBfloat16
                            : dtype == Dtype::kI32  ? AtomicType::kInt32
                                                    : AtomicType::kInt8;
    if (type == AtomicType::kInt8 && dtype != Dtype::kI8) {
      device::Fail(Fault::kUnsupported, "enAtomic does not take a C of %s", Name(dtype));
    }
    Set(static_cast<uint64_t>(type) |
        static_cast<uint64_t>(atomic - 1)
            << (device::kAtomicOperationBit - device::kAtomicTypeBit));
  }
  ~AtomicMode() {
    if (is_on_) Set(0);
  }
  AtomicMode(const AtomicMode&) = delete;
  AtomicMode& operator=(const AtomicMode&) = delete;

 private:
  static void Set(uint64_t bits) {
    uint64_t& control = device::CurrentCore().control;
    control =
        device::WithBits(control, device::kAtomicTypeBit, device::kAtomicOperationBit + 1, bits);
  }

  bool is_on_;
};

bool SplitsChannels(const Description& description) {
  return description.config().isEnableChannelSplit && description.c.format == CubeFormat::NZ &&
         description.c.dtype == Dtype::kF32;
}

// What the columns of C are rounded up to.
int64_t ColumnUnit(const Description& description) {
  if (SplitsChannels(description)) return kFractalLines / 2;
  const int64_t line = arch::LineElements(description.c.dtype);
  if (description.c.format == CubeFormat::NZ) return std::max(kFractalLines, line);
  return description.c.format == CubeFormat::ND_ALIGN ? line : 1;
}

// Puts an output at this row and column of a matrix of this shape.
void Aim(const Description& description, const Tile& place, const Shape& matrix,
         unit::Output& output) {
  const CubeFormat format = description.c.format;
  const int64_t group = ColumnUnit(description);
  int64_t offset = 0, pitch = 0;
  if (format == CubeFormat::NZ) {
    offset = place.column * matrix.m + place.row * group;
    pitch = matrix.m * group;
    output.splits_channels = SplitsChannels(description);
  } else if (format == CubeFormat::COLUMN_MAJOR) {
    offset = place.column * matrix.m + place.row;
    pitch = matrix.m;
    output.layout = unit::OutputLayout::kColumnMajor;
  } else {
    pitch = RoundUp(matrix.n, group);
    offset = place.row * pitch + place.column;
    output.layout = unit::OutputLayout::kRowMajor;
    output.columns = RoundUp(output.columns, std::min(group, kFractalLines));
  }
  output.to = Offset(output.to, offset * ItemBytes(description.c.dtype));
  output.to_pitch = pitch * ItemBytes(description.c.dtype);
}

Shape MatrixOf(const Work& work, Space space) {
  const Job& job = work.job;
  Shape matrix = space == Space::kGm ? Shape{job.whole.m, job.whole.n} : job.shape;
  if (job.whole.c_columns != 0) matrix.n = job.whole.c_columns;
  if (space != Space::kGm && work.description.c.format == CubeFormat::NZ) {
    matrix.m = RoundUp(matrix.m, kFractalLines);
  }
  return matrix;
}

Endpoint InUbOf(int sub_block, const Endpoint& place) {
  device::Core& core = device::CurrentCore();
  const int64_t offset = HolderOf(core, Space::kUb, place.address).ub().OffsetOf(place.address);
  return {InPartner(core, {core.ub().base}, sub_block).address + offset, place.origin};
}

void CallCopyOut(const Work& work, const Tile& tile, const unit::Output& output) {
  const int64_t rows = tile.shape.m, bursts = CeilDiv(tile.shape.n, kFractalLines);
  const int64_t item_bytes = ItemBytes(output.conversion.to);
  const int64_t stride = output.layout == unit::OutputLayout::kFractal
                             ? (output.to_pitch - rows * kFractalLines * item_bytes) / kLineBytes
                             : output.to_pitch / item_bytes;
  const AscendC::DataCopyOutParams params{
      .cBurstNum = static_cast<uint16_t>(bursts),
      .burstLen = static_cast<uint16_t>(rows * kSumLineBytes / kLineBytes),
      .srcStride = static_cast<uint16_t>((output.from_pitch - rows * kSumLineBytes) / kLineBytes),
      .dstStride = static_cast<uint32_t>(stride),
      .oriNSize = static_cast<uint16_t>(tile.shape.n),
      .quantScalar = work.job.scale,
      .cbufWorkspaceAddr = reinterpret_cast<uint64_t>(output.conversion.parameters.address)};
  const KernelCode scope;
  work.callbacks.copy_out(output.to.address, output.from, bursts * output.from_pitch, params,
                          work.job.callback_data);
}

void WritePart(const Work& work, const Target& target, const Tile& place, const Shape& matrix,
               unit::Output output) {
  output.rows = place.shape.m;
  output.columns = place.shape.n;
  Aim(work.description, target.is_sequential ? Tile{} : place,
      target.is_sequential ? place.shape : matrix, output);
  const Space space = HomeOf(target.start);
  if (space == Space::kUb && output.to_pitch % kLineBytes != 0 && WritesUbDirectly()) {
    Complain(Severity::kError, Fault::kMisaligned,
             "the rows of C in UB have %" PRId64 " bytes; on the %s use CubeFormat::ND_ALIGN",
             output.to_pitch, device::CurrentChip().names.product);
  }
  if (space == Space::kGm && work.callbacks.copy_out != nullptr) {
    return CallCopyOut(work, place, output);
  }
  unit::WriteOutput(output);
}

// Each vector core gets one half of the tile, as a part of its half of C.
void WriteHalves(const Work& work, const Target& target, const Tile& tile, unit::Output output) {
  const bool by_columns = work.description.policy == Policy::kHalfTheColumnsEach;
  int64_t Shape::*const axis = by_columns ? &Shape::n : &Shape::m;
  const auto half_of = [&](int64_t size) {
    return std::min(size, RoundUp(CeilDiv(size, 2), by_columns ? kFractalLines : 1));
  };
  Shape matrix = MatrixOf(work, Space::kUb);
  matrix.*axis = half_of(matrix.*axis);
  Tile part = tile;
  (by_columns ? part.column : part.row) /= 2;
  part.shape.*axis = half_of(tile.shape.*axis);
  for (const int sub_block : {0, 1}) {
    output.to = InUbOf(sub_block, target.start);
    WritePart(work, target, part, matrix, output);
    output.from = Offset(output.from, by_columns ? part.shape.n / kFractalLines * output.from_pitch
                                                 : part.shape.m * kSumLineBytes);
    part.shape.*axis = tile.shape.*axis - part.shape.*axis;
  }
}

}  // namespace

bool WritesUbDirectly() {
  return std::ranges::count(device::CurrentChip().copy_paths, arch::Route{Space::kL0c, Space::kUb},
                            &arch::CopyPath::route) != 0;
}

int64_t BytesOfTile(const Description& description, const Shape& shape) {
  return shape.m * RoundUp(shape.n, ColumnUnit(description)) * ItemBytes(description.c.dtype);
}

void WriteTile(const Work& work, const Tile& tile, const Target& target) {
  Workbench& bench = CurrentState().bench;
  bench.Take(work);
  const Description& description = work.description;
  unit::Output output{.to = target.start,
                      .from = bench.sums(),
                      .conversion = ConversionFor(work),
                      .from_pitch = RoundUp(tile.shape.m, kFractalLines) * kSumLineBytes,
                      .ub_target = unit::UbTarget::kByAddress};
  if (output.conversion.per_column) {
    output.conversion.parameters = StageColumnScales(work, bench, tile);
  }
  HandOverSums(Pipe::kMatrix, Pipe::kFixpipe, description.config().enUnitFlag);
  HandOver(Pipe::kFixpipe, Pipe::kFixpipe);
  const AtomicMode atomic(target.atomic, description.c.dtype);
  const Space space = HomeOf(target.start);
  if (space == Space::kUb &&
      (description.policy >= Policy::kHalfTheRowsEach || SharesBothOperands(description))) {
    WriteHalves(work, target, tile, output);
  } else {
    if (space == Space::kUb) output.to = InUbOf(work.sub_block, target.start);
    if (space == Space::kL1) output.to = InOwnL1(target.start);
    WritePart(work, target, tile, MatrixOf(work, space), output);
  }
  Signal(Pipe::kFixpipe, Pipe::kMatrix, bench.sum_channel());
  if (output.conversion.per_column) Signal(Pipe::kFixpipe, Pipe::kMte2, kColumnScaleChannel);
}

}  // namespace asctwin::matmul
