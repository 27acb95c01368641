target_sources(asctwin PRIVATE
  exit_calls.cc host_misuse.cc kernel_start.cc module.cc printing.cc refused_calls.cc run.cc)
