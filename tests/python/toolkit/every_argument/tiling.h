#pragma once

#include <cstdint>

struct TallyTiling {
  int64_t count;
  float extra;
};
