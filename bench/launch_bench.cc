// What a launch costs before its kernel does any work.
#include <benchmark/benchmark.h>

#include "asctwin/base/thread_pool.h"
#include "asctwin/device/launch.h"
#include "asctwin/device/sync.h"

namespace asctwin::device {
namespace {

constexpr int64_t kCores = 64;

void Measure(benchmark::State& state, FunctionRef<void()> kernel) {
  static const int all_threads = NumThreads();
  SetNumThreads(state.range(0) == 0 ? all_threads : 1);
  while (state.KeepRunning()) {
    if (Launch({.blocks = kCores}, kernel)) state.SkipWithError("the launch failed");
  }
}

void EmptyLaunch(benchmark::State& state) {
  Measure(state, [] {});
}

void LaunchWithSyncAll(benchmark::State& state) {
  Measure(state, [] {
    const Rendezvous all{"SyncAll", 0, kCores};
    Arrive(all, Pipe::kAll);
    Await(all, Pipe::kAll);
  });
}

void OnOneThreadAndAll(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgName("one_thread")->DenseRange(0, 1)->UseRealTime()->Unit(benchmark::kMicrosecond);
}

BENCHMARK(EmptyLaunch)->Apply(OnOneThreadAndAll);
BENCHMARK(LaunchWithSyncAll)->Apply(OnOneThreadAndAll);

}  // namespace
}  // namespace asctwin::device

BENCHMARK_MAIN();
