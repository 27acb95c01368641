asctwin_add_test(number_types_test number_types_test.cc)

foreach(family IN ITEMS high_level reg_compute reg_memory row_functions tensor_ops)
  asctwin_add_test(${family}_test ${family}_test.cc)
  asctwin_kernel_target(${family}_test)
endforeach()

asctwin_add_test(shadow_test shadow_test.cc)
asctwin_kernel_target(shadow_test CHECKED)
target_compile_options(shadow_test PRIVATE $<$<CONFIG:Release>:-O1>)
