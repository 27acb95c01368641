// What torch_npu says of a tensor. Every tensor here has the format ND.
#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

namespace torch_npu::utils {

inline c10::DeviceType get_npu_device_type() { return c10::DeviceType::PrivateUse1; }
inline bool is_npu(c10::Device device) { return device.type() == get_npu_device_type(); }
inline bool is_npu(const at::TensorOptions& options) { return is_npu(options.device()); }
inline bool is_npu(const at::Tensor& tensor) { return tensor.defined() && is_npu(tensor.device()); }

}  // namespace torch_npu::utils

namespace at_npu::key {
inline constexpr c10::DeviceType NativeDeviceType = c10::DeviceType::PrivateUse1;
}  // namespace at_npu::key

namespace at_npu::native {

int64_t get_npu_format(const at::Tensor& tensor);
inline std::vector<int64_t> get_npu_storage_sizes(const at::Tensor& tensor) {
  return tensor.sizes().vec();
}
// A tensor over GM that it does not own. No strides means row-major.
at::Tensor from_blob(void* data, c10::IntArrayRef sizes, c10::IntArrayRef strides,
                     const at::TensorOptions& options = {});
inline at::Tensor from_blob(void* data, c10::IntArrayRef sizes,
                            const at::TensorOptions& options = {}) {
  return at_npu::native::from_blob(data, sizes, c10::IntArrayRef(), options);
}
// Throws for any format but ND.
at::Tensor empty_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options,
                             int64_t format, bool keeps_format = false);

}  // namespace at_npu::native
