target_sources(asctwin PRIVATE
  bounded_strings.cc
  capture.cc
  device.cc
  float16.cc
  memory.cc
  status.cc
  stream.cc
  submit_kernel.cc
  type_codes.cc)
