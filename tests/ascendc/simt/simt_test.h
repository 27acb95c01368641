// Runs a lambda on each thread of a block, and collects what they return.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "simt_api/asc_simt.h"
#include "support/kernel_test.h"

namespace asctwin::testing {
inline namespace ASCTWIN_ABI {

using Results = std::vector<int64_t>;

inline void RunBlock(dim3 threads, FunctionRef<void()> body) {
  simt::RunThreads(static_cast<unsigned>(block_num), threads, body);
}

// What each thread returned, by block and rank. The launch must give no finding.
inline Results OnThreads(dim3 threads, FunctionRef<int64_t()> body, int blocks = 1) {
  const int64_t count = device::Volume(threads);
  const GmArray<int64_t> results(blocks * count);
  EXPECT_TRUE(RunsClean(blocks, [&] {
    RunBlock(threads, [&] {
      const int64_t result = body();
      results[block_idx * count + simt::ThreadRank()] = result;
    });
  }));
  return results.values();
}

inline Results Expect(int count, FunctionRef<int64_t(int)> result_of_thread) {
  Results results(count);
  for (int thread = 0; thread < count; ++thread) results[thread] = result_of_thread(thread);
  return results;
}

inline ::testing::AssertionResult ThreadsFailWith(const std::string& text, dim3 threads,
                                                  FunctionRef<void()> body) {
  return FailsWith(text, 1, [&] { RunBlock(threads, body); });
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::testing
