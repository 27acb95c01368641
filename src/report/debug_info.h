// The source lines of one executable or shared library, read by libbacktrace.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "asctwin/report/finding.h"

struct backtrace_state;

namespace asctwin::report {

// libbacktrace cannot free what it has read, so keep one of these for each file. Not thread-safe.
class DebugInfo {
 public:
  explicit DebugInfo(std::string path);
  DebugInfo(const DebugInfo&) = delete;
  DebugInfo& operator=(const DebugInfo&) = delete;

  // The line of an instruction, then the calls that were inlined around it. `address` is as the
  // file has it, before loading moved it. Empty if the file does not say.
  const std::vector<Place>& FramesAt(uintptr_t address);

 private:
  std::string path_;
  backtrace_state* state_;
  std::map<uintptr_t, std::vector<Place>> frames_;
};

}  // namespace asctwin::report
