// Streams, as the rest of the layer sees them. Null is the default stream.
#pragma once

#include <string>

#include "asctwin/acl/types.h"

namespace asctwin::acl {

// Throws InvalidArgument unless the stream is live.
void CheckStream(aclrtStream stream);

// The stream's next synchronization fails with this message.
void FailStream(aclrtStream stream, const std::string& message);

}  // namespace asctwin::acl
