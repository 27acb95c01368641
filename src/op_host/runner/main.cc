// asctwin-tiling describe|infer|tile LIBRARY...: runs an operator's host code, in a process of its
// own so that a crash ends one call only. The call is on standard input and the reply is JSON.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <span>
#include <string>

#include "asctwin/base/error.h"
#include "op_host/runner/describe.h"
#include "op_host/runner/json.h"
#include "op_host/runner/request.h"

namespace asctwin::op_host {
namespace {

using json::Array;
using json::Object;
using json::Value;

constexpr size_t kTilingCapacity = 256 << 10;

template <class Context>
void Call(const char* what, HostFunction<Context> function, Context& context) {
  if (function != nullptr && function(&context) != ge::GRAPH_SUCCESS) {
    throw InvalidArgument(Concat("the ", what, " function returned a failure"));
  }
}

std::string Infer(const HostFunctions& functions, Request& request) {
  gert::InferShapeContext shapes(request.node);
  gert::InferDataTypeContext types(request.node);
  Call("shape inference", functions.infer_shape, shapes);
  Call("type inference", functions.infer_type, types);
  return Array(request.node.outputs.tensors, [&](const gert::Tensor& output) {
    const gert::Shape& shape = output.GetOriginShape();
    const std::vector<int64_t> dims(&shape[0], &shape[0] + shape.GetDimNum());
    return Object({{"shape", functions.infer_shape == nullptr ? "null" : Value(dims)},
                   {"type_code", Value(int{output.GetDataType()})}});
  });
}

std::string Tile(const HostFunctions& functions, Request& request) {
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
  const std::span bytes(static_cast<const uint8_t*>(data.GetData()), data.GetDataSize());
  const size_t workspace_count = context.GetWorkspaceNum();
  const size_t* workspaces = context.GetWorkspaceSizes(workspace_count);
  return Object({
      {"key", Value(context.GetTilingKey())},
      {"blocks", Value(context.GetBlockDim())},
      {"data", Array(bytes, [](int byte) { return Value(byte); })},
      {"workspace_bytes", Value(std::vector(workspaces, workspaces + workspace_count))},
      {"dynamic_ub_bytes", Value(context.GetDynUBufSize())},
  });
}

std::string Serve(const std::string& command, std::span<char*> libraries) {
  for (const char* library : libraries) {
    // Lazily, since code for other devices may call what is not there.
    if (dlopen(library, RTLD_LAZY | RTLD_GLOBAL) == nullptr) throw InvalidArgument(dlerror());
  }
  if (OperatorFactories().empty()) throw InvalidArgument("no source in op_host has an OP_ADD");
  const std::shared_ptr<ops::OpDef> definition = OperatorFactories().back()();
  if (command == "describe") return Describe(*definition);
  Request request = ReadRequest(std::cin);
  request.node.type = definition->defined_type;
  return (command == "infer" ? Infer : Tile)(HostFunctionsOf(request.node.type), request);
}

}  // namespace
}  // namespace asctwin::op_host

int main(int argc, char** argv) {
  if (argc < 3) {
    std::fputs("usage: asctwin-tiling describe|infer|tile LIBRARY...\n", stderr);
    return 2;
  }
  // What the operator prints must stay out of the reply.
  std::FILE* reply = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  try {
    std::fputs(asctwin::op_host::Serve(argv[1], {argv + 2, argv + argc}).c_str(), reply);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  return 0;
}
