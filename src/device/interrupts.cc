#include "device/interrupts.h"

#include <link.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <string_view>
#include <system_error>

#include "device/core_internals.h"

namespace asctwin::device {
namespace {

// gdb passes it on silently, and by default it is ignored.
constexpr int kTimerSignal = SIGURG;
constexpr long kTimerRepeatNanoseconds = 500'000;
constexpr int64_t kSignalStackBytes = 256 << 10;

struct sigaction previous_actions[NSIG];

// Code that may hold a lock, such as malloc's, and so must not be abandoned by a timeout.
struct CodeRange {
  uintptr_t begin = 0;
  uintptr_t end = 0;
};
std::array<CodeRange, 16> library_code;

int FindLibraryCode(dl_phdr_info* module, size_t, void* count) {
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

bool InterruptedLibraryCode(void* context) {
  const mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  const uintptr_t address = machine.gregs[REG_RIP];
#else
  const uintptr_t address = machine.pc;
#endif
  return std::ranges::any_of(
      library_code, [&](CodeRange code) { return address >= code.begin && address < code.end; });
}

bool InKernel() { return current_core != nullptr && CurrentInternals().in_kernel; }

void PassOn(int signal, siginfo_t* info, void* context) {
  const struct sigaction& previous = previous_actions[signal];
  if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
    if (signal == kTimerSignal) return;
    sigaction(signal, &previous, nullptr);
    raise(signal);
  } else if ((previous.sa_flags & SA_SIGINFO) != 0) {
    previous.sa_sigaction(signal, info, context);
  } else {
    previous.sa_handler(signal);
  }
}

void HandleCrash(int signal, siginfo_t* info, void* context) {
  if (!InKernel()) return PassOn(signal, info, context);
  if (signal == SIGFPE) Fail(Fault::kCrash, "integer division by zero, or overflow in a division");
  if (signal == SIGILL) Fail(Fault::kCrash, "illegal instruction");
  if (signal == SIGABRT) Fail(Fault::kCrash, "the kernel aborted");
  CurrentInternals().block.bad_address = info->si_addr;
  Fail(Fault::kCrash, "invalid memory access at address %#lx",
       reinterpret_cast<uintptr_t>(info->si_addr));
}

// The timer repeats until it catches the core in the kernel's own code, or the core yields.
void HandleTimer(int signal, siginfo_t* info, void* context) {
  if (info->si_code != SI_TIMER || info->si_value.sival_ptr != &library_code) {
    return PassOn(signal, info, context);
  }
  if (!InKernel() || CurrentInternals().block.failed) return;
  CurrentInternals().launch->timed_out = true;
  if (CurrentCore().api_depth == 0 && !InterruptedLibraryCode(context)) FailWithTimeout();
}

void InstallHandlers() {
  size_t found = 0;
  dl_iterate_phdr(FindLibraryCode, &found);
  struct sigaction action = {};
  // A handler leaves by switching stacks, so nothing may stay blocked.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, kTimerSignal}) {
    action.sa_sigaction = signal == kTimerSignal ? HandleTimer : HandleCrash;
    sigaction(signal, &action, &previous_actions[signal]);
  }
}

// Somewhere for handlers to run when a core has overflowed its own stack.
class SignalStack {
 public:
  SignalStack() : mapping_(kSignalStackBytes) {
    const stack_t stack{mapping_.Open(0, kSignalStackBytes), 0, kSignalStackBytes};
    sigaltstack(&stack, &previous_);
  }
  ~SignalStack() { sigaltstack(&previous_, nullptr); }

 private:
  Mapping mapping_;
  stack_t previous_;
};

}  // namespace

InterruptScope::InterruptScope(double timeout_seconds) {
  static std::once_flag installed;
  std::call_once(installed, InstallHandlers);
  thread_local const SignalStack signal_stack;
  if (timeout_seconds == 0) return;

  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = kTimerSignal;
  event.sigev_value.sival_ptr = &library_code;
  event._sigev_un._tid = gettid();
  timer_t timer = {};
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start the launch's timer");
  }
  timer_ = timer;
  constexpr int64_t kSecond = 1'000'000'000;
  const int64_t wait = 1 + static_cast<int64_t>(std::min(timeout_seconds, 1e9) * kSecond);
  const itimerspec times{{0, kTimerRepeatNanoseconds}, {wait / kSecond, wait % kSecond}};
  timer_settime(timer, 0, &times, nullptr);
}

InterruptScope::~InterruptScope() {
  if (timer_) timer_delete(*timer_);
}

}  // namespace asctwin::device
