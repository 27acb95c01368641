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
