"""C++ that the card's compiler takes, and g++ in C++20 does not."""

import subprocess

from asctwin.driver.rewrite.passes import rewrite

SOURCE = """# 1 "kernel.asc"
namespace outer {
template <class T> struct Free { static constexpr int value = 0; };
template <> struct Free<char> { static constexpr int value = 1; };
}
template <int kBase>
struct Kernel {
  template <int CORE = 2> constexpr int operator()(int n);
  template <> constexpr int operator()<1>(int n) { return kBase + n; }
  template <> __attribute__((always_inline)) constexpr int operator()<(1 + 1)>(int n) {
    constexpr int CORE = 7;
    return CORE * n;
  }

  template <class T> static constexpr int Size(T) { return 0; }
  template <> constexpr static int Size<short>(short) { return 2; }
  template <> constexpr static int Size(long) { return 8; }

  template <typename T, bool kWide = false> struct Helper { static constexpr int value = 0; };
  template <> struct Helper<void> { static constexpr int value = 1; };
  struct Base : outer::Free<char> {};
  template <> struct Helper<outer::Free<int>, true> : Base { Helper() : Base() {} };
};
using K = Kernel<10>;
static_assert(K().operator()<1>(3) == 13 && K()(3) == 21);
static_assert(K::Size('a') == 0 && K::Size(short{}) == 2 && K::Size(1L) == 8);
static_assert(K::Helper<int>::value == 0 && K::Helper<void>::value == 1);
static_assert(K::Helper<void, true>::value == 0 && K::Helper<outer::Free<int>, true>::value == 1);

struct Params {
  int a = 1;
  int b;
 public:
  __attribute__((always_inline)) inline Params() = default;
  ~Params() = default;
};
static_assert(Params{4, 5}.b == 5 && Params{}.a == 1);
struct Built {
  int a = 1;
  Built() = default;
  constexpr Built(int half) : a(2 * half) {}
};
static_assert(Built{}.a == 1 && Built{4}.a == 8);
static_assert(27 == AscendC::
# 50 "kernel.asc" 3 4
  27);
"""


def test_specializations_in_a_class_and_aggregates_mean_what_they_do_on_the_card():
    text = rewrite(SOURCE)
    assert text.count("\n") == SOURCE.count("\n")
    command = ["c++", "-std=c++20", "-fsyntax-only", "-x", "c++-cpp-output", "-"]
    result = subprocess.run(command, input=text, text=True, capture_output=True)
    assert result.returncode == 0, result.stderr
