target_sources(asctwin PRIVATE copies.cc debug.cc)
