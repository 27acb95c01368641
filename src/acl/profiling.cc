#include "asctwin/acl/profiling.h"

#include <atomic>
#include <cstdio>
#include <string_view>
#include <variant>

#include "acl/handles.h"
#include "acl/status.h"
#include "acl/stream.h"

namespace asctwin::acl {
namespace {

HandleTable<std::monostate> profiler_configs("configuration");
std::atomic<bool> profiler_is_open{false};
thread_local int64_t open_ranges = 0;

aclError OnOpenProfiler(const char* name, const aclprofConfig* config) {
  if (!profiler_is_open) return PrintFailure(ACL_ERROR_PROF_NOT_RUN, name, "needs aclprofInit");
  return Guarded(name, [&] { profiler_configs.Get(const_cast<aclprofConfig*>(config)); });
}

}  // namespace
}  // namespace asctwin::acl

using namespace asctwin;
using namespace asctwin::acl;

aclError aclprofInit(const char* folder, size_t /*length*/) {
  const aclError status = Guarded(__func__, [&] { Required(folder, "the folder"); });
  if (status != ACL_SUCCESS || !profiler_is_open.exchange(true)) return status;
  return PrintFailure(ACL_ERROR_PROF_ALREADY_RUN, __func__, "needs aclprofFinalize first");
}

aclError aclprofFinalize() {
  if (profiler_is_open.exchange(false)) return ACL_SUCCESS;
  return PrintFailure(ACL_ERROR_PROF_NOT_RUN, __func__, "needs aclprofInit");
}

aclprofConfig* aclprofCreateConfig(uint32_t* devices, uint32_t device_count,
                                   aclprofAicoreMetrics /*metrics*/,
                                   const aclprofAicoreEvents* /*events*/, uint64_t /*kinds*/) {
  void* config = nullptr;
  Guarded(__func__, [&] {
    if (device_count != 0) Required(devices, "the list of devices");
    config = profiler_configs.Create();
  });
  return static_cast<aclprofConfig*>(config);
}

aclError aclprofDestroyConfig(const aclprofConfig* config) {
  return Guarded(__func__, [&] { profiler_configs.Destroy(const_cast<aclprofConfig*>(config)); });
}

aclError aclprofSetConfig(aclprofConfigType /*type*/, const char* value, size_t /*length*/) {
  return Guarded(__func__, [&] { Required(value, "the value"); });
}

aclError aclprofStart(const aclprofConfig* config) {
  const aclError status = OnOpenProfiler(__func__, config);
  if (status == ACL_SUCCESS) std::fputs("asctwin: note: aclprofStart collects nothing\n", stderr);
  return status;
}

aclError aclprofStop(const aclprofConfig* config) { return OnOpenProfiler(__func__, config); }

uint64_t aclprofStr2Id(const char* text) {
  return text == nullptr ? UINT64_MAX : std::hash<std::string_view>()(text);
}

aclError aclprofRangePushEx(aclprofEventAttributes* attributes) {
  return Guarded(__func__, [&] {
    Required(attributes, "attr");
    ++open_ranges;
  });
}

aclError aclprofRangePop() {
  return Guarded(__func__, [] {
    if (open_ranges == 0) throw InvalidArgument("this thread has pushed no range");
    --open_ranges;
  });
}

aclError aclprofMarkEx(const char* text, size_t /*length*/, aclrtStream stream) {
  return Guarded(__func__, [&] {
    Required(text, "the text");
    CheckStream(stream);
  });
}
