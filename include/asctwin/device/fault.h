// The kinds of thing that go wrong in a kernel, and the way to end a launch with one.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace asctwin::device {

enum class Fault : uint8_t {
  kOutOfBounds,
  kMisaligned,
  kUninitialized,
  kUseAfterFree,
  kUbOverflow,
  kQueueMisuse,
  kFlagMisuse,
  kPipeRace,
  kMissingMembar,
  kCoreRace,
  kThreadRace,
  kDeadlock,
  kInvalidArgument,
  kLeak,
  kCrash,
  kTimeout,
  kTrap,
  kUnsupported,
  kOverlap,
  kStaleCache,
  kStreamRace,
  kHostMisuse,
  kNonFinite,
  kBufferOverflow,
};
inline constexpr int kFaultCount = static_cast<int>(Fault::kBufferOverflow) + 1;

// A finding of such a kind has always ended its launch, so it cannot be switched off.
constexpr bool AlwaysEndsLaunch(Fault fault) {
  return fault == Fault::kCrash || fault == Fault::kTimeout || fault == Fault::kTrap;
}

enum class Severity : uint8_t { kWarning, kError };

// What a finding says of another line of the user's.
struct SiteNote {
  const void* return_address;
  std::string message;
};

// The KIND of a report: "out-of-bounds", "pipe-race" and so on.
const char* FaultName(Fault fault);

// Ends the launch with a failing status, in both build modes. The calling core's stack is dropped
// without unwinding. Outside a kernel it throws InvalidArgument.
[[noreturn]] void Fail(Fault fault, const char* format, ...) __attribute__((format(printf, 2, 3)));

// Tells the observers, if there are any, of a broken rule that the kernel can run on from.
void Complain(Severity severity, Fault fault, const char* format, ...)
    __attribute__((format(printf, 3, 4)));

// An error that a checked launch runs on from. Any other launch ends, so that it is not silent.
void ComplainOrFail(Fault fault, const char* message);

// Complains if the core's chip lacks this part of the API, as its description names it.
void RequireApi(const char* api);

void Complain(Severity severity, Fault fault, const std::string& message,
              std::span<const SiteNote> notes);

}  // namespace asctwin::device
