// The copy engines. The chip's description says which pipe serves each route.
#pragma once

#include <cstdint>

#include "asctwin/arch/generation.h"
#include "asctwin/device/access.h"

namespace asctwin::device {

using arch::Route;
inline constexpr Route kGmToUb{Space::kGm, Space::kUb};
inline constexpr Route kUbToGm{Space::kUb, Space::kGm};
inline constexpr Route kUbToUb{Space::kUb, Space::kUb};

// One end of a copy.
struct Endpoint {
  uint8_t* address = nullptr;
  Origin origin = {};
};

// The memory that it is in or has strayed from, in any core of the block. Otherwise GM.
Space HomeOf(const Endpoint& end);

// An address that a kernel holds as an integer, as an offset in that memory. It may be one already,
// or the low 32 bits of a pointer.
int64_t OffsetIn(Space space, uint64_t address);

// `count` runs of `bytes` bytes. A pitch is the distance between the starts of two runs.
struct BlockCopy {
  Route route;
  Endpoint to;
  Endpoint from;
  int64_t bytes;
  int64_t count = 1;
  int64_t to_pitch = 0;
  int64_t from_pitch = 0;
  int32_t gm_alignment = 1;
  CachePath path = CachePath::kUsual;
};

// What surrounds each run in UB, up to the next multiple of 32 bytes.
struct Padding {
  int32_t element_bytes = 1;
  int32_t left_bytes = 0;
  int32_t right_bytes = 0;
  bool has_value = false;  // Otherwise SetPadValue's is used, if there is one.
  uint64_t value = 0;
  bool compact = false;  // The runs are joined, and only their end is padded.
};

// Both obey the route's loop mode. A copy to GM obeys the control register's atomic mode.
void Copy(const BlockCopy& copy);
void CopyPadded(const BlockCopy& copy, const Padding& padding);

void SetPadValue(uint64_t value);

// Two outer loops around each later copy on a route to or from GM. Index 0 is the inner one.
struct LoopMode {
  int64_t count[2] = {1, 1};
  int64_t to_pitch[2] = {};
  int64_t from_pitch[2] = {};
};
void SetLoopMode(Route route, const LoopMode& loops);
LoopMode CurrentLoopMode(Route route);

inline constexpr int kMaxNdDimensions = 5;

// A copy from GM to UB, element by element. Dimension 0 is innermost; pitches count elements.
struct NdCopy {
  struct Dimension {
    int64_t size = 1;
    int64_t to_pitch = 0;
    int64_t from_pitch = 0;
    int64_t left_padding = 0;
    int64_t right_padding = 0;
  };
  Endpoint to;
  Endpoint from;
  int32_t element_bytes = 1;
  int rank = 1;
  Dimension dimensions[kMaxNdDimensions] = {};
  bool pad_with_nearest = false;
  uint64_t pad_value = 0;
};
void CopyNd(const NdCopy& copy);

}  // namespace asctwin::device
