// Devices and contexts. They hold no state that a kernel can see, so the calls only validate.
#include <variant>

#include "acl/handles.h"
#include "acl/status.h"
#include "asctwin/acl/runtime.h"
#include "asctwin/device/launch.h"

using namespace asctwin;
using acl::Guarded;
using acl::Required;

namespace {

acl::HandleTable<std::monostate> contexts("context");
thread_local int32_t current_device = 0;

int32_t CheckedDevice(int32_t device) {
  if (device < 0) throw InvalidArgument(Concat("the device id ", device, " is negative"));
  return device;
}

}  // namespace

aclError aclInit(const char* /*config_path*/) {
  // A bad ASCTWIN_CORES or ASCTWIN_UB_BYTES shows here, before the first launch.
  return Guarded(__func__, [] { device::DefaultPlatform(); });
}

aclError aclFinalize() { return ACL_SUCCESS; }

aclError aclrtSetDevice(int32_t device) {
  return Guarded(__func__, [&] { current_device = CheckedDevice(device); });
}

aclError aclrtResetDevice(int32_t device) {
  return Guarded(__func__, [&] { CheckedDevice(device); });
}

aclError aclrtGetDevice(int32_t* device) {
  return Guarded(__func__, [&] { Required(device, "device") = current_device; });
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  return Guarded(__func__, [&] { Required(count, "count") = 1; });
}

aclError aclrtGetDeviceInfo(uint32_t /*device*/, aclrtDevAttr attribute, int64_t* value) {
  return Guarded(__func__, [&] {
    if (attribute != ACL_DEV_ATTR_VECTOR_CORE_NUM) {
      throw InvalidArgument("the only attribute is ACL_DEV_ATTR_VECTOR_CORE_NUM");
    }
    Required(value, "value") = device::DefaultPlatform().cores;
  });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t device) {
  return Guarded(__func__, [&] {
    current_device = CheckedDevice(device);
    Required(context, "context") = contexts.Create();
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return Guarded(__func__, [&] { contexts.Destroy(context); });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return Guarded(__func__, [&] { contexts.Get(context); });
}
