#include <filesystem>
#include <fstream>

#include "asctwin/base/error.h"
#include "checks/verdict.h"
#include "report/json.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;

constexpr int kReadLine = __LINE__ + 3;
template <class T>
[[gnu::noinline]] void ReadUnwritten(const LocalTensor<T>& tensor) {
  tensor.GetValue(0);
}

void BrokenKernel() {
  for (int turn = 0; turn < 500; ++turn) {
    ReadUnwritten(Local<float>(0, 8));
    ReadUnwritten(Local<half>(0, 8));
  }
}

class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_(name) {
    setenv(name, value.c_str(), 1);
  }
  ~Variable() { unsetenv(name_); }

 private:
  const char* name_;
};

TEST(ReportTest, OneLineIsOneFindingWithACount) {
  const launch::Outcome outcome = Check({64}, &BrokenKernel);
  ASSERT_EQ(outcome.findings.size(), 1) << outcome.report;
  EXPECT_EQ(outcome.findings[0].callers.at(0).line, kReadLine + 5);
  for (const std::string& part :
       {Concat("report_test.cc:", kReadLine, ": error: uninitialized: GetValue reads"),
        Concat(kReadLine, " | tensor.GetValue(0);\n"),
        Concat("in kernel on core 0; 64000 times on 64 cores")}) {
    EXPECT_NE(outcome.report.find(part), std::string::npos) << part << "\n" << outcome.report;
  }
}

TEST(ReportTest, AKindOrALineCanBeSwitchedOff) {
  const auto is_silent_with = [](const std::string& rules) {
    const Variable disable("ASCTWIN_DISABLE", rules);
    return Check({}, [] { ReadUnwritten(Local<float>(0, 8)); }).ok();
  };
  EXPECT_TRUE(is_silent_with("leak,uninitialized"));
  EXPECT_TRUE(is_silent_with(Concat("report/report_test.cc:", kReadLine)));
  EXPECT_TRUE(is_silent_with(Concat("report_test.cc:", kReadLine, ":uninitialized")));
  EXPECT_FALSE(is_silent_with("leak"));
  EXPECT_FALSE(is_silent_with(Concat("report_test.cc:", kReadLine, ":leak")));
  EXPECT_FALSE(is_silent_with(Concat("test.cc:", kReadLine)));
  for (const char* bad : {"uninitialised", "a.cc", "a.cc:0", ":3", "a.cc:3:bugs", "a.cc:leak"}) {
    EXPECT_THROW(is_silent_with(bad), InvalidArgument) << bad;
  }
}

TEST(ReportTest, ACommentSwitchesOffItsLine) {
  const launch::Outcome outcome = Check({}, [] {
    const auto tile = Local<float>(0, 8);
    tile.GetValue(0);  // asctwin: ignore
    tile.GetValue(1);  // asctwin: ignore leak, uninitialized
    tile.GetValue(2);  // asctwin: ignore leak
  });
  ASSERT_EQ(outcome.errors, 1) << outcome.report;
  EXPECT_TRUE(IsMarked(outcome.findings[0].place, "GetValue(2)"));
}

TEST(ReportTest, WhatEndedTheLaunchCannotBeSwitchedOff) {
  const Variable disable("ASCTWIN_DISABLE", "out-of-bounds");
  EXPECT_TRUE(FailsWith("out-of-bounds", 1, [] { Local<float>(0, 8).GetValue(1 << 20); }));
}

TEST(ReportTest, AWarningDoesNotFail) {
  const GmArray<float> input(16);
  const launch::Outcome outcome =
      Check({}, [&] { DataCopy(Local<float>(0, 16), Global(input), 9); });
  EXPECT_TRUE(outcome.ok());
  EXPECT_NE(outcome.report.find("warning: misaligned: DataCopy of 36 bytes moves only 32"),
            std::string::npos);
}

TEST(ReportTest, AFindingPrintsOnceAndFailsAProgramThatSucceeds) {
  const auto program = [](int status) {
    for (int launch = 0; launch < 2; ++launch)
      launch::RunAndReport(launch::kThisBuild, {}, &BrokenKernel);
    std::exit(status);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(program(0), ::testing::ExitedWithCode(1),
              "^[^\n]*error: uninitialized[^\n]*\n([^\n]*(note:|\\|)[^\n]*\n)*asctwin: 1 error\n$");
  EXPECT_EXIT(program(7), ::testing::ExitedWithCode(7), "uninitialized");
}

TEST(JsonTest, EachLaunchAppendsItsCounts) {
  const std::string path = Concat(::testing::TempDir(), "asctwin-", getpid(), ".jsonl");
  const Variable json("ASCTWIN_REPORT_JSON", path);
  const GmArray<float> input(64);
  Check({2}, [&] { DataCopy(Local<float>(32, 64), Global(input), 8 + 56 * GetBlockIdx()); });
  Check({}, &BrokenKernel);
  std::ifstream file(path);
  std::string first, second;
  std::getline(std::getline(file, first), second);
  std::filesystem::remove(path);
  for (
      const char* part :
      {R"("findings":[],"buffers":[{"kind":"tensor","offset":32,"bytes":256,)",
       R"({"core":1,"gm_bytes_read":256,"gm_bytes_written":0,"instructions":{"S":0,"V":0,"MTE2":1,)"}) {
    EXPECT_NE(first.find(part), std::string::npos) << first;
  }
  EXPECT_NE(second.find(R"({"kind":"uninitialized","severity":"error")"), std::string::npos);
}

TEST(JsonTest, AnyBytesMakeValidText) {
  const auto quoted = [](const char* name) {
    const std::string json = report::ToJson({.kernel_name = name}, false, {}, {});
    return json.substr(0, json.find(",\"blocks\"")).substr(json.find(':') + 1);
  };
  EXPECT_EQ(quoted("a\"\\\n\xE4\xB8\xAD"), "\"a\\\"\\\\\\n\xE4\xB8\xAD\"");
  EXPECT_EQ(quoted("\xD6\xD0.asc"), R"("\udcd6\udcd0.asc")");
  EXPECT_EQ(quoted("\xEF\xB7\x90"), R"("\udcef\udcb7\udc90")");
}

}  // namespace
}  // namespace asctwin::testing
