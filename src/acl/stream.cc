#include "acl/stream.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <variant>

#include "acl/capture.h"
#include "acl/device.h"
#include "acl/findings.h"
#include "acl/handles.h"
#include "acl/status.h"
#include "acl/stream_races.h"
#include "asctwin/acl/runtime.h"
#include "profile/clock.h"

namespace asctwin::acl {
namespace {

struct Event {
  bool orders_streams = true;
  // Of its latest record.
  std::optional<profile::Instant> time{};
  LaneClock awaited_work{};
};

HandleTable<std::monostate> streams("stream");
HandleTable<Event> events("event");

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

profile::Instant RecordedTime(aclrtEvent event) {
  const auto time = events.Get(event).time;
  if (!time) throw InvalidArgument("the event has not been recorded");
  return *time;
}

void Record(aclrtEvent handle, Lane lane) {
  Event event = events.Get(handle);
  event.time = profile::Now();
  {
    const LockedOrder order;
    order->Issue(lane);
    event.awaited_work = order->Now(lane);
  }
  events.Set(handle, event);
}

bool HasHappened(aclrtEvent event) {
  return std::ranges::all_of(events.Get(event).awaited_work, [](const auto& task) {
    return LockedOrder()->IsFinished({task.first, task.second});
  });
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
  return OnDevice(__func__, [&] { Required(stream, "stream") = streams.Create(); });
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t flags) {
  return OnDevice(__func__, [&] {
    if ((flags & ~(ACL_STREAM_FAST_LAUNCH | ACL_STREAM_FAST_SYNC)) != 0) {
      throw asctwin::InvalidArgument(
          "asctwin models only the flags ACL_STREAM_FAST_LAUNCH and ACL_STREAM_FAST_SYNC");
    }
    Required(stream, "stream") = streams.Create();
  });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return Releasing(__func__, [&] {
    CheckNotCapturing(stream);
    streams.Destroy(stream);
  });
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return OnDevice(__func__, [&] {
    CheckStream(stream);
    CheckNotCapturing(stream);
    Required(status, "status") = ACL_STREAM_STATUS_COMPLETE;
    FinishLane(LaneOf(stream));
  });
}

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc function, void* argument) {
  return OnDevice(__func__, [&] {
    if (function == nullptr) throw asctwin::InvalidArgument("the function is null");
    Submit(stream, "aclrtLaunchHostFunc", [=](const Placement& placement) {
      // It runs after the stream's earlier work, and the host's threads share their waits.
      FinishLane(placement.lane);
      function(argument);
    });
  });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return Releasing(__func__, [&] {
    CheckNotCapturing(stream);
    streams.Destroy(stream);
    FinishLane(LaneOf(stream));
    LockedOrder()->Forget(LaneOf(stream));
  });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  const aclError status = Guarded(__func__, [&] {
    CheckDeviceIsSet("aclrtSynchronizeStream", DeviceNeed::kLaunch);
    CheckStream(stream);
    CheckNotCapturing(stream);
    FinishLane(LaneOf(stream));
  });
  return status == ACL_SUCCESS ? TakeFailures(stream) : status;
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t /*milliseconds*/) {
  return aclrtSynchronizeStream(stream);
}

aclError aclrtSynchronizeDevice() {
  const aclError status = Guarded(__func__, [&] {
    CheckDeviceIsSet("aclrtSynchronizeDevice", DeviceNeed::kLaunch);
    CheckNoCaptureOnThread("aclrtSynchronizeDevice");
    LockedOrder()->FinishAll();
  });
  return status == ACL_SUCCESS ? TakeFailures(std::nullopt) : status;
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t /*milliseconds*/) {
  return aclrtSynchronizeDevice();
}

aclError aclrtCreateEvent(aclrtEvent* event) {
  return OnDevice(__func__, [&] { Required(event, "event") = events.Create(); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flags) {
  return OnDevice(__func__, [&] {
    Required(event, "event") = events.Create();
    events.Set(*event, {.orders_streams = (flags & ACL_EVENT_SYNC) != 0});
  });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flags) {
  return aclrtCreateEventExWithFlag(event, flags);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return Releasing(__func__, [&] { events.Destroy(event); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return OnDevice(__func__, [&] {
    events.Get(event);
    Submit(stream, "aclrtRecordEvent",
           [=](const Placement& placement) { Record(event, placement.lane); });
    NoteEventRecord(event, stream);
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return OnDevice(__func__, [&] {
    const LaneClock work = events.Get(event).awaited_work;
    CheckEventNotCaptured("aclrtSynchronizeEvent", event);
    LockedOrder()->Finish(work);
  });
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t /*milliseconds*/) {
  return aclrtSynchronizeEvent(event);
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return OnDevice(__func__, [&] {
    const LaneClock work = events.Get(event).awaited_work;
    CheckEventNotCaptured("aclrtQueryEventStatus", event);
    Required(status, "status") = ACL_EVENT_RECORDED_STATUS_COMPLETE;
    LockedOrder()->Finish(work);
  });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return OnDevice(__func__, [&] {
    const Event fresh{.orders_streams = events.Get(event).orders_streams};
    Submit(stream, "aclrtResetEvent", [=](const Placement&) { events.Set(event, fresh); });
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return OnDevice(__func__, [&] {
    CheckStream(stream);
    if (!events.Get(event).orders_streams) {
      Complain(Severity::kError, Fault::kHostMisuse,
               "aclrtStreamWaitEvent is given an event that was created without ACL_EVENT_SYNC");
    }
    NoteEventWait(event, stream);
    Submit(stream, "", [=](const Placement& placement) {
      const LaneClock work = events.Lookup(event).value_or(Event()).awaited_work;
      LockedOrder()->Await(placement.lane, work);
    });
  });
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
  return OnDevice(__func__, [&] {
    const auto from = RecordedTime(start), to = RecordedTime(end);
    Required(milliseconds, "the result") = asctwin::profile::MillisecondsBetween(from, to);
    if (HasHappened(end)) return;
    Complain(Severity::kError, Fault::kStreamRace,
             "aclrtEventElapsedTime reads an event that its stream may not have reached; needs "
             "aclrtSynchronizeStream or aclrtSynchronizeEvent before it");
  });
}
