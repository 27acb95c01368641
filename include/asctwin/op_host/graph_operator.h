// A graph's view of an operator, for the functions of SetCheckSupport and SetOpSelectFormat.
//
// Only the vendor's graph compiler calls those, to choose a device or a format before any launch.
// So these classes let them compile, but have no definitions, and nothing can make one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "asctwin/op_host/types.h"

namespace ge {

class TensorDesc {
 public:
  TensorDesc() = delete;
  Shape GetShape() const;
  Shape GetOriginShape() const;
  DataType GetDataType() const;
  Format GetFormat() const;
  Format GetOriginFormat() const;
};

class Operator {
 public:
  Operator() = delete;
  graphStatus GetName(AscendString& name) const;
  graphStatus GetOpType(AscendString& type) const;
  size_t GetInputsSize() const;
  size_t GetOutputsSize() const;
  TensorDesc GetInputDesc(uint32_t index) const;
  TensorDesc GetInputDesc(const std::string& name) const;
  TensorDesc GetInputDescByName(const char* name) const;
  TensorDesc GetOutputDesc(uint32_t index) const;
  TensorDesc GetOutputDesc(const std::string& name) const;
  TensorDesc GetOutputDescByName(const char* name) const;
  template <class Value>
  graphStatus GetAttr(const std::string& name, Value& value) const;
};

}  // namespace ge

namespace optiling {

using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator& op, ge::AscendString& result);

// No effect: it offers a function to the graph compiler, which is not here to call it.
struct OpCheckFuncHelper {
  OpCheckFuncHelper(const char* /*purpose*/, const char* /*op_type*/, OP_CHECK_FUNC /*function*/) {}
};

}  // namespace optiling

#define FUNC_CHECK_SUPPORTED "check_supported"
