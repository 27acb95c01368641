# Two callers of the installed package: a program, and with -DWITH_TORCH=ON a PyTorch extension.
cmake_minimum_required(VERSION 3.16)
project(scaled_add_callers LANGUAGES CXX)
option(WITH_TORCH "Build the PyTorch extension" OFF)

set(op_api $ENV{ASCEND_OPP_PATH}/vendors/customize/op_api)
include_directories($ENV{ASCEND_HOME_PATH}/include ${op_api}/include)
link_directories($ENV{ASCEND_HOME_PATH}/lib64 ${op_api}/lib)
link_libraries(cust_opapi nnopbase ascendcl)

add_executable(from_aclnn main.cpp)

if(WITH_TORCH)
  function(ask_python result code)
    execute_process(COMMAND python3 -c "${code}" OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE)
    set(${result} "${answer}" PARENT_SCOPE)
  endfunction()
  ask_python(torch_prefix "import torch; print(torch.utils.cmake_prefix_path)")
  ask_python(torch_npu "import torch_npu; print(torch_npu.__path__[0])")
  find_package(Torch REQUIRED HINTS ${torch_prefix})

  add_library(binding SHARED binding.cpp)
  target_include_directories(binding PRIVATE ${torch_npu}/include)
  target_link_directories(binding PRIVATE ${torch_npu}/lib)
  target_link_libraries(binding PRIVATE ${TORCH_LIBRARIES} torch_npu)
endif()
