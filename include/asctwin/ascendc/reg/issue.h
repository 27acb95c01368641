// Describes a register instruction to the observers that want to know of each.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/lanes/elementwise.h"
#include "asctwin/ascendc/reg/types.h"
#include "asctwin/device/core.h"
#include "asctwin/device/vector/issue.h"

// ASCTWIN_ISSUE(form, results..., sources...) comes before the act, in the function that the user
// calls or in one that is inlined there. Its arguments are evaluated only if someone listens.
#if ASCTWIN_CHECKED
#define ASCTWIN_ISSUE_AS(function, ...)                                  \
  if (::asctwin::device::CurrentCore().traces_instructions) [[unlikely]] \
  ::asctwin::vec::Issue(__builtin_return_address(0), function, __VA_ARGS__)
#else
#define ASCTWIN_ISSUE_AS(function, ...) static_cast<void>(function)
#endif
#define ASCTWIN_ISSUE(...) ASCTWIN_ISSUE_AS(__func__, __VA_ARGS__)

namespace asctwin::vec::inline ASCTWIN_ABI {

// An instruction on every lane of R.
template <AnyRegister R>
ASCTWIN_INLINE constexpr RegisterForm Unmasked(Opcode opcode, uint8_t results = 1) {
  return {opcode, kOperandDtype<ElementOf<R>>, kWidthOf<R>, R::REG_NUM, results};
}

// One whose last operand is the mask that chooses among those lanes.
template <AnyRegister R, int kLaneBytes = kWidthOf<R>, int kMaskBit = 0>
ASCTWIN_INLINE constexpr RegisterForm Masked(Opcode opcode, uint8_t results = 1) {
  return {opcode, kOperandDtype<ElementOf<R>>, kLaneBytes, R::REG_NUM, results, kMaskBit};
}

ASCTWIN_INLINE constexpr RegisterForm Untyped(Opcode opcode = Opcode::kMask, uint8_t results = 1) {
  return {.opcode = opcode, .results = results};
}

// Bytes of UB, whose blocks are `block_stride` blocks apart. 0 bytes if indices decide, and
// then a stride of 0 if they are the byte offsets of whole blocks.
template <class E>
ASCTWIN_INLINE InstructionOperand UbAt(const E* address, int64_t bytes, int64_t block_stride = 1) {
  return {device::OperandPlace::kLocal, address, bytes, 1, 0, block_stride * kBlockBytes};
}

ASCTWIN_INLINE InstructionOperand AsOperand(const InstructionOperand& operand) { return operand; }
template <AnyRegister R>
ASCTWIN_INLINE InstructionOperand AsOperand(const R& value) {
  return {device::OperandPlace::kRegister,
          &value,
          kRegisterBytes,
          R::REG_NUM,
          sizeof(Register),
          kBlockBytes,
          kOperandDtype<ElementOf<R>>,
          value.reg[0].poison};
}
ASCTWIN_INLINE InstructionOperand AsOperand(const AscendC::Reg::MaskReg& mask) {
  return {device::OperandPlace::kMask, &mask.bits, sizeof(mask.bits)};
}
ASCTWIN_INLINE InstructionOperand AsOperand(const AscendC::Reg::UnalignReg& ureg) {
  return {device::OperandPlace::kRegister, &ureg, kBlockBytes};
}
template <class T>
ASCTWIN_INLINE InstructionOperand AsOperand(const Scalar<T>& scalar) {
  return {device::OperandPlace::kScalar, &scalar, sizeof(T), 1, 0, kBlockBytes, kOperandDtype<T>};
}

ASCTWIN_INLINE int ActiveBytes(const ByteMask& mask, RegisterForm form) {
  // Working them out would take a division.
  static constexpr uint64_t kStarts[] = {ByteMask::StartBits(1),  ByteMask::StartBits(2),
                                         ByteMask::StartBits(4),  ByteMask::StartBits(8),
                                         ByteMask::StartBits(16), ByteMask::StartBits(32)};
  const uint64_t starts = kStarts[__builtin_ctz(form.lane_bytes)] << form.mask_bit;
  const auto count = [&](int word)
                         ASCTWIN_LAMBDA { return __builtin_popcountll(mask.words[word] & starts); };
  return (count(0) + count(1) + count(2) + count(3)) * form.lane_bytes;
}

ASCTWIN_INLINE uint64_t KeyPart(const InstructionOperand& operand, uintptr_t stack_top) {
  using enum device::OperandPlace;
  if (operand.place == kRegister || operand.place == kMask)
    return stack_top - reinterpret_cast<uintptr_t>(operand.address);
  return operand.bytes + (static_cast<uint64_t>(operand.block_pitch) << 32);
}

// What tells an instruction from others whose cost may differ. That of a gather or a scatter
// follows its indices, so those have none.
template <class... Operands>
ASCTWIN_INLINE uint64_t KeyOf(const device::Core& core, const void* return_address,
                              RegisterForm form, int active_bytes, const Operands&... operands) {
  using enum Opcode;
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  if (form.opcode == kGather || form.opcode == kScatter) return device::InstructionNumbers::kVacant;
  const bool is_strided = form.opcode == kStridedLoad || form.opcode == kStridedStore;
  const uint64_t parts[] = {
      reinterpret_cast<uintptr_t>(core.api_depth == 0 ? return_address : core.site.return_address),
      static_cast<uint64_t>(form.opcode) | static_cast<uint64_t>(form.dtype) << 8 |
          static_cast<uint64_t>(is_strided ? active_bytes : 0) << 16,
      KeyPart(AsOperand(operands), core.instruction_batch->stack_top)...};
  uint64_t key = 0, factor = 1;
#pragma GCC unroll 8
  for (const uint64_t part : parts) key += part * (factor *= kGoldenRatio);
  return key;
}

// Out of line, so that all instructions with these types of operand share one copy.
template <class... Operands>
ASCTWIN_OUT_OF_LINE void Issue(const void* return_address, const char* function, RegisterForm form,
                               const Operands&... operands) {
  int active_bytes = kRegisterBytes;
  if (form.mask_bit >= 0) {
    const void* mask = nullptr;
    ((mask = AsOperand(operands).address), ...);
    active_bytes = ActiveBytes(*static_cast<const ByteMask*>(mask), form);
  }
  uint64_t key = device::InstructionNumbers::kVacant;
  if (const device::Core& core = device::CurrentCore(); core.instruction_batch != nullptr) {
    key = KeyOf(core, return_address, form, active_bytes, operands...);
    const int registers = arch::HasLanes(form.opcode) ? form.registers : 0;
    if (core.instruction_batch->Add(key, registers * active_bytes, registers * kRegisterBytes))
      return;
  }
  const InstructionOperand described[] = {AsOperand(operands)...};
  IssueOnRegisters({return_address, function}, form, described, sizeof...(operands), active_bytes,
                   key);
}

// Ends an instruction that can overflow, or otherwise make a NaN or an infinity.
template <class Result>
ASCTWIN_INLINE void Computed() {
  if constexpr (kChecked && IsFloat(kOperandDtype<Result>)) {
    const device::Core& core = device::CurrentCore();
    if (core.traces_instructions && core.instruction_batch == nullptr) [[unlikely]]
      TellRegisterComputed();
  }
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI
