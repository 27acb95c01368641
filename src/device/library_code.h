// Code that may hold a lock, such as malloc's, and so must not be abandoned by a timeout.
#pragma once

namespace asctwin::device {

// Call once, before InterruptedLibraryCall.
void FindLibraryCode();

// For a signal handler on a core: whether the signal came during a call into this library or the
// system's. That includes what they call in turn, such as a sanitizer's malloc.
bool InterruptedLibraryCall(void* signal_context);

}  // namespace asctwin::device
