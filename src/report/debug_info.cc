#include "report/debug_info.h"

#include <backtrace.h>
#include <cxxabi.h>
#include <link.h>

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string_view>
#include <utility>

namespace asctwin::report {
namespace {

thread_local bool in_libbacktrace = false;

// A frame without a line is all that a report needs to know.
void IgnoreError(void* /*data*/, const char* /*message*/, int /*error*/) {}

std::string Demangled(const char* name) {
  if (name == nullptr) return "";
  // A C function called `f` would come out as the type `float`.
  if (!std::string_view(name).starts_with("_Z")) return name;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(name, nullptr, nullptr, nullptr), &std::free);
  return text ? text.get() : name;
}

int AddFrame(void* frames, uintptr_t /*address*/, const char* file, int line,
             const char* function) {
  if (file != nullptr && line > 0) {
    static_cast<std::vector<Place>*>(frames)->push_back(
        {std::filesystem::path(file).lexically_normal(), line, Demangled(function)});
  }
  return 0;
}

}  // namespace

DebugInfo::DebugInfo(std::string path)
    : path_(std::move(path)),
      state_(backtrace_create_state(path_.c_str(), /*threaded=*/0, IgnoreError, nullptr)) {}

const std::vector<Place>& DebugInfo::FramesAt(uintptr_t address) {
  const auto [entry, is_new] = frames_.try_emplace(address);
  if (is_new && state_ != nullptr) {
    in_libbacktrace = true;
    backtrace_pcinfo(state_, address, AddFrame, IgnoreError, &entry->second);
    in_libbacktrace = false;
  }
  return entry->second;
}

}  // namespace asctwin::report

// libbacktrace reads every loaded module, once. In Python that is hundreds of libraries, and not
// the kernel that is loaded next. So it is shown a process of one unmoved module: its own file.
extern "C" {
using ModuleVisitor = int (*)(dl_phdr_info*, size_t, void*);

int __real_dl_iterate_phdr(ModuleVisitor visit, void* data);

[[gnu::visibility("hidden")]] int __wrap_dl_iterate_phdr(ModuleVisitor visit, void* data) {
  if (!asctwin::report::in_libbacktrace) return __real_dl_iterate_phdr(visit, data);
  dl_phdr_info program = {};
  program.dlpi_name = "";
  return visit(&program, sizeof program, data);
}
}
