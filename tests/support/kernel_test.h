// Runs a lambda as a kernel, in the mode that the test was compiled in.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "asctwin/device/global_memory.h"
#include "asctwin/launch/run.h"

#if !ASCTWIN_CHECKED || defined(ASCTWIN_RAW_ACCESS_HOOKS)
#define SKIP_WITHOUT_HOOKS() static_cast<void>(0)
#else
#define SKIP_WITHOUT_HOOKS() GTEST_SKIP() << "raw pointer accesses are not seen under ASan"
#endif

namespace asctwin::testing {

// An array in GM. A checked kernel may touch no other host memory through the API.
template <class T>
class GmArray {
 public:
  explicit GmArray(int64_t count, device::GmContents contents = device::GmContents::kInitialized)
      : data_(reinterpret_cast<T*>(device::AllocateGm(count * sizeof(T), contents))),
        count_(count) {}
  explicit GmArray(const std::vector<T>& values) : GmArray(std::ssize(values)) {
    std::copy(values.begin(), values.end(), data_);
  }
  ~GmArray() { device::FreeGm(data_); }
  GmArray(const GmArray&) = delete;
  GmArray& operator=(const GmArray&) = delete;

  T* data() const { return data_; }
  uint8_t* bytes() const { return reinterpret_cast<uint8_t*>(data_); }
  int64_t size() const { return count_; }
  T& operator[](int64_t index) const { return data_[index]; }
  std::vector<T> values() const { return {data_, data_ + count_}; }

 private:
  T* data_;
  int64_t count_;
};

inline namespace ASCTWIN_ABI {

inline launch::Outcome RunKernel(int64_t blocks, FunctionRef<void()> kernel) {
  device::LaunchOptions options = launch::kThisBuild.Options();
  options.blocks = blocks;
  return launch::Run(launch::kThisBuild, options, kernel);
}

// EXPECT_TRUE(RunsClean(1, [&] { ... })) prints the findings if there are any.
inline ::testing::AssertionResult RunsClean(int64_t blocks, FunctionRef<void()> kernel) {
  const launch::Outcome outcome = RunKernel(blocks, kernel);
  return ::testing::AssertionResult(outcome.report.empty()) << "\n" << outcome.report;
}

// Whether the launch fails with a report that holds `text`.
inline ::testing::AssertionResult FailsWith(const std::string& text, int64_t blocks,
                                            FunctionRef<void()> kernel) {
  const launch::Outcome outcome = RunKernel(blocks, kernel);
  return ::testing::AssertionResult(!outcome.ok() && outcome.report.find(text) != std::string::npos)
         << "the report is:\n"
         << outcome.report;
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::testing
