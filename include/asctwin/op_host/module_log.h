// The toolkit's logging calls that name a module. All modules go to the one log of log.h.
#pragma once

#include <cstdint>

#include "asctwin/op_host/log.h"

// Repositories test for this, and otherwise define OP themselves.
#define LOG_TYPES_H_
#ifndef OP
enum { OP = 63 };
#endif

#define MSG_LENGTH 1024

enum { DLOG_TYPE_DEBUG = 0, DLOG_TYPE_RUN = 1 };

// 1 if messages of that level are shown.
inline int32_t AlogCheckDebugLevel(uint32_t module, int32_t level) {
  return CheckLogLevel(static_cast<int32_t>(module), level);
}

template <class... Values>
int32_t AlogRecord(uint32_t module, uint32_t /*log_type*/, int32_t level, const char* format,
                   Values... values) {
  if (AlogCheckDebugLevel(module, level) == 1) {
    DlogRecord(static_cast<int32_t>(module), level, format, values...);
  }
  return 0;
}

#define dlog_debug(module, ...) AlogRecord(module, DLOG_TYPE_DEBUG, DLOG_DEBUG, __VA_ARGS__)
#define dlog_info(module, ...) AlogRecord(module, DLOG_TYPE_DEBUG, DLOG_INFO, __VA_ARGS__)
#define dlog_warn(module, ...) AlogRecord(module, DLOG_TYPE_DEBUG, DLOG_WARN, __VA_ARGS__)
#define dlog_error(module, ...) AlogRecord(module, DLOG_TYPE_DEBUG, DLOG_ERROR, __VA_ARGS__)

// A repository's build gives these, as labels for its messages.
#ifndef OPS_UTILS_LOG_SUB_MOD_NAME
#define OPS_UTILS_LOG_SUB_MOD_NAME "OP_TILING"
#endif
#ifndef OPS_UTILS_LOG_PACKAGE_TYPE
#define OPS_UTILS_LOG_PACKAGE_TYPE ""
#endif
