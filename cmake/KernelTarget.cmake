# asctwin_kernel_target(TARGET [CHECKED] [SIMD native|avx512|avx2|baseline])
#
# Compiles a target of this project as kernel code, without the driver: it may use the whole API,
# but not <<<...>>> or __ubuf__ arrays. A kernel has one SIMD target, by default this CPU's.
function(asctwin_kernel_target target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CHECKED" "SIMD" "")
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include/ascendc)
  target_link_libraries(${target} PRIVATE asctwin hwy::hwy)
  target_compile_options(${target} PRIVATE -fno-strict-aliasing)

  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    # Highway drops to SSSE3 without -maes -mpclmul.
    set(simd_ -march=native)
    set(simd_native -march=native)
    set(simd_baseline -mssse3)
    set(simd_avx2 -march=haswell -maes -mpclmul)
    set(simd_avx512 -march=skylake-avx512 -maes -mpclmul)
    target_compile_options(${target} PRIVATE ${simd_${arg_SIMD}})
  else()
    # Highway's NEON functions demand the crypto extension, though kernels use none of it.
    target_compile_options(${target} PRIVATE -march=armv8-a+crypto)
  endif()

  if(NOT arg_CHECKED)
    return()
  endif()
  target_compile_definitions(${target} PRIVATE ASCTWIN_CHECKED=1)
  # Reports go by return address, so each call must keep its own.
  target_compile_options(${target} PRIVATE -g1 -fno-optimize-sibling-calls
    "$<$<CXX_COMPILER_ID:GNU>:-fno-crossjumping;-fno-tree-tail-merge;-fno-ipa-icf>"
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-mllvm -enable-tail-merge=false>"
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-mllvm -simplifycfg-sink-common=false>"
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-mllvm -simplifycfg-hoist-common=false>")
  # The hooks for raw pointers are in our library, so libtsan is not linked. They exclude ASan.
  if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
    target_compile_options(${target} PRIVATE -fsanitize=thread
      "$<$<CXX_COMPILER_ID:GNU>:-Wno-tsan;--param=tsan-distinguish-volatile=1>"
      "$<$<CXX_COMPILER_ID:Clang>:SHELL:-mllvm -tsan-distinguish-volatile>")
    target_compile_definitions(${target} PRIVATE ASCTWIN_RAW_ACCESS_HOOKS)
    target_link_options(${target} PUBLIC LINKER:--wrap=memcpy,--wrap=memmove,--wrap=memset)
  endif()
endfunction()
