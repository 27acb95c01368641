asctwin_add_test(tiling_test host_api_test.cc)
target_include_directories(tiling_test PRIVATE ${PROJECT_SOURCE_DIR}/include/ascendc)
