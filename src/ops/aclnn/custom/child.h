// Runs a helper program that reads a request and writes a reply.
#pragma once

#include <string>
#include <vector>

#include "asctwin/acl/tensors.h"

namespace asctwin::aclnn {

// Returns its standard output, and passes its messages on. If it fails, they go into a Refusal with
// this status.
std::string AskProgram(std::vector<std::string> words, const std::string& request,
                       aclnnStatus status);

}  // namespace asctwin::aclnn
