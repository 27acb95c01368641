# Misuse of buffers must end a fast launch too, and only there do cores run on several threads.
set(both_modes buffers_test.cc system_test.cc reference/reference_kernels_test.cc)
asctwin_add_test(ascendc_checked_test ${both_modes} copies_test.cc)
asctwin_kernel_target(ascendc_checked_test CHECKED)
asctwin_add_test(ascendc_fast_test ${both_modes})
asctwin_kernel_target(ascendc_fast_test)

foreach(test ascendc_checked_test ascendc_fast_test)
  target_compile_options(${test} PRIVATE $<$<CONFIG:Release>:-O1>)
  target_include_directories(${test} PRIVATE reference)
  target_include_directories(${test} SYSTEM PRIVATE $ENV{ASCTWIN_REFERENCE_DIR})
endforeach()
