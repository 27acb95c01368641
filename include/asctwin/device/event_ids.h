// The pool of event IDs that a core's TPipe and its queues share, one for each pair of pipes.
#pragma once

#include <cstdint>

#include "asctwin/device/access.h"

namespace asctwin::device {

struct Event {
  bool operator==(const Event&) const = default;
  bool has_id() const { return id >= 0; }

  Pipe from = Pipe::kAll;
  Pipe to = Pipe::kAll;
  int8_t id = -1;
};

// The lowest that is not taken, or one with no ID.
Event FreeEvent(Pipe from, Pipe to);
void TakeEvent(const Event& event);
// False if it was not taken.
bool ReturnEvent(const Event& event);
void ReturnAllEvents();

}  // namespace asctwin::device
