target_sources(asctwin PRIVATE
  bounded_strings.cc
  capture.cc
  device.cc
  findings.cc
  float16.cc
  memory.cc
  profiling.cc
  status.cc
  stream.cc
  stream_order.cc
  stream_races.cc
  submit_kernel.cc
  type_codes.cc
  virtual_memory.cc)
