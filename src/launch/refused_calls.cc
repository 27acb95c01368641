#include "launch/refused_calls.h"

#include <atomic>
#include <cstring>
#include <map>
#include <string>

#include "asctwin/arch/accepted_types.h"
#include "asctwin/base/arithmetic.h"
#include "report/call_sites.h"

namespace asctwin::launch {
namespace {

// The function's name and its form follow, each with a final 0, and then padding.
struct CallRecord {
  int32_t code;  // Counted from this field. 0 if there is none.
  arch::Usage usage;
};

// Calls visit(call, the address of its code or null).
template <class Visit>
void ForEachCall(const CallRecords& records, Visit visit) {
  for (const char* next = records.begin; next < records.end;) {
    CallRecord record;
    std::memcpy(&record, next, sizeof(record));
    const std::string_view function = next + sizeof(record);
    const std::string_view form = function.data() + function.size() + 1;
    visit(arch::Call{function, form, record.usage},
          record.code != 0 ? next + record.code : nullptr);
    next += RoundUp(sizeof(record) + function.size() + form.size() + 2, alignof(CallRecord));
  }
}

}  // namespace

std::vector<checks::RawFinding> RefusedCalls(const arch::Generation& chip, CallRecords& records) {
  const std::atomic_ref accepted_by(records.accepted_by);
  if (accepted_by == &chip) return {};
  std::map<std::string, std::vector<const void*>> sites_by_message;
  ForEachCall(records, [&](const arch::Call& call, const void* code) {
    const std::optional<arch::Refusal> refusal = arch::RefusalOf(chip, call);
    if (!refusal || refusal->enforced != arch::Enforced::kByCompiler) return;
    std::vector<const void*>& sites = sites_by_message[refusal->message];
    if (code == nullptr) return;
    for (const void* site : report::UsersCallsThatReach(code)) sites.push_back(site);
  });
  if (sites_by_message.empty()) accepted_by = &chip;

  std::vector<checks::RawFinding> findings;
  const auto add = [&](std::vector<const void*> stack, const std::string& message) {
    findings.push_back({.fault = device::Fault::kUnsupported,
                        .severity = device::Severity::kError,
                        .stack = std::move(stack),
                        .first_core = -1,
                        .message = message,
                        .count = 0});
  };
  for (const auto& [message, sites] : sites_by_message) {
    for (const void* site : sites) add({site}, message);
    if (sites.empty()) {
      add(checks::CurrentStack(), message +
                                      ". The call is in dead code, which the card's compiler "
                                      "checks too: use `if constexpr`");
    }
  }
  return findings;
}

}  // namespace asctwin::launch
