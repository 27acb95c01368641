// The numbers in GeluQuant's formulas, for both engines.
#pragma once

namespace asctwin::gelu_constants {

inline constexpr float kSqrtHalf = 0.707106781F;

// The tanh form is evaluated as x / (1 + e^((x^3 + kLinearWeight * x) * kExponentScale)).
inline constexpr float kLinearWeight = 1.0F / 0.044715F;
inline constexpr float kExponentScale = -1.595769121F * 0.044715F;

}  // namespace asctwin::gelu_constants
