// asctwin-tiling list|describe|infer|tile LIBRARY...: runs an operator's host code, in a process of
// its own so that a crash ends one call only. The call and the reply are JSON, on the standard
// streams.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <set>
#include <span>
#include <string>

#include "asctwin/base/error.h"
#include "asctwin/device/launch.h"
#include "op_host/runner/describe.h"
#include "op_host/runner/json.h"
#include "op_host/runner/request.h"

namespace asctwin::op_host {
namespace {

constexpr size_t kTilingCapacity = 256 << 10;

template <class Context>
void Call(const char* what, HostFunction<Context> function, Context& context) {
  if (function != nullptr && function(&context) != ge::GRAPH_SUCCESS) {
    throw InvalidArgument(Concat("the ", what, " function returned a failure"));
  }
}

Json Infer(const HostFunctions& functions, Request& request) {
  gert::InferShapeContext shapes(request.node);
  gert::InferDataTypeContext types(request.node);
  Call("shape inference", functions.infer_shape, shapes);
  Call("type inference", functions.infer_type, types);
  Json outputs = Json::array();
  for (const gert::Tensor& output : request.node.outputs.tensors) {
    const gert::Shape& shape = output.GetOriginShape();
    const std::vector<int64_t> dims(&shape[0], &shape[0] + shape.GetDimNum());
    outputs.push_back({{"shape", functions.infer_shape == nullptr ? Json() : Json(dims)},
                       {"type_code", output.GetDataType()}});
  }
  return outputs;
}

Json Tile(const HostFunctions& functions, Request& request) {
  if (functions.tiling == nullptr) {
    throw InvalidArgument(Concat("no IMPL_OP_OPTILING(", request.node.type, ") or SetTiling"));
  }
  fe::PlatFormInfos platform(request.platform);
  const std::shared_ptr<void> compile_info =
      functions.make_compile_info == nullptr ? nullptr : functions.make_compile_info();
  gert::TilingParseContext parse_context(request.node, platform, compile_info.get());
  Call("tiling parse", functions.parse, parse_context);
  gert::TilingContext context(request.node, platform, compile_info.get(), kTilingCapacity);
  Call("tiling", functions.tiling, context);

  const gert::TilingData& data = *context.GetRawTilingData();
  if (data.GetDataSize() > data.GetCapacity()) {
    throw InvalidArgument(Concat("SetDataSize(", data.GetDataSize(), ") exceeds the capacity"));
  }
  const auto* bytes = static_cast<const uint8_t*>(data.GetData());
  const size_t workspace_count = context.GetWorkspaceNum();
  const size_t* workspaces = context.GetWorkspaceSizes(workspace_count);
  return {
      {"key", context.GetTilingKey()},
      {"blocks", context.GetBlockDim()},
      {"data", std::vector(bytes, bytes + data.GetDataSize())},
      {"workspace_bytes", std::vector(workspaces, workspaces + workspace_count)},
      {"dynamic_ub_bytes", context.GetDynUBufSize()},
  };
}

// The last one of that type, since a chip's own sources are loaded last. Null stands for any type.
std::shared_ptr<ops::OpDef> FindDefinition(const Json& type) {
  if (OperatorFactories().empty()) throw InvalidArgument("no source in op_host has an OP_ADD");
  const std::vector<OperatorFactory>& factories = OperatorFactories();
  for (size_t i = factories.size(); i-- > 0;) {
    std::shared_ptr<ops::OpDef> definition = factories[i]();
    if (type.is_null() || type.get<std::string>() == definition->defined_type) return definition;
  }
  throw InvalidArgument(
      Concat("no source for this chip has OP_ADD(", type.get<std::string>(), ")"));
}

Json Serve(const std::string& command, std::span<char*> libraries) {
  const Json call = Json::parse(stdin);
  device::InstallCard(ReadCard(call));
  for (const char* library : libraries) {
    // Lazily, since code for other devices may call what is not there.
    if (dlopen(library, RTLD_LAZY | RTLD_GLOBAL) == nullptr) throw InvalidArgument(dlerror());
  }
  if (command == "list") {
    std::set<std::string> types;
    for (const OperatorFactory factory : OperatorFactories()) types.insert(factory()->defined_type);
    return types;
  }
  const std::shared_ptr<ops::OpDef> definition = FindDefinition(call.at("op"));
  if (command == "describe") return Describe(*definition, *device::InstalledCard().generation);
  Request request = ReadRequest(call);
  request.node.type = definition->defined_type;
  return (command == "infer" ? Infer : Tile)(HostFunctionsOf(request.node.type), request);
}

}  // namespace
}  // namespace asctwin::op_host

int main(int argc, char** argv) {
  if (argc < 3) {
    std::fputs("usage: asctwin-tiling list|describe|infer|tile LIBRARY...\n", stderr);
    return 2;
  }
  // What the operator prints must stay out of the reply.
  std::FILE* reply = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  try {
    using asctwin::op_host::Json;
    const Json answer = asctwin::op_host::Serve(argv[1], {argv + 2, argv + argc});
    const std::string text =
        answer.dump(/*indent=*/-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
    std::fputs(text.c_str(), reply);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  return 0;
}
