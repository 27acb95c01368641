// What each core keeps of the service in asctwin/device/service.h.
#pragma once

#include <cstdint>

#include "asctwin/device/service.h"

namespace asctwin::device {

struct ServiceState {
  // A kernel may set up the service several times, one after the other.
  int64_t times_joined = 0;
  int64_t times_left = 0;
  const Request* request = nullptr;  // A client's that is not yet done, or the server's at hand.
  bool has_ended = false;
};

// A server does not wait for a client that has returned from the kernel.
void EndService(Core& core);

}  // namespace asctwin::device
