target_sources(asctwin PRIVATE
  hooks.cc
  launch.cc)
