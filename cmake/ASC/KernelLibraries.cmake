# ascendc_library and its companions: kernels that a host program launches by ACLRT_LAUNCH_KERNEL.
cmake_policy(VERSION 3.25)

# ascendc_library(<target> [STATIC|SHARED] <source>...)
function(ascendc_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STATIC;SHARED" "" "")
  set(type STATIC)
  if(arg_SHARED)
    set(type SHARED)
  endif()
  set(headers "${CMAKE_BINARY_DIR}/include/${target}")
  file(MAKE_DIRECTORY "${headers}")
  asctwin_chip_options(options)
  separate_arguments(users_options UNIX_COMMAND "${CMAKE_ASC_FLAGS}")
  list(APPEND options --kernel-library ${users_options})
  asctwin_driver_command(writer)
  list(TRANSFORM writer APPEND .launch_stubs AT -1)
  set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")

  add_library(${target} ${type})
  list(REMOVE_DUPLICATES arg_UNPARSED_ARGUMENTS)
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source STEM stem)
    string(MD5 digest "${source}")
    string(SUBSTRING ${digest} 0 8 digest)
    # The checker leaves a file of this name out of its reports.
    set(with_stubs "${CMAKE_CURRENT_BINARY_DIR}/${target}_stubs/${stem}-${digest}/asctwin_entry.cc")
    add_custom_command(OUTPUT "${with_stubs}"
      COMMAND ${writer} "${headers}" "${with_stubs}" ${options}
        "-I$<JOIN:${folders},;-I>" "$<$<BOOL:${macros}>:-D$<JOIN:${macros},;-D>>"
        "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},ASCTWIN_OPTIONS>>"
        -x asc "${source}"
      DEPENDS "${source}" DEPFILE "${with_stubs}.d"
      COMMENT "Writing the launch stubs of ${stem}" COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${with_stubs}")
  endforeach()

  if(NOT TARGET asctwin::asctwin)
    include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../asctwin/asctwinTargets.cmake")
  endif()
  asctwin_compile_kernels(${target} ${options})
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${headers}>")
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib" ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
  install(TARGETS ${target} DESTINATION lib)
  install(DIRECTORY "${headers}" DESTINATION include)
endfunction()

function(ascendc_fatbin_library target)
  message(FATAL_ERROR "ascendc_fatbin_library(${target}): asctwin cannot load a kernel from a "
    "binary file. Use ascendc_library and ACLRT_LAUNCH_KERNEL")
endfunction()

# The toolkit's commands may leave the scope out.
macro(asctwin_scoped result)
  set(${result} ${ARGN})
  if(NOT "${${result}}" MATCHES "^(PRIVATE|PUBLIC|INTERFACE)(;|$)")
    list(PREPEND ${result} PRIVATE)
  endif()
endmacro()

function(ascendc_compile_definitions target)
  asctwin_scoped(words ${ARGN})
  target_compile_definitions(${target} ${words})
endfunction()

function(ascendc_include_directories target)
  asctwin_scoped(words ${ARGN})
  target_include_directories(${target} ${words})
endfunction()

function(ascendc_compile_options target)
  list(REMOVE_ITEM ARGN PRIVATE)
  list(TRANSFORM ARGN REPLACE "^SHELL:" "")
  # One word may hold several options, and CMake must not drop a repeated one such as -mllvm.
  list(JOIN ARGN " " line)
  target_compile_options(${target} PRIVATE "SHELL:${line}")
  separate_arguments(words UNIX_COMMAND "${line}")
  set_property(TARGET ${target} APPEND PROPERTY ASCTWIN_OPTIONS ${words})
endfunction()
