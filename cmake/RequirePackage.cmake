# find_package that names the system package to install when it fails.
macro(asctwin_require_package name)
  cmake_parse_arguments(_required "" "DEBIAN;CONDA" "" ${ARGN})
  find_package(${name} ${_required_UNPARSED_ARGUMENTS} QUIET)
  if(NOT ${name}_FOUND)
    message(FATAL_ERROR "asctwin needs ${name}. Install ${_required_DEBIAN} (Debian, Ubuntu) "
                        "or ${_required_CONDA} (conda-forge).")
  endif()
endmacro()
