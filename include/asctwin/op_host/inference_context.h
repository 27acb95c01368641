// The contexts in which an operator works out its outputs' shapes and types.
#pragma once

#include <cstddef>
#include <vector>

#include "asctwin/op_host/node.h"

namespace gert {

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const Shape* GetInputShape(size_t index) const { return ShapeOf(GetInputTensor(index)); }
  const Shape* GetDynamicInputShape(size_t ir_index, size_t member) const {
    return ShapeOf(GetDynamicInputTensor(ir_index, member));
  }
  const Shape* GetOptionalInputShape(size_t ir_index) const {
    return GetDynamicInputShape(ir_index, 0);
  }
  const Shape* GetRequiredInputShape(size_t ir_index) const {
    return GetDynamicInputShape(ir_index, 0);
  }
  Shape* GetOutputShape(size_t index) {
    Tensor* output = MutableOutput(index);
    return output == nullptr ? nullptr : &output->MutableOriginShape();
  }

 private:
  static const Shape* ShapeOf(const Tensor* tensor) {
    return tensor == nullptr ? nullptr : &tensor->GetOriginShape();
  }
};

class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ge::DataType GetInputDataType(size_t index) const { return TypeOf(GetInputDesc(index)); }
  ge::DataType GetDynamicInputDataType(size_t ir_index, size_t member) const {
    return TypeOf(GetDynamicInputDesc(ir_index, member));
  }
  ge::DataType GetOptionalInputDataType(size_t ir_index) const {
    return GetDynamicInputDataType(ir_index, 0);
  }
  ge::DataType GetRequiredInputDataType(size_t ir_index) const {
    return GetDynamicInputDataType(ir_index, 0);
  }
  ge::DataType GetOutputDataType(size_t index) const { return TypeOf(GetOutputDesc(index)); }
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
    Tensor* output = MutableOutput(index);
    if (output == nullptr) return ge::GRAPH_FAILED;
    output->SetDataType(type);
    return ge::GRAPH_SUCCESS;
  }

 private:
  static ge::DataType TypeOf(const CompileTimeTensorDesc* tensor) {
    return tensor == nullptr ? ge::DT_UNDEFINED : tensor->GetDataType();
  }
};

// Ranges matter only to graphs with unknown shapes, so asctwin never makes this context. It exists
// because such functions share a file with shape inference.
class InferShapeRangeContext : public ExtendedKernelContext {
 public:
  InferShapeRangeContext() = delete;

  const Range<Shape>* GetInputShapeRange(size_t index) const { return &inputs_.at(index); }
  const TensorRange* GetInputTensorRange(size_t index) const { return &tensors_.at(index); }
  Range<Shape>* GetOutputShapeRange(size_t index) { return &outputs_.at(index); }

 private:
  std::vector<Range<Shape>> inputs_;
  std::vector<TensorRange> tensors_;
  std::vector<Range<Shape>> outputs_;
};

}  // namespace gert
