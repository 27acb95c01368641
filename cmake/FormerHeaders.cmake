# Keeps every include path that a release installed working, by headers that forward to today's.

set(former_headers
  acl/export_kernel=launch/export_kernel
  acl/launch=acl/submit_kernel
  acl/module=launch/module
  acl/operators=ops/aclnn
  acl/prelude=launch/prelude
  acl/ub_variable=launch/ub_variable
  ascendc/allocators=ascendc/memory/allocators
  ascendc/argument_limits=device/argument_limits
  ascendc/atomics=ascendc/memory/atomics
  ascendc/builtins=ascendc/language/builtins
  ascendc/constants=ascendc/language/constants
  ascendc/copies=ascendc/basic_api
  ascendc/copy_params=ascendc/copies/params
  ascendc/core_groups=ascendc/sync/groups
  ascendc/core_sync=ascendc/sync/cores
  ascendc/cube=ascendc/cube/mmad
  ascendc/custom_pool=ascendc/memory/custom_pool
  ascendc/debug=ascendc/system/debug
  ascendc/high_level/kernel_tilings=ascendc/high_level/kernel_structs
  ascendc/high_level/tilings=ascendc/high_level/shared_structs
  ascendc/intrinsics=ascendc/compat/intrinsics
  ascendc/layout_copies=ascendc/copies/layout_changes
  ascendc/layouts=ascendc/language/layouts
  ascendc/number_types=ascendc/language/number_types
  ascendc/pipe_sync=ascendc/sync/pipes
  ascendc/queues=ascendc/memory/queues
  ascendc/reg/old_names=ascendc/compat/reg_names
  ascendc/runtime=ascendc/basic_api
  ascendc/scalars=ascendc/language/scalars
  ascendc/simt=ascendc/simt_api
  ascendc/simt/launch=ascendc/simt/thread_call
  ascendc/system=ascendc/system/registers
  ascendc/template_arguments=ascendc/entry/template_arguments
  ascendc/template_constants=ascendc/entry/template_constants
  ascendc/tensor_lists=ascendc/memory/tensor_lists
  ascendc/tensor_ops/engine=device/vector/engine
  ascendc/tensor_ops/rearrangements=device/vector/rearrangements
  ascendc/tensors=ascendc/memory/tensors
  ascendc/tiling=ascendc/entry/key_and_data
  ascendc/vector=ascendc/vector_api
  ascendc/vector_call=ascendc/language/vector_call
  base/platform=arch/platform
  checks/finding=report/finding
  checks/launch=launch/run
  device/vector_state=device/vector/state
  folder/host_prefix=op_host/prefix
  folder/kernel_prefix=launch/operator_prefix
  folder/outline_prefix=launch/outline_prefix
)
foreach(folders IN ITEMS tiling=op_host ascendc/vector=ascendc/lanes)
  string(REPLACE "=" ";" folders ${folders})
  list(GET folders 0 former)
  list(GET folders 1 current)
  file(GLOB headers include/asctwin/${current}/*.h)
  foreach(header IN LISTS headers)
    cmake_path(GET header STEM name)
    list(APPEND former_headers ${former}/${name}=${current}/${name})
  endforeach()
endforeach()
list(APPEND former_headers ascendc/vector/byte_mask=device/vector/byte_mask)

foreach(pair IN LISTS former_headers)
  string(REPLACE "=" ";" pair ${pair})
  list(GET pair 0 former)
  list(GET pair 1 current)
  file(CONFIGURE OUTPUT former_headers/asctwin/${former}.h
    CONTENT "#include \"asctwin/${current}.h\"\n")
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/former_headers/ TYPE INCLUDE)
install(DIRECTORY include/vendor/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ascendc)
