// torch_npu's device and stream. There is one of each.
#pragma once

#include <c10/core/Device.h>
#include <c10/core/DeviceGuard.h>

// An extension need not have the toolkit's headers on its path.
#if __has_include("acl/acl.h")
#include "acl/acl.h"
#endif
typedef int aclError;
typedef void* aclrtStream;

// It also gives the calling thread its context.
extern "C" aclrtStream asctwin_torch_stream();

namespace c10_npu {

class NPUStream {
 public:
  // The argument says whether to empty torch_npu's queue of commands first. Ours is always empty.
  aclrtStream stream(bool /*flush*/ = true) const { return asctwin_torch_stream(); }
  operator aclrtStream() const { return stream(); }
  c10::DeviceIndex device_index() const { return 0; }
  c10::Device device() const { return {c10::DeviceType::PrivateUse1, 0}; }
  // Throws with the findings, if a kernel has failed since the last wait.
  void synchronize() const;
};

inline NPUStream getCurrentNPUStream(c10::DeviceIndex device = -1) {
  TORCH_CHECK(device <= 0, "asctwin has only the device npu:0");
  return {};
}
inline NPUStream getDefaultNPUStream(c10::DeviceIndex device = -1) {
  return getCurrentNPUStream(device);
}

inline c10::DeviceIndex device_count() { return 1; }
inline c10::DeviceIndex current_device() { return 0; }
inline aclError GetDevice(int32_t* device) { return *device = 0; }

using NPUGuard = c10::DeviceGuard;
using OptionalNPUGuard = c10::OptionalDeviceGuard;

}  // namespace c10_npu
