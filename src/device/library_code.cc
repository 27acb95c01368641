#include "device/library_code.h"

#include <link.h>
#include <ucontext.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace asctwin::device {
namespace {

struct CodeRange {
  uintptr_t begin = 0;
  uintptr_t end = 0;
};
std::array<CodeRange, 16> library_code;

int AddIfLibrary(dl_phdr_info* module, size_t, void* count) {
  const std::string_view path = module->dlpi_name;
  const std::string_view name = path.substr(path.rfind('/') + 1);
  const auto names_module = [&](const char* prefix) { return name.starts_with(prefix); };
  const auto libraries = {"libc.so", "libstdc++", "libgcc_s", "ld-linux", "libasctwin.so"};
  if (std::ranges::none_of(libraries, names_module)) return 0;
  size_t& found = *static_cast<size_t*>(count);
  for (int index = 0; index < module->dlpi_phnum && found < library_code.size(); ++index) {
    const auto& segment = module->dlpi_phdr[index];
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
    const uintptr_t begin = module->dlpi_addr + segment.p_vaddr;
    library_code[found++] = {begin, begin + segment.p_memsz};
  }
  return 0;
}

bool IsLibraryCode(uintptr_t address) {
  return std::ranges::any_of(
      library_code, [&](CodeRange code) { return address >= code.begin && address < code.end; });
}

uintptr_t InterruptedAddress(void* signal_context) {
  const mcontext_t& machine = static_cast<ucontext_t*>(signal_context)->uc_mcontext;
#if defined(__x86_64__)
  return machine.gregs[REG_RIP];
#else
  return machine.pc;
#endif
}

// Counts the calls out of library code that lead to the interrupted frame.
struct CallsOut {
  bool past_handler = false;
  bool callee_is_library = true;
  int count = 0;
};

_Unwind_Reason_Code CountCallOut(_Unwind_Context* frame, void* argument) {
  CallsOut& calls = *static_cast<CallsOut*>(argument);
  int interrupted = 0;
  const bool is_library = IsLibraryCode(_Unwind_GetIPInfo(frame, &interrupted));
  calls.past_handler |= interrupted != 0;
  if (!calls.past_handler) return _URC_NO_REASON;
  calls.count += is_library && !calls.callee_is_library;
  calls.callee_is_library = is_library;
  return _URC_NO_REASON;
}

}  // namespace

void FindLibraryCode() {
  size_t found = 0;
  dl_iterate_phdr(AddIfLibrary, &found);
}

bool InterruptedLibraryCall(void* signal_context) {
  // First, since the unwinder is library code and may hold its own lock.
  if (IsLibraryCode(InterruptedAddress(signal_context))) return true;
  CallsOut calls;
  _Unwind_Backtrace(CountCallOut, &calls);
  return calls.count > 1;  // One is the call of the kernel.
}

}  // namespace asctwin::device
