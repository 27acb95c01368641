// Reports of C++ that the card's compiler would refuse. The driver puts a call into each function
// that has some, counted to the offending line.
#pragma once

#include "asctwin/device/events.h"
#include "asctwin/device/fault.h"

namespace asctwin {
inline namespace ASCTWIN_ABI {

ASCTWIN_API void ReportUnsupportedCode(device::Severity severity, const char* message) {
  if (device::current_core == nullptr) return;  // The host may call the same function.
  ASCTWIN_ENTER();
  device::Complain(severity, device::Fault::kUnsupported, "%s", message);
}

[[gnu::always_inline]] constexpr void RefuseInKernel(const char* message) {
  if (!__builtin_is_constant_evaluated()) ReportUnsupportedCode(device::Severity::kError, message);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin
