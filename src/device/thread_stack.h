// The one stack that a core's SIMT threads take turns on. It is a Fiber made for many switches.
//
// A Fiber's switch is a call that never returns, after which the CPU mispredicts every return. It
// also reloads the floating-point control words, which a block's threads share. On x86-64 this
// switch is an inline jump instead. Elsewhere, and under AddressSanitizer, it is a Fiber's.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "asctwin/device/fiber.h"
#include "asctwin/device/mode.h"

// Null unless AddressSanitizer is in the process, which it may be though this library is plain.
extern "C" [[gnu::weak]] void __asan_init();

namespace asctwin::device {

class ThreadStack {
 public:
  static constexpr size_t kBytes = 1 << 20;

  // Where a suspended thread goes on.
  struct Place {
    uint8_t* stack_pointer = nullptr;
    const void* instruction = nullptr;
    // The compiler may have reserved these two, so the jump cannot leave them to it.
    const void* frame_pointer = nullptr;
    const void* base_pointer = nullptr;
  };

  // A suspended thread, off the stack.
  struct Frames {
    Place place;
    std::vector<uint8_t> bytes;
  };

  const Fiber& fiber() const { return fiber_; }
  bool Holds(const void* address) const {
    return reinterpret_cast<uintptr_t>(top_) - reinterpret_cast<uintptr_t>(address) < kBytes;
  }

  // The next Resume calls body(argument), which must not throw and must end with Finish.
  void Start(void (*body)(void*), void* argument) {
    if (!jumps_) [[unlikely]]
      return fiber_.Start(body, argument);
    // As if just called, with a null return address at which a backtrace stops.
    entry_ = {top_ - sizeof(void*), reinterpret_cast<const void*>(body)};
    next_ = &entry_;
    argument_ = argument;
  }

  // The next Resume goes on with that thread.
  void Restore(const Frames& frames) {
    if (!jumps_) [[unlikely]]
      return fiber_.Restore(frames.bytes);
    next_ = &frames.place;
    std::memcpy(next_->stack_pointer, frames.bytes.data(), top_ - next_->stack_pointer);
  }

  [[gnu::always_inline]] void Resume() {
    if (!jumps_) [[unlikely]]
      return fiber_.Resume();
    Jump(outside_, *next_, argument_);
  }

  // Returns to the caller of Resume, which must Save the same frames.
  [[gnu::always_inline]] void Suspend(Frames& frames) {
    if (!jumps_) [[unlikely]]
      return fiber_.Suspend();
    Jump(frames.place, outside_, nullptr);
  }

  [[gnu::always_inline]] void Finish() {
    if (jumps_) [[likely]]
      Jump(entry_, outside_, nullptr);
  }

  void Save(Frames& frames) {
    if (!jumps_) [[unlikely]]
      return fiber_.Save(frames.bytes);
    const size_t bytes = top_ - frames.place.stack_pointer;
    if (frames.bytes.size() < bytes) [[unlikely]]
      frames.bytes.resize(bytes);
    std::memcpy(frames.bytes.data(), frames.place.stack_pointer, bytes);
  }

 private:
  // With AVX-512, the jump would have to name more registers.
#if defined(__x86_64__) && !defined(__AVX512F__)
  static constexpr bool kCanJump = true;
#else
  static constexpr bool kCanJump = false;
#endif

  // The compiler saves the registers that it needs. The function that this is inlined into must
  // make a call, as each does to the Fiber, so that it keeps nothing below its stack pointer.
  [[gnu::always_inline]] static void Jump([[maybe_unused]] Place& from,
                                          [[maybe_unused]] const Place& to,
                                          [[maybe_unused]] void* argument) {
#ifdef __x86_64__
    Place* saved = &from;
    const Place* loaded = &to;
    asm volatile(
        "lea 1f(%%rip), %%rax\n"
        "mov %%rsp, (%[saved])\n"
        "mov %%rax, 8(%[saved])\n"
        "mov %%rbp, 16(%[saved])\n"
        "mov %%rbx, 24(%[saved])\n"
        "mov (%[loaded]), %%rsp\n"
        "mov 16(%[loaded]), %%rbp\n"
        "mov 24(%[loaded]), %%rbx\n"
        "jmp *8(%[loaded])\n"
        "1:"
        : [saved] "+d"(saved), [loaded] "+S"(loaded), "+D"(argument)
        :
        : "rax", "rcx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0", "xmm1",
          "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12",
          "xmm13", "xmm14", "xmm15", "memory", "cc");
#endif
  }

  Place entry_;
  const Place* next_ = nullptr;
  Place outside_;
  void* argument_ = nullptr;
  Fiber fiber_{kBytes};
  uint8_t* const top_ = fiber_.stack_top();
  const bool jumps_ = kCanJump && __asan_init == nullptr;
};

}  // namespace asctwin::device
