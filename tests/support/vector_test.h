// Moves test values in and out of registers and UB. Results are compared as bit patterns.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <random>
#include <vector>

#include "kernel_operator.h"
#include "support/kernel_test.h"

// A test whose body runs on one core, and must give no finding.
#define CORE_TEST(suite, name)                                                \
  void suite##name##Body();                                                   \
  TEST(suite, name) {                                                         \
    asctwin::testing::next_ub_address = 0;                                    \
    EXPECT_TRUE(asctwin::testing::RunsClean(1, [] { suite##name##Body(); })); \
  }                                                                           \
  void suite##name##Body()

namespace asctwin::testing {

using Codes = std::vector<uint64_t>;

inline uint32_t next_ub_address = 0;

inline constexpr float kInf = __builtin_inff();
inline constexpr float kNan = kF32Nan;
inline constexpr int kUntouched = 99;

inline constexpr auto kIndex = [](int i) { return i; };
inline constexpr auto kThirds = [](int i) { return i % 3 == 0; };

// The codes of value(0) to value(count - 1), as T.
template <class T, class Value>
Codes Tabulate(int count, Value value) {
  Codes codes(count);
  for (int i = 0; i < count; ++i) codes[i] = CodeOf(static_cast<T>(value(i)));
  return codes;
}

template <class T>
Codes List(std::initializer_list<std::type_identity_t<T>> values) {
  return Tabulate<T>(values.size(), [&](int i) { return values.begin()[i]; });
}

inline Codes RandomCodes(int count, int bits, uint64_t seed) {
  std::mt19937_64 random(seed);
  Codes codes(count);
  for (uint64_t& code : codes) code = random() >> (64 - bits);
  return codes;
}

inline Codes ReadCodes(const void* address, int width, int count) {
  Codes codes(count);
  for (int i = 0; i < count; ++i) {
    std::memcpy(&codes[i], static_cast<const char*>(address) + i * width, width);
  }
  return codes;
}

inline void WriteCodes(void* address, int width, const Codes& codes) {
  for (size_t i = 0; i < codes.size(); ++i) {
    std::memcpy(static_cast<char*>(address) + i * width, &codes[i], width);
  }
}

inline namespace ASCTWIN_ABI {

// Uninitialized.
template <class T>
AscendC::LocalTensor<T> NewTensor(int count) {
  const uint32_t address = next_ub_address;
  next_ub_address += (count * sizeof(T) + 31) / 32 * 32;
  return {AscendC::TPosition::VECCALC, address,
          static_cast<uint32_t>(count * 8 * sizeof(T) / kElementBits<T>)};
}

template <class T>
AscendC::LocalTensor<T> TensorOf(const Codes& codes) {
  const auto tensor = NewTensor<T>(codes.size());
  WriteCodes(tensor.data(), sizeof(T), codes);
  if (kChecked) std::memset(device::LocalShadow(tensor.data()), 0, codes.size() * sizeof(T));
  return tensor;
}

template <class T, class Value>
AscendC::LocalTensor<T> TensorOf(int count, Value value) {
  return TensorOf<T>(Tabulate<T>(count, value));
}

template <class T>
AscendC::LocalTensor<T> Blank(int count) {
  return TensorOf<T>(count, [](int) { return kUntouched; });
}

template <class T>
AscendC::LocalTensor<T> Of(std::initializer_list<std::type_identity_t<T>> values) {
  return TensorOf<T>(List<T>(values));
}

template <class T>
Codes CodesOf(const AscendC::LocalTensor<T>& tensor, int count = -1) {
  return ReadCodes(tensor.data(), sizeof(T), count < 0 ? tensor.GetLength() / sizeof(T) : count);
}

using Floats = const AscendC::LocalTensor<float>&;

template <class T>
void ExpectNear(const AscendC::LocalTensor<T>& got, std::initializer_list<double> expected,
                double tolerance = 1e-6) {
  const Codes codes = CodesOf(got, expected.size());
  for (size_t i = 0; i < codes.size(); ++i) {
    const double value = expected.begin()[i];
    EXPECT_NEAR(static_cast<float>(FromCode<T>(codes[i])), value,
                tolerance * std::max(1.0, std::abs(value)))
        << i;
  }
}

// The lanes beyond `codes` are zero.
template <class T>
AscendC::Reg::RegTensor<T> RegisterOf(Codes codes) {
  AscendC::Reg::RegTensor<T> value;
  AscendC::Reg::Duplicate(value, FromCode<T>(0));
  WriteCodes(value.reg[0].bytes, sizeof(T), codes);
  return value;
}

template <class T, class Value>
requires std::is_invocable_v<Value, int> AscendC::Reg::RegTensor<T> RegisterOf(Value value) {
  return RegisterOf<T>(Tabulate<T>(256 / sizeof(T), value));
}

template <class T>
Codes CodesOf(const AscendC::Reg::RegTensor<T>& value, int count = 256 / sizeof(T)) {
  return ReadCodes(value.reg[0].bytes, sizeof(T), count);
}

inline AscendC::Reg::MaskReg All() { return AscendC::Reg::CreateMask<uint8_t>(); }

// One code for each of the 256 bits.
inline Codes CodesOf(const AscendC::Reg::MaskReg& mask) {
  return Tabulate<bool>(256, [&](int bit) { return mask.bits.Test(bit); });
}

template <class T, class Active>
AscendC::Reg::MaskReg MaskOf(Active active) {
  vec::ByteMask bits = {};
  for (size_t i = 0; i < 256 / sizeof(T); ++i) bits.Set(i * sizeof(T), active(i));
  return vec::KnownMask(bits);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::testing
