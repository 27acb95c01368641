target_sources(asctwin PRIVATE
  copies/data_copy.cc
  copies/layout_changes.cc
  high_level/formats.cc
  high_level/normalization.cc
  high_level/philox.cc
  high_level/rescaling.cc
  high_level/row_sums.cc
  high_level/softmax.cc
  high_level/sorting.cc
  simt/float_math.cc
  sync/cores.cc
  system/debug.cc)
