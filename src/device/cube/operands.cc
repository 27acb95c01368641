#include "device/cube/operands.h"

#include <algorithm>
#include <cmath>

#include "asctwin/base/arithmetic.h"
#include "device/cube/transpose.h"
#include "numerics/tile_converter.h"

namespace asctwin::device::cube {
namespace {

constexpr int64_t kValuesPerScale = 32;
constexpr int64_t kScalesPerLine = 2;  // A fractal of scales has 16 such lines.
constexpr int64_t kIndicesPerByte = 4;

bool ControlBit(const Core& core, int bit) { return ReadBits(core.control, bit, bit) != 0; }

void RoundToHf32(const Core& core, float* values, int64_t count) {
  const int dropped = LayoutOf(Dtype::kF32).mantissa_bits - core.chip->cube->hf32_fraction_bits;
  const uint32_t half_step = 1U << (dropped - 1);
  const bool ties_away = ControlBit(core, kHf32TiesAwayBit);
  for (int64_t index = 0; index < count; ++index) {
    if (std::isnan(values[index])) continue;
    const uint32_t bits = BitsOf(values[index]);
    const bool tie_goes_up = ties_away || (bits >> dropped & 1) != 0;
    values[index] = F32FromBits((bits + half_step - (tie_goes_up ? 0 : 1)) >> dropped << dropped);
  }
}

}  // namespace

Operand::Operand(Core& core, const Multiplication& multiplication, Side side)
    : core_(core),
      side_(side),
      dtype_(side == Side::kA ? multiplication.types.a : multiplication.types.b),
      is_vector_(side == Side::kA && multiplication.a_is_vector),
      is_scaled_(multiplication.types.product == arch::Product::kScaled),
      is_sparse_(side == Side::kB && multiplication.types.product == arch::Product::kSparse),
      panels_(CeilDiv(side == Side::kA ? multiplication.m : multiplication.n, kFractalLines)) {
  const int64_t k_per_step = arch::LineElements(dtype_) * (is_sparse_ ? 2 : 1);
  steps_ = CeilDiv(multiplication.k, k_per_step);
  depth_ = steps_ * k_per_step;
  const Endpoint& start = side == Side::kA ? multiplication.a : multiplication.b;
  panel_pitch_ = kFractalBytes;
  step_pitch_ = is_vector_ ? kLineBytes : panels_ * kFractalBytes;
  range_ = RunsAt(start, steps_ * step_pitch_);
  if (side == Side::kA && !is_vector_ && core.chip->cube->a_order == arch::FractalOrder::kAlongK) {
    const bool pads = multiplication.pads_k_to_16 && Bits(dtype_) == 32;
    panel_pitch_ = RoundUp(steps_, pads ? 2 : 1) * kFractalBytes;
    step_pitch_ = kFractalBytes;
    range_ = RunsAt(start, steps_ * kFractalBytes, panels_, panel_pitch_);
  }
  if (is_scaled_ && Bits(dtype_) == 8) range_.alignment = 2 * kFractalBytes;
  offset_ = core.memory(side == Side::kA ? Space::kL0a : Space::kL0b).OffsetOf(start.address);
  if (!is_scaled_ && ControlBit(core, kHif8Bit) && IsFloat(dtype_) && Bits(dtype_) == 8) {
    dtype_ = Dtype::kHif8;
  }
}

void Operand::GatherCodes(uint8_t* codes, int64_t panel, int64_t shift) const {
  const int64_t item_bytes = ItemBytes(dtype_), line_elements = arch::LineElements(dtype_);
  const int64_t code_pitch = kFractalLines * item_bytes;
  const auto* first = static_cast<const uint8_t*>(range_.address) + shift + panel * panel_pitch_;
  for (int64_t step = 0; step < steps_; ++step) {
    const uint8_t* fractal = first + step * step_pitch_;
    uint8_t lone_line[kFractalBytes], nibbles[2 * kFractalBytes];
    if (is_vector_) {
      std::memset(lone_line, shift == 0 ? 0 : kPoison, kFractalBytes);
      fractal = static_cast<const uint8_t*>(std::memcpy(lone_line, fractal, kLineBytes));
    }
    if (Bits(dtype_) == 16) {
      TransposeSquareFractal(codes + step * kFractalBytes, fractal);
      continue;
    }
    if (Bits(dtype_) == 4) {
      for (int64_t at = 0; at < 2 * kFractalBytes; ++at)
        nibbles[at] = fractal[at / 2] >> at % 2 * 4 & 0xF;
      fractal = nibbles;
    }
    Transpose(codes + step * line_elements * code_pitch, code_pitch, fractal,
              line_elements * item_bytes, kFractalLines, line_elements, 8 * ItemBytes(dtype_));
  }
}

const SideBuffer* Operand::side_buffer() const {
  if (!is_scaled_ && !is_sparse_) return nullptr;
  State& state = StateOf(core_);
  SideBuffer& buffer = is_sparse_ ? state.indices : state.scales[side_ == Side::kB];
  const int64_t last = is_sparse_ ? IndexOffset(panels_ - 1, depth_ / 2 - 1, kFractalLines - 1)
                                  : ScaleOffset(panels_ - 1, depth_ - 1, kFractalLines - 1);
  // What was never loaded is uninitialized.
  if (std::ssize(buffer.bytes) <= last) {
    buffer.bytes.resize(last + 1);
    buffer.shadow.resize(last + 1, kPoison);
  }
  return &buffer;
}

int64_t Operand::ScaleOffset(int64_t panel, int64_t k, int64_t line) const {
  constexpr int64_t kDepthPerFractal = kValuesPerScale * kScalesPerLine;
  const int64_t fractal = panel * CeilDiv(depth_, kDepthPerFractal) + k / kDepthPerFractal;
  const int64_t lines_before = is_vector_ ? fractal : fractal * kFractalLines + line;
  return offset_ / kBytesPerScale + lines_before * kScalesPerLine +
         k / kValuesPerScale % kScalesPerLine;
}

int64_t Operand::IndexOffset(int64_t panel, int64_t stored_k, int64_t line) const {
  return (offset_ + stored_k / kLineBytes * step_pitch_ + panel * panel_pitch_ + line * kLineBytes +
          stored_k % kLineBytes) /
         kBytesPerIndexByte;
}

// Each stored pair becomes four values. The first index counts from place 0, the second from 1.
void Operand::MakeDense(float* values, int64_t panel) const {
  const std::vector<uint8_t>& indices = side_buffer()->bytes;
  for (int64_t pair = depth_ / 4 - 1; pair >= 0; --pair) {
    for (int64_t line = 0; line < kFractalLines; ++line) {
      float dense[4] = {};
      for (int64_t member = 0; member < 2; ++member) {
        const int64_t stored_k = 2 * pair + member;
        const int index =
            indices[IndexOffset(panel, stored_k, line)] >> stored_k % kIndicesPerByte * 2 & 3;
        dense[(member + index) % 4] += values[stored_k * kFractalLines + line];
      }
      for (int64_t place = 0; place < 4; ++place) {
        values[(4 * pair + place) * kFractalLines + line] = dense[place];
      }
    }
  }
}

void Operand::Unpack(float* values) const {
  const TileConverter widen(dtype_, Dtype::kF32, Rounding::kRint, Saturation::kOff);
  const int64_t stored = steps_ * arch::LineElements(dtype_) * kFractalLines;
  uint8_t* const codes = ScratchBytes(Scratch::kCodes, stored * ItemBytes(dtype_));
  for (int64_t panel = 0; panel < panels_; ++panel, values += panel_size()) {
    if (dtype_ == Dtype::kF32) {
      GatherCodes(reinterpret_cast<uint8_t*>(values), panel, 0);
      if (ControlBit(core_, kHf32Bit)) RoundToHf32(core_, values, stored);
      continue;
    }
    GatherCodes(codes, panel, 0);
    for (int64_t done = 0; done < stored; done += kTileElements) {
      widen(codes + done * ItemBytes(dtype_), {reinterpret_cast<std::byte*>(values + done)},
            std::min(kTileElements, stored - done));
    }
    if (is_sparse_) MakeDense(values, panel);
    if (!is_scaled_) continue;
    const std::vector<uint8_t>& codes_of_scales = side_buffer()->bytes;
    for (int64_t first = 0; first < depth_; first += kValuesPerScale) {
      float scales[kFractalLines];
      for (int64_t line = 0; line < kFractalLines; ++line) {
        scales[line] = F32FromBits(
            Convert<Dtype::kE8m0, Dtype::kF32>(codes_of_scales[ScaleOffset(panel, first, line)]));
      }
      for (int64_t k = first; k < first + kValuesPerScale; ++k) {
        for (int64_t line = 0; line < kFractalLines; ++line)
          values[k * kFractalLines + line] *= scales[line];
      }
    }
  }
}

bool Operand::IsAllWritten() const {
  if (is_vector_) return false;
  for (int64_t run = 0; run < range_.count; ++run) {
    if (!AllZero(LocalShadow(range_.address) + run * range_.pitch, range_.bytes)) return false;
  }
  const SideBuffer* buffer = side_buffer();
  if (buffer == nullptr) return true;
  const int64_t first = is_sparse_ ? IndexOffset(0, 0, 0) : ScaleOffset(0, 0, 0);
  const int64_t last = is_sparse_ ? IndexOffset(panels_ - 1, depth_ / 2 - 1, kFractalLines - 1)
                                  : ScaleOffset(panels_ - 1, depth_ - 1, kFractalLines - 1);
  return AllZero(&buffer->shadow[first], last + 1 - first);
}

std::vector<uint8_t> Operand::Doubts() const {
  const int64_t item_bytes = ItemBytes(dtype_);
  const SideBuffer* buffer = side_buffer();
  std::vector<uint8_t> doubts(panels_ * panel_size());
  uint8_t* const shadow = ScratchBytes(Scratch::kCodes, panel_size() * item_bytes);
  uint8_t* doubt = doubts.data();
  for (int64_t panel = 0; panel < panels_; ++panel) {
    GatherCodes(shadow, panel, kShadowDistance);
    for (int64_t k = 0; k < depth_; ++k) {
      const int64_t stored_k = is_sparse_ ? k / 2 : k;
      for (int64_t line = 0; line < kFractalLines; ++line, ++doubt) {
        const uint8_t* element = shadow + (stored_k * kFractalLines + line) * item_bytes;
        *doubt = element[0] | element[item_bytes - 1];
        if (buffer == nullptr) continue;
        *doubt |= buffer->shadow[is_sparse_ ? IndexOffset(panel, stored_k, line)
                                            : ScaleOffset(panel, k, line)];
      }
    }
  }
  return doubts;
}

}  // namespace asctwin::device::cube
