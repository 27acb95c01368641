# What a kernel-launch project includes from the toolkit's ascendc_kernel_cmake folder.
include("${CMAKE_CURRENT_LIST_DIR}/ASCConfig.cmake")

# Such projects link this for the host's headers, which every target here has already.
if(NOT TARGET host_intf_pub)
  add_library(host_intf_pub INTERFACE)
endif()

# Their host code includes the tiling headers, which need C++20, under an explicit -std=c++17.
string(REPLACE "<FLAGS> -o" "<FLAGS> -std=gnu++20 -o" CMAKE_CXX_COMPILE_OBJECT "${CMAKE_CXX_COMPILE_OBJECT}")
