// Holds a running kernel's calls to what its chip accepts.
#pragma once

#include "asctwin/arch/accepted_types.h"
#include "asctwin/device/access.h"

namespace asctwin::vec {

// Complains if the core's chip refuses the call, and otherwise sets `accepted_by` to that chip.
// Within another API call, `return_address` is ignored.
void CheckCall(const void* return_address, const char* function, const char* form,
               arch::Usage usage, const arch::Generation*& accepted_by);

// Ends the launch at a cast that neither the chip nor asctwin has.
[[noreturn]] void FailCast(const char* form, arch::Usage usage);

}  // namespace asctwin::vec
