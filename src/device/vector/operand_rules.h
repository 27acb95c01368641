// The reference's rules on the operands of LocalTensor instructions, for checked launches.
#pragma once

#include <cstdint>

#include "asctwin/base/function_ref.h"
#include "asctwin/device/fault.h"
#include "device/vector/walk.h"

namespace asctwin::vec {

using device::Fault, device::Severity;

// Complain, with the name of the call in progress in front.
void ComplainOfCall(Severity severity, Fault fault, const char* format, ...)
    __attribute__((format(printf, 3, 4)));

// For a count or a repeat of 0.
void ComplainOfEmptyCall();

// Overlap, and the counts that Compare and the 4-bit casts need.
void CheckOperands(const Formula& formula, const Job& job, const Plan& plan);

// Each repeat of `src` gives `bytes` of results, `pitch` apart.
void CheckReducedRepeats(const device::Endpoint& dst, int64_t bytes, int64_t pitch,
                         const Operand& src, const Plan& plan);

struct AddressRange {
  const uint8_t* begin;
  const uint8_t* end;

  bool Meets(const AddressRange& other) const { return begin < other.end && other.begin < end; }
};

// From an operand's first active byte to past its last.
AddressRange SpanOf(const Operand& operand, const Plan& plan);

// runs(repeat, visit) calls visit(span) for each stretch that one operand has in that repeat.
using RunsOfRepeat = FunctionRef<void(int64_t, FunctionRef<void(AddressRange)>)>;

// Complains if a repeat reads what an earlier one wrote within `shared`, and says whether it did.
bool ComplainOfRereading(AddressRange shared, int64_t repeats, RunsOfRepeat writes,
                         RunsOfRepeat reads);

// For a call whose result must not overlap its source at all. Within one register, all is read
// before anything is written, so that is only a warning.
void ComplainOfOverlap(int64_t bytes_moved);

}  // namespace asctwin::vec
