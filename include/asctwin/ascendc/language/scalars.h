// Integer helpers, type traits, and the vendor's small standard library.
#pragma once

#include <bit>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#include "asctwin/ascendc/language/builtins.h"

namespace AscendC {

template <class T, class U>
struct IsSameType : std::is_same<T, U> {};
template <bool kCondition, class T, class U>
struct Conditional : std::conditional<kCondition, T, U> {};
using TrueType = std::true_type;
using FalseType = std::false_type;

inline namespace ASCTWIN_ABI {

template <class T, class... Choices>
constexpr bool SupportType() {
  return asctwin::OneOf<T, Choices...>;
}

// A divisor of 0 gives 0.
constexpr int32_t CeilDivision(int32_t dividend, int32_t divisor) {
  return divisor == 0 ? 0 : (int64_t{dividend} + divisor - 1) / divisor;
}
constexpr uint32_t DivCeil(uint32_t dividend, uint32_t divisor) {
  return divisor == 0 ? 0 : (uint64_t{dividend} + divisor - 1) / divisor;
}
constexpr uint32_t Ceil(uint32_t dividend, uint32_t divisor) { return DivCeil(dividend, divisor); }
constexpr uint32_t ConstCeil(uint32_t dividend, uint32_t divisor) {
  return DivCeil(dividend, divisor);
}
constexpr uint32_t AlignUp(uint32_t size, uint32_t unit) { return DivCeil(size, unit) * unit; }

template <int kBit>
constexpr int64_t GetBitCount(uint64_t value) {
  static_assert(kBit == 0 || kBit == 1, "GetBitCount counts the bit value 0 or 1");
  return std::popcount(kBit == 1 ? value : ~value);
}

// The position of the lowest such bit, or -1.
template <int kBit>
constexpr int64_t GetSFFValue(uint64_t value) {
  static_assert(kBit == 0 || kBit == 1, "GetSFFValue finds the bit value 0 or 1");
  const int position = std::countr_zero(kBit == 1 ? value : ~value);
  return position == 64 ? -1 : position;
}

constexpr int64_t CountLeadingZero(uint64_t value) { return std::countl_zero(value); }

// -1 when all bits are alike.
constexpr int64_t CountBitsCntSameAsSignBit(int64_t value) {
  const auto differing = static_cast<uint64_t>(value < 0 ? ~value : value);
  return differing == 0 ? -1 : std::countl_zero(differing) - 1;
}

template <int kBit>
constexpr int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<kBit>(value);
}
template <int kBit>
constexpr int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<kBit>(value);
}
constexpr int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }

}  // namespace ASCTWIN_ABI

namespace Std {

using ::max, ::min;
using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_volatile;
using std::add_lvalue_reference, std::add_lvalue_reference_t, std::add_volatile_t;
using std::add_pointer, std::add_pointer_t, std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t;
using std::decay, std::decay_t, std::declval, std::forward, std::move;
using std::forward_as_tuple, std::get, std::make_tuple, std::tie, std::tuple;
using std::index_sequence, std::integer_sequence, std::make_index_sequence;
using std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v;
using std::is_const, std::is_const_v, std::is_convertible, std::is_convertible_v;
using std::is_integral, std::is_integral_v, std::is_pointer, std::is_pointer_v;
using std::is_reference, std::is_reference_v, std::is_same, std::is_same_v;
using std::is_void, std::is_void_v, std::make_integer_sequence;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t;
using std::remove_cvref, std::remove_cvref_t, std::remove_pointer, std::remove_pointer_t;
using std::remove_reference, std::remove_reference_t, std::remove_volatile, std::remove_volatile_t;
using std::tuple_element, std::tuple_element_t, std::tuple_size, std::tuple_size_v;

template <class T, class U>
using IsSame = std::is_same<T, U>;

template <class T>
inline constexpr bool is_floating_point_v =
    std::is_floating_point_v<T> || asctwin::kIsNarrowFloat<std::remove_cv_t<T>>;
template <class T>
struct is_floating_point : bool_constant<is_floating_point_v<T>> {};

template <class T>
inline constexpr bool is_tuple_v = false;
template <class... Elements>
inline constexpr bool is_tuple_v<tuple<Elements...>> = true;

template <class T, class... Choices>
inline constexpr bool is_one_of_v = asctwin::OneOf<T, Choices...>;

template <class...>
inline constexpr bool always_false_v = false;

template <asctwin::Real T>
constexpr T abs(T value) {
  if constexpr (is_floating_point_v<T>) return static_cast<T>(__builtin_fabs(value));
  return value < T{} ? static_cast<T>(-value) : value;
}

template <asctwin::Real T>
constexpr T sqrt(T value) {
  return static_cast<T>(__builtin_sqrtl(value));
}

}  // namespace Std
}  // namespace AscendC
