# find_package(ASC), the toolkit's package name: it makes ASC a language that project() can enable.
include("${CMAKE_CURRENT_LIST_DIR}/../asctwin/InstalledDriver.cmake")
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")

# Such a project's plain C++ files expect acl/acl.h too.
include_directories(SYSTEM ${asctwin_INCLUDE_DIRS})
link_libraries("${asctwin_LIBRARY}")

function(ascendc_compile_definitions target)
  target_compile_definitions(${target} ${ARGN})
endfunction()
