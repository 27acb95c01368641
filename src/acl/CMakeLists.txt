target_sources(asctwin PRIVATE
  device.cc
  float16.cc
  launch.cc
  memory.cc
  module.cc
  status.cc
  stream.cc)
