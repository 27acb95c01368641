// Sets of dtypes and roundings, and their names in arguments and messages.
#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "asctwin/numerics/dtype.h"
#include "asctwin/numerics/rounding.h"

namespace asctwin {

template <class Enum, int kCount>
class EnumSet {
 public:
  constexpr EnumSet(std::initializer_list<Enum> members) {
    for (const Enum member : members) Add(member);
  }
  static constexpr EnumSet All() {
    EnumSet all{};
    all.bits_ = (1U << kCount) - 1;
    return all;
  }

  constexpr void Add(Enum member) { bits_ |= 1U << static_cast<int>(member); }
  constexpr bool Has(Enum member) const { return (bits_ >> static_cast<int>(member) & 1) != 0; }
  constexpr Enum First() const { return static_cast<Enum>(std::countr_zero(bits_)); }

  std::vector<Enum> Members() const {
    std::vector<Enum> members;
    for (int i = 0; i < kCount; ++i) {
      if (Has(static_cast<Enum>(i))) members.push_back(static_cast<Enum>(i));
    }
    return members;
  }

  // "a, b or c"
  std::string Describe() const {
    const std::vector<Enum> members = Members();
    std::string text;
    for (const Enum& member : members) {
      if (!text.empty()) text += &member == &members.back() ? " or " : ", ";
      text += Name(member);
    }
    return text;
  }

 private:
  uint32_t bits_ = 0;
};

using DtypeSet = EnumSet<Dtype, kNumDtypes>;
using RoundingSet = EnumSet<Rounding, kNumRoundings>;

std::optional<Dtype> FindDtype(std::string_view name);

// These throw InvalidDtype and InvalidArgument, naming the operator and the choices.
Dtype ParseDtype(std::string_view op, std::string_view name);
Rounding ParseRounding(std::string_view op, std::string_view name);

}  // namespace asctwin
