include("${CMAKE_CURRENT_LIST_DIR}/asctwinTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/InstalledDriver.cmake")
