// Stream capture: work that is recorded instead of run, to be replayed any number of times.
#pragma once

#include <functional>

#include "acl/stream_order.h"
#include "asctwin/acl/types.h"

namespace asctwin::acl {

// Where a task runs, which in a replay may differ from where it was recorded.
struct Placement {
  aclrtStream stream;
  Lane lane;
};

using Task = std::function<void(const Placement&)>;

inline Lane LaneOf(aclrtStream stream) { return reinterpret_cast<Lane>(stream); }

bool IsCapturing(aclrtStream stream);

// Records the task if the stream is capturing, and otherwise runs it. A model's list of its tasks
// leaves out those whose name is empty.
void Submit(aclrtStream stream, const char* name, Task task);

// A stream that waits for an event of a capture joins that capture.
void NoteEventRecord(aclrtEvent event, aclrtStream stream);
void NoteEventWait(aclrtEvent event, aclrtStream stream);

// What the card refuses during a capture. Only a strict mode refuses the first.
void CheckBlockingCall(const char* name);
void CheckNoCaptureOnThread(const char* what);
void CheckEventNotCaptured(const char* name, aclrtEvent event);

}  // namespace asctwin::acl
