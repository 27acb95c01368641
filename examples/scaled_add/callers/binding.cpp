// ScaledAdd as the PyTorch operator torch.ops.example.scaled_add, for tensors on the NPU.
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <torch/library.h>

#include <memory>

#include "aclnn_scaled_add.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"
#include "torch_npu/csrc/framework/OpCommand.h"

namespace {

std::shared_ptr<aclTensor> Describe(const at::Tensor& tensor) {
  const aclDataType type = tensor.scalar_type() == at::kHalf ? ACL_FLOAT16 : ACL_FLOAT;
  TORCH_CHECK(type == ACL_FLOAT16 || tensor.scalar_type() == at::kFloat,
              "expected float32 or float16");
  const int64_t* shape = tensor.sizes().data();
  return {aclCreateTensor(shape, tensor.dim(), type, tensor.strides().data(), 0, ACL_FORMAT_ND,
                          shape, tensor.dim(), tensor.data_ptr()),
          aclDestroyTensor};
}

at::Tensor ScaledAdd(const at::Tensor& x, const at::Tensor& offset, double alpha) {
  const at::Tensor dense_x = x.contiguous(), dense_offset = offset.contiguous();
  at::Tensor y = at::empty(x.sizes(), x.options());
  const std::shared_ptr<aclTensor> tensors[] = {Describe(dense_x), Describe(dense_offset),
                                                Describe(y)};
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  const aclnnStatus status = aclnnScaledAddGetWorkspaceSize(
      tensors[0].get(), tensors[1].get(), alpha, tensors[2].get(), &workspace_size, &executor);
  TORCH_CHECK(status == 0, aclGetRecentErrMsg());
  aclrtStream stream = c10_npu::getCurrentNPUStream().stream(false);
  at_npu::native::OpCommand::RunOpApi(
      "aclnnScaledAdd", [tensors, workspace_size, executor, stream] {
        return aclnnScaledAdd(nullptr, workspace_size, executor, stream);
      });
  return y;
}

}  // namespace

TORCH_LIBRARY(example, library) {
  library.def("scaled_add(Tensor x, Tensor offset, float alpha) -> Tensor");
}

TORCH_LIBRARY_IMPL(example, PrivateUse1, library) { library.impl("scaled_add", ScaledAdd); }
