// The verdict on two accesses by one core's pipes that nothing orders.
#pragma once

#include "checks/check.h"
#include "checks/ordering.h"

namespace asctwin::checks {

class PipeHazards {
 public:
  explicit PipeHazards(const CheckContext& context) : context_(context) {}

  // Reports a pipe-race on bytes [begin, end), unless the vendor's compiler would prevent it.
  void Judge(Core& core, const Stamp& earlier, const Stamp& later, const GmRegion* gm,
             int64_t begin, int64_t end) const;

 private:
  CheckContext context_;
};

}  // namespace asctwin::checks
