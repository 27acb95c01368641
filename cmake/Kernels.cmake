cmake_policy(VERSION 3.25)

# Tells asctwin_compile_kernels where the driver, the headers and the library are.
function(asctwin_locate_driver python_path library)
  list(JOIN ARGN ":" include_path)
  set_property(GLOBAL PROPERTY ASCTWIN_DRIVER_ENVIRONMENT
    "PYTHONPATH=${python_path}" "ASCTWIN_LIBRARY=${library}" "ASCTWIN_INCLUDE_PATH=${include_path}")
  set_property(GLOBAL PROPERTY ASCTWIN_INCLUDE_DIRS ${ARGN})
  set_property(GLOBAL PROPERTY ASCTWIN_FLAGS_FILE "${python_path}/asctwin/driver/flags.ini")
endfunction()

# One line of the driver's flags.ini, as an option that CMake neither splits nor de-duplicates.
function(asctwin_read_flags result name)
  get_property(file GLOBAL PROPERTY ASCTWIN_FLAGS_FILE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(STRINGS "${file}" line REGEX "^${name} = ")
  if(NOT line)
    message(FATAL_ERROR "${file} has no flags named '${name}'")
  endif()
  string(REPLACE "${name} = " "SHELL:" flags "${line}")
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# The command that is `asctwin cc`, as a list.
function(asctwin_driver_command result)
  find_package(Python 3.11 REQUIRED QUIET COMPONENTS Interpreter)
  get_property(environment GLOBAL PROPERTY ASCTWIN_DRIVER_ENVIRONMENT)
  set(${result} env ${environment} ${Python_EXECUTABLE} -S -P -m asctwin.driver PARENT_SCOPE)
endfunction()

# The driver's options for the chip that the toolkit's variables choose. Of a list, the first counts.
function(asctwin_chip_options result)
  set(options "")
  foreach(variable ASCEND_COMPUTE_UNIT SOC_VERSION CMAKE_ASC_ARCHITECTURES)
    if(${variable})
      list(GET ${variable} 0 chip)
      list(APPEND options "--npu-soc=${chip}")
    endif()
  endforeach()
  set(${result} ${options} PARENT_SCOPE)
endfunction()

# A response file with which clangd can read a kernel. The driver skips it by its name.
function(asctwin_editor_option result)
  get_property(flags GLOBAL PROPERTY ASCTWIN_INCLUDE_DIRS)
  list(TRANSFORM flags REPLACE "(.+)" "-isystem \"\\1\"")
  set(simd simd.avx2)
  if(CMAKE_HOST_SYSTEM_PROCESSOR STREQUAL "aarch64")
    set(simd simd.neon)
  endif()
  foreach(name editor highway ${simd})
    asctwin_read_flags(line ${name})
    string(REPLACE "SHELL:" "" line "${line}")
    list(APPEND flags "${line}")
  endforeach()
  list(JOIN flags "\n" flags)
  set(file "${CMAKE_BINARY_DIR}/CMakeFiles/asctwin-editor.rsp")
  file(WRITE "${file}" "${flags}\n")
  set(${result} "@${file}" PARENT_SCOPE)
endfunction()

# asctwin_compile_kernels(<target> [<option of `asctwin cc`>...])
#
# Compiles the target's C++ and .asc sources as Ascend C, and links it to asctwin. Call it after
# the sources are added.
function(asctwin_compile_kernels target)
  get_target_property(kernels ${target} SOURCES)
  list(FILTER kernels INCLUDE REGEX "\\.asc$")
  set_source_files_properties(${kernels} TARGET_DIRECTORY ${target} PROPERTIES
    LANGUAGE CXX SKIP_UNITY_BUILD_INCLUSION ON)
  asctwin_driver_command(driver)
  asctwin_chip_options(chip)
  # CMake puts the compiler's path after the launcher.
  set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER ${driver} ${chip} ${ARGN} --compiler)
  # asctwin's own clang-tidy reads the sources as plain C++.
  if(NOT PROJECT_NAME STREQUAL "asctwin")
    asctwin_editor_option(editor)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${editor}>")
  endif()
  # Not target_link_libraries, whose keyword and plain forms cannot mix on one target.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES asctwin::asctwin)
  asctwin_read_flags(link_flags link)
  target_link_options(${target} PUBLIC ${link_flags})
  if(NOT "--fast" IN_LIST ARGN)
    asctwin_read_flags(link_flags hooks.link)
    target_link_options(${target} PUBLIC ${link_flags})
  endif()
endfunction()
