# The device engine's Ascend C kernels. `asctwin_kernels` builds one fast module per SIMD target.

# Adds the kernels to a target. The other arguments are asctwin_kernel_target's.
function(asctwin_add_operator_kernels target)
  set(ops ${PROJECT_SOURCE_DIR}/src/ops)
  target_sources(${target} PRIVATE ${ops}/offload/module.cc ${ops}/blocks/kernel.cc
    ${ops}/clip/kernel.cc ${ops}/floor/kernel.cc ${ops}/gelu_quant/kernel.cc ${ops}/quantize/kernel.cc)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)  # The kernels share names.
  asctwin_kernel_target(${target} ${ARGN})
endfunction()

set(targets baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND targets avx2 avx512)
endif()
set(ASCTWIN_KERNEL_TARGETS "${targets}" CACHE STRING "SIMD targets that the device engine can run on")

add_custom_target(asctwin_kernels)
foreach(simd IN LISTS ASCTWIN_KERNEL_TARGETS)
  set(module asctwin_kernels_${simd})
  add_library(${module} MODULE)
  asctwin_add_operator_kernels(${module} SIMD ${simd})
  if(simd STREQUAL "baseline" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    # Few machines run this one, and unrolling its narrow vectors takes long.
    target_compile_options(${module} PRIVATE -O1)
  endif()
  # The library looks for its modules in its own folder.
  set_target_properties(${module} PROPERTIES
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/src)
  install(TARGETS ${module} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
  add_dependencies(asctwin_kernels ${module})
endforeach()
