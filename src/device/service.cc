#include "asctwin/device/service.h"

#include <algorithm>

#include "asctwin/device/group.h"
#include "asctwin/device/sync.h"
#include "asctwin/device/trace.h"
#include "device/core_internals.h"

namespace asctwin::device {
namespace {

constexpr int kRequestChannel = 0xFF;

ServiceState& ServiceOf(const Core& core) { return core.internals->block.service; }

std::span<Core* const> ClientsOf(const Core& server) { return MembersOf(server).subspan(1); }

Edge ServiceEdge(const Core& client, Pipe from, Pipe to, const Receipt& receipt) {
  const uint64_t key = uint64_t{1} << 61 | static_cast<uint64_t>(client.number) << 8;
  return {Cause::kMeeting, from, to, key | receipt.channel, receipt.round};
}

bool HasLeft(const Core& client, const Core& server) {
  return ServiceOf(client).has_ended ||
         ServiceOf(client).times_left >= ServiceOf(server).times_joined;
}

const Request* RequestOf(const Core& client, const Core& server) {
  return HasLeft(client, server) ? nullptr : ServiceOf(client).request;
}

// One client's request, or a joint one.
void CarryOut(Core& server, std::span<Core* const> clients) {
  const Request& request = *ServiceOf(*clients[0]).request;
  const Site own_site = std::exchange(server.site, clients[0]->site);
  ServiceOf(server).request = &request;
  for (const Core* client : clients) {
    if (server.observed())
      TraceEdge(server, ServiceEdge(*client, Pipe::kAll, Pipe::kScalar, {kRequestChannel}));
  }
  request.work();
  for (const Core* client : clients) {
    const Receipt receipt = std::exchange(ServiceOf(*client).request, nullptr)->receipt;
    if (server.observed())
      TraceSignal(server, ServiceEdge(*client, Pipe::kAll, Pipe::kAll, receipt));
    Wake(*client);
  }
  ServiceOf(server).request = nullptr;
  server.site = own_site;
}

// Returns whether there was one that could be carried out.
bool TakeRequest(Core& server) {
  const std::span<Core* const> clients = ClientsOf(server);
  for (size_t index = 0; index < clients.size(); ++index) {
    const Request* request = RequestOf(*clients[index], server);
    if (request == nullptr) continue;
    const Core& other = *clients[clients.size() - 1 - index];
    const Request* others = RequestOf(other, server);
    if (!request->is_joint || HasLeft(other, server)) {
      CarryOut(server, clients.subspan(index, 1));
      return true;
    }
    if (others != nullptr && others->is_joint) {
      CarryOut(server, clients);
      return true;
    }
  }
  return false;
}

}  // namespace

void Serve() {
  Core& server = CurrentCore();
  server.in_service = true;
  ++ServiceOf(server).times_joined;
  const auto has_left = [&](const Core* client) { return HasLeft(*client, server); };
  while (!std::ranges::all_of(ClientsOf(server), has_left)) {
    if (!TakeRequest(server)) Sleep(OnDeadlock::kSleepOn);
  }
  server.in_service = false;
}

void JoinService() {
  Core& client = CurrentCore();
  client.in_service = true;
  ++ServiceOf(client).times_joined;
}

void LeaveService() {
  Core& client = CurrentCore();
  client.in_service = false;
  ServiceOf(client).times_left = ServiceOf(client).times_joined;
  Wake(*client.members[0]);
}

void EndService(Core& core) {
  ServiceOf(core).has_ended = true;
  if (IsServer(*core.members[0])) Wake(*core.members[0]);
}

void RunOnServer(const Request& request) {
  Core& client = CurrentCore();
  if (client.observed()) {
    TraceWait(client, Pipe::kScalar, Pipe::kMte3);
    TraceSignal(client, ServiceEdge(client, request.reaches_ub ? Pipe::kAll : Pipe::kMte3,
                                    Pipe::kAll, {kRequestChannel}));
  }
  ServiceOf(client).request = &request;
  Wake(*client.members[0]);
  if (Sleep(OnDeadlock::kReturn)) return;
  Fail(Fault::kDeadlock, "this call can never complete: %s",
       IsServer(*client.members[0])
           ? "A and B are shared, so it waits for the same call on the block's other vector core"
           : "the block's cube core does not reach REGIST_MATMUL_OBJ, and so serves no request");
}

void AwaitServer(const Receipt& receipt) {
  Core& client = CurrentCore();
  if (client.observed()) TraceEdge(client, ServiceEdge(client, Pipe::kAll, Pipe::kScalar, receipt));
}

}  // namespace asctwin::device
