target_sources(asctwin PRIVATE exit_calls.cc module.cc printing.cc refused_calls.cc run.cc)
