target_sources(asctwin PRIVATE thread_pool.cc)
