// What the timing model says of one launch. Times are in nanoseconds.
#pragma once

#include <string>
#include <vector>

#include "asctwin/device/core.h"
#include "profile/core_pipes.h"
#include "profile/lines.h"

namespace asctwin::profile {

// One core's part of one block.
struct CoreTime {
  device::CoreId id;
  double time = 0;
  PipeTimes busy{};
};

// The means over those of the chip's cores of one kind that the launch used.
struct KindTime {
  CoreKind kind;
  int64_t used = 0;
  int64_t available = 0;
  double time = 0;
  PipeTimes busy{};
};

struct Lane {
  CoreKind kind;
  int64_t core;  // Among the chip's of that kind.
  Pipe pipe;
  std::vector<Span> spans;  // From the first block's start.
};

struct Advice {
  const char* kind;
  std::string message;
  double gain;
  std::vector<const void*> sites;  // The likeliest first.
  bool is_about_launch = false;
};

struct Prediction {
  double duration = 0;
  double launch_overhead = 0;  // A part of that.
  double gigahertz = 0;
  std::vector<KindTime> kinds{};
  CoreKind bound_kind = CoreKind::kVector;
  Pipe bound = Pipe::kScalar;  // The busiest.
  // What the launch's traffic, and its arithmetic, would take of the whole chip.
  double memory_limit = 0;
  double compute_limit = 0;
  int64_t main_memory_bytes = 0;
  std::vector<Line> lines{};
  std::vector<Advice> advice{};  // The largest gain first.
  std::vector<CoreTime> cores{};
  std::vector<Lane> timeline{};
  std::vector<const void*> launch_stack{};
};

}  // namespace asctwin::profile
