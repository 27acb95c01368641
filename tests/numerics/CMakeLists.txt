asctwin_add_test(numerics_test convert_test.cc math_test.cc simd_convert_test.cc)
