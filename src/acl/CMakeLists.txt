target_sources(asctwin PRIVATE
  bounded_strings.cc
  device.cc
  float16.cc
  launch.cc
  memory.cc
  module.cc
  status.cc
  stream.cc)
