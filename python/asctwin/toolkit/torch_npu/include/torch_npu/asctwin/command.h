// torch_npu's way to put a call on its queue. Here the call runs at once.
#pragma once

#include <functional>
#include <string>
#include <utility>

#include "torch_npu/asctwin/stream.h"
#include "torch_npu/asctwin/tensors.h"

namespace at_npu::native {

class OpCommand {
 public:
  using Handler = std::function<int()>;

  OpCommand& Name(std::string name) {
    name_ = std::move(name);
    return *this;
  }
  OpCommand& SetCustomHandler(Handler handler) {
    handler_ = std::move(handler);
    return *this;
  }
  void Run() { RunOpApi(name_, handler_); }

  // Throws if the handler returns a failure.
  static void RunOpApi(const std::string& name, const Handler& handler, bool waits = false);
  static void RunOpApiV2(const std::string& name, const Handler& handler, bool waits = false) {
    RunOpApi(name, handler, waits);
  }

 private:
  std::string name_;
  Handler handler_;
};

}  // namespace at_npu::native
