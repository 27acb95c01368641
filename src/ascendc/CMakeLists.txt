target_sources(asctwin PRIVATE
  copies/data_copy.cc
  copies/layout_changes.cc
  high_level/call.cc
  high_level/formats.cc
  high_level/global_fill.cc
  high_level/normalization.cc
  high_level/operand_rules.cc
  high_level/philox.cc
  high_level/rescaling.cc
  high_level/row_sums.cc
  high_level/softmax.cc
  high_level/sorting.cc
  high_level/steps.cc
  high_level/working_memory.cc
  simt/float_math.cc
  sync/cores.cc
  system/debug.cc)
