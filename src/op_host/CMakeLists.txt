target_sources(asctwin PRIVATE log.cc matmul_search.cc matmul_tiling.cc op_def.cc platform.cc scratch_figures.cc
  template_key.cc tiling_data.cc tuning_bank.cc types.cc)

# Python finds it beside the library.
add_executable(asctwin-tiling runner/describe.cc runner/main.cc runner/request.cc)
target_include_directories(asctwin-tiling PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(asctwin-tiling PRIVATE asctwin nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_options(asctwin-tiling PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(asctwin-tiling PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:asctwin> INSTALL_RPATH $ORIGIN)
install(TARGETS asctwin-tiling DESTINATION ${CMAKE_INSTALL_LIBDIR})
