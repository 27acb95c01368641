target_sources(asctwin PRIVATE
  aclnn/arguments.cc aclnn/clamp.cc aclnn/conversion.cc aclnn/floor.cc aclnn/phases.cc
  aclnn/quantizers.cc
  bounded_strings.cc
  capture.cc
  device.cc
  float16.cc
  launch.cc
  memory.cc
  module.cc
  status.cc
  stream.cc)
