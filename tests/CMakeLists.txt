asctwin_require_package(GTest DEBIAN libgtest-dev CONDA gtest)

# One test program. It may include the library's private headers and tests/support.
function(asctwin_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SLOW" "" "")
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE asctwin GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name})
  if(arg_SLOW)
    set_tests_properties(${name} PROPERTIES LABELS slow)
  endif()
endfunction()

add_subdirectory(base)
add_subdirectory(vector)
add_subdirectory(device)
add_subdirectory(acl)
