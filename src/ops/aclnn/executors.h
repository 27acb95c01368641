// An aclOpExecutor: what phase one of an entry leaves for phase two.
#pragma once

#include <functional>
#include <vector>

#include "acl/capture.h"
#include "asctwin/acl/tensors.h"

namespace asctwin::aclnn {

// The tensors of each parameter: none if it is omitted or is no tensor, and any number in a list.
struct Handles {
  using Side = std::vector<std::vector<const aclTensor*>>;

  static Handles Of(const std::vector<const aclTensor*>& inputs,
                    const std::vector<const aclTensor*>& outputs);

  Side inputs;
  Side outputs;
};

struct Submission {
  const char* name;  // Of phase two.
  acl::Placement placement;
  void* workspace;
};

struct Job {
  std::function<void(const Submission&)> run;
  uint64_t workspace_bytes = 0;
};

// Calls `plan` now, and in phase two if a tensor has moved since. Throws what that throws.
void CreateExecutor(const Handles& operands, const std::function<Job()>& plan,
                    uint64_t* workspace_size, aclOpExecutor** executor);

aclnnStatus PhaseTwo(const char* name, void* workspace, uint64_t workspace_size,
                     aclOpExecutor* executor, aclrtStream stream);

}  // namespace asctwin::aclnn
