#include "asctwin/numerics/names.h"

#include "asctwin/base/error.h"

namespace asctwin {

std::optional<Dtype> FindDtype(std::string_view name) {
  for (int i = 0; i < kNumDtypes; ++i) {
    if (name == kDtypeInfo[i].name) return static_cast<Dtype>(i);
  }
  return std::nullopt;
}

Dtype ParseDtype(std::string_view op, std::string_view name) {
  if (const std::optional<Dtype> dtype = FindDtype(name)) return *dtype;
  throw InvalidDtype(
      Concat(op, ": unknown dtype '", name, "'; expected ", DtypeSet::All().Describe()));
}

Rounding ParseRounding(std::string_view op, std::string_view name) {
  for (int i = 0; i < kNumRoundings; ++i) {
    if (name == kRoundingNames[i]) return static_cast<Rounding>(i);
  }
  throw InvalidArgument(
      Concat(op, ": unknown rounding '", name, "'; expected ", RoundingSet::All().Describe()));
}

}  // namespace asctwin
