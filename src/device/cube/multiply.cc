#include "asctwin/device/cube/multiply.h"

#include <algorithm>
#include <limits>

#include "asctwin/base/arithmetic.h"
#include "asctwin/device/fractal_layout.h"
#include "asctwin/device/trace.h"
#include "device/cube/doubts.h"
#include "device/cube/operands.h"
#include "device/cube/outer_products.h"
#include "device/cube/transfer.h"
#include "device/cube/unit_flags.h"
#include "device/dma_steps.h"

namespace asctwin::device::cube {
namespace {

// Products of 8-bit integers reach 2^14, so f32 holds any sum of this many exactly.
constexpr int64_t kExactIntegerTerms = 1024;

void CheckTypes(const Core& core, const arch::ProductTypes& types) {
  const auto offers = [&](const arch::Generation* chip) {
    return std::ranges::any_of(chip->cube->products, [&](const arch::ProductTypes& offered) {
      return offered.product == types.product && offered.a == types.a && offered.b == types.b &&
             offered.sum == types.sum;
    });
  };
  if (offers(core.chip)) return;
  constexpr const char* kNames[] = {"Mmad", "MmadMx", "MmadWithSparse"};
  constexpr const char* kMessage = "the %s has no %s of %s by %s into %s";
  const char* const name = kNames[static_cast<int>(types.product)];
  // What another chip has can still be computed.
  if (std::ranges::none_of(arch::kGenerations, offers)) {
    Fail(Fault::kUnsupported, kMessage, core.chip->names.product, name, Name(types.a),
         Name(types.b), Name(types.sum));
  }
  Complain(Severity::kError, Fault::kUnsupported, kMessage, core.chip->names.product, name,
           Name(types.a), Name(types.b), Name(types.sum));
}

void NoteLayouts(Core& core, const Multiplication& product, const Operand& a, const Operand& b) {
  const int64_t rows = a.panels() * kFractalLines, width = arch::LineElements(a.dtype());
  const int bits = Bits(a.dtype());
  NoteLayout(core, product.c.address,
             FractalLayout::Nz(product.m, product.n, 8 * kSumBytes, kFractalLines, rows));
  if (product.types.product != arch::Product::kSparse) {
    NoteLayout(core, product.b.address,
               FractalLayout::Zn(product.k, product.n, bits, width, b.panels() * kFractalLines));
  }
  if (product.a_is_vector) return;
  NoteLayout(core, product.a.address,
             core.chip->cube->a_order == arch::FractalOrder::kAcrossK
                 ? FractalLayout::Nz(product.m, product.k, bits, width, rows)
                 : FractalLayout::Zz(product.m, product.k, bits, width,
                                     a.panel_pitch() / kFractalBytes * width));
}

// n often counts padding, for which no bias was loaded. FollowDoubts sees to those columns.
void ReadBias(Core& core, const Transfer& transfer, Range bias) {
  RequireWithin(core, Space::kBias, bias);
  while (core.observed() && bias.bytes > kSumBytes &&
         LocalShadow(bias.address)[bias.bytes - 1] != 0) {
    bias.bytes -= kSumBytes;
  }
  transfer.Read(bias);
}

void StartFromBias(uint8_t* sums, const uint8_t* bias, int64_t rows, int64_t panels) {
  for (int64_t line = 0; line < panels * rows; ++line) {
    std::memcpy(sums + line * kSumLineBytes, bias + line / rows * kSumLineBytes, kSumLineBytes);
  }
}

// Adds to the int32 sums that `products` points to.
void AddIntegerProducts(const OuterProducts& products) {
  const int64_t count = products.a_panels * products.b_panels * kSumFractalBytes / kSumBytes;
  auto* const totals = ScratchOf<int32_t>(Scratch::kConverted, count);
  std::fill_n(totals, count, 0);
  OuterProducts part = products;
  part.sums = ScratchOf<float>(Scratch::kSums, count);
  part.starts_at_zero = true;
  for (int64_t done = 0; done < products.k; done += kExactIntegerTerms) {
    part.a = products.a + done * kFractalLines;
    part.b = products.b + done * kFractalLines;
    part.k = std::min(kExactIntegerTerms, products.k - done);
    AddOuterProducts(part);
    for (int64_t index = 0; index < count; ++index)
      totals[index] += static_cast<int32_t>(part.sums[index]);
  }
  auto* const sums = reinterpret_cast<int32_t*>(products.sums);
  using Limits = std::numeric_limits<int32_t>;
  for (int64_t index = 0; index < count; ++index) {
    const int64_t start = products.starts_at_zero ? 0 : sums[index];
    sums[index] = static_cast<int32_t>(
        std::clamp<int64_t>(start + totals[index], Limits::min(), Limits::max()));
  }
}

}  // namespace

void Multiply(const Multiplication& multiplication) {
  const auto& [c, a_start, b_start, bias, types, m, n, k, initial, a_is_vector, pads_k, unit_flag] =
      multiplication;
  if (m == 0 || n == 0 || k == 0) return;
  Core& core = CurrentCore();
  RequireSpace(core, "Mmad's dst", c, Space::kL0c);
  RequireSpace(core, "Mmad's left matrix", a_start, Space::kL0a);
  RequireSpace(core, "Mmad's right matrix", b_start, Space::kL0b);
  CheckTypes(core, types);
  const Operand a(core, multiplication, Side::kA), b(core, multiplication, Side::kB);
  Range sums = RunsAt(c, a.panels() * b.panels() * kSumFractalBytes);
  sums.alignment = kSumFractalBytes;

  const Transfer transfer(core, Pipe::kMatrix);
  const int64_t k_bytes = CeilDiv(k * Bits(types.a), 8);
  UseUnitFlags(core, Pipe::kMatrix, unit_flag, sums);
  transfer.Issue(Opcode::kMultiply, types.a, {c.address, n * kSumBytes, m},
                 {a_start.address, k_bytes, m}, {b_start.address, k_bytes, n});
  const bool orders_itself = core.observed() && (m / kFractalLines) * (n / kFractalLines) >=
                                                    core.chip->cube->self_ordering_fractals;
  if (orders_itself) TraceWait(core, Pipe::kMatrix, Pipe::kMatrix);
  transfer.Read(a.range());
  transfer.Read(b.range());
  if (initial == InitialSum::kBias) {
    RequireSpace(core, "Mmad's bias", bias, Space::kBias);
    ReadBias(core, transfer, RunsAt(bias, n * kSumBytes));
  }
  transfer.Write(sums);
  if (orders_itself) TraceWait(core, Pipe::kMatrix, Pipe::kMatrix);

  auto* const a_values = ScratchOf<float>(Scratch::kA, a.panels() * a.panel_size());
  auto* const b_values = ScratchOf<float>(Scratch::kB, b.panels() * b.panel_size());
  a.Unpack(a_values);
  b.Unpack(b_values);
  if (core.observed()) {
    FollowDoubts(core, multiplication, {a, a_values}, {b, b_values});
    NoteLayouts(core, multiplication, a, b);
  }

  // A misaligned dst has been reported, and the host could not load its sums either.
  if (reinterpret_cast<uintptr_t>(c.address) % kSumBytes != 0) return;
  if (initial == InitialSum::kBias) {
    StartFromBias(c.address, bias.address, a.panels() * kFractalLines, b.panels());
  }
  const OuterProducts products{
      .sums = reinterpret_cast<float*>(c.address),
      .a = a_values,
      .b = b_values,
      .a_panels = a.panels(),
      .b_panels = b.panels(),
      .a_pitch = a.panel_size(),
      .b_pitch = b.panel_size(),
      .k = k,
      .starts_at_zero = initial == InitialSum::kZero,
      .saturates = ReadBits(core.control, kKeepInfinityBit, kKeepInfinityBit) == 0};
  (IsInteger(types.sum) ? AddIntegerProducts : AddOuterProducts)(products);
}

}  // namespace asctwin::device::cube
