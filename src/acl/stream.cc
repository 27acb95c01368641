#include "acl/stream.h"

#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <variant>

#include "acl/capture.h"
#include "acl/handles.h"
#include "acl/status.h"
#include "asctwin/acl/runtime.h"

namespace asctwin::acl {
namespace {

using Clock = std::chrono::steady_clock;

HandleTable<std::monostate> streams("stream");
HandleTable<std::optional<Clock::time_point>> events("event");  // When each was last recorded.

std::mutex failures_mutex;
std::map<aclrtStream, std::string> unreported_failures;

// Of one stream, or of all.
aclError TakeFailures(std::optional<aclrtStream> stream) {
  const std::lock_guard lock(failures_mutex);
  std::string messages;
  const size_t taken = std::erase_if(unreported_failures, [&](const auto& failure) {
    if (stream && failure.first != *stream) return false;
    messages += failure.second;
    return true;
  });
  return taken == 0 ? ACL_SUCCESS : RecordFailure(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, messages);
}

void CheckNotCapturing(aclrtStream stream) {
  if (IsCapturing(stream)) throw InvalidArgument("the stream is capturing");
}

Clock::time_point RecordedTime(aclrtEvent event) {
  const auto time = events.Get(event);
  if (!time) throw InvalidArgument("the event has not been recorded");
  return *time;
}

}  // namespace

void CheckStream(aclrtStream stream) {
  if (stream != nullptr) streams.Get(stream);
}

void FailStream(aclrtStream stream, const std::string& message) {
  RecordFailure(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, message);
  const std::lock_guard lock(failures_mutex);
  unreported_failures.emplace(stream, message);
}

}  // namespace asctwin::acl

using namespace asctwin::acl;

aclError aclrtCreateStream(aclrtStream* stream) {
  return Guarded(__func__, [&] { Required(stream, "stream") = streams.Create(); });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return Guarded(__func__, [&] {
    CheckNotCapturing(stream);
    streams.Destroy(stream);
  });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  const aclError status = Guarded(__func__, [&] {
    CheckStream(stream);
    CheckNotCapturing(stream);
  });
  return status == ACL_SUCCESS ? TakeFailures(stream) : status;
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t /*milliseconds*/) {
  return aclrtSynchronizeStream(stream);
}

aclError aclrtSynchronizeDevice() { return TakeFailures(std::nullopt); }

aclError aclrtCreateEvent(aclrtEvent* event) {
  return Guarded(__func__, [&] { Required(event, "event") = events.Create(); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t /*flags*/) {
  return aclrtCreateEvent(event);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return Guarded(__func__, [&] { events.Destroy(event); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return Guarded(__func__, [&] {
    events.Get(event);
    Submit(stream, "aclrtRecordEvent", [=](aclrtStream) { events.Set(event, Clock::now()); });
    NoteEventRecord(event, stream);
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return Guarded(__func__, [&] { events.Get(event); });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return Guarded(__func__, [&] {
    CheckStream(stream);
    events.Get(event);
    NoteEventWait(event, stream);
  });
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
  return Guarded(__func__, [&] {
    const std::chrono::duration<float, std::milli> time = RecordedTime(end) - RecordedTime(start);
    Required(milliseconds, "the result") = time.count();
  });
}
