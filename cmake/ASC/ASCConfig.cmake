# find_package(ASC), the toolkit's package name: it makes ASC a language that project() can enable,
# and defines the commands of operator projects.
include("${CMAKE_CURRENT_LIST_DIR}/../asctwin/InstalledDriver.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/KernelLibraries.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/OperatorProjects.cmake")
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")

# Such a project's plain C++ files expect acl/acl.h too, and link the toolkit's libraries by name.
include_directories(SYSTEM ${asctwin_INCLUDE_DIRS})
link_libraries("${asctwin_LIBRARY}")
if(EXISTS "$ENV{ASCEND_HOME_PATH}/.asctwin-home")
  link_directories("$ENV{ASCEND_HOME_PATH}/lib64")
  if(NOT ASCEND_CANN_PACKAGE_PATH)
    set(ASCEND_CANN_PACKAGE_PATH "$ENV{ASCEND_HOME_PATH}")
  endif()
endif()
