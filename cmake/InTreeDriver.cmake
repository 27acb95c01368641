# Lets asctwin_compile_kernels build against this source tree, with nothing installed.
include(${CMAKE_CURRENT_LIST_DIR}/Kernels.cmake)

get_target_property(highway_dirs hwy::hwy INTERFACE_INCLUDE_DIRECTORIES)
list(GET highway_dirs 0 ASCTWIN_HIGHWAY_INCLUDE_DIR)
set(driver_include_dirs
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/vendor ${ASCTWIN_HIGHWAY_INCLUDE_DIR})
# Naming a folder such as /usr/include again would break the standard library's #include_next.
list(REMOVE_ITEM driver_include_dirs ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
asctwin_locate_driver(
  ${PROJECT_SOURCE_DIR}/python ${PROJECT_BINARY_DIR}/src/libasctwin.so ${driver_include_dirs})
