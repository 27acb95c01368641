// Turns a crash, a stack overflow or an endless loop in a kernel into a failed launch.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <ctime>
#include <optional>

#include "asctwin/device/launch.h"

namespace asctwin::device {

// Covers the kernels that this thread runs while it is alive. Signals that arrive outside a kernel
// go to whichever handler the process had before.
class InterruptScope {
 public:
  explicit InterruptScope(const LaunchOptions& options);
  ~InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;

  bool was_interrupted() const { return was_interrupted_; }

 private:
  friend void InterruptLaunches();

  // Returns whether the system had a timer to give.
  bool TimeOutAfter(double seconds);

  pid_t thread_ = 0;
  bool interruptible_;
  std::atomic<bool> was_interrupted_ = false;
  std::optional<timer_t> timer_;
};

// Makes the interruptible launches that are now running time out.
void InterruptLaunches();

}  // namespace asctwin::device
