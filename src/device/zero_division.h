// The card goes on after an integer division by zero, and x86 traps.
#pragma once

namespace asctwin::device {

// For a handler of SIGFPE. Reports the division, and has it give a quotient of 0 and the dividend
// as its remainder, as AArch64 does. False if the launch has to end instead.
bool ReportAndSkipDivision(void* signal_context);

}  // namespace asctwin::device
