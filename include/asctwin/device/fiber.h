// A stack, and a function that can be suspended on it. Cores and waiting SIMT threads are fibers.
#pragma once

#include <cstddef>
#include <vector>

#include "asctwin/device/mapping.h"

namespace asctwin::device {

class Fiber {
 public:
  // The stack takes memory only as it is used, and has a guard of kMappingUnit bytes at each end.
  // Throws std::bad_alloc.
  explicit Fiber(size_t stack_bytes);
  ~Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  // Makes the next Resume call body(argument), which must not throw. Whatever was suspended on the
  // stack is dropped without unwinding.
  void Start(void (*body)(void*), void* argument);

  // Runs until Suspend or the end of the body. Stay on one thread from Start to the end.
  void Resume();

  // Returns to the caller of Resume. Call it on this fiber, or on one that this fiber resumed; the
  // next Resume continues there.
  void Suspend();

  uint8_t* stack_top() const { return stack_ + stack_bytes_; }

  // Moves a suspended function's frames off the stack, which is then free for another.
  void Save(std::vector<uint8_t>& frames);
  // Puts back what this fiber saved. The next Resume continues it.
  void Restore(const std::vector<uint8_t>& frames);

  bool finished() const { return finished_; }
  size_t stack_bytes() const { return stack_bytes_; }
  // Whether the address is in the guard that an overflow runs into.
  bool IsJustBelowStack(const void* address) const {
    return reinterpret_cast<uintptr_t>(stack_) - 1 - reinterpret_cast<uintptr_t>(address) <
           kMappingUnit;
  }

 private:
  // Somewhere to jump to. Only AddressSanitizer needs the stack's bounds.
  struct Place {
    void* context = nullptr;
    const void* stack = nullptr;
    size_t stack_bytes = 0;
  };
  struct Entry;

  Mapping mapping_;
  uint8_t* stack_;
  size_t stack_bytes_;
  void (*body_)(void*) = nullptr;
  void* argument_ = nullptr;
  Place inside_;
  Place outside_;
  bool finished_ = true;
};

}  // namespace asctwin::device
