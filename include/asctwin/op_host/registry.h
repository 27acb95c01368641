// IMPL_OP_OPTILING and IMPL_OP_INFERSHAPE: an operator's host functions, by its type name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <set>
#include <string>

#include "asctwin/op_host/context.h"
#include "asctwin/op_host/inference_context.h"

namespace asctwin::op_host {

template <class Context>
using HostFunction = ge::graphStatus (*)(Context*);

struct HostFunctions {
  HostFunction<gert::TilingContext> tiling = nullptr;
  HostFunction<gert::TilingParseContext> parse = nullptr;
  HostFunction<gert::InferShapeContext> infer_shape = nullptr;
  HostFunction<gert::InferDataTypeContext> infer_type = nullptr;
  std::shared_ptr<void> (*make_compile_info)() = nullptr;
  std::set<int32_t> value_inputs;  // Whose data the host reads.
};

HostFunctions& HostFunctionsOf(const std::string& op_type);

}  // namespace asctwin::op_host

namespace gert {

enum class TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
 public:
  using TilingKernelFunc = asctwin::op_host::HostFunction<TilingContext>;
  using TilingParseFunc = asctwin::op_host::HostFunction<TilingParseContext>;
  using InferShapeKernelFunc = asctwin::op_host::HostFunction<InferShapeContext>;
  using InferDataTypeKernelFunc = asctwin::op_host::HostFunction<InferDataTypeContext>;
  using InferShapeRangeKernelFunc = asctwin::op_host::HostFunction<InferShapeRangeContext>;

  explicit OpImplRegisterV2(const char* op_type)
      : functions_(&asctwin::op_host::HostFunctionsOf(op_type)) {}

  OpImplRegisterV2& Tiling(TilingKernelFunc function, size_t /*max_bytes*/ = 0) {
    functions_->tiling = function;
    return *this;
  }
  template <class CompileInfo>
  OpImplRegisterV2& TilingParse(TilingParseFunc function) {
    functions_->parse = function;
    functions_->make_compile_info = [] { return std::shared_ptr<void>(new CompileInfo()); };
    return *this;
  }
  OpImplRegisterV2& InferShape(InferShapeKernelFunc function) {
    functions_->infer_shape = function;
    return *this;
  }
  OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function) {
    functions_->infer_type = function;
    return *this;
  }
  OpImplRegisterV2& InferOutDataTypeSameWithFirstInput() {
    return InferDataType([](InferDataTypeContext* context) {
      for (size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i) {
        context->SetOutputDataType(i, context->GetInputDataType(0));
      }
      return ge::GRAPH_SUCCESS;
    });
  }
  OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> inputs) {
    functions_->value_inputs.insert(inputs);
    return *this;
  }
  OpImplRegisterV2& TilingInputsDataDependency(
      std::initializer_list<int32_t> inputs,
      std::initializer_list<TilingPlacement> /*placements*/ = {}) {
    return InputsDataDependency(inputs);
  }

  // These steer graphs and the choice among prebuilt binaries, and asctwin has neither.
  OpImplRegisterV2& InferShapeRange(InferShapeRangeKernelFunc) { return *this; }
  OpImplRegisterV2& OutputShapeDependOnCompute(std::initializer_list<int32_t>) { return *this; }
  OpImplRegisterV2& GenSimplifiedKey(ge::graphStatus (*)(TilingContext*, char*)) { return *this; }

 private:
  asctwin::op_host::HostFunctions* functions_;
};

}  // namespace gert

#define ASCTWIN_REGISTRATION_NAME(line) asctwin_registration_##line
#define ASCTWIN_REGISTER_HOST_FUNCTIONS(op_type, line)                               \
  [[maybe_unused]] static ::gert::OpImplRegisterV2 ASCTWIN_REGISTRATION_NAME(line) = \
      ::gert::OpImplRegisterV2(op_type)
#define IMPL_OP(op_type) ASCTWIN_REGISTER_HOST_FUNCTIONS(#op_type, __COUNTER__)
#define IMPL_OP_OPTILING IMPL_OP
#define IMPL_OP_INFERSHAPE IMPL_OP
// A graph may run this tiling on the AI CPU. A single call runs the host's, so it is kept apart.
#define DEVICE_IMPL_OP_OPTILING(op_type) \
  ASCTWIN_REGISTER_HOST_FUNCTIONS(#op_type " on the AI CPU", __COUNTER__)
