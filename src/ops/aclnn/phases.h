// The two phases of an entry for one of our own operators.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "asctwin/ops/aclnn.h"
#include "asctwin/ops/execution.h"
#include "asctwin/tensor/view.h"
#include "ops/aclnn/executors.h"
#include "ops/aclnn/status.h"

namespace asctwin::aclnn {

// What phase two does. Phase one runs it with Engine::kPlanOnly, when it must only check.
struct Work {
  std::function<void(const Execution&)> run;  // Empty if there is nothing to do.
  std::vector<View> outputs;
  std::vector<std::optional<ConstView>> inputs;
};

// A caller's string, which may be null, kept for as long as its executor.
class KeptText {
 public:
  explicit KeptText(const char* text) : is_null_(text == nullptr), text_(is_null_ ? "" : text) {}
  const char* get() const { return is_null_ ? nullptr : text_.c_str(); }

 private:
  bool is_null_;
  std::string text_;
};

// `check` is called again after a tensor's address changes.
aclnnStatus PhaseOne(const char* name, const Handles& operands, uint64_t* workspace_size,
                     aclOpExecutor** executor, const std::function<Work()>& check);

}  // namespace asctwin::aclnn
