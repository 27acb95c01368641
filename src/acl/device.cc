// Devices and contexts. They hold no state that a kernel can see, so the calls only check.
#include "acl/device.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <nlohmann/json.hpp>
#include <utility>
#include <variant>

#include "acl/findings.h"
#include "acl/handles.h"
#include "acl/status.h"
#include "acl/stream_races.h"
#include "asctwin/acl/runtime.h"
#include "asctwin/device/global_memory.h"
#include "asctwin/device/launch.h"

namespace asctwin::acl {
namespace {

constexpr int32_t kDeviceCount = 1;

enum class Phase { kBeforeInit, kInitialized, kFinalized };

struct Lifecycle {
  std::mutex mutex;
  Phase phase = Phase::kBeforeInit;
  int64_t device_users = 0;  // Calls of aclrtSetDevice that no reset has matched, and contexts.
  bool had_device = false;
  bool has_default_device = false;
  // Every later call would repeat the finding.
  bool told_of_init = false;
  bool told_of_device = false;
} lifecycle;

HandleTable<std::monostate> contexts("context");
void* const default_context = contexts.Create();
thread_local aclrtContext current_context = nullptr;
thread_local int32_t current_device = 0;
thread_local bool thread_has_device = false;

// Before a program's own files, which install the card that they were built for.
const bool card_is_from_environment = [] {
  const char* name = std::getenv("ASCTWIN_SOC");
  if (name == nullptr || *name == '\0') return false;
  const std::optional<arch::Card> card = arch::CardNamed(name);
  if (card) {
    device::InstallCard(*card);
  } else {
    std::fprintf(stderr, "asctwin: warning: ASCTWIN_SOC is '%s', which is not modelled\n", name);
  }
  return card.has_value();
}();

void Misuse(Severity severity, const char* name, const char* what) {
  Complain(severity, Fault::kHostMisuse, Concat(name, " ", what));
}

// The vendor's own examples often leave aclInit out, so that is only a warning.
void CheckInitialized(const char* name) {
  if (lifecycle.phase == Phase::kInitialized || std::exchange(lifecycle.told_of_init, true)) return;
  Misuse(Severity::kWarning, name,
         lifecycle.phase == Phase::kBeforeInit
             ? "is called before aclInit, which must come first"
             : "is called after aclFinalize, with no new aclInit");
}

int32_t CheckedDevice(const char* name, int64_t device, Severity severity = Severity::kError) {
  if (device < 0) throw InvalidArgument(Concat("the device id ", device, " is negative"));
  if (device >= kDeviceCount) {
    Complain(severity, Fault::kHostMisuse,
             Concat(name, " is given device ", device, ", but aclrtGetDeviceCount gives ",
                    kDeviceCount));
  }
  return static_cast<int32_t>(device);
}

void TakeDevice(const char* name, int32_t device) {
  current_device = CheckedDevice(name, device);
  thread_has_device = true;
  const std::lock_guard lock(lifecycle.mutex);
  CheckInitialized(name);
  ++lifecycle.device_users;
  lifecycle.had_device = true;
  lifecycle.told_of_device = false;
}

void ReleaseDevice(int64_t users = 1) {
  const std::lock_guard lock(lifecycle.mutex);
  lifecycle.device_users -= std::min(users, lifecycle.device_users);
  if (lifecycle.device_users != 0) return;
  current_context = nullptr;
  LockedOrder()->FinishAll();
}

int64_t Figure(aclrtDevAttr attribute) {
  const arch::Card card = device::InstalledCard();
  const int64_t vector_cores = device::DefaultPlatform(card).cores;
  switch (attribute) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM:
      return card.part().CubeCoresBeside(vector_cores);
    case ACL_DEV_ATTR_VECTOR_CORE_NUM:
      return vector_cores;
    case ACL_DEV_ATTR_L2_CACHE_SIZE:
      return card.generation->l2_bytes;
    case ACL_DEV_ATTR_NPU_ARCH:
      return card.generation->names.npu_arch;
  }
  throw InvalidArgument(
      "the only attributes are the numbers of AI, cube and vector cores, L2's size and the "
      "architecture");
}

aclError Query(const char* name, uint32_t device, aclrtDevAttr attribute, int64_t* value) {
  return Guarded(name, [&] {
    const int64_t figure = Figure(attribute);
    if (std::cmp_not_equal(device, current_device)) CheckedDevice(name, device);
    Required(value, "value") = figure;
  });
}

bool NamesDefaultDevice(const char* config_path) {
  std::error_code ignored;
  if (config_path == nullptr || !std::filesystem::is_regular_file(config_path, ignored))
    return false;
  return nlohmann::json::parse(std::ifstream(config_path), nullptr, /*allow_exceptions=*/false)
      .contains("defaultDevice");
}

}  // namespace

void CheckDeviceIsSet(const char* name, DeviceNeed need) {
  if (!ChecksHost()) return;
  const std::lock_guard lock(lifecycle.mutex);
  if (lifecycle.has_default_device || (need == DeviceNeed::kLaunch && !lifecycle.had_device))
    return;
  if (lifecycle.device_users > 0) {
    // The runtime's docs differ on whether such a thread gets the default context.
    if (std::exchange(thread_has_device, true)) return;
    return Misuse(Severity::kWarning, name,
                  "is called on a thread that has no context; call aclrtSetDevice or "
                  "aclrtSetCurrentContext on it first");
  }
  const bool is_release = need == DeviceNeed::kRelease;
  if (lifecycle.told_of_device) return;
  lifecycle.told_of_device = !is_release;
  Misuse(is_release ? Severity::kWarning : Severity::kError, name,
         lifecycle.phase == Phase::kFinalized ? "is called after aclFinalize"
         : lifecycle.had_device               ? "is called after the device was reset"
                                              : "is called before aclrtSetDevice");
}

