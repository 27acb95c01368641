asctwin_add_test(op_host_test
  common_utilities_test.cc contexts_test.cc definitions_test.cc high_level_tilings_test.cc
  host_api_test.cc matmul_tiling_test.cc scratch_sizes_test.cc)
target_compile_options(op_host_test PRIVATE $<$<CONFIG:Release>:-O0>)
target_include_directories(op_host_test PRIVATE ${PROJECT_SOURCE_DIR}/include/vendor)
