# One shared library for the baseline CPU. Each layer adds its own sources.
add_library(asctwin SHARED)
add_library(asctwin::asctwin ALIAS asctwin)
target_include_directories(asctwin
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_features(asctwin PUBLIC cxx_std_20)
# A fused multiply-add changes bits, so only the ones that the source spells out may exist.
target_compile_options(asctwin PUBLIC -ffp-contract=off PRIVATE -fno-semantic-interposition)
target_link_libraries(asctwin PRIVATE Threads::Threads nlohmann_json::nlohmann_json)
# Highway's assertions, which only unoptimized and sanitized builds have, are in its library.
target_link_libraries(asctwin PRIVATE $<$<NOT:$<CONFIG:Release>>:hwy::hwy>)
# Only Highway's headers are used, so nothing of it has to be there at run time.
target_include_directories(asctwin SYSTEM PRIVATE ${ASCTWIN_HIGHWAY_INCLUDE_DIR})

add_subdirectory(base)
add_subdirectory(numerics)
add_subdirectory(tensor)
add_subdirectory(arch)
add_subdirectory(device)
add_subdirectory(checks)
add_subdirectory(profile)
add_subdirectory(report)
add_subdirectory(ascendc)
add_subdirectory(launch)
add_subdirectory(acl)
add_subdirectory(op_host)
add_subdirectory(ops)

# A unity build joins each layer's files, except those that include themselves per SIMD target.
set_target_properties(asctwin PROPERTIES UNITY_BUILD_MODE GROUP)
get_target_property(sources asctwin SOURCES)
foreach(source IN LISTS sources)
  file(STRINGS ${source} includes_itself REGEX "foreach_target")
  file(RELATIVE_PATH relative ${CMAKE_CURRENT_SOURCE_DIR} ${source})
  string(REGEX MATCH "^(ops/aclnn|device/vector|device/cube|ascendc/cube|ascendc/matmul|[a-z_]+)" layer ${relative})
  string(MAKE_C_IDENTIFIER ${layer} layer)
  if(NOT includes_itself)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${layer})
  endif()
endforeach()

# No kernel's or operator's loop runs in these, and -O3 would only slow the build down.
foreach(layer arch report op_host ops_aclnn)
  set_source_files_properties(
    ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/asctwin.dir/Unity/unity_${layer}_cxx.cxx
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
endforeach()
