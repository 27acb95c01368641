// Turns a crash or an endless loop in a kernel into a failed launch.
#pragma once

#include <ctime>
#include <optional>

namespace asctwin::device {

// Covers the kernels that this thread runs while it is alive. Signals that arrive outside a kernel
// go to whichever handler the process had before.
class InterruptScope {
 public:
  explicit InterruptScope(double timeout_seconds);
  ~InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;

 private:
  std::optional<timer_t> timer_;
};

}  // namespace asctwin::device
