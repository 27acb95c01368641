# A kernel test in GoogleTest, built against an installed asctwin:
#
#   cmake -S examples/cmake_project -B build/project -DCMAKE_PREFIX_PATH="$(asctwin prefix)"
#   cmake --build build/project && build/project/relu_test
cmake_minimum_required(VERSION 3.25)
project(relu LANGUAGES CXX)

find_package(asctwin REQUIRED)
find_package(GTest REQUIRED)

add_executable(relu_test relu.asc relu_test.cpp)
target_link_libraries(relu_test PRIVATE GTest::gtest_main)
asctwin_compile_kernels(relu_test)
