// Reciprocals to 8 bits after the leading one, from the first 8 of the argument. They follow the
// usual table, whose entry is the rounded result for the middle of its interval, so 1 gives
// 511/512. Zeros, infinities and NaN give what the exact functions do.
#pragma once

namespace asctwin {

float EstimateReciprocal(float x);
float EstimateReciprocalSqrt(float x);

}  // namespace asctwin
