// Reads one call of an operator, as python/asctwin/folder/host_request.py writes it.
#pragma once

#include <istream>
#include <memory>
#include <vector>

#include "asctwin/arch/platform.h"
#include "asctwin/op_host/node.h"

namespace asctwin::op_host {

struct Request {
  Platform platform;
  gert::ComputeNodeInfo node;
  std::vector<std::shared_ptr<void>> tensor_data;
};

Request ReadRequest(std::istream& in);

}  // namespace asctwin::op_host
