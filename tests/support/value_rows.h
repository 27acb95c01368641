// Tests element-wise functions a line each, against a formula in double or int64_t.
#pragma once

#include "asctwin/base/function_ref.h"
#include "support/vector_test.h"

// `call` computes y from the operands a and b. `exact` is the same on one element, where y is its
// old value. Put a call that has a comma in its template arguments in parentheses.
#define EXPECT_ROW(rows, call, exact)                                                              \
  (rows).Expect(                                                                                   \
      #call,                                                                                       \
      [&]([[maybe_unused]] decltype(rows)::Result& y, [[maybe_unused]] decltype(rows)::Operand& a, \
          [[maybe_unused]] decltype(rows)::Operand& b) { call; },                                  \
      [&]([[maybe_unused]] decltype(rows)::Exact y, [[maybe_unused]] decltype(rows)::Exact a,      \
          [[maybe_unused]] decltype(rows)::Exact b) -> double { return exact; })

namespace asctwin::testing {

// Operands are random multiples of `step`, which keeps sums and products exact.
struct Inputs {
  int lowest = -48;
  int highest = 48;
  double step = 1;
  double tolerance = 0;  // Relative, or absolute below 1.
};

inline constexpr Inputs kEighths = {.step = 0.125};

// Every fourth b equals its a, and every seventh a is as near to zero as the range allows.
struct Samples {
  Samples(const Inputs& inputs, int count) : tolerance(inputs.tolerance) {
    std::mt19937 random(count);
    const auto draw = [&] {
      return inputs.step * (inputs.lowest + int(random() % (inputs.highest - inputs.lowest + 1)));
    };
    for (int i = 0; i < count; ++i) {
      a.push_back(i % 7 == 0 ? inputs.step * std::max(inputs.lowest, 0) : draw());
      b.push_back(i % 4 == 0 ? a.back() : draw());
      old.push_back(1 + i % 5);
    }
  }

  void Compare(const char* call, FunctionRef<double(int)> got,
               FunctionRef<double(int)> expected) const {
    for (int i = 0; i < std::ssize(a); ++i) {
      ASSERT_NEAR(got(i), expected(i), tolerance * std::max(1.0, std::abs(expected(i))))
          << call << ", element " << i << ": a = " << a[i] << ", b = " << b[i];
    }
  }

  std::vector<double> a, b, old;
  double tolerance;
};

template <class T>
using ExactFor = std::conditional_t<std::is_integral_v<T>, int64_t, double>;

template <class T>
Codes Encode(const std::vector<double>& values) {
  return Tabulate<T>(values.size(), [&](int i) { return values[i]; });
}

// A row passes kCount, which ends inside a second repeat. The elements after it must not change.
inline constexpr int kCount = 150;

inline namespace ASCTWIN_ABI {

template <class To, class From = To>
class TensorRows {
 public:
  using Result = AscendC::LocalTensor<To>;
  using Operand = AscendC::LocalTensor<From>;
  using Exact = ExactFor<From>;

  explicit TensorRows(const Inputs& inputs = {}) : samples_(inputs, kCount + 10) {}

  void Expect(const char* text, FunctionRef<void(Result&, Operand&, Operand&)> call,
              FunctionRef<double(Exact, Exact, Exact)> exact) const {
    const Samples& s = samples_;
    Result y = TensorOf<To>(Encode<To>(s.old));
    Operand a = TensorOf<From>(Encode<From>(s.a)), b = TensorOf<From>(Encode<From>(s.b));
    call(y, a, b);
    const Codes got = CodesOf(y);
    s.Compare(
        text, [&](int i) -> double { return FromCode<To>(got[i]); },
        [&](int i) { return i < kCount ? exact(s.old[i], s.a[i], s.b[i]) : double(To(s.old[i])); });
  }

 private:
  Samples samples_;
};

// A row passes `mask`, which leaves out every third lane. Those must become zero.
template <class T>
class RegisterRows {
 public:
  using Result = AscendC::Reg::RegTensor<T>;
  using Operand = Result;
  using Exact = ExactFor<T>;

  explicit RegisterRows(const Inputs& inputs = {}) : samples_(inputs, 256 / sizeof(T)) {}

  static bool IsActive(int lane) { return lane % 3 != 1; }
  static AscendC::Reg::MaskReg Mask() { return MaskOf<T>(IsActive); }

  void Expect(const char* text, FunctionRef<void(Result&, Operand&, Operand&)> call,
              FunctionRef<double(Exact, Exact, Exact)> exact) const {
    const Samples& s = samples_;
    Result y = RegisterOf<T>(Encode<T>(s.old));
    Operand a = RegisterOf<T>(Encode<T>(s.a)), b = RegisterOf<T>(Encode<T>(s.b));
    call(y, a, b);
    const Codes got = CodesOf(y);
    s.Compare(
        text, [&](int i) -> double { return FromCode<T>(got[i]); },
        [&](int i) { return IsActive(i) ? exact(s.old[i], s.a[i], s.b[i]) : 0; });
  }

 private:
  Samples samples_;
};

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::testing
