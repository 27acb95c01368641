// The 3D load. Each row of the unfolded matrix is one window of the image. Its columns run through
// the planes of C0 channels, then the filter's rows, its columns, and the channels of a plane.
#include <algorithm>
#include <optional>
#include <utility>

#include "asctwin/base/arithmetic.h"
#include "asctwin/device/cube/loads.h"
#include "device/cube/transfer.h"
#include "device/cube/transpose.h"
#include "device/dma_steps.h"

namespace asctwin::device::cube {
namespace {

// The channels of one plane at one point of the filter, and where they go in a row.
struct Tap {
  int64_t plane;
  int64_t down;
  int64_t across;
  int64_t bytes;
  int64_t offset;
};

class Unfolding {
 public:
  Unfolding(Core& core, const ImageLoad& load)
      : core_(core),
        load_(load),
        registers_(StateOf(core).registers),
        image_(registers_.images[load.uses_second_image]),
        repeat_(registers_.image_repeat),
        rows_each_(RoundUp(load.rows, kFractalLines)),
        bytes_each_(RoundUp(BytesIn(load.columns), kLineBytes)),
        rows_((repeat_.along_columns ? 0 : repeat_.times - 1) * rows_each_ + load.rows),
        row_bytes_((repeat_.along_columns ? repeat_.times : 1) * bytes_each_) {
    const int64_t reach = (load.across.filter - 1) * load.across.dilation + 1;
    const int64_t room = image_.left + image_.width + image_.right - reach;
    if (room < 0)
      Fail(Fault::kInvalidArgument, "LoadData: the filter is wider than the padded image");
    windows_across_ = load.across.stride == 0 ? 1 : room / load.across.stride + 1;
    for (int64_t at = 0; at < row_bytes_; at += bytes_each_) {
      AddTaps(BytesIn(load.first_column) + at / bytes_each_ * repeat_.stride * kLineBytes, at);
    }
  }

  int64_t rows() const { return rows_; }
  int64_t row_bytes() const { return row_bytes_; }

  // Tells of one stretch for each plane, from the first byte that it reads there to the last.
  void Read(const Transfer& transfer) const {
    ByteSpan span{};
    int64_t plane = -1;
    const auto finish = [&] {
      if (span.empty()) return;
      const int64_t begin = RoundDown(span.begin, kLineBytes);
      transfer.Read(RunsAt(Advance(load_.from, begin), span.end - begin));
    };
    ForEachPiece([&](const Tap& tap, int64_t, std::optional<int64_t> source) {
      if (!source) return;
      if (std::exchange(plane, tap.plane) != tap.plane || span.empty()) {
        finish();
        span = {*source, *source};
      }
      span = {std::min(span.begin, *source), std::max(span.end, *source + tap.bytes)};
    });
    finish();
  }

  // Writes the data, or with a shift their shadow, by rows.
  void Gather(uint8_t* matrix, int64_t pitch, int64_t shift) const {
    const uint32_t padding = shift == 0 ? registers_.image_padding : 0;
    ForEachPiece([&](const Tap& tap, int64_t row, std::optional<int64_t> source) {
      uint8_t* to = matrix + row * pitch + tap.offset;
      if (!source) return FillElements(to, tap.bytes, padding, ItemBytes(load_.dtype));
      const uint8_t* from = load_.from.address + shift + *source;
      if (tap.bytes == kLineBytes) {
        std::memcpy(to, from, kLineBytes);
      } else {
        std::memcpy(to, from, tap.bytes);
      }
    });
    // The columns after the last tap are zeros.
    for (int64_t row = 0; row < rows_; ++row) {
      for (const ByteSpan& gap : gaps_)
        std::memset(matrix + row * pitch + gap.begin, 0, gap.end - gap.begin);
    }
  }

 private:
  int64_t BytesIn(int64_t elements) const { return CeilDiv(elements * Bits(load_.dtype), 8); }

  // The taps of one repeat, which starts at byte `first` of a whole row and lands at `offset`.
  void AddTaps(int64_t first, int64_t offset) {
    const int64_t points = load_.down.filter * load_.across.filter;
    const int64_t channel_bytes = BytesIn(load_.channels);
    int64_t at = first;
    while (at < std::min(first + bytes_each_, channel_bytes * points)) {
      const int64_t plane = at / (points * kLineBytes);
      const int64_t bytes = std::min(kLineBytes, channel_bytes - plane * kLineBytes);
      const int64_t point = at % (points * kLineBytes) / bytes;
      taps_.push_back({plane, point / load_.across.filter * load_.down.dilation,
                       point % load_.across.filter * load_.across.dilation, bytes,
                       offset + at - first});
      at += bytes;
    }
    if (at < first + bytes_each_) gaps_.push_back({offset + at - first, offset + bytes_each_});
  }

