#include "asctwin/device/vector/accepted_calls.h"

#include <bit>
#include <map>
#include <tuple>

#include "asctwin/device/core.h"
#include "asctwin/device/fault.h"

namespace asctwin::vec {
namespace {

// A refused call may be in an inner loop, and its message takes long to write.
const std::optional<arch::Refusal>& KnownRefusalOf(const arch::Generation& chip,
                                                   const arch::Call& call) {
  using Key = std::tuple<const arch::TypeRules*, std::string, std::string, uint64_t>;
  thread_local std::map<Key, std::optional<arch::Refusal>> known;
  const auto [entry, is_new] = known.try_emplace(
      Key(chip.vector.types, call.function, call.form, std::bit_cast<uint64_t>(call.usage)));
  if (is_new) entry->second = arch::RefusalOf(chip, call);
  return entry->second;
}

}  // namespace

void CheckCall(const void* return_address, const char* function, const char* form,
               arch::Usage usage, const arch::Generation*& accepted_by) {
  device::Core& core = device::CurrentCore();
  if (core.api_depth == 0) core.site = {return_address, function};
  const device::ScopedApiDepth busy(core, device::kLibraryDepth);
  if (const auto& refusal = KnownRefusalOf(*core.chip, {function, form, usage})) {
    device::Complain(refusal->is_harmless ? device::Severity::kWarning : device::Severity::kError,
                     device::Fault::kUnsupported, "%s", refusal->message.c_str());
  } else {
    __atomic_store_n(&accepted_by, core.chip, __ATOMIC_RELAXED);
  }
}

void FailCast(const char* form, arch::Usage usage) {
  device::Core& core = device::CurrentCore();
  const device::ScopedApiDepth busy(core, device::kLibraryDepth);
  const auto& refusal = KnownRefusalOf(*core.chip, {"Cast", form, usage});
  device::Fail(device::Fault::kUnsupported, "%s",
               refusal ? refusal->message.c_str() : "asctwin lacks this Cast");
}

}  // namespace asctwin::vec
