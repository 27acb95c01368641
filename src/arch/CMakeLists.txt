target_sources(asctwin PRIVATE ascend950_high_level.cc describe.cc)
