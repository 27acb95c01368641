// A cube core that works on request for its block's vector cores, as it does behind the Matmul
// class. A request is carried out at once, so only the edges say what has been waited for.
#pragma once

#include <cstdint>

#include "asctwin/base/function_ref.h"
#include "asctwin/device/core.h"

namespace asctwin::device {

ASCTWIN_INLINE bool IsServer(const Core& core) {
  return core.in_service && core.id.kind == CoreKind::kCube;
}
ASCTWIN_INLINE bool IsClient(const Core& core) {
  return core.in_service && core.id.kind == CoreKind::kVector;
}

// On the cube core. Returns once each vector core has left the service, or has ended.
void Serve();

// On a vector core.
void JoinService();
void LeaveService();

// Stands for the end of some requests. A client numbers its own.
struct Receipt {
  int channel = 0;
  int64_t round = 0;
};

struct Request {
  FunctionRef<void()> work;
  // The message follows the client's copies out, and work on its UB follows everything.
  bool reaches_ub = false;
  // It waits for a like request from the other vector core. Only the first core's work is done.
  bool is_joint = false;
  Receipt receipt = {};
};

// Runs the work on the cube core, where findings name the client's call. That core's copies may
// then reach the client's UB, as they would through GM.
void RunOnServer(const Request& request);

// Holds the client until the requests that had this receipt are complete.
void AwaitServer(const Receipt& receipt);

}  // namespace asctwin::device
