#include "ascendc/high_level/operand_rules.h"

#include <cmath>
#include <cstring>
#include <optional>
#include <utility>

#include "asctwin/device/fault.h"
#include "asctwin/numerics/convert.h"
#include "device/vector/walk.h"

namespace asctwin::vec {
namespace {

using device::Complain, device::Fault, device::Severity;

void ComplainOfOverlap(const device::Core& core, const ByteSpan& result, const ByteSpan& source,
                       Severity severity, const char* ending) {
  const auto base = reinterpret_cast<intptr_t>(core.ub().base);
  Complain(severity, Fault::kOverlap,
           "%s writes UB bytes [%ld, %ld), which overlap its source at [%ld, %ld); %s",
           core.site.function, result.begin - base, result.end - base, source.begin - base,
           source.end - base, ending);
}

float ValueAt(const uint8_t* element, Dtype dtype) {
  uint64_t code = 0;
  std::memcpy(&code, element, ItemBytes(dtype));
  if (dtype != Dtype::kF32) {
    code = Convert(code, dtype, Dtype::kF32, Rounding::kRint, Saturation::kOff);
  }
  return F32FromBits(code);
}

}  // namespace

void CheckOverlap(const device::Core& core, const Call& call, arch::Overlap rule) {
  using enum arch::Overlap;
  if (rule == kAnywhere) return;
  std::optional<std::pair<ByteSpan, ByteSpan>> harmless;
  for (size_t i = 0; i < call.results.size(); ++i) {
    const ByteSpan result(call.results[i]);
    for (const Stretch& weights : call.weights) {
      if (!result.Meets(ByteSpan(weights))) continue;
      return ComplainOfOverlap(core, result, ByteSpan(weights), Severity::kError,
                               "they must be apart");
    }
    for (size_t j = 0; j < call.sources.size(); ++j) {
      const ByteSpan source(call.sources[j]);
      if (!result.Meets(source)) continue;
      const bool is_first_row = call.routine == Routine::kBroadcast && !call.workload.along_rows &&
                                result.begin == source.begin;
      const bool may_replace =
          is_first_row ||
          (i == 0 || i == j ? result.bytes() <= source.bytes() : result.bytes() == source.bytes());
      // A result that trails its source, too, replaces only what has been read.
      if (rule == kApart || !may_replace || result.begin > source.begin) {
        return ComplainOfOverlap(
            core, result, source, Severity::kError,
            rule == kInPlace ? "they must be the same or apart" : "they must be apart");
      }
      if (rule == kInPlaceWorks || result.begin < source.begin) harmless = {result, source};
    }
  }
  if (harmless) {
    ComplainOfOverlap(core, harmless->first, harmless->second, Severity::kWarning,
                      "this gives the right result, but the reference does not allow it");
  }
}

void CheckRows(const device::Core& core, const Workload& workload, const arch::RowLimits& limits) {
  const auto complain = [&](int64_t size, const char* unit, const char* relation, int64_t limit) {
    Complain(Severity::kError, Fault::kInvalidArgument, "%s has rows of %ld %s; expected %s %ld",
             core.site.function, size, unit, relation, limit);
  };
  const int64_t columns = workload.columns;
  if (columns * workload.width() % limits.byte_multiple != 0) {
    complain(columns * workload.width(), "bytes", "a multiple of", limits.byte_multiple);
  } else if (columns % limits.column_multiple != 0) {
    complain(columns, "elements", "a multiple of", limits.column_multiple);
  } else if (columns > limits.most_columns) {
    complain(columns, "elements", "at most", limits.most_columns);
  }
}

// An infinity or a NaN has no better result, and uninitialized elements are judged where their
// results are used.
void CheckDomain(const device::Core& core, const Stretch& source, const arch::Domain& domain) {
  const int width = ItemBytes(source.dtype);
  const uint8_t* const first = source.start.address;
  // The computation reports a source that leaves UB.
  if (!device::IsInUb(core, first)) return;
  const int64_t count =
      std::min(source.count, (core.ub().bytes - core.ub().OffsetOf(first)) / width);
  for (int64_t i = 0; i < count; ++i) {
    const float value = ValueAt(first + i * width, source.dtype);
    const bool is_between = value >= domain.lowest && value <= domain.highest;
    if (is_between && (!domain.whole_numbers || value == std::trunc(value))) continue;
    if (!std::isfinite(value) || IsPoisoned(first + i * width, width)) continue;
    const bool has_no_result = value < domain.defined_from || value > domain.defined_to;
    return Complain(has_no_result ? Severity::kWarning : Severity::kError, Fault::kInvalidArgument,
                    "%s is given %g at element %ld; it takes %g %s %g", core.site.function, value,
                    i, domain.lowest, domain.whole_numbers ? "or" : "to", domain.highest);
  }
}

}  // namespace asctwin::vec
