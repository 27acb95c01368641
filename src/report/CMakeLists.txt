target_sources(asctwin PRIVATE
  call_sites.cc
  debug_info.cc
  folding.cc
  json.cc
  json_values.cc
  profile_json.cc
  resolve.cc
  source_names.cc
  source_text.cc
  suppressions.cc
  symbolizer.cc
  text.cc)

# Static, so that an installed asctwin needs nothing at run time. Debian's GCC has it in a folder
# of its own, which clang searches for libraries but not for headers.
find_library(ASCTWIN_BACKTRACE_LIBRARY libbacktrace.a
  HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} CMAKE_FIND_ROOT_PATH_BOTH)
find_file(ASCTWIN_BACKTRACE_HEADER backtrace.h
  HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} PATH_SUFFIXES include CMAKE_FIND_ROOT_PATH_BOTH)
if(NOT ASCTWIN_BACKTRACE_LIBRARY OR NOT ASCTWIN_BACKTRACE_HEADER)
  message(FATAL_ERROR "asctwin needs libbacktrace. It comes with g++ (Debian, Ubuntu), "
                      "or install libbacktrace (conda-forge).")
endif()
configure_file(${ASCTWIN_BACKTRACE_HEADER} libbacktrace/backtrace.h COPYONLY)
target_include_directories(asctwin SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/libbacktrace)
target_link_libraries(asctwin PRIVATE ${ASCTWIN_BACKTRACE_LIBRARY} ${CMAKE_DL_LIBS})
# debug_info.cc says why it stands between libbacktrace and the loader.
target_link_options(asctwin PRIVATE
  LINKER:--exclude-libs=libbacktrace.a LINKER:--wrap=dl_iterate_phdr)
