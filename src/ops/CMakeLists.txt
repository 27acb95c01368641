target_sources(asctwin PRIVATE
  blocks/blocks.cc blocks/host.cc blocks/host_inverse.cc blocks/mx_tiles.cc
  cast/cast.cc
  clip/clip.cc clip/host.cc
  common/library_folder.cc common/scaling.cc common/support.cc common/tile_scaler.cc
  common/validate.cc
  floor/floor.cc floor/host.cc
  gelu_quant/activation.cc gelu_quant/direct_rows.cc gelu_quant/estimate.cc
  gelu_quant/gelu_quant.cc gelu_quant/host.cc gelu_quant/peaks.cc gelu_quant/stages.cc
  mx/mx_quant.cc
  quantize/host.cc quantize/quantize.cc)

# The vendor's C interface to them.
target_sources(asctwin PRIVATE
  aclnn/arguments.cc aclnn/arrays.cc aclnn/clamp.cc aclnn/conversion.cc aclnn/executors.cc
  aclnn/floor.cc aclnn/mx_quant.cc aclnn/phases.cc aclnn/quantizers.cc aclnn/status.cc)

# The same interface to a user's own operators.
target_sources(asctwin PRIVATE
  aclnn/custom/call.cc aclnn/custom/child.cc aclnn/custom/combination.cc aclnn/custom/entry.cc
  aclnn/custom/launch.cc aclnn/custom/package.cc)

# The device engine.
target_sources(asctwin PRIVATE
  blocks/tiling.cc clip/tiling.cc floor/tiling.cc gelu_quant/tiling.cc quantize/tiling.cc
  offload/engine.cc offload/plan.cc offload/prebuilt.cc offload/work_split.cc)
target_link_libraries(asctwin PRIVATE ${CMAKE_DL_LIBS})
include(offload/Kernels.cmake)
# On x86, g++ interleaves independent vectors only when asked.
set_source_files_properties(gelu_quant/activation.cc gelu_quant/estimate.cc
  TARGET_DIRECTORY asctwin PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
