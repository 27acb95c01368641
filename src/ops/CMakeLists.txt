target_sources(asctwin PRIVATE
  cast/cast.cc
  clip/clip.cc clip/host.cc
  common/scaling.cc common/support.cc common/validate.cc
  floor/floor.cc floor/host.cc
  gelu_quant/activation.cc gelu_quant/gelu_quant.cc gelu_quant/host.cc gelu_quant/row_scaling.cc
  quantize/host.cc quantize/quantize.cc)
