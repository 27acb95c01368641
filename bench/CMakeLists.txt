asctwin_require_package(benchmark DEBIAN libbenchmark-dev CONDA benchmark)

add_executable(operators_bench operators_bench.cc)
target_link_libraries(operators_bench PRIVATE asctwin benchmark::benchmark)

add_executable(launch_bench launch_bench.cc)
target_link_libraries(launch_bench PRIVATE asctwin benchmark::benchmark)

add_executable(simt_bench simt_bench.asc)
target_link_libraries(simt_bench PRIVATE benchmark::benchmark)
asctwin_compile_kernels(simt_bench --fast)

add_executable(vector_bench vector_bench.cc)
target_link_libraries(vector_bench PRIVATE benchmark::benchmark)
asctwin_kernel_target(vector_bench)

foreach(mode IN ITEMS fast checked)
  add_executable(checker_cost_${mode} checker_cost.asc)
  target_include_directories(checker_cost_${mode}
    PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  asctwin_compile_kernels(checker_cost_${mode} --${mode})
endforeach()
add_dependencies(checker_cost_fast asctwin_kernels)
target_link_libraries(checker_cost_checked PRIVATE checked_operator_kernels)
