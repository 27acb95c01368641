asctwin_add_test(acl_runtime_test bounded_strings_test.cc runtime_test.cc)

asctwin_add_test(kernel_call_test kernel_call_test.asc)
asctwin_compile_kernels(kernel_call_test)

enable_language(C)
add_executable(aclnn_test aclnn/main.c aclnn/refusals.c aclnn/results.c)
target_include_directories(aclnn_test PRIVATE ${PROJECT_SOURCE_DIR}/include/ascendc)
target_link_libraries(aclnn_test PRIVATE asctwin)
# The C++ compiler links it, so that it gets the library's sanitizers.
set_target_properties(aclnn_test PROPERTIES C_STANDARD 99 LINKER_LANGUAGE CXX)
add_dependencies(aclnn_test asctwin_kernels)
foreach(engine host device)
  add_test(NAME aclnn_test_on_${engine} COMMAND aclnn_test)
  set_tests_properties(aclnn_test_on_${engine} PROPERTIES ENVIRONMENT ASCTWIN_ENGINE=${engine})
endforeach()
