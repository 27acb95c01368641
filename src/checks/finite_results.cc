#include "checks/finite_results.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string>
#include <utility>

#include "asctwin/base/error.h"
#include "asctwin/numerics/convert.h"

namespace asctwin::checks {
namespace {

using device::Opcode, device::OperandPlace;

bool IsSum(Opcode opcode) { return opcode == Opcode::kReduceSum || opcode == Opcode::kBlockSum; }

// The others only move or choose among their inputs.
bool MakesNumbers(Opcode opcode) {
  using enum Opcode;
  constexpr Opcode kArithmetic[] = {kAdd, kMul,  kMulAdd,     kDiv, kExp,
                                    kLog, kSqrt, kReciprocal, kCast};
  return IsSum(opcode) || std::ranges::count(kArithmetic, opcode) != 0;
}

}  // namespace

FiniteResults::Values FiniteResults::ValuesOf(const device::Core& core,
                                              const device::InstructionOperand& operand) {
  const int width = ItemBytes(operand.dtype);
  const bool in_ub = operand.place == OperandPlace::kLocal;
  Values values;
  for (int64_t run = 0; run < operand.count; ++run) {
    for (int64_t at = 0; at < operand.bytes; at += width) {
      const int64_t offset =
          run * operand.pitch + at / kUbBlockBytes * operand.block_pitch + at % kUbBlockBytes;
      const uint8_t* const element = static_cast<const uint8_t*>(operand.address) + offset;
      std::optional<double>& value = values.emplace_back();
      if (in_ub && !device::IsInUb(core, element + width - 1)) continue;
      uint64_t poison = 0;
      if (in_ub) std::memcpy(&poison, device::LocalShadow(element), width);
      if (operand.shadow != nullptr) std::memcpy(&poison, operand.shadow + offset, width);
      if (poison != 0) continue;
      uint64_t code = 0;
      std::memcpy(&code, element, width);
      value = std::bit_cast<double>(Convert(code & CodeMask(operand.dtype), operand.dtype,
                                            Dtype::kF64, Rounding::kRint, Saturation::kOff));
    }
  }
  return values;
}

void FiniteResults::OnInstruction(device::Core& core, const device::Instruction& instruction) {
  JudgeTensor(core);
  const device::InstructionOperand& result = instruction.result;
  // The last step of a function on tensors may be of any kind.
  const bool has_numbers =
      MakesNumbers(instruction.opcode) ||
      (result.place == OperandPlace::kLocal && instruction.opcode == Opcode::kSelect);
  if (has_reported_ || !has_numbers || !IsFloat(result.dtype) ||
      result.place == OperandPlace::kNone)
    return;
  Pending next = {instruction, ValuesOf(core, result), {}};
  for (const device::InstructionOperand& source : instruction.sources) {
    if (source.place == OperandPlace::kNone || source.place == OperandPlace::kMask) continue;
    // A gather may bring in anything.
    if (source.bytes == 0) return;
    next.sources.push_back(ValuesOf(core, source));
  }
  if (std::ssize(pending_) <= core.number) pending_.resize(core.number + 1);
  if (!next.sources.empty()) pending_[core.number] = std::move(next);
}

void FiniteResults::JudgeTensor(device::Core& core) {
  if (std::ssize(pending_) <= core.number) return;
  std::optional<Pending>& pending = pending_[core.number];
  // A register may be gone by now.
  if (pending && pending->instruction.result.place != OperandPlace::kLocal) pending.reset();
  Judge(core);
}

void FiniteResults::Judge(device::Core& core) {
  if (has_reported_ || std::ssize(pending_) <= core.number) return;
  const std::optional<Pending> pending = std::exchange(pending_[core.number], {});
  if (!pending) return;
  const device::Instruction& instruction = pending->instruction;
  const Values results = ValuesOf(core, instruction.result);
  const bool by_lane =
      instruction.result.place == OperandPlace::kRegister && !IsSum(instruction.opcode);
  const auto is_non_finite = [](const std::optional<double>& value) {
    return value && !std::isfinite(*value);
  };
  std::vector<bool> has_non_finite;
  for (const Values& source : pending->sources)
    has_non_finite.push_back(std::ranges::any_of(source, is_non_finite));

  for (size_t i = 0; i < results.size(); ++i) {
    if (!is_non_finite(results[i]) || is_non_finite(pending->old_result[i])) continue;
    bool from_finite = true;
    std::string inputs;
    for (size_t which = 0; which < pending->sources.size() && from_finite; ++which) {
      const Values& source = pending->sources[which];
      if (!by_lane && source.size() != results.size() && source.size() != 1) {
        from_finite = !has_non_finite[which];
        continue;
      }
      // A narrower source has several elements in the result's lane.
      const auto first = source.begin() + i * source.size() / results.size();
      const size_t count = std::max<size_t>(1, source.size() / results.size());
      from_finite = std::none_of(first, first + count, is_non_finite);
      if (count == 1 && *first) inputs += Concat(inputs.empty() ? " from " : " and ", **first);
    }
    if (!from_finite) continue;
    has_reported_ = true;
    const device::Site current = std::exchange(core.site, instruction.site);
    device::Complain(device::Severity::kError, device::Fault::kNonFinite,
                     "%s makes %s of finite inputs, first in element %zu%s",
                     instruction.site.function, std::isnan(*results[i]) ? "NaN" : "an infinity", i,
                     inputs.c_str());
    core.site = current;
    return;
  }
}

}  // namespace asctwin::checks
