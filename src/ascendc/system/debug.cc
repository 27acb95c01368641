#include "asctwin/ascendc/system/debug.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <ratio>
#include <string>
#include <string_view>

#include "asctwin/device/fractal_layout.h"
#include "asctwin/device/global_memory.h"
#include "asctwin/device/group.h"
#include "asctwin/device/observer.h"
#include "asctwin/device/trace.h"
#include "device/tracer.h"
#include "profile/clock.h"

namespace asctwin::debug {
namespace {

template <class... Values>
void Append(std::string& text, const std::string& format, Values... values) {
  const size_t end = text.size();
  const int length = std::max(std::snprintf(nullptr, 0, format.c_str(), values...), 0);
  text.resize(end + length);
  std::snprintf(text.data() + end, length + 1, format.c_str(), values...);
}

// `flags` is the conversion from its % up to its length letters.
void AppendArgument(std::string& text, const std::string& flags, char conversion,
                    const Argument& argument) {
  const bool is_float = argument.kind == Argument::kFloat;
  const auto whole = static_cast<long long>(argument.bits);
  if (std::strchr("fFeEgGaA", conversion) != nullptr) {
    Append(text, flags + conversion, is_float ? argument.real : static_cast<double>(whole));
  } else if (is_float) {
    Append(text, flags + 'g', argument.real);
  } else if (conversion == 's' && argument.kind == Argument::kPointer) {
    Append(text, flags + 's', argument.bits == 0 ? "(null)" : reinterpret_cast<const char*>(whole));
  } else if (conversion == 'p') {
    Append(text, flags + 'p', reinterpret_cast<const void*>(whole));
  } else if (conversion == 'c') {
    Append(text, flags + 'c', static_cast<int>(whole));
  } else if (std::strchr("uxXo", conversion) != nullptr) {
    const bool narrow = argument.bytes <= 4;
    Append(text, flags + "ll" + conversion, narrow ? static_cast<uint32_t>(whole) : whole);
  } else {
    Append(text, flags + (argument.kind == Argument::kUnsigned ? "llu" : "lld"), whole);
  }
}

// A conversion that has no argument left prints as it stands.
std::string Format(std::string_view format, std::initializer_list<Argument> arguments) {
  std::string text;
  const Argument* next = arguments.begin();
  while (!format.empty()) {
    const size_t start = format.find('%');
    const size_t flags_end = format.find_first_not_of("-+ #.*0123456789", start + 1);
    const size_t end = format.find_first_not_of("hlLjzt", flags_end);
    if (start == format.npos || end == format.npos) break;
    text += format.substr(0, start);
    std::string flags(format.substr(start, flags_end - start));
    while (flags.find('*') != flags.npos && next != arguments.end()) {
      flags.replace(flags.find('*'), 1, std::to_string(static_cast<int>(next++->bits)));
    }
    if (format[end] == '%') {
      text += '%';
    } else if (next == arguments.end()) {
      text += format.substr(start, end + 1 - start);
    } else {
      AppendArgument(text, flags, format[end], *next++);
    }
    format.remove_prefix(end + 1);
  }
  return text.append(format);
}

int Write(const std::string& text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
  return static_cast<int>(text.size());
}

// Those of a quantization parameter that a dump of the Fixpipe buffer shows.
constexpr uint64_t kFixpipeBufferBits = 0x7FE0'FFFF'E0FF;

void AppendElement(std::string& text, const uint8_t* data, Dtype dtype, int64_t index,
                   uint64_t kept_bits) {
  uint64_t code = 0;
  std::memcpy(&code, data + index * Bits(dtype) / 8, ItemBytes(dtype));
  code = code >> (index * Bits(dtype) % 8) & CodeMask(dtype) & kept_bits;
  if (IsFloat(dtype)) {
    const uint64_t wide = Convert(code, dtype, Dtype::kF64, Rounding::kRint, Saturation::kOff);
    Append(text, "%f", std::bit_cast<double>(wide));
  } else if (IsSigned(dtype)) {
    text += std::to_string(static_cast<int64_t>((code ^ SignBit(dtype)) - SignBit(dtype)));
  } else {
    text += std::to_string(code);
  }
}

// Where dumped elements lie. Only a checked launch knows which of them nobody has written.
class DumpedMemory {
 public:
  DumpedMemory(const uint8_t* data, const uint8_t* register_shadow)
      : core_(device::CurrentCore()), shadow_(register_shadow) {
    if (const device::Space space = SpaceOf(core_, data); space != device::Space::kGm) {
      position = space == device::Space::kBias      ? "BIAS"
                 : space == device::Space::kFixpipe ? "FIXBUF"
                                                    : SpaceName(space);
      offset = core_.memory(space).OffsetOf(data);
      shadow_ = device::LocalShadow(data);
    } else if ((gm_ = device::FindGm(data))) {
      position = "GM";
      offset = data - gm_->base;
    }
  }

