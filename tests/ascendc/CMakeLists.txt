# Misuse of buffers must end a fast launch too, and only there do cores run on several threads.
set(both_modes memory/buffers_test.cc system/system_test.cc reference/reference_kernels_test.cc)
asctwin_add_test(ascendc_checked_test ${both_modes} copies/copies_test.cc)
asctwin_kernel_target(ascendc_checked_test CHECKED)
asctwin_add_test(ascendc_fast_test ${both_modes})
asctwin_kernel_target(ascendc_fast_test)

foreach(test ascendc_checked_test ascendc_fast_test)
  target_compile_options(${test} PRIVATE $<$<CONFIG:Release>:-O1>)
  target_include_directories(${test} PRIVATE reference)
  target_include_directories(${test} SYSTEM PRIVATE $ENV{ASCTWIN_REFERENCE_DIR})
endforeach()

asctwin_add_test(number_types_test language/number_types_test.cc language/scalars_test.cc)

foreach(path IN ITEMS high_level/high_level high_level/row_functions reg/reg_compute reg/reg_memory
                      tensor_ops/tensor_ops)
  cmake_path(GET path FILENAME family)
  asctwin_add_test(${family}_test ${path}_test.cc)
  asctwin_kernel_target(${family}_test)
endforeach()

# Many functions and little work, so optimizing them would cost more than it saves.
asctwin_add_test(values_test
  high_level/values_test.cc reg/values_test.cc simt/values_test.cc tensor_ops/values_test.cc)
asctwin_kernel_target(values_test)
asctwin_add_test(methods_test c_api/register_memory_test.cc c_api/registers_test.cc
  memory/methods_test.cc system/queries_test.cc system/rare_names_test.cc)
asctwin_kernel_target(methods_test CHECKED)
foreach(test values_test methods_test)
  target_compile_options(${test} PRIVATE $<$<CONFIG:Release>:-O0>)
endforeach()

asctwin_add_test(shadow_test lanes/shadow_test.cc)
asctwin_kernel_target(shadow_test CHECKED)
target_compile_options(shadow_test PRIVATE $<$<CONFIG:Release>:-O1>)

asctwin_add_test(vector_rules_test lanes/accepted_test.cc reg/issue_test.cc reg/rules_test.cc
                  tensor_ops/rules_test.cc)
asctwin_kernel_target(vector_rules_test CHECKED)
target_compile_options(vector_rules_test PRIVATE $<$<CONFIG:Release>:-O1>)

asctwin_add_test(high_level_rules_test high_level/rules_test.cc high_level/steps_test.cc)
asctwin_kernel_target(high_level_rules_test CHECKED)
target_compile_options(high_level_rules_test PRIVATE $<$<CONFIG:Release>:-O0>)

asctwin_add_test(special_values_test lanes/special_values_test.cc)
asctwin_kernel_target(special_values_test)
target_compile_options(special_values_test PRIVATE $<$<CONFIG:Release>:-Os>)

asctwin_add_test(ascend910b_test
  c_api/arithmetic_test.cc c_api/movement_test.cc lanes/tensor_special_values_test.cc)
asctwin_kernel_target(ascend910b_test)
target_compile_definitions(ascend910b_test PRIVATE ASCTWIN_NPU_ARCH=2201)
target_compile_options(ascend910b_test PRIVATE $<$<CONFIG:Release>:-O0>)

asctwin_add_test(c_api_test c_api/c_api_test.asc)
asctwin_compile_kernels(c_api_test)

asctwin_add_test(cube_test cube/c_api_test.cc cube/loads_test.cc cube/outputs_test.cc
                  cube/products_test.cc cube/rules_test.cc matmul/findings_test.cc
                  matmul/results_test.cc cube/older_names_test.cc)
asctwin_kernel_target(cube_test CHECKED)
target_compile_options(cube_test PRIVATE $<$<CONFIG:Release>:-O0>)

add_subdirectory(simt)
