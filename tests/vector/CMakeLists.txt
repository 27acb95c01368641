asctwin_add_test(number_types_test number_types_test.cc)

foreach(family IN ITEMS high_level reg_compute reg_memory tensor_ops)
  asctwin_add_test(${family}_test ${family}_test.cc)
  asctwin_kernel_target(${family}_test)
endforeach()
