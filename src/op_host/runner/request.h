// Reads one call of an operator, as operator_testing/host/request.py writes it.
#pragma once

#include <memory>
#include <vector>

#include "asctwin/arch/platform.h"
#include "asctwin/op_host/node.h"
#include "op_host/runner/json.h"

namespace asctwin::op_host {

struct Request {
  Platform platform;
  gert::ComputeNodeInfo node;
  std::vector<std::shared_ptr<void>> tensor_data;
};

arch::Card ReadCard(const Json& call);
Request ReadRequest(const Json& call);

}  // namespace asctwin::op_host
