target_sources(asctwin PRIVATE describe.cc)
