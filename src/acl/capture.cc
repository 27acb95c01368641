#include "acl/capture.h"

#include <atomic>
#include <fstream>
#include <iomanip>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "acl/device.h"
#include "acl/findings.h"
#include "acl/handles.h"
#include "acl/status.h"
#include "acl/stream.h"
#include "acl/stream_races.h"
#include "asctwin/acl/runtime.h"

namespace asctwin::acl {
namespace {

struct RecordedTask {
  std::string name;
  aclrtStream stream;
  Task run;
};

// A stream that has joined a capture. In a replay its tasks run beside the origin's.
struct Branch {
  Lane lane;
  Moment last_task{};
};

// An event is recorded before it is waited for, so the order of the calls satisfies every wait.
struct Capture {
  bool IsOnThisThread() const { return thread == std::this_thread::get_id(); }
  device::SiteNote Note() const { return {begun_at, "the capture began here"}; }

  aclrtStream origin = nullptr;
  aclmdlRICaptureMode mode = ACL_MODEL_RI_CAPTURE_MODE_RELAXED;
  const void* begun_at = nullptr;
  std::thread::id thread = std::this_thread::get_id();
  std::vector<RecordedTask> tasks;
  std::map<aclrtStream, Branch> branches;
  StreamOrder order;  // Of the recorded tasks.
  std::map<aclrtEvent, LaneClock> events;
};

HandleTable<std::shared_ptr<const Capture>> models("model");

std::mutex captures_mutex;
std::map<aclrtStream, std::shared_ptr<Capture>> open_captures;

// Streams count up from 0.
std::atomic<Lane> last_branch_lane{UINTPTR_MAX};

thread_local aclmdlRICaptureMode thread_mode = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;

void RefuseDuring(FunctionRef<bool(const Capture&)> forbids, const char* what, const char* why) {
  const std::lock_guard lock(captures_mutex);
  for (const auto& [member, capture] : open_captures) {
    if (!forbids(*capture)) continue;
    return Complain(Severity::kError, Fault::kHostMisuse, Concat(what, why), {capture->Note()});
  }
}

void CheckEnd(const Capture& capture) {
  const auto misuse = [&](const char* what) {
    Complain(Severity::kError, Fault::kHostMisuse, Concat("aclmdlRICaptureEnd ", what),
             {capture.Note()});
  };
  if (capture.mode != ACL_MODEL_RI_CAPTURE_MODE_RELAXED && !capture.IsOnThisThread()) {
    return misuse("is called on another thread, which only a RELAXED capture allows");
  }
  for (const auto& [stream, branch] : capture.branches) {
    if (capture.order.Precedes(branch.last_task, LaneOf(capture.origin))) continue;
    return misuse(
        "is called before a stream that joined the capture has returned to it; record an event "
        "on that stream last, and make this one wait for it");
  }
}

void Replay(const Capture& capture, const Placement& placement) {
  for (const auto& [stream, branch] : capture.branches) {
    const LockedOrder order;
    order->Await(branch.lane, order->Now(placement.lane));
  }
  for (const RecordedTask& task : capture.tasks) {
    const auto branch = capture.branches.find(task.stream);
    task.run({placement.stream,
              branch != capture.branches.end() ? branch->second.lane : placement.lane});
  }
  for (const auto& [stream, branch] : capture.branches) {
    const LockedOrder order;
    order->Await(placement.lane, order->Now(branch.lane));
  }
}

}  // namespace

bool IsCapturing(aclrtStream stream) {
  const std::lock_guard lock(captures_mutex);
  return open_captures.contains(stream);
}

void Submit(aclrtStream stream, const char* name, Task task) {
  CheckStream(stream);
  if (stream == nullptr) CheckNoCaptureOnThread("work on the default stream");
  std::unique_lock lock(captures_mutex);
  if (const auto found = open_captures.find(stream); found != open_captures.end()) {
    Capture& capture = *found->second;
    capture.tasks.push_back({name, stream, std::move(task)});
    const Moment moment = capture.order.Issue(LaneOf(stream));
    if (stream != capture.origin) capture.branches.at(stream).last_task = moment;
    return;
  }
  lock.unlock();
  task({stream, LaneOf(stream)});
}

void NoteEventRecord(aclrtEvent event, aclrtStream stream) {
  const std::lock_guard lock(captures_mutex);
  for (const auto& [member, capture] : open_captures) capture->events.erase(event);
  if (const auto found = open_captures.find(stream); found != open_captures.end()) {
    found->second->events[event] = found->second->order.Now(LaneOf(stream));
  }
}

void NoteEventWait(aclrtEvent event, aclrtStream stream) {
  const std::lock_guard lock(captures_mutex);
  for (const auto& [member, capture] : open_captures) {
    if (!capture->events.contains(event)) continue;
    const auto [entry, joins] = open_captures.try_emplace(stream, capture);
    if (entry->second != capture) {
      throw InvalidArgument("the stream and the event belong to different captures");
    }
    if (joins) capture->branches[stream] = {--last_branch_lane};
    return capture->order.Await(LaneOf(stream), capture->events[event]);
  }
}

void CheckBlockingCall(const char* name) {
  if (thread_mode == ACL_MODEL_RI_CAPTURE_MODE_RELAXED) return;
  const auto forbids = [](const Capture& capture) {
    return capture.IsOnThisThread() ? capture.mode != ACL_MODEL_RI_CAPTURE_MODE_RELAXED
                                    : capture.mode == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL &&
                                          thread_mode == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;
  };
  RefuseDuring(forbids, name,
               " blocks, so the card fails it during a capture that is not RELAXED; move it before "
               "the capture, or put the work on the stream");
}

void CheckNoCaptureOnThread(const char* what) {
  RefuseDuring([](const Capture& capture) { return capture.IsOnThisThread(); }, what,
               " is not allowed during a capture");
}

void CheckEventNotCaptured(const char* name, aclrtEvent event) {
  RefuseDuring([&](const Capture& capture) { return capture.events.contains(event); }, name,
               " is given an event of a capture that is under way");
}

}  // namespace asctwin::acl

