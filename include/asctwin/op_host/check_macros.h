// OP_LOGE, OP_CHECK_IF and their kin, for an operator that is built without opbase.
#pragma once

#include <string>

#include "asctwin/base/error.h"
#include "asctwin/op_host/module_log.h"
#include "asctwin/op_host/node.h"

namespace asctwin::op_host {

// A message names its operator by a string or by a context.
inline std::string OperatorName(const std::string& name) { return name; }
inline std::string OperatorName(const char* name) { return name == nullptr ? "" : name; }
inline std::string OperatorName(const gert::ExtendedKernelContext* context) {
  return context == nullptr ? "" : context->GetNodeName();
}

}  // namespace asctwin::op_host

namespace Ops::Base {

inline std::string ToString(ge::DataType type) {
  return ge::TypeUtils::DataTypeToSerialString(type);
}
inline std::string ToString(ge::Format format) {
  return ge::TypeUtils::FormatToSerialString(format);
}
inline std::string ToString(const gert::Shape& shape) {
  std::string text = "[";
  for (size_t i = 0; i < shape.GetDimNum(); ++i) {
    text += (i == 0 ? "" : ", ") + std::to_string(shape.GetDim(i));
  }
  return text + "]";
}

}  // namespace Ops::Base

#define ASCTWIN_LOG(level, op, format, ...)                                                \
  do {                                                                                     \
    if (CheckLogLevel(0, level) == 1) {                                                    \
      DlogRecord(0, level, "%s:%d: %s: " format, __FILE__, __LINE__,                       \
                 ::asctwin::op_host::OperatorName(op).c_str() __VA_OPT__(, ) __VA_ARGS__); \
    }                                                                                      \
  } while (false)

#define OP_LOGD(op, ...) ASCTWIN_LOG(DLOG_DEBUG, op, __VA_ARGS__)
#define OP_LOGI(op, ...) ASCTWIN_LOG(DLOG_INFO, op, __VA_ARGS__)
#define OP_LOGW(op, ...) ASCTWIN_LOG(DLOG_WARN, op, __VA_ARGS__)
#define OP_LOGE(op, ...) ASCTWIN_LOG(DLOG_ERROR, op, __VA_ARGS__)

#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define OpLogSub(module, level, op, ...) ASCTWIN_LOG(level, op, __VA_ARGS__)
#define OpLogErrSub OpLogSub

#define ASCTWIN_LOG_PIECES(op, ...) \
  ASCTWIN_LOG(DLOG_ERROR, op, "%s", ::asctwin::Concat(__VA_ARGS__).c_str())
#define ASCTWIN_LOG_EXPECTED(what, op, name, found, expected) \
  ASCTWIN_LOG_PIECES(op, name, " has the " what " ", found, "; expected ", expected)
#define ASCTWIN_LOG_REASON(what, op, name, found, reason) \
  ASCTWIN_LOG_PIECES(op, name, " has the " what " ", found, ": ", reason)

#define OP_LOGE_WITH_INVALID_INPUT(op, name) ASCTWIN_LOG_PIECES(op, name, " is missing")
#define OP_LOGE_WITH_INVALID_ATTR(...) ASCTWIN_LOG_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) ASCTWIN_LOG_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) ASCTWIN_LOG_EXPECTED("dtype", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) ASCTWIN_LOG_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(...) ASCTWIN_LOG_EXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) ASCTWIN_LOG_REASON("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) ASCTWIN_LOG_REASON("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) ASCTWIN_LOG_EXPECTED("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) ASCTWIN_LOG_REASON("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) ASCTWIN_LOG_REASON("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) ASCTWIN_LOG_EXPECTED("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) ASCTWIN_LOG_REASON("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) ASCTWIN_LOG_REASON("sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) ASCTWIN_LOG_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) ASCTWIN_LOG_REASON("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) ASCTWIN_LOG_REASON("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) ASCTWIN_LOG_EXPECTED("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) ASCTWIN_LOG_REASON("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) ASCTWIN_LOG_REASON("dtypes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) ASCTWIN_LOG_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) ASCTWIN_LOG_REASON("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) ASCTWIN_LOG_REASON("values", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) ASCTWIN_LOG_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) ASCTWIN_LOG_REASON("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(...) ASCTWIN_LOG_EXPECTED("tensor count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) \
  ASCTWIN_LOG_REASON("tensor counts", __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): the last two arguments are statements.
#define OP_CHECK_IF(condition, log, action) \
  do {                                      \
    if (condition) {                        \
      log;                                  \
      action;                               \
    }                                       \
  } while (false)
// NOLINTEND(bugprone-macro-parentheses)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                          \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), \
              return ge::GRAPH_FAILED)
