#include "report/call_sites.h"

#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <cstdint>
#include <set>

#include "report/symbolizer.h"

namespace asctwin::report {
namespace {

struct LoadedSegment {
  uintptr_t begin;
  uintptr_t end;
  bool is_code;
};
using LoadedModule = std::vector<LoadedSegment>;

bool Holds(const LoadedModule& module, uintptr_t address, size_t bytes) {
  return std::ranges::any_of(module, [&](const LoadedSegment& segment) {
    return segment.begin <= address && address + bytes <= segment.end;
  });
}

LoadedModule ModuleAt(uintptr_t address) {
  std::pair<uintptr_t, LoadedModule> search(address, {});
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t, void* argument) {
        auto& [wanted, module] = *static_cast<decltype(search)*>(argument);
        module.clear();
        for (int i = 0; i < info->dlpi_phnum; ++i) {
          const auto& header = info->dlpi_phdr[i];
          if (header.p_type != PT_LOAD) continue;
          const uintptr_t begin = info->dlpi_addr + header.p_vaddr;
          module.push_back({begin, begin + header.p_memsz, (header.p_flags & PF_X) != 0});
        }
        return static_cast<int>(Holds(module, wanted, 1));
      },
      &search);
  return search.second;
}

template <class T>
__attribute__((no_sanitize("address"))) T ValueAt(uintptr_t address) {
  T value;
  __builtin_memcpy(&value, reinterpret_cast<const void*>(address), sizeof(T));
  return value;
}

constexpr uintptr_t kLongestCall = 6;

// Where the instruction that ends at `next` leads if it is a call, and otherwise 0.
uintptr_t CalleeBefore([[maybe_unused]] const LoadedModule& module, uintptr_t next) {
#if defined(__x86_64__)
  const uintptr_t operand = next + ValueAt<int32_t>(next - 4);
  if (ValueAt<uint8_t>(next - 5) == 0xE8) return operand;
  // Through the table of global offsets.
  const bool is_indirect =
      ValueAt<uint16_t>(next - 6) == 0x15FF && Holds(module, operand, sizeof(uintptr_t));
  return is_indirect ? ValueAt<uintptr_t>(operand) : 0;
#else
  // AArch64's BL has a signed count of words in its low 26 bits.
  if (next % 4 != 0 || ValueAt<uint32_t>(next - 4) >> 26 != 0b100101) return 0;
  return next - 4 + (static_cast<int32_t>(ValueAt<uint32_t>(next - 4) << 6) >> 4);
#endif
}

}  // namespace

std::vector<const void*> UsersCallsThatReach(const void* code) {
  const LoadedModule module = ModuleAt(reinterpret_cast<uintptr_t>(code));
  std::vector<const void*> found;
  std::set<uintptr_t> searched;
  // Like a return address, each of these is just past the code that it stands for.
  std::vector<uintptr_t> pending = {reinterpret_cast<uintptr_t>(code) + 1};
  while (!pending.empty()) {
    auto* const place = reinterpret_cast<void*>(pending.back());
    pending.pop_back();
    if (!UsersLines(place).empty()) {
      found.push_back(place);
      continue;
    }
    const auto function = reinterpret_cast<uintptr_t>(_Unwind_FindEnclosingFunction(place));
    if (function == 0 || !searched.insert(function).second) continue;
    for (const LoadedSegment& segment : module) {
      if (!segment.is_code) continue;
      for (uintptr_t next = segment.begin + kLongestCall; next <= segment.end; ++next) {
        if (CalleeBefore(module, next) == function) pending.push_back(next);
      }
    }
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace asctwin::report
