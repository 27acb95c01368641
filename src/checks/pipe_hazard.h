// The verdict on two accesses by one core's pipes that nothing orders.
#pragma once

#include "checks/check.h"
#include "checks/ordering.h"

namespace asctwin::checks {

class PipeHazards {
 public:
  explicit PipeHazards(const CheckContext& context) : context_(context) {}

  // A pipe-race on bytes [begin, end).
  void Report(Core& core, const Stamp& earlier, const Stamp& later, Memory memory, int64_t begin,
              int64_t end) const;

 private:
  CheckContext context_;
};

}  // namespace asctwin::checks
