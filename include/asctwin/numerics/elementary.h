// The functions of the high-level math interface, whose algorithms on the device are approximate
// or unpublished. These compute in f64 with the C library and round once, so they are within 1 ulp.
#pragma once

namespace asctwin::elementary {

float Acos(float x);
float Acosh(float x);
float Asin(float x);
float Asinh(float x);
float Atan(float x);
float Atanh(float x);
float Cos(float x);
float Cosh(float x);
float Digamma(float x);
float Erfc(float x);
float Fmod(float dividend, float divisor);
float Lgamma(float x);
float Power(float base, float exponent);
float Sin(float x);
float Sinh(float x);
float Tan(float x);
float Tanh(float x);

}  // namespace asctwin::elementary
