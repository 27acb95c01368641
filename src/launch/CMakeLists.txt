target_sources(asctwin PRIVATE module.cc run.cc)
