// One thing that went wrong in a launch, however often it did.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "asctwin/device/fault.h"

namespace asctwin::report {

// A line of the user's source. `line` is 0 when there is no debug information for it.
struct Place {
  std::string file;
  int line = 0;
  std::string function;
};

struct Note {
  std::string message;
  Place place;
};

struct Finding {
  device::Fault fault;
  device::Severity severity;
  std::string message;
  Place place;
  std::vector<Place> callers;  // Innermost first.
  std::vector<Note> notes;     // The other side of a race, where a buffer came from.
  int64_t core = -1;           // The first that it happened on, or -1 for the host.
  int64_t count = 1;
  int64_t cores = 1;
  bool is_folded = false;      // It seems to have the same cause as the finding before it.
  std::string core_name = {};  // "core 3", or in a launch with cube cores "vector core 2".
};

}  // namespace asctwin::report