bool CardWasChosen() {
  return card_is_from_environment || &device::InstalledCard().part() != &arch::Card().part();
}

void ExcuseMissingInit() {
  const std::lock_guard lock(lifecycle.mutex);
  lifecycle.told_of_init = true;
}

bool UsesRuntime() {
  const std::lock_guard lock(lifecycle.mutex);
  return lifecycle.had_device || lifecycle.has_default_device || lifecycle.told_of_device;
}

aclError OnDevice(const char* name, FunctionRef<void()> body) {
  return Guarded(name, [&] {
    CheckDeviceIsSet(name);
    body();
  });
}

aclError Releasing(const char* name, FunctionRef<void()> body) {
  return Guarded(name, [&] {
    CheckDeviceIsSet(name, DeviceNeed::kRelease);
    body();
  });
}

}  // namespace asctwin::acl

using namespace asctwin;
using namespace asctwin::acl;

aclError aclInit(const char* config_path) {
  return Guarded(__func__, [&] {
    // A bad ASCTWIN_CORES or ASCTWIN_UB_BYTES shows here, before the first launch.
    device::DefaultPlatform();
    const std::lock_guard lock(lifecycle.mutex);
    if (std::exchange(lifecycle.phase, Phase::kInitialized) == Phase::kInitialized) {
      return Misuse(Severity::kWarning, "aclInit",
                    "is called again before aclFinalize; the card returns 100002");
    }
    lifecycle.has_default_device = NamesDefaultDevice(config_path);
    lifecycle.told_of_init = false;
  });
}

aclError aclFinalize() {
  const std::lock_guard lock(lifecycle.mutex);
  if (lifecycle.phase == Phase::kInitialized) {
    lifecycle.phase = Phase::kFinalized;
    lifecycle.device_users = 0;
    lifecycle.has_default_device = false;
  }
  LockedOrder()->FinishAll();
  return ACL_SUCCESS;
}

aclError aclrtSetDevice(int32_t device) {
  return Guarded(__func__, [&] {
    TakeDevice("aclrtSetDevice", device);
    current_context = default_context;
  });
}

aclError aclrtResetDevice(int32_t device) {
  return Guarded(__func__, [&] {
    if (device != current_device) CheckedDevice("aclrtResetDevice", device, Severity::kWarning);
    ReleaseDevice();
  });
}

aclError aclrtResetDeviceForce(int32_t device) {
  return Guarded(__func__, [&] {
    CheckedDevice("aclrtResetDeviceForce", device, Severity::kWarning);
    ReleaseDevice(INT64_MAX);
  });
}

aclError aclrtGetDevice(int32_t* device) {
  return OnDevice(__func__, [&] { Required(device, "device") = current_device; });
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  return Guarded(__func__, [&] { Required(count, "count") = kDeviceCount; });
}

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t* value) {
  return Query(__func__, device, attribute, value);
}

aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo figure, int64_t* value) {
  constexpr aclrtDevAttr kAttributes[] = {ACL_DEV_ATTR_AICORE_CORE_NUM,
                                          ACL_DEV_ATTR_VECTOR_CORE_NUM, ACL_DEV_ATTR_L2_CACHE_SIZE};
  const bool is_known = static_cast<size_t>(figure) < std::size(kAttributes);
  return Query(__func__, device, is_known ? kAttributes[figure] : aclrtDevAttr(), value);
}

aclError aclrtGetResInCurrentThread(aclrtDevResLimitType kind, uint32_t* cores) {
  return Guarded(__func__, [&] {
    Required(cores, "value") =
        Figure(kind == ACL_RT_DEV_RES_CUBE_CORE ? ACL_DEV_ATTR_CUBE_CORE_NUM
                                                : ACL_DEV_ATTR_VECTOR_CORE_NUM);
  });
}

aclError aclrtGetRunMode(aclrtRunMode* mode) {
  return Guarded(__func__, [&] { Required(mode, "mode") = ACL_HOST; });
}

aclError aclrtGetHardwareSyncAddr(void** address) {
  return OnDevice(__func__, [&] {
    static void* const flags = device::AllocateGm(kUbBlockBytes);
    Required(address, "the pointer to fill") = flags;
  });
}

const char* aclrtGetSocName() { return device::InstalledCard().part().soc; }

aclError aclrtCreateContext(aclrtContext* context, int32_t device) {
  return Guarded(__func__, [&] {
    aclrtContext& result = Required(context, "context");
    TakeDevice("aclrtCreateContext", device);
    result = current_context = contexts.Create();
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return Guarded(__func__, [&] {
    if (context == default_context) throw InvalidArgument("the default context is the device's");
    contexts.Destroy(context);
    if (context == current_context) current_context = nullptr;
    ReleaseDevice();
    LockedOrder()->FinishAll();
  });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return Guarded(__func__, [&] {
    contexts.Get(context);
    current_context = context;
    thread_has_device = true;
  });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  const aclError status =
      Guarded(__func__, [&] { Required(context, "context") = current_context; });
  if (status != ACL_SUCCESS || current_context != nullptr) return status;
  // Programs ask in order to find out.
  return RecordFailure(ACL_ERROR_RT_CONTEXT_NULL, "aclrtGetCurrentContext: the thread has none");
}
