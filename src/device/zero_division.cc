#include "device/zero_division.h"

#include <ucontext.h>

#include <cstdint>
#include <utility>

#include "asctwin/device/core.h"
#include "asctwin/device/fault.h"

namespace asctwin::device {

#if defined(__x86_64__)
namespace {

// Of a div or idiv of 32 or 64 bits, or 0 for any other instruction.
int LengthOfDivision(const uint8_t* code) {
  const int prefix = (code[0] & 0xF0) == 0x40 ? 1 : 0;
  if (code[prefix] != 0xF7) return 0;
  const int mode = code[prefix + 1] >> 6, operand = code[prefix + 1] & 7;
  if (mode == 3) return prefix + 2;
  const bool has_index = operand == 4;
  const int base = has_index ? code[prefix + 2] & 7 : operand;
  const int displacement = mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
  return prefix + 2 + (has_index ? 1 : 0) + displacement;
}

}  // namespace

bool ReportAndSkipDivision(void* signal_context) {
  greg_t* const registers = static_cast<ucontext_t*>(signal_context)->uc_mcontext.gregs;
  const auto* const code = reinterpret_cast<const uint8_t*>(registers[REG_RIP]);
  Core& core = CurrentCore();
  const int length = LengthOfDivision(code);
  if (length == 0 || !core.observed() || core.api_depth != 0) return false;
  const Site outer = std::exchange(core.site, {code + length, nullptr});
  Complain(Severity::kError, Fault::kCrash,
           "integer division by zero, or overflow in a division; the quotient is taken as 0");
  core.site = outer;
  registers[REG_RDX] = std::exchange(registers[REG_RAX], 0);
  registers[REG_RIP] += length;
  return true;
}
#else
bool ReportAndSkipDivision(void* /*signal_context*/) { return false; }
#endif

}  // namespace asctwin::device
