// The time that a program reads: predicted while it is profiled, and otherwise this CPU's, which it
// is then told once.
#pragma once

#include <chrono>
#include <cstdint>

namespace asctwin::profile {

// The card's clock. Each profiled launch moves it on, and nothing else does.
double CardNanoseconds();
void AdvanceCardClock(double nanoseconds);

struct Instant {
  std::chrono::steady_clock::time_point on_cpu;
  double on_card;
};

Instant Now();
// For aclrtEventElapsedTime.
float MillisecondsBetween(const Instant& start, const Instant& end);

// For GetSystemCycle, in nanoseconds.
int64_t ReadCycleCounter();

}  // namespace asctwin::profile
