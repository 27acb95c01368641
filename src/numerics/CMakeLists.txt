target_sources(asctwin PRIVATE names.cc simd_target.cc tile_converter.cc)
target_sources(asctwin PRIVATE elementary.cc estimates.cc)
