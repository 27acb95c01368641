asctwin_add_test(op_host_test host_api_test.cc)
target_include_directories(op_host_test PRIVATE ${PROJECT_SOURCE_DIR}/include/vendor)
