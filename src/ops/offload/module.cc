// Hands a launch's arguments to its kernel.
#include "asctwin/numerics/type_codes.h"
#include "ops/offload/kernels.h"
#include "ops/offload/prebuilt.h"

namespace asctwin {

void asctwin_run_block(const KernelLaunch& launch) {
  const auto& [kind, plan, in, out, workspace] = launch;
  auto* tiling = const_cast<uint8_t*>(plan.tiling.data());
  switch (kind) {
    case KernelKind::kFloor:
      return kernels::FloorKernel(in[0].data, out[0].data, tiling);
    case KernelKind::kClipByValue:
    case KernelKind::kClamp:
      return kernels::ClipKernel(in[0].data, in[1].data, in[2].data, out[0].data, tiling,
                                 TypeCode(in[0].dtype), kind == KernelKind::kClipByValue);
    case KernelKind::kQuantize:
    case KernelKind::kAscendQuant:
      return kernels::QuantizeKernel(in[0].data, in[1].data, in[2].data, out[0].data, tiling,
                                     {TypeCode(in[0].dtype), TypeCode(in[1].dtype),
                                      TypeCode(in[2].dtype), TypeCode(out[0].dtype)},
                                     kind == KernelKind::kQuantize);
    case KernelKind::kGeluQuant:
      return kernels::GeluQuantKernel(in[0].data, in[1].data, in[2].data, out[0].data, out[1].data,
                                      workspace, tiling);
    case KernelKind::kBlockQuant:
      return kernels::BlockQuantKernel(in[0].data, out[0].data, out[1].data, tiling);
    case KernelKind::kMxDequantize:
      return kernels::MxDequantizeKernel(in[0].data, in[1].data, out[0].data, tiling);
  }
}

}  // namespace asctwin
