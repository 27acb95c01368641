target_sources(asctwin PRIVATE
  accepted_types.cc
  ascend910b_costs.cc
  ascend910b_high_level.cc
  ascend910b_types.cc
  ascend950_costs.cc
  ascend950_high_level.cc
  ascend950_types.cc
  cube_rules.cc
  describe.cc
  names.cc)
