// A kernel that ended the process would take its findings along, so that fails its launch instead.
// flags.ini makes the linker send a program's calls here.
#include <unistd.h>

#include <cstdlib>

#include "asctwin/device/core.h"
#include "asctwin/device/fault.h"

namespace asctwin::launch {
namespace {

void FailIfInKernel(const char* function, int status) {
  if (device::current_core == nullptr) return;
  device::Fail(device::Fault::kCrash, "the kernel called %s(%d), which the card lacks; use return",
               function, status);
}

}  // namespace

extern "C" {

[[noreturn]] void __wrap_exit(int status) {
  FailIfInKernel("exit", status);
  std::exit(status);
}

[[noreturn]] void __wrap_quick_exit(int status) {
  FailIfInKernel("quick_exit", status);
  std::quick_exit(status);
}

[[noreturn]] void __wrap__Exit(int status) {
  FailIfInKernel("_Exit", status);
  std::_Exit(status);
}

[[noreturn]] void __wrap__exit(int status) {
  FailIfInKernel("_exit", status);
  _exit(status);
}
}

}  // namespace asctwin::launch
