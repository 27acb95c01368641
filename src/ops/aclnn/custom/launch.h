// Launches a custom operator's kernel on the caller's own GM, with the arguments that the toolkit
// would give it.
#pragma once

#include "ops/aclnn/custom/call.h"
#include "ops/aclnn/executors.h"

namespace asctwin::aclnn {

// Throws InvalidArgument for strides that the definition does not accept, or a kernel whose
// parameters do not match it.
void RequireLaunchable(const CustomCall& call, const launch::KernelModule& kernel);

void LaunchCustom(const CustomCall& call, const CustomTiling& tiling,
                  const launch::KernelModule& kernel, const Submission& submission);

}  // namespace asctwin::aclnn
