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

// Out of line, so that all instructions with these types of operand share one copy.
template <class... Operands>
ASCTWIN_OUT_OF_LINE void Issue(const void* return_address, const char* function, RegisterForm form,
                               const Operands&... operands) {
  const InstructionOperand described[] = {AsOperand(operands)...};
  IssueOnRegisters({return_address, function}, form, described, sizeof...(operands));
}

// Ends an instruction that can overflow, or otherwise make a NaN or an infinity.
template <class Result>
ASCTWIN_INLINE void Computed() {
  if constexpr (kChecked && IsFloat(kOperandDtype<Result>)) {
    if (device::CurrentCore().traces_instructions) [[unlikely]]
      TellRegisterComputed();
  }
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI
