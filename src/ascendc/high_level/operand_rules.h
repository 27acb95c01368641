// What a high-level function requires of its operands before it starts.
#pragma once

#include <algorithm>
#include <cstdint>

#include "asctwin/ascendc/high_level/call.h"
#include "asctwin/base/arithmetic.h"
#include "asctwin/device/core.h"

namespace asctwin::vec {

// The addresses from `begin` up to `end`.
struct ByteSpan {
  ByteSpan(const device::Endpoint& start, int64_t bytes)
      : begin(reinterpret_cast<intptr_t>(start.address)), end(begin + bytes) {}
  explicit ByteSpan(const Stretch& operand)
      : ByteSpan(operand.start, CeilDiv(operand.count * Bits(operand.dtype), 8)) {}

  int64_t bytes() const { return end - begin; }
  bool Meets(const ByteSpan& other) const {
    return std::max(begin, other.begin) < std::min(end, other.end);
  }

  intptr_t begin;
  intptr_t end;
};

// Each complains of what breaks the rule.
void CheckOverlap(const device::Core& core, const Call& call, arch::Overlap rule);
void CheckRows(const device::Core& core, const Workload& workload, const arch::RowLimits& limits);
void CheckDomain(const device::Core& core, const Stretch& source, const arch::Domain& domain);

}  // namespace asctwin::vec
