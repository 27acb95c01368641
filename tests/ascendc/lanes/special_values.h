// Reads the cells of the reference's tables of special values.
#pragma once

#include <bit>
#include <cmath>
#include <string>

#include "asctwin/ascendc/vector_api.h"

namespace asctwin::testing {

template <class T>
std::string TypeName() {
  return arch::ElementName(vec::kElementOf<T>);
}

inline double ValueOf(uint64_t code, Dtype dtype) {
  return std::bit_cast<double>(
      Convert(code, dtype, Dtype::kF64, Rounding::kRint, Saturation::kOff));
}

// Of a list of lanes, this reads the first.
inline uint64_t CodeFor(const std::string& cell, Dtype dtype) {
  if (cell.empty()) return 0;
  const bool is_largest = cell.find("max") <= 1 || (IsInteger(dtype) && cell.ends_with("e+18"));
  if (IsInteger(dtype) && !is_largest) return std::stoll(cell) & CodeMask(dtype);
  if (is_largest && HasFloatLayout(dtype))
    return LayoutOf(dtype).max_code | (cell[0] == '-' ? SignBit(dtype) : 0);
  const double value = is_largest ? (cell[0] == '-' ? -1e300 : 1e300) : std::stod(cell);
  return Convert(std::bit_cast<uint64_t>(value), Dtype::kF64, dtype,
                 dtype == Dtype::kHif8 ? Rounding::kRound : Rounding::kRint,
                 is_largest ? Saturation::kOn : Saturation::kOff);
}

inline bool Matches(uint64_t code, const std::string& cell, Dtype dtype) {
  if (IsFloat(dtype) && cell == "nan") return std::isnan(ValueOf(code, dtype));
  // The tables give a few digits of a logarithm or a root.
  const bool is_rounded =
      IsFloat(dtype) && cell.find('.') != cell.npos && cell.find("..") == cell.npos;
  const double tolerance = cell.ends_with("0.000015") ? 0.03 : 1e-3;
  if (is_rounded) return std::abs(ValueOf(code, dtype) / std::stod(cell) - 1) < tolerance;
  return code == CodeFor(cell, dtype);
}

}  // namespace asctwin::testing
