# CMake requires this file. The driver itself reports a missing compiler.
set(CMAKE_ASC_COMPILER_WORKS 1 CACHE INTERNAL "")
