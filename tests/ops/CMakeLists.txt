add_library(random_call OBJECT random_call.cc)
target_include_directories(random_call PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(random_call PRIVATE asctwin GTest::gtest)

asctwin_add_test(invariance_test invariance_test.cc shortcuts_test.cc
  $<TARGET_OBJECTS:random_call>)
asctwin_add_test(huge_tensor_test SLOW huge_tensor_test.cc)

add_library(keyed_calls OBJECT keyed_calls.cc)
target_include_directories(keyed_calls PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(keyed_calls PRIVATE asctwin GTest::gtest)

asctwin_add_test(device_engine_test device_engine_test.cc tiling_test.cc
  $<TARGET_OBJECTS:keyed_calls> $<TARGET_OBJECTS:random_call>)
add_dependencies(device_engine_test asctwin_kernels)

add_library(checked_operator_kernels OBJECT)
asctwin_add_operator_kernels(checked_operator_kernels CHECKED)
asctwin_add_test(checked_kernels_test checked_kernels_test.cc
  $<TARGET_OBJECTS:keyed_calls> $<TARGET_OBJECTS:random_call>)
target_link_libraries(checked_kernels_test PRIVATE checked_operator_kernels)

# Packagers and users build the library with a -march of their own.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  foreach(cpu skylake sapphirerapids)
    add_test(NAME library_compiles_for_${cpu}
      COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -march=${cpu} -fsyntax-only
              -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src
              -I${ASCTWIN_HIGHWAY_INCLUDE_DIR} ${PROJECT_SOURCE_DIR}/src/ops/floor/host.cc)
  endforeach()
endif()

enable_language(C)
add_executable(aclnn_test aclnn/main.c aclnn/mx_quant.c aclnn/refusals.c aclnn/results.c)
target_include_directories(aclnn_test PRIVATE ${PROJECT_SOURCE_DIR}/include/vendor)
target_link_libraries(aclnn_test PRIVATE asctwin)
# The C++ compiler links it, so that it gets the library's sanitizers.
set_target_properties(aclnn_test PROPERTIES C_STANDARD 99 LINKER_LANGUAGE CXX)
add_dependencies(aclnn_test asctwin_kernels)
foreach(engine host device)
  add_test(NAME aclnn_test_on_${engine} COMMAND aclnn_test)
  set_tests_properties(aclnn_test_on_${engine} PROPERTIES ENVIRONMENT ASCTWIN_ENGINE=${engine})
endforeach()
