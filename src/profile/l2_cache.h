// Which sectors of GM are in L2. It starts each launch empty.
//
// Lines enter a ring and are dropped when it comes round. A line that is used in the older half
// enters again, which comes close to dropping the least recently used.
#pragma once

#include <cstdint>
#include <vector>

#include "asctwin/arch/costs.h"
#include "asctwin/device/access.h"

namespace asctwin::profile {

// In sectors.
struct L2Traffic {
  int64_t read = 0;             // Through L2.
  int64_t written = 0;          // Likewise.
  int64_t fetched = 0;          // From main memory.
  int64_t fetched_past_l2 = 0;  // Of those.
  int64_t written_back = 0;
};

class L2Cache {
 public:
  explicit L2Cache(int64_t bytes);

  // The bytes [begin, end) of the access's region, as far as they lie in it.
  void Touch(const device::Access& access, int64_t begin, int64_t end, L2Traffic& traffic);

 private:
  // One bit for each sector.
  struct Line {
    uint8_t held : 4;
    uint8_t dirty : 4;
  };
  // How many lines had entered when one did. 0 is never.
  using Stamp = uint32_t;

  Line& Enter(Stamp& stamp, L2Traffic& traffic);

  Stamp capacity_;
  Stamp clock_;
  std::vector<Line> ring_;                  // Its size is a power of two.
  std::vector<std::vector<Stamp>> stamps_;  // By region and line.
};

}  // namespace asctwin::profile
