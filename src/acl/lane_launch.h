// A launch from inside a stream's task, for operators that prepare their kernel's arguments.
#pragma once

#include "acl/stream_order.h"
#include "asctwin/acl/submit_kernel.h"
#include "launch/argument_names.h"

namespace asctwin::acl {

// What an operator knows of its launch, and a plain <<<...>>> does not.
struct OperatorLaunch {
  uint64_t tiling_key;
  launch::ArgumentNames names;
};

// To the program it has only been queued, so what it touches is in use until its lane is waited
// for. Returns whether it passed.
bool LaunchOnLane(Lane lane, launch::Build build, const KernelLaunch& launch,
                  FunctionRef<void()> kernel, const OperatorLaunch* op = nullptr);

}  // namespace asctwin::acl
