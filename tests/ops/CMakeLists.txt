add_library(random_call OBJECT random_call.cc)
target_include_directories(random_call PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(random_call PRIVATE asctwin GTest::gtest)

asctwin_add_test(invariance_test invariance_test.cc $<TARGET_OBJECTS:random_call>)
asctwin_add_test(huge_tensor_test SLOW huge_tensor_test.cc)
