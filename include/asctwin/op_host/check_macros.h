// OP_LOGE, OP_CHECK_IF and their kin, for an operator that is built without opbase.
#pragma once

#include <string>

#include "asctwin/op_host/log.h"
#include "asctwin/op_host/node.h"

namespace asctwin::op_host {

// A message names its operator by a string or by a context.
inline std::string OperatorName(const std::string& name) { return name; }
inline std::string OperatorName(const gert::ExtendedKernelContext* context) {
  return context == nullptr ? "" : context->GetNodeName();
}

}  // namespace asctwin::op_host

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
