// Reads one call of an operator, as python/asctwin/folder/host_request.py writes it.
#pragma once

#include <istream>
#include <memory>
#include <vector>

#include "asctwin/base/platform.h"
#include "asctwin/tiling/node.h"

namespace asctwin::tiling {

struct Request {
  Platform platform;
  gert::ComputeNodeInfo node;
  std::vector<std::shared_ptr<void>> tensor_data;
};

Request ReadRequest(std::istream& in);

}  // namespace asctwin::tiling
