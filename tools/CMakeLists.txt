add_executable(sweep_f32 sweep_f32.cc)
target_include_directories(sweep_f32 PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sweep_f32 PRIVATE asctwin)
