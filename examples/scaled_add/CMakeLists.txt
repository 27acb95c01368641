# The operator as a package with an aclnn entry.
cmake_minimum_required(VERSION 3.16)
project(scaled_add LANGUAGES CXX)
find_package(ASC REQUIRED)

set(ASCEND_COMPUTE_UNIT ascend950 ascend910b)
npu_op_package(${vendor_name} TYPE RUN)

set(host_sources op_host/scaled_add_def.cpp op_host/scaled_add_tiling.cpp)
npu_op_code_gen(SRC ${host_sources} PACKAGE ${vendor_name} OUT_DIR ${ASCEND_AUTOGEN_PATH})
npu_op_library(cust_opapi ACLNN ${ASCEND_AUTOGEN_PATH}/aclnn_scaled_add.cpp)
npu_op_library(cust_optiling TILING ${host_sources})
npu_op_kernel_library(ascendc_kernels
  SRC_BASE ${CMAKE_CURRENT_SOURCE_DIR}/op_kernel TILING_LIBRARY cust_optiling)
npu_op_package_add(${vendor_name} LIBRARY cust_opapi cust_optiling ascendc_kernels)
