# find_package(ASC), the toolkit's package name: it makes ASC a language that project() can enable.
include("${CMAKE_CURRENT_LIST_DIR}/../asctwin/InstalledDriver.cmake")
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
