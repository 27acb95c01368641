cmake_minimum_required(VERSION 3.25)
project(asctwin VERSION 0.1.0 LANGUAGES CXX)

option(ASCTWIN_BUILD_TESTS "Build the tests, the benchmarks and the sweeps" OFF)
option(ASCTWIN_BUILD_BINDINGS "Build the Python module without pip, for clang-tidy" OFF)
option(ASCTWIN_UNITY_BUILD "Compile each layer as one file, which is quicker from scratch" ON)
option(ASCTWIN_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_UNITY_BUILD ${ASCTWIN_UNITY_BUILD})
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra $<$<BOOL:${ASCTWIN_WERROR}>:-Werror>)

include(GNUInstallDirs)
include(cmake/KernelTarget.cmake)
include(cmake/RequirePackage.cmake)
find_package(Threads REQUIRED)
asctwin_require_package(hwy 1.0.3 DEBIAN libhwy-dev CONDA libhwy)
asctwin_require_package(nlohmann_json 3.10 DEBIAN nlohmann-json3-dev CONDA nlohmann_json)

include(cmake/InTreeDriver.cmake)
add_subdirectory(src)
include(cmake/Install.cmake)

if(SKBUILD OR ASCTWIN_BUILD_BINDINGS)
  add_subdirectory(python/bindings)
endif()

if(ASCTWIN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench EXCLUDE_FROM_ALL)  # Ninja builds it as bench/all.
  add_subdirectory(tools)
endif()
