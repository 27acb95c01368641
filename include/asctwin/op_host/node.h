// One call of an operator, and what every context can ask about it.
//
// An `ir_index` counts the parameters of the operator's definition. An `index` counts the tensors
// of this call, where an omitted optional input has none and a dynamic input has several.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "asctwin/op_host/attributes.h"
#include "asctwin/op_host/tensor.h"

namespace gert {

class AnchorInstanceInfo {
 public:
  AnchorInstanceInfo(size_t start, size_t count) : start_(start), count_(count) {}
  size_t GetInstanceStart() const { return start_; }
  size_t GetInstanceNum() const { return count_; }

 private:
  size_t start_;
  size_t count_;
};

}  // namespace gert

namespace asctwin::op_host {

// The inputs of a call, or its outputs. Lookups give null for what is not there.
struct Operands {
  std::vector<gert::Tensor> tensors;
  std::vector<gert::AnchorInstanceInfo> parameters;

  const gert::Tensor* At(size_t index) const {
    return index < tensors.size() ? &tensors[index] : nullptr;
  }
  const gert::AnchorInstanceInfo* Parameter(size_t ir_index) const {
    return ir_index < parameters.size() ? &parameters[ir_index] : nullptr;
  }
  const gert::Tensor* Member(size_t ir_index, size_t member) const {
    const gert::AnchorInstanceInfo* parameter = Parameter(ir_index);
    if (parameter == nullptr || member >= parameter->GetInstanceNum()) return nullptr;
    return At(parameter->GetInstanceStart() + member);
  }
};

}  // namespace asctwin::op_host

namespace gert {

struct ComputeNodeInfo {
  const char* GetNodeType() const { return type.c_str(); }
  const char* GetNodeName() const { return type.c_str(); }
  size_t GetInputsNum() const { return inputs.tensors.size(); }
  size_t GetOutputsNum() const { return outputs.tensors.size(); }
  size_t GetIrInputsNum() const { return inputs.parameters.size(); }
  size_t GetIrOutputsNum() const { return outputs.parameters.size(); }
  const AnchorInstanceInfo* GetInputInstanceInfo(size_t ir_index) const {
    return inputs.Parameter(ir_index);
  }
  const AnchorInstanceInfo* GetOutputInstanceInfo(size_t ir_index) const {
    return outputs.Parameter(ir_index);
  }
  const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const { return inputs.At(index); }
  const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const { return outputs.At(index); }
  const RuntimeAttrs* GetAttrs() const { return &attributes; }

  std::string type;
  asctwin::op_host::Operands inputs;
  asctwin::op_host::Operands outputs;
  RuntimeAttrs attributes;
  bool is_deterministic = false;
};

class ExtendedKernelContext {
 public:
  explicit ExtendedKernelContext(ComputeNodeInfo& node) : node_(&node) {}

  const ComputeNodeInfo* GetComputeNodeInfo() const { return node_; }
  const char* GetNodeType() const { return node_->GetNodeType(); }
  const char* GetNodeName() const { return node_->GetNodeName(); }
  const RuntimeAttrs* GetAttrs() const { return node_->GetAttrs(); }
  size_t GetComputeNodeInputNum() const { return node_->GetInputsNum(); }
  size_t GetComputeNodeOutputNum() const { return node_->GetOutputsNum(); }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t ir_index) const {
    return node_->GetInputInstanceInfo(ir_index);
  }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t ir_index) const {
    return node_->GetOutputInstanceInfo(ir_index);
  }

  const Tensor* GetInputTensor(size_t index) const { return node_->inputs.At(index); }
  const Tensor* GetDynamicInputTensor(size_t ir_index, size_t member) const {
    return node_->inputs.Member(ir_index, member);
  }
  const Tensor* GetOptionalInputTensor(size_t ir_index) const {
    return GetDynamicInputTensor(ir_index, 0);
  }
  const Tensor* GetRequiredInputTensor(size_t ir_index) const {
    return GetDynamicInputTensor(ir_index, 0);
  }

  const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return GetInputTensor(index); }
  const CompileTimeTensorDesc* GetDynamicInputDesc(size_t ir_index, size_t member) const {
    return GetDynamicInputTensor(ir_index, member);
  }
  const CompileTimeTensorDesc* GetOptionalInputDesc(size_t ir_index) const {
    return GetOptionalInputTensor(ir_index);
  }
  const CompileTimeTensorDesc* GetRequiredInputDesc(size_t ir_index) const {
    return GetRequiredInputTensor(ir_index);
  }
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const {
    return node_->outputs.At(index);
  }

 protected:
  Tensor* MutableOutput(size_t index) {
    return index < node_->GetOutputsNum() ? &node_->outputs.tensors[index] : nullptr;
  }

 private:
  ComputeNodeInfo* node_;
};

}  // namespace gert
