// Each instruction from UB to UB under its three names: the C API's, that one's `_sync` form, and
// the compiler's built-in.
#include "asctwin/base/error.h"
#include "c_api/asc_simd.h"
#include "support/value_rows.h"

namespace asctwin::testing {
namespace {

// A built-in has no count, so the mask register holds it.
void CountByMask() {
  set_mask_count();
  set_vector_mask(0, kCount);
}

#define IN_C(rows, name, exact, ...)                            \
  next_ub_address = 0;                                          \
  EXPECT_ROW(rows, name(y.data(), __VA_ARGS__, kCount), exact); \
  EXPECT_ROW(rows, name##_sync(y.data(), __VA_ARGS__, kCount), exact)
#define BUILT_IN(rows, name, exact, ...) \
  EXPECT_ROW(rows, (CountByMask(), name(y.data(), __VA_ARGS__)), exact)

#define UNARY(rows, name, builtin, exact) \
  IN_C(rows, name, exact, a.data());      \
  BUILT_IN(rows, builtin, exact, a.data(), 1, 1, 1, 8, 8)
#define BINARY(rows, name, builtin, exact)     \
  IN_C(rows, name, exact, a.data(), b.data()); \
  BUILT_IN(rows, builtin, exact, a.data(), b.data(), 1, 1, 1, 1, 8, 8, 8)
#define WITH_3(rows, name, builtin, exact) \
  IN_C(rows, name, exact, a.data(), 3);    \
  BUILT_IN(rows, builtin, exact, a.data(), 3, 1, 1, 1, 8, 8)

CORE_TEST(OnPointers, FloatArithmetic) {
  const TensorRows<float> rows(kEighths);
  UNARY(rows, asc_abs, vabs, std::abs(a));
  UNARY(rows, asc_relu, vrelu, std::max(a, 0.0));
  BINARY(rows, asc_add, vadd, a + b);
  BINARY(rows, asc_sub, vsub, a - b);
  BINARY(rows, asc_mul, vmul, a * b);
  BINARY(rows, asc_max, vmax, std::max(a, b));
  BINARY(rows, asc_min, vmin, std::min(a, b));
  BINARY(rows, asc_add_relu, vaddrelu, std::max(a + b, 0.0));
  BINARY(rows, asc_sub_relu, vsubrelu, std::max(a - b, 0.0));
  BINARY(rows, asc_fma, vmla, a * b + y);
  BINARY(rows, asc_mul_add, vmadd, a * y + b);
  BINARY(rows, asc_mul_add_relu, vmaddrelu, std::max(a * y + b, 0.0));
  WITH_3(rows, asc_add_scalar, vadds, a + 3);
  WITH_3(rows, asc_mul_scalar, vmuls, a * 3);
  WITH_3(rows, asc_max_scalar, vmaxs, std::max(a, 3.0));
  WITH_3(rows, asc_min_scalar, vmins, std::min(a, 3.0));
  WITH_3(rows, asc_axpy, vaxpy, a * 3 + y);
  WITH_3(rows, asc_leakyrelu, vlrelu, a < 0 ? a * 3 : a);
  IN_C(rows, asc_sub_scalar, a - 3, a.data(), 3);
  UNARY(rows, asc_copy, vcopy, a);
  IN_C(rows, asc_duplicate, 7, 7.0F);
  BUILT_IN(rows, vector_dup, 7, 7.0F, 1, 1, 1, 8, 8);
}

CORE_TEST(OnPointers, ElementaryFunctions) {
  const TensorRows<float> rows({.lowest = 1, .step = 0.125, .tolerance = 1e-6});
  UNARY(rows, asc_exp, vexp, std::exp(a));
  UNARY(rows, asc_log, vln, std::log(a));
  UNARY(rows, asc_sqrt, vsqrt, std::sqrt(a));
  BINARY(rows, asc_div, vdiv, a / b);
  const TensorRows<float> estimates({.lowest = 1, .step = 0.125, .tolerance = 1.0 / 256});
  UNARY(estimates, asc_rcp, vrec, 1 / a);
  UNARY(estimates, asc_rsqrt, vrsqrt, 1 / std::sqrt(a));
}

CORE_TEST(Addresses, FitTheDocumentedParameters) {
  using namespace AscendC;
  const TensorRows<float> rows({.step = 0.125, .tolerance = 1e-5});
  void (*const unary)(Floats, Floats, const int32_t&) = Abs;
  EXPECT_ROW(rows, unary(y, a, kCount), std::abs(a));
  void (*const with_scalar)(Floats, Floats, const float&, const int32_t&) = Muls;
  EXPECT_ROW(rows, with_scalar(y, a, 3, kCount), a * 3);
  void (*const high_level)(Floats, Floats, uint32_t) = Tanh<float, false>;
  EXPECT_ROW(rows, high_level(y, a, kCount), std::tanh(a));
  void (*const masked)(Floats, Floats, Floats, uint64_t, uint8_t, const BinaryRepeatParams&) = Sub;
  EXPECT_ROW(rows, (SetMaskCount(), masked(y, a, b, kCount, 1, {})), a - b);
}

CORE_TEST(OnPointers, Bits) {
  const TensorRows<int16_t> rows;
  UNARY(rows, asc_not, vnot, ~a);
  BINARY(rows, asc_and, vand, a & b);
  BINARY(rows, asc_or, vor, a | b);
  WITH_3(rows, asc_shiftleft, vshl, a * 8);
  IN_C(rows, asc_shiftright, a >> 3, a.data(), 3);
  BUILT_IN(rows, vshr, a >> 3, a.data(), 3, 1, 1, 1, 8, 8, false);
  IN_C(rows, asc_shiftright_round, (a + 4) >> 3, a.data(), 3);
}

CORE_TEST(OnPointers, ProductsThatNarrow) {
  const TensorRows<int8_t, half> with_sign({-11, 11});
  IN_C(with_sign, asc_mul_cast_half2int8, a * b, a.data(), b.data());
  const TensorRows<uint8_t, half> without_sign({0, 15});
  IN_C(without_sign, asc_mul_cast_half2uint8, a * b, a.data(), b.data());
}

// A type's word in the C API and in a built-in, its significant bits, and values that it holds.
struct TypeFacts {
  const char* in_c;
  const char* in_builtin;
  int bits;
  Inputs inputs;
};
template <class T>
constexpr TypeFacts kFacts = {"int4", "s4", 0, {-8, 7}};
// clang-format off
template <> constexpr TypeFacts kFacts<float> = {"float", "f32", 24, {-100000, 100000, 1.0 / 1024}};
template <> constexpr TypeFacts kFacts<half> = {"half", "f16", 11, {-700, 700, 0.125}};
template <> constexpr TypeFacts kFacts<bfloat16_t> = {"bfloat16", "bf16", 8, {-200, 200, 0.125}};
template <> constexpr TypeFacts kFacts<int8_t> = {"int8", "s8", 0, {-128, 127}};
template <> constexpr TypeFacts kFacts<uint8_t> = {"uint8", "u8", 0, {0, 255}};
template <> constexpr TypeFacts kFacts<int16_t> = {"int16", "s16", 0, {-32768, 32767}};
template <> constexpr TypeFacts kFacts<int32_t> = {"int32", "s32", 0, {-100'000'000, 100'000'000}};
template <> constexpr TypeFacts kFacts<int64_t> = {"int64", "s64", 0, kFacts<int32_t>.inputs};
// clang-format on

using Rounder = double (*)(double);
constexpr Rounder kToEven = std::nearbyint, kAway = std::round, kDown = std::floor, kUp = std::ceil,
                  kToZero = std::trunc;
constexpr Rounder kToOdd = [](double x) {
  return x == std::floor(x) ? x : 2 * std::floor(x / 2) + 1;
};

template <class To, class From>
class Conversion {
 public:
  Conversion(const std::string& in_c, const std::string& builtin) : name_(in_c) {
    EXPECT_EQ(in_c, Concat(kFacts<From>.in_c, "2", kFacts<To>.in_c));
    EXPECT_EQ(builtin, Concat(kFacts<From>.in_builtin, "2", kFacts<To>.in_builtin));
  }

  using Counted = void (*)(To*, From*, uint32_t);
  using Repeated = void (*)(To*, From*, int to_stride, int from_stride);
  void Expect(Rounder rounder, Counted plain, Counted synchronized, Repeated builtin) const {
    for (const Counted call : {plain, synchronized})
      Expect(rounder, [&](To* y, From* a) { call(y, a, kCount); });
    constexpr int kWidest = std::max(kElementBits<To>, kElementBits<From>);
    Expect(rounder, [&](To* y, From* a) {
      CountByMask();
      builtin(y, a, 8 * kElementBits<To> / kWidest, 8 * kElementBits<From> / kWidest);
    });
  }

 private:
  void Expect(Rounder rounder, FunctionRef<void(To*, From*)> call) const {
    next_ub_address = 0;
    const Samples samples(kFacts<From>.inputs, kCount);
    const AscendC::LocalTensor<To> y = TensorOf<To>(Codes(kCount));
    call(y.data(), Packed(samples.a).data());
    samples.Compare(
        name_.c_str(), [&](int i) { return ElementOf(y, i); },
        [&](int i) { return Rounded(samples.a[i], rounder); });
  }

  static AscendC::LocalTensor<From> Packed(const std::vector<double>& values) {
    if constexpr (kElementBits<From> == 4) {
      return TensorOf<From>(Tabulate<uint8_t>(kCount / 2, [&](int i) {
        return (static_cast<int>(values[2 * i]) & 15) + 16 * static_cast<int>(values[2 * i + 1]);
      }));
    } else {
      return TensorOf<From>(Encode<From>(values));
    }
  }

  static double ElementOf(const AscendC::LocalTensor<To>& y, int i) {
    if constexpr (kElementBits<To> == 4) {
      return static_cast<int8_t>(CodesOf(y)[i / 2] << (i % 2 == 0 ? 4 : 0)) >> 4;
    } else {
      return y.GetValue(i);
    }
  }

  static double Rounded(double x, Rounder rounder) {
    if (std::is_same_v<To, From>) return rounder(x);
    constexpr TypeFacts kTo = kFacts<To>;
    if (kTo.bits == 0) return std::clamp<double>(rounder(x), kTo.inputs.lowest, kTo.inputs.highest);
    int exponent = 0;
    const double fraction = std::frexp(x, &exponent);
    return std::ldexp(rounder(std::ldexp(fraction, kTo.bits)), exponent - kTo.bits);
  }

  std::string name_;
};

#define COUNTED(name, To, From) \
  [](std::add_pointer_t<To> y, std::add_pointer_t<From> a, uint32_t count) { name(y, a, count); }
#define REPEATED(name, To, From)                                                     \
  [](std::add_pointer_t<To> y, std::add_pointer_t<From> a, int y_step, int a_step) { \
    name(y, a, 1, 1, 1, y_step, a_step);                                             \
  }
#define ROUNDING(name, builtin, To, From, in_c, letter, rounder) \
  Conversion<To, From>(#name, #builtin)                          \
      .Expect(rounder, COUNTED(asc_##name##in_c, To, From),      \
              COUNTED(asc_##name##in_c##_sync, To, From),        \
              REPEATED(vconv_##builtin##letter, To, From));
#define PLAIN(name, builtin, To, From) ROUNDING(name, builtin, To, From, , , kToEven)
#define ROUNDED(name, builtin, To, From)             \
  ROUNDING(name, builtin, To, From, _rn, r, kToEven) \
  ROUNDING(name, builtin, To, From, _rna, a, kAway)  \
  ROUNDING(name, builtin, To, From, _rd, f, kDown)   \
  ROUNDING(name, builtin, To, From, _ru, c, kUp)     \
  ROUNDING(name, builtin, To, From, _rz, z, kToZero)

CORE_TEST(OnPointers, ConversionsRoundAsTheirNamesSay){
    ASCTWIN_FOR_EACH_CONVERSION(PLAIN, ROUNDED)
        ROUNDING(float2half, f322f16, half, float, _ro, o, kToOdd)}

CORE_TEST(OnPointers, ScaledConversions) {
  const TensorRows<half, int32_t> rows;
  asc_set_deq_scale(half(0.5F));
  IN_C(rows, asc_deq_int322half, 0.5 * a, a.data());
  set_deqscale(half(0.25F));
  BUILT_IN(rows, vconv_deq, 0.25 * a, a.data(), 1, 1, 1, 4, 8);

  // Sixteen results fill the low or the high half of a block.
  const auto x = TensorOf<int16_t>(16, kIndex);
  const auto expect = [&](void (*call)(int8_t*, int16_t*, uint32_t), bool is_high, auto exact) {
    const auto y = Blank<int8_t>(32);
    call(y.data(), x.data(), 16);
    EXPECT_EQ(CodesOf(y), Tabulate<int8_t>(32, [&](int i) {
                return (i >= 16) == is_high ? exact(i % 16) : kUntouched;
              }));
  };
#define BOTH_HALVES(name, exact)                                \
  expect(COUNTED(name##_h, int8_t, int16_t), true, exact);      \
  expect(COUNTED(name##_h_sync, int8_t, int16_t), true, exact); \
  expect(COUNTED(name##_l, int8_t, int16_t), false, exact);     \
  expect(COUNTED(name##_l_sync, int8_t, int16_t), false, exact)
  asc_set_deq_scale(2.0F, -3, true);
  BOTH_HALVES(asc_deq_int162b8, [](int i) { return 2 * i - 3; });
  std::array<float, ASC_VDEQ_SIZE> scales = {};
  std::array<int16_t, ASC_VDEQ_SIZE> offsets = {};
  std::array<bool, ASC_VDEQ_SIZE> are_signed = {};
  for (int i = 0; i < ASC_VDEQ_SIZE; ++i) scales[i] = i % 3, offsets[i] = -i, are_signed[i] = true;
  asc_set_deq_scale(NewTensor<uint64_t>(ASC_VDEQ_SIZE).data(), scales.data(), offsets.data(),
                    are_signed.data());
  BOTH_HALVES(asc_vdeq_int162b8, [](int i) { return i % 3 * i - i; });
}

#undef IN_C
#undef UNARY
#undef BINARY

}  // namespace
}  // namespace asctwin::testing
