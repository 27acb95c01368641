target_sources(asctwin PRIVATE copies.cc debug.cc layout_copies.cc)
target_sources(asctwin PRIVATE tensor_dequantize.cc tensor_engine.cc tensor_rearrange.cc
  tensor_reduce.cc tensor_walk.cc)
target_sources(asctwin PRIVATE float_math.cc formats.cc)
target_sources(asctwin PRIVATE normalization.cc philox.cc rescaling.cc row_sums.cc softmax.cc sorting.cc)
