// Stream capture: work that is recorded instead of run, to be replayed any number of times.
#pragma once

#include <functional>

#include "asctwin/acl/types.h"

namespace asctwin::acl {

// Gets the stream that it runs on, which in a replay may differ from the one it was recorded on.
using Task = std::function<void(aclrtStream)>;

bool IsCapturing(aclrtStream stream);

// Records the task if the stream is capturing, and otherwise runs it.
void Submit(aclrtStream stream, const char* name, Task task);

// A stream that waits for an event of a capture joins that capture.
void NoteEventRecord(aclrtEvent event, aclrtStream stream);
void NoteEventWait(aclrtEvent event, aclrtStream stream);

}  // namespace asctwin::acl
