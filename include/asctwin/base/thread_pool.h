// The process's one pool of worker threads. It is rebuilt on first use after fork().
#pragma once

#include "asctwin/base/function_ref.h"

namespace asctwin {

inline constexpr int kMaxThreads = 1024;

// Threads that one call may use, the caller's included. The default is ASCTWIN_NUM_THREADS, or
// else the number of CPUs that the process may run on. Results never depend on it.
int NumThreads();
void SetNumThreads(int threads);

// Runs task(member, team_size) once on each of team_size threads at the same time, in the default
// floating-point mode. The caller is member 0. team_size is at most `wanted` and NumThreads(), and
// is 1 while another call has the pool. Rethrows the first exception once every member is done.
void RunTeam(int wanted, FunctionRef<void(int member, int team_size)> task);

}  // namespace asctwin