using namespace asctwin;
using namespace asctwin::acl;

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode) {
  const void* const caller = __builtin_return_address(0);
  return OnDevice(__func__, [&] {
    if (stream == nullptr) throw InvalidArgument("the default stream cannot be captured");
    CheckStream(stream);
    const std::lock_guard lock(captures_mutex);
    if (open_captures.contains(stream)) throw InvalidArgument("the stream is already capturing");
    Capture& capture = *(open_captures[stream] = std::make_shared<Capture>());
    capture.origin = stream;
    capture.mode = mode;
    capture.begun_at = caller;
  });
}

aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode) {
  return Guarded(__func__, [&] { std::swap(Required(mode, "mode"), thread_mode); });
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* model) {
  return Guarded(__func__, [&] {
    aclmdlRI& result = Required(model, "modelRI");
    const std::lock_guard lock(captures_mutex);
    if (!open_captures.contains(stream) || open_captures[stream]->origin != stream) {
      throw InvalidArgument("no capture began on this stream");
    }
    const std::shared_ptr<Capture> capture = open_captures[stream];
    std::erase_if(open_captures, [&](const auto& member) { return member.second == capture; });
    result = models.Create();
    models.Set(result, capture);
    CheckEnd(*capture);
  });
}

aclError aclmdlRIExecuteAsync(aclmdlRI model, aclrtStream stream) {
  return OnDevice(__func__, [&] {
    CheckStream(stream);
    const auto capture = models.Get(model);
    if (IsCapturing(stream)) {
      for (const RecordedTask& task : capture->tasks) Submit(stream, task.name.c_str(), task.run);
    } else {
      Submit(stream, "", [&](const Placement& placement) { Replay(*capture, placement); });
    }
  });
}

aclError aclmdlRIDebugJsonPrint(aclmdlRI model, const char* path, uint32_t /*flags*/) {
  return Guarded(__func__, [&] {
    const auto capture = models.Get(model);
    std::ofstream file(&Required(path, "path"));
    const char* separator = "\n";
    file << "[";
    for (const RecordedTask& task : capture->tasks) {
      if (task.name.empty()) continue;
      file << std::exchange(separator, ",\n") << R"(  {"name": )" << std::quoted(task.name)
           << R"(, "stream": )" << reinterpret_cast<uintptr_t>(task.stream) << "}";
    }
    if (!(file << "\n]\n").flush()) throw InvalidArgument(Concat("cannot write ", path));
  });
}

aclError aclmdlRIDestroy(aclmdlRI model) {
  return Guarded(__func__, [&] {
    const auto capture = models.Get(model);
    models.Destroy(model);
    for (const auto& [stream, branch] : capture->branches) LockedOrder()->Forget(branch.lane);
  });
}
