asctwin_add_test(source_names_test source_names_test.cc)
asctwin_add_test(report_test report_test.cc)
asctwin_kernel_target(report_test CHECKED)
target_compile_options(report_test PRIVATE $<$<CONFIG:Release>:-O1>)
