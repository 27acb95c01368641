#include "acl/capture.h"

#include <fstream>
#include <iomanip>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "acl/handles.h"
#include "acl/status.h"
#include "acl/stream.h"
#include "asctwin/acl/runtime.h"

namespace asctwin::acl {
namespace {

struct RecordedTask {
  std::string name;
  aclrtStream stream;
  Task run;
};

// An event is recorded before it is waited for, so the order of the calls satisfies every wait.
struct Capture {
  aclrtStream origin = nullptr;
  std::vector<RecordedTask> tasks;
  std::set<aclrtEvent> events;
};

HandleTable<std::shared_ptr<const Capture>> models("model");

std::mutex captures_mutex;
std::map<aclrtStream, std::shared_ptr<Capture>> open_captures;

}  // namespace

bool IsCapturing(aclrtStream stream) {
  const std::lock_guard lock(captures_mutex);
  return open_captures.contains(stream);
}

void Submit(aclrtStream stream, const char* name, Task task) {
  CheckStream(stream);
  std::unique_lock lock(captures_mutex);
  if (const auto found = open_captures.find(stream); found != open_captures.end()) {
    found->second->tasks.push_back({name, stream, std::move(task)});
    return;
  }
  lock.unlock();
  task(stream);
}

void NoteEventRecord(aclrtEvent event, aclrtStream stream) {
  const std::lock_guard lock(captures_mutex);
  for (const auto& [member, capture] : open_captures) capture->events.erase(event);
  if (open_captures.contains(stream)) open_captures[stream]->events.insert(event);
}

void NoteEventWait(aclrtEvent event, aclrtStream stream) {
  const std::lock_guard lock(captures_mutex);
  for (const auto& [member, capture] : open_captures) {
    if (!capture->events.contains(event)) continue;
    if (open_captures.try_emplace(stream, capture).first->second == capture) return;
    throw InvalidArgument("the stream and the event belong to different captures");
  }
}

}  // namespace asctwin::acl

using namespace asctwin;
using namespace asctwin::acl;

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode /*mode*/) {
  return Guarded(__func__, [&] {
    if (stream == nullptr) throw InvalidArgument("the default stream cannot be captured");
    CheckStream(stream);
    const std::lock_guard lock(captures_mutex);
    if (open_captures.contains(stream)) throw InvalidArgument("the stream is already capturing");
    open_captures[stream] = std::make_shared<Capture>();
    open_captures[stream]->origin = stream;
  });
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
  });
}

aclError aclmdlRIExecuteAsync(aclmdlRI model, aclrtStream stream) {
  return Guarded(__func__, [&] {
    CheckStream(stream);
    const auto capture = models.Get(model);
    for (const RecordedTask& task : capture->tasks) Submit(stream, task.name.c_str(), task.run);
  });
}

aclError aclmdlRIDebugJsonPrint(aclmdlRI model, const char* path, uint32_t /*flags*/) {
  return Guarded(__func__, [&] {
    const auto capture = models.Get(model);
    std::ofstream file(&Required(path, "path"));
    const char* separator = "\n";
    file << "[";
    for (const RecordedTask& task : capture->tasks) {
      file << std::exchange(separator, ",\n") << R"(  {"name": )" << std::quoted(task.name)
           << R"(, "stream": )" << reinterpret_cast<uintptr_t>(task.stream) << "}";
    }
    if (!(file << "\n]\n").flush()) throw InvalidArgument(Concat("cannot write ", path));
  });
}

aclError aclmdlRIDestroy(aclmdlRI model) {
  return Guarded(__func__, [&] { models.Destroy(model); });
}
