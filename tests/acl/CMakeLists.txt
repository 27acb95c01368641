asctwin_add_test(acl_runtime_test aclnn_objects_test.cc bounded_strings_test.cc copies_test.cc
  host_floats_test.cc profiling_test.cc queries_test.cc runtime_test.cc virtual_memory_test.cc)

asctwin_add_test(kernel_call_test kernel_call_test.asc)
asctwin_compile_kernels(kernel_call_test)

asctwin_add_test(host_findings_test host_findings_test.asc)
asctwin_compile_kernels(host_findings_test)
target_compile_options(host_findings_test PRIVATE $<$<CONFIG:Release>:-O0>)
