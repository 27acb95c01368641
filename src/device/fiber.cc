#include "asctwin/device/fiber.h"

#include <boost/context/detail/fcontext.hpp>
#include <cstring>

// Null unless AddressSanitizer is in the process, which it may be though this library is plain.
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void**, const void*, size_t);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void*, const void**, size_t*);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void*, size_t);
}

namespace asctwin::device {

// Boost's own fiber class can only discard a stack by unwinding it, which a crash rules out.
namespace context = boost::context::detail;

struct Fiber::Entry {
  // Continues at `to`. On coming back, records in `from` where that happened from.
  static void Jump(Fiber& fiber, const Place& to, Place& from) {
    void* fake_stack = nullptr;
    if (__sanitizer_start_switch_fiber) {
      __sanitizer_start_switch_fiber(&fake_stack, to.stack, to.stack_bytes);
    }
    Land(context::jump_fcontext(to.context, &fiber), fake_stack, from);
  }

  static void Land(context::transfer_t transfer, void* fake_stack, Place& from) {
    if (__sanitizer_finish_switch_fiber) {
      __sanitizer_finish_switch_fiber(fake_stack, &from.stack, &from.stack_bytes);
    }
    from.context = transfer.fctx;
  }

  // Never returns, so it must leave no poisoned frame behind.
  __attribute__((no_sanitize("address"))) static void Run(context::transfer_t transfer) {
    Fiber& fiber = *static_cast<Fiber*>(transfer.data);
    Land(transfer, nullptr, fiber.outside_);
    fiber.body_(fiber.argument_);
    fiber.finished_ = true;
    if (__sanitizer_start_switch_fiber) {
      __sanitizer_start_switch_fiber(nullptr, fiber.outside_.stack, fiber.outside_.stack_bytes);
    }
    context::jump_fcontext(fiber.outside_.context, &fiber);
  }

  static void DropFrames(Fiber& fiber) {
    if (!fiber.finished_ && __asan_unpoison_memory_region) {
      __asan_unpoison_memory_region(fiber.stack_, fiber.stack_bytes_);
    }
  }
};

Fiber::Fiber(size_t stack_bytes)
    : mapping_(stack_bytes + 2 * kMappingUnit),
      stack_(mapping_.Open(kMappingUnit, stack_bytes)),
      stack_bytes_(stack_bytes) {}

Fiber::~Fiber() { Entry::DropFrames(*this); }

void Fiber::Start(void (*body)(void*), void* argument) {
  Entry::DropFrames(*this);
  body_ = body;
  argument_ = argument;
  finished_ = false;
  inside_ = {context::make_fcontext(stack_ + stack_bytes_, stack_bytes_, Entry::Run), stack_,
             stack_bytes_};
}

// A context is the stack pointer, with the registers pushed.
void Fiber::Save(std::vector<uint8_t>& frames) {
  auto* lowest = static_cast<uint8_t*>(inside_.context);
  uint8_t* top = stack_ + stack_bytes_;
  if (__asan_unpoison_memory_region) __asan_unpoison_memory_region(lowest, top - lowest);
  frames.assign(lowest, top);
  finished_ = true;
}

void Fiber::Restore(const std::vector<uint8_t>& frames) {
  inside_.context = stack_ + stack_bytes_ - frames.size();
  std::memcpy(inside_.context, frames.data(), frames.size());
  finished_ = false;
}

void Fiber::Resume() { Entry::Jump(*this, inside_, inside_); }

void Fiber::Suspend() { Entry::Jump(*this, outside_, outside_); }

}  // namespace asctwin::device