  // Calls visit(tap, row, source), with the offset from the image's start, or none for padding.
  template <class Visit>
  void ForEachPiece(Visit visit) const {
    const int64_t start = core_.memory(Space::kL1).OffsetOf(load_.from.address);
    const int64_t boundary = registers_.image_boundary;
    for (const Tap& tap : taps_) {
      const int64_t plane_start = tap.plane * image_.height * image_.width * kLineBytes;
      for (int64_t first = 0; first < rows_; first += rows_each_) {
        const int64_t window =
            load_.first_row + first / rows_each_ * repeat_.stride * kFractalLines;
        int64_t down = window / windows_across_, across = window % windows_across_;
        for (int64_t row = first; row < first + load_.rows; ++row) {
          const int64_t y = down * load_.down.stride + tap.down - image_.top;
          const int64_t x = across * load_.across.stride + tap.across - image_.left;
          if (y < 0 || y >= image_.height || x < 0 || x >= image_.width) {
            visit(tap, row, std::nullopt);
          } else {
            const int64_t source = plane_start + (y * image_.width + x) * tap.bytes;
            visit(tap, row, boundary == 0 ? source : (start + source) % boundary - start);
          }
          if (++across == windows_across_) across = 0, ++down;
        }
      }
    }
  }

  Core& core_;
  const ImageLoad& load_;
  const Registers& registers_;
  const Registers::Image& image_;
  const Registers::ImageRepeat& repeat_;
  int64_t rows_each_;  // Of one repeat, in whole fractals.
  int64_t bytes_each_;
  int64_t rows_;  // Of all of them.
  int64_t row_bytes_;
  int64_t windows_across_;
  std::vector<Tap> taps_;
  std::vector<ByteSpan> gaps_;
};

}  // namespace

void LoadImage(const ImageLoad& load) {
  Core& core = CurrentCore();
  const Registers& registers = StateOf(core).registers;
  const Registers::Image& image = registers.images[load.uses_second_image];
  if (std::min({image.height, image.width, load.channels, load.rows, load.columns, load.down.filter,
                load.across.filter, registers.image_repeat.times}) == 0) {
    return;
  }
  const bool to_b = HomeOf(core, load.to) == Space::kL0b;
  RequireSpace(core, "a 3D load's dst", load.to, to_b ? Space::kL0b : Space::kL0a);
  RequireSpace(core, "a 3D load's src", load.from, Space::kL1);
  const Transfer transfer(core, load.to, load.from);
  const Unfolding unfolding(core, load);

  // The result has `panels` of 16 lines, each `steps` fractals long.
  const int bits = Bits(load.dtype);
  const bool transposes = load.transposes || to_b;
  const int64_t columns = unfolding.row_bytes() * 8 / bits;
  const int64_t panels = CeilDiv(transposes ? columns : unfolding.rows(), kFractalLines);
  const int64_t steps =
      CeilDiv(transposes ? unfolding.rows() : columns, arch::LineElements(load.dtype));
  int64_t panel_pitch = kFractalBytes, step_pitch = panels * kFractalBytes;
  if (!to_b && Rules().a_order == arch::FractalOrder::kAlongK) {
    // Floats are transposed in squares, which is what Mmad's kDirectionAlign is for.
    panel_pitch = RoundUp(steps, transposes && bits == 32 ? 2 : 1) * kFractalBytes;
    step_pitch = kFractalBytes;
  } else if (registers.image_repeat.to_stride != 0) {
    step_pitch = registers.image_repeat.to_stride * kFractalBytes;
  }
  const Range result = step_pitch == kFractalBytes
                           ? RunsAt(load.to, steps * kFractalBytes, panels, panel_pitch)
                           : RunsAt(load.to, panels * kFractalBytes, steps, step_pitch);
  transfer.Issue(Opcode::kImageLoad, load.dtype, result,
                 {load.from.address, unfolding.row_bytes(), unfolding.rows()});
  transfer.Write(result);
  unfolding.Read(transfer);

  const int64_t side = std::max(kFractalLines, arch::LineElements(load.dtype));
  const int64_t rows = RoundUp(unfolding.rows(), side), width = RoundUp(columns, side);
  const int64_t matrix_bytes = rows * width * bits / 8;
  transfer.ForDataAndShadow([&](int64_t shift) {
    uint8_t* matrix = ScratchBytes(Scratch::kStaged, matrix_bytes);
    int64_t pitch = width * bits / 8;
    std::memset(matrix, shift == 0 ? 0 : kPoison, matrix_bytes);
    unfolding.Gather(matrix, pitch, shift);
    if (transposes) {
      uint8_t* transposed = ScratchBytes(Scratch::kConverted, matrix_bytes);
      Transpose(transposed, rows * bits / 8, matrix, pitch, rows, width, bits);
      matrix = transposed;
      pitch = rows * bits / 8;
    }
    for (int64_t step = 0; step < steps; ++step) {
      for (int64_t line = 0; line < panels * kFractalLines; ++line) {
        std::memcpy(load.to.address + shift + step * step_pitch +
                        line / kFractalLines * panel_pitch + line % kFractalLines * kLineBytes,
                    matrix + line * pitch + step * kLineBytes, kLineBytes);
      }
    }
  });
}

}  // namespace asctwin::device::cube
