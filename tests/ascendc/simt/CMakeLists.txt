foreach(family IN ITEMS conversions math)
  asctwin_add_test(simt_${family}_test ${family}_test.cc)
  asctwin_kernel_target(simt_${family}_test)
endforeach()

# The two modes loop over threads in different ways.
foreach(mode IN ITEMS fast checked)
  asctwin_add_test(simt_${mode}_test threads_test.asc warps_test.asc)
  asctwin_compile_kernels(simt_${mode}_test --${mode})
endforeach()
