#include "device/interrupts.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <system_error>
#include <utility>
#include <vector>

#include "asctwin/device/unified_buffer.h"
#include "device/core_internals.h"
#include "device/library_code.h"
#include "device/zero_division.h"

namespace asctwin::device {
namespace {

// gdb passes it on silently, and by default it is ignored.
constexpr int kTimerSignal = SIGURG;
constexpr long kTimerRepeatNanoseconds = 500'000;
constexpr uintptr_t kNearNull = 1 << 20;
constexpr int64_t kSignalStackBytes = 256 << 10;

struct sigaction previous_actions[NSIG];

__thread InterruptScope* current_scope __attribute__((tls_model("initial-exec"))) = nullptr;

struct InterruptibleScopes {
  std::mutex mutex;
  std::vector<InterruptScope*> live;
};

// Never destroyed: another thread may launch while the process exits.
InterruptibleScopes* const interruptible_scopes = [] {
  pthread_atfork([] { interruptible_scopes->mutex.lock(); },
                 [] { interruptible_scopes->mutex.unlock(); },
                 [] {
                   interruptible_scopes->live.clear();  // Their threads are gone.
                   interruptible_scopes->mutex.unlock();
                 });
  return new InterruptibleScopes;
}();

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

// Kernels are compiled to touch each page of a large frame, so none can step over the guard.
void FailIfStackOverflowed(const Fiber* fiber, const char* owner, const void* address) {
  if (fiber == nullptr || !fiber->IsJustBelowStack(address)) return;
  Fail(Fault::kCrash,
       "stack overflow: local variables and calls need more than the %zu MiB that %s has here, "
       "and the card has far less; keep large arrays in UB or GM",
       fiber->stack_bytes() >> 20, owner);
}

void HandleCrash(int signal, siginfo_t* info, void* context) {
  if (!InKernel()) return PassOn(signal, info, context);
  if (signal == SIGFPE && ReportAndSkipDivision(context)) return;
  if (signal == SIGFPE) Fail(Fault::kCrash, "integer division by zero, or overflow in a division");
  if (signal == SIGILL) Fail(Fault::kCrash, "illegal instruction");
  if (signal == SIGABRT) Fail(Fault::kCrash, "the kernel aborted");
  RefuseOverallocated(info->si_addr, 1);
  CoreInternals& self = CurrentInternals();
  FailIfStackOverflowed(&self.fiber, "a core", info->si_addr);
  FailIfStackOverflowed(self.threads.fiber(), "a thread", info->si_addr);
  self.block.bad_address = info->si_addr;
  // Any other address differs from run to run.
  const auto address = reinterpret_cast<uintptr_t>(info->si_addr);
  if (address >= kNearNull || info->si_code == SI_KERNEL) {
    Fail(Fault::kCrash, "invalid memory access");
  }
  Fail(Fault::kCrash, "invalid memory access at address %#lx", address);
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
  if (current_scope != nullptr && current_scope->was_interrupted()) self.launch->interrupted = true;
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

InterruptScope::InterruptScope(const LaunchOptions& options)
    : interruptible_(options.interruptible) {
  static std::once_flag installed;
  std::call_once(installed, InstallHandlers);
  thread_local const SignalStack signal_stack;
  if (options.timeout_seconds == 0 && !interruptible_) return;

  thread_ = gettid();
  if (options.timeout_seconds != 0 && !TimeOutAfter(options.timeout_seconds)) {
    throw std::system_error(errno, std::generic_category(), "cannot start the launch's timer");
  }
  if (!interruptible_) return;
  const std::lock_guard lock(interruptible_scopes->mutex);
  interruptible_scopes->live.push_back(this);
  current_scope = this;
}

InterruptScope::~InterruptScope() {
  if (interruptible_) {
    const std::lock_guard lock(interruptible_scopes->mutex);
    std::erase(interruptible_scopes->live, this);
    current_scope = nullptr;
  }
  if (timer_) timer_delete(*timer_);
}

bool InterruptScope::TimeOutAfter(double seconds) {
  if (!timer_) {
    sigevent event = {};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = kTimerSignal;
    event.sigev_value.sival_ptr = &previous_actions;
    event._sigev_un._tid = thread_;
    timer_t timer = {};
    if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) return false;
    timer_ = timer;
  }
  constexpr int64_t kSecond = 1'000'000'000;
  const int64_t wait = 1 + static_cast<int64_t>(std::min(seconds, 1e9) * kSecond);
  const itimerspec times{{0, kTimerRepeatNanoseconds}, {wait / kSecond, wait % kSecond}};
  return timer_settime(*timer_, 0, &times, nullptr) == 0;
}

void InterruptLaunches() {
  const std::lock_guard lock(interruptible_scopes->mutex);
  for (InterruptScope* scope : interruptible_scopes->live) {
    scope->was_interrupted_ = true;
    scope->TimeOutAfter(0);
  }
}

}  // namespace asctwin::device
