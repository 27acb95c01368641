target_sources(asctwin PRIVATE counter.cc)