  bool IsUnwritten(int64_t begin, int64_t end) const {
    if (!core_.observed()) return false;
    if (shadow_ != nullptr) return std::count(shadow_ + begin, shadow_ + end, device::kPoison) > 0;
    if (!gm_ || gm_->contents == device::GmContents::kInitialized) return false;
    if (offset + begin < 0 || offset + end > gm_->bytes) return true;
    const device::GmRegion* region = core_.tracer->gm.RegionAt(gm_->base, 0);
    return region != nullptr &&
           !region->activity->FirstUnwritten(offset + begin, offset + end).empty();
  }

  const char* position = "REG";
  int64_t offset = 0;  // In its memory or its allocation, and so the same on every run.

 private:
  const device::Core& core_;
  const uint8_t* shadow_;
  std::optional<device::GmAllocation> gm_;
};

// As far as the first `count` elements in memory reach.
template <class AppendAt>
void AppendMatrix(std::string& text, const device::FractalLayout& layout, int64_t count,
                  AppendAt append_element) {
  text += Format("\nAs the %d x %d %s matrix that it holds:\n[",
                 {layout.rows.size, layout.columns.size, layout.name});
  for (int64_t row = 0; row < layout.rows.size && layout.OffsetOf(row, 0) < count; ++row) {
    text += row == 0 ? "[" : ",\n[";
    for (int64_t column = 0; column < layout.columns.size; ++column) {
      if (layout.OffsetOf(0, column) >= count) break;
      if (column > 0) text += ", ";
      const int64_t index = layout.OffsetOf(row, column);
      if (index < count) {
        append_element(index);
      } else {
        text += '-';
      }
    }
    text += ']';
  }
  text += ']';
}

}  // namespace

int Print(const char* format, std::initializer_list<Argument> arguments) {
  return Write(Format(format, arguments));
}

void FailAssertion(const char* condition, const char* format,
                   std::initializer_list<Argument> arguments) {
  // Fail does not unwind, so no string may be alive when it is called.
  std::array<char, 256> message = {};
  Format(format, arguments).copy(message.data(), message.size() - 1);
  message[std::strcspn(message.data(), "\n")] = '\0';
  device::Fail(device::Fault::kTrap, "assertion '%s' failed%s%s", condition,
               message[0] == '\0' ? "" : ": ", message.data());
}

void Dump(const uint8_t* data, Dtype dtype, uint32_t label, uint32_t count, int rank,
          const uint32_t* shape, const uint8_t* register_shadow) {
  device::Core& core = device::CurrentCore();
  const device::Space space = SpaceOf(core, data);
  if (space != device::Space::kGm && SkipsCall(core, arch::OwnerOf(space))) return;
  // The vendor's example of a cube core's dumps counts on them to wait for every pipe.
  if (core.observed() && core.id.kind == arch::CoreKind::kCube) {
    device::TraceWait(core, device::Pipe::kAll, device::Pipe::kAll);
  }
  const DumpedMemory memory(data, register_shadow);
  std::string text =
      Format("DumpTensor: desc=%u, addr=%x, data_type=%s, position=%s, dump_size=%u\n",
             {label, memory.offset, Name(dtype), memory.position, count});
  const uint64_t kept_bits =
      space == device::Space::kFixpipe && Bits(dtype) == 64 ? kFixpipeBufferBits : ~uint64_t{0};
  const auto append_element = [&](int64_t index) {
    const int64_t begin = index * Bits(dtype) / 8;
    if (!memory.IsUnwritten(begin, begin + ItemBytes(dtype))) {
      return AppendElement(text, data, dtype, index, kept_bits);
    }
    text += '?';
  };
  int64_t position = 0;
  const auto append_axis = [&](const auto& self, int axis) -> void {
    const bool innermost = axis + 1 >= rank;
    text += '[';
    for (uint32_t index = 0; index < (rank == 0 ? count : shape[axis]); ++index) {
      if (index > 0) text += innermost ? ", " : ",\n";
      if (!innermost) {
        self(self, axis + 1);
      } else if (position < count) {
        append_element(position++);
      } else {
        text += '-';
      }
    }
    text += ']';
  };
  append_axis(append_axis, 0);
  const device::PlacedMatrix* matrix = device::MatrixAround(core, data);
  if (matrix != nullptr && matrix->start == data && matrix->layout.element_bits == Bits(dtype)) {
    AppendMatrix(text, matrix->layout, count, append_element);
  }
  Write(text + '\n');
}

int64_t Clock() {
  const arch::Generation& chip =
      device::current_core ? device::CurrentChip() : arch::kDefaultGeneration;
  return profile::ReadCycleCounter() / (std::nano::den / chip.cycle_counter_hertz);
}

}  // namespace asctwin::debug
