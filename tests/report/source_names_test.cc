#include "report/source_names.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>

#include "asctwin/base/error.h"

namespace asctwin::report {
namespace {

using Names = std::vector<std::string>;

class SourceFile {
 public:
  explicit SourceFile(const std::string& text) { std::ofstream(path_) << text; }
  ~SourceFile() { std::filesystem::remove(path_); }

  Place Line(int number) const { return {path_, number, ""}; }

 private:
  std::string path_ = Concat(::testing::TempDir(), "asctwin-names-", getpid());
};

TEST(SourceNamesTest, ABufferIsNamedOnlyBeyondDoubt) {
  const std::pair<const char*, const char*> cases[] = {
      {"pipe.InitBuffer(in_queue, 2, 64);", "in_queue"},
      {"pipe_->InitBuffer(this->queues[i + 1],\n 64);", "queues[i+1]"},
      {"/* InitBuffer(old, 1) */ pipe.InitBuffer(a, 1);  // InitBuffer(b, 1)", "a"},
      {"puts(\"InitBuffer(b, 1)\"); n = 4'096; pipe.InitBuffer(a, n);", "a"},
      {"LocalTensor<half> x = ub.Alloc<half, Size<2>()>();", "x"},
      {"auto x =\n AscendC::LocalMemAllocator<>().Alloc<float, 8>();", "x"},
      {"x_ = LocalTensor<T>(TPosition::VECIN, 0, 8);", "x_"},
      {"AscendC::LocalTensor<float> y(TPosition::VECIN, 0, 8);", "y"},
      {"alignas(32) __ubuf__ Pair<int> tile[32][33];", "tile"},
      {"pipe.InitBuffer(a, 1); pipe.InitBuffer(b, 1);", ""},
      {"pipe.InitBuffer(first ? a : b, 1);", ""},
      {"LocalTensor<float> a(kUb, 0, 8), b(kUb, 32, 8);", ""},
      {"__ubuf__ float a[4], b[4];", ""},
      {"auto sum = Sum(ub.Alloc<float, 8>());", ""},
      {"return LocalTensor<T>(kUb, 0, 8);", ""},
      {"MAKE_BUFFER(a);", ""},
  };
  for (const auto& [statement, name] : cases) {
    const SourceFile file(
        Concat("\uFEFFpipe.InitBuffer(before, 1);\r\n", statement, "\rpipe.InitBuffer(after, 1);"));
    const int last_line = 2 + std::ranges::count(std::string_view(statement), '\n');
    for (const int line : {2, last_line}) {
      EXPECT_EQ(SourceNames().BufferAt(file.Line(line)), name) << statement;
    }
  }
}

TEST(SourceNamesTest, ParametersComeFromTheDefinitionThatRan) {
  const SourceFile file(R"(__global__ void add(GM_ADDR declared);
    template <class T> __global__ __launch_bounds__(64) void add(const __gm__ T* __restrict x,
        Pair<int, 2> pair, /* size, */ GM_ADDR, unsigned n = Max(1, 2)) {
    }
    extern "C" __global__ __aicore__ void add(GM_ADDR other) {}
    __global__ void optional(GM_ADDR x
    #if WITH_Y
        , GM_ADDR y
    #endif
    ) {}
    __global__ void only(GM_ADDR z) {})");
  SourceNames source;
  EXPECT_EQ(source.ParametersOf("(ns::add<half>)", file.Line(4)), (Names{"x", "pair", "", "n"}));
  EXPECT_EQ(source.ParametersOf("add", file.Line(5)), Names{"other"});
  EXPECT_EQ(source.ParametersOf("add", file.Line(11)), Names{});
  EXPECT_EQ(source.ParametersOf("optional", file.Line(10)), Names{});
  EXPECT_EQ(source.ParametersOf("only", file.Line(1)), Names{"z"});
}

// The file may have been edited since the build.
TEST(SourceNamesTest, AnyTextGivesANameFromItOrNone) {
  const char* pieces[] = {"__global__ ", "k", "InitBuffer", "LocalTensor", "Alloc", "__ubuf__ ",
                          " name ",      "(", ")",          "<",           ">",     "[",
                          "{",           "}", ";",          ",",           "=",     "/*",
                          "\"",          "'", "\\",         "\n",          "\r",    "\xFF"};
  std::mt19937 random(3);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (int count = random() % 16; count > 0; --count)
      text += pieces[random() % std::size(pieces)];
    const SourceFile file(text);
    SourceNames source;
    EXPECT_LE(source.BufferAt(file.Line(1 + round % 2)).size(), text.size());
    for (const std::string& name : source.ParametersOf("k", file.Line(1))) {
      EXPECT_NE(text.find(name), std::string::npos);
    }
  }
}

}  // namespace
}  // namespace asctwin::report
