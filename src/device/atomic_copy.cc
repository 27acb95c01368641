#include "device/atomic_copy.h"

#include <algorithm>
#include <atomic>
#include <cinttypes>
#include <cstring>

#include "asctwin/device/control_register.h"
#include "asctwin/device/fault.h"
#include "asctwin/numerics/convert.h"
#include "asctwin/numerics/math.h"

namespace asctwin::device {
namespace {

template <Dtype kType, class Code>
Code Combine(Code old, Code operand, AtomicOperation operation, Saturation saturation) {
  if constexpr (IsInteger(kType)) {
    if (operation == AtomicOperation::kAdd) return static_cast<Code>(int64_t{old} + operand);
    return operation == AtomicOperation::kMax ? std::max(old, operand) : std::min(old, operand);
  } else {
    const float a = F32FromBits(Convert<kType, Dtype::kF32>(old));
    const float b = F32FromBits(Convert<kType, Dtype::kF32>(operand));
    const float result = operation == AtomicOperation::kAdd   ? Canonical(a + b)
                         : operation == AtomicOperation::kMax ? Max(a, b)
                                                              : Min(a, b);
    return Convert<Dtype::kF32, kType>(BitsOf(result), Rounding::kRint, saturation);
  }
}

template <Dtype kType, class Code>
void CombineElements(uint8_t* to, const uint8_t* from, int64_t bytes, uint64_t control) {
  if ((reinterpret_cast<uintptr_t>(to) | bytes) % sizeof(Code) != 0) {
    Fail(Fault::kMisaligned,
         "an atomic copy of %s needs a GM address and a length that are multiples of %zu bytes",
         Name(kType), sizeof(Code));
  }
  const auto operation =
      static_cast<AtomicOperation>(ReadBits(control, kAtomicOperationBit, kAtomicOperationBit + 1));
  const Saturation saturation = ReadBits(control, kKeepInfinityBit, kKeepInfinityBit) != 0
                                    ? Saturation::kOff
                                    : Saturation::kOn;
  for (int64_t offset = 0; offset < bytes; offset += sizeof(Code)) {
    Code operand = 0;
    std::memcpy(&operand, from + offset, sizeof operand);
    const std::atomic_ref<Code> element(*reinterpret_cast<Code*>(to + offset));
    Code old = element.load();
    while (
        !element.compare_exchange_weak(old, Combine<kType>(old, operand, operation, saturation))) {
    }
  }
}

}  // namespace

void CombineAtomically(uint8_t* to, const uint8_t* from, int64_t bytes, uint64_t control) {
  const uint64_t type = ReadBits(control, kAtomicTypeBit, kAtomicTypeBit + 2);
  switch (static_cast<AtomicType>(type)) {
    case AtomicType::kFloat:
      return CombineElements<Dtype::kF32, uint32_t>(to, from, bytes, control);
    case AtomicType::kHalf:
      return CombineElements<Dtype::kF16, uint16_t>(to, from, bytes, control);
    case AtomicType::kBfloat16:
      return CombineElements<Dtype::kBf16, uint16_t>(to, from, bytes, control);
    case AtomicType::kInt8:
      return CombineElements<Dtype::kI8, int8_t>(to, from, bytes, control);
    case AtomicType::kInt16:
      return CombineElements<Dtype::kI16, int16_t>(to, from, bytes, control);
    case AtomicType::kInt32:
      return CombineElements<Dtype::kI32, int32_t>(to, from, bytes, control);
    default:
      Fail(Fault::kInvalidArgument, "control bits 8 to 6 hold %" PRIu64 ", which names no type",
           type);
  }
}

}  // namespace asctwin::device
