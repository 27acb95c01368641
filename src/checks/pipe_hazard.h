// The verdict on two accesses by one block's pipes that nothing orders.
#pragma once

#include "checks/check.h"
#include "checks/ordering.h"

namespace asctwin::checks {

// The calls that would order a pipe of one core before a pipe of another in its block.
std::string CrossCoreRemedy(Pipe earlier, Pipe later);

class PipeHazards {
 public:
  explicit PipeHazards(const CheckContext& context) : context_(context) {}

  // A pipe-race on bytes [begin, end).
  void Report(Core& core, const Stamp& earlier, const Stamp& later, Memory memory, int64_t begin,
              int64_t end) const;
  // A core-race in a memory of `holder`, between two cores of its block.
  void ReportAcross(Core& core, const Core& holder, const Stamp& earlier, const Stamp& later,
                    Space space, int64_t begin, int64_t end) const;
  // A warning for two writes of the same values, by one core or by two.
  void ReportRepeat(Core& core, const Core& holder, const Stamp& earlier, const Stamp& later,
                    Space space, int64_t begin, int64_t end) const;

 private:
  CheckContext context_;
};

}  // namespace asctwin::checks
