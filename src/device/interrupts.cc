#include "device/interrupts.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include "asctwin/device/unified_buffer.h"
#include "device/core_internals.h"
#include "device/library_code.h"

namespace asctwin::device {
namespace {

// gdb passes it on silently, and by default it is ignored.
constexpr int kTimerSignal = SIGURG;
constexpr long kTimerRepeatNanoseconds = 500'000;
constexpr int64_t kSignalStackBytes = 256 << 10;

struct sigaction previous_actions[NSIG];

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
  RefuseOverallocated(info->si_addr, 1);
  CurrentInternals().block.bad_address = info->si_addr;
  Fail(Fault::kCrash, "invalid memory access at address %#lx",
       reinterpret_cast<uintptr_t>(info->si_addr));
}

// The timer repeats until it catches the core in the kernel's own code, or the core yields.
void HandleTimer(int signal, siginfo_t* info, void* context) {
  if (info->si_code != SI_TIMER || info->si_value.sival_ptr != &previous_actions) {
    return PassOn(signal, info, context);
  }
  if (!InKernel()) return;
  CoreInternals& self = CurrentInternals();
  // The signal is not blocked here, so the next tick can interrupt this one.
  if (self.block.failed || std::exchange(self.block.handling_timer, true)) return;
  self.launch->timed_out = true;
  if (self.core.api_depth == 0 && !InterruptedLibraryCall(context)) FailWithTimeout();
  self.block.handling_timer = false;
}

void InstallHandlers() {
  FindLibraryCode();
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
  event.sigev_value.sival_ptr = &previous_actions;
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
