// Makes results independent of the calling thread's floating-point mode.
#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#elif !defined(__aarch64__)
#error "asctwin supports x86-64 and AArch64"
#endif

namespace asctwin {

// While alive: ties to even, subnormals kept, no traps. Restores the caller's mode.
class ScopedFloatMode {
 public:
  ScopedFloatMode() : saved_(Read()) {
    if (!IsDefault(saved_)) Write(kDefault);
  }
  ~ScopedFloatMode() {
    if (!IsDefault(saved_)) Write(saved_);
  }
  ScopedFloatMode(const ScopedFloatMode&) = delete;
  ScopedFloatMode& operator=(const ScopedFloatMode&) = delete;

 private:
#if defined(__x86_64__)
  static constexpr uint64_t kDefault = 0x1F80;
  static constexpr uint64_t kStatusFlags = 0x3F;
  static uint64_t Read() { return _mm_getcsr(); }
  static void Write(uint64_t mode) { _mm_setcsr(static_cast<uint32_t>(mode)); }
#else
  static constexpr uint64_t kDefault = 0;
  static constexpr uint64_t kStatusFlags = 0;
  static uint64_t Read() {
    uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void Write(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#endif
  static bool IsDefault(uint64_t mode) { return (mode & ~kStatusFlags) == kDefault; }

  uint64_t saved_;
};

}  // namespace asctwin
