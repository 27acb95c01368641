#include "asctwin/op_host/log.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

int32_t CheckLogLevel(int32_t /*module*/, int32_t level) {
  const char* setting = std::getenv("ASCEND_GLOBAL_LOG_LEVEL");
  if (level == DLOG_EVENT) level = DLOG_INFO;
  return level >= (setting == nullptr ? DLOG_ERROR : setting[0] - '0') ? 1 : 0;
}

void DlogRecord(int32_t /*module*/, int32_t /*level*/, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::vfprintf(stderr, format, arguments);
  va_end(arguments);
  std::fputc('\n', stderr);
}
