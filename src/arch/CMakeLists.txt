target_sources(asctwin PRIVATE
  accepted_types.cc
  ascend950_high_level.cc
  ascend950_types.cc
  describe.cc)
