// Whether the runtime is ready for a call: between aclInit and aclFinalize, with a device set.
#pragma once

#include "asctwin/acl/types.h"
#include "asctwin/base/function_ref.h"

namespace asctwin::acl {

// What a call needs the device for. A release that fails cannot change a result. A launch, and the
// wait for it, may belong to a test that uses GmAlloc and never sets a device.
enum class DeviceNeed { kWork, kRelease, kLaunch };

void CheckDeviceIsSet(const char* name, DeviceNeed need = DeviceNeed::kWork);

// By ASCTWIN_SOC or by the program's build. Otherwise the installed card is only the default.
bool CardWasChosen();

// The vendor's guide starts a program with aclnnInit alone.
void ExcuseMissingInit();

// False in a test that only launches, on memory of its own.
bool UsesRuntime();

// Guarded, for a call that needs a device.
aclError OnDevice(const char* name, FunctionRef<void()> body);
aclError Releasing(const char* name, FunctionRef<void()> body);

}  // namespace asctwin::acl
