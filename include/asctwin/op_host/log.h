// The toolkit's logging calls. Errors go to standard error; ASCEND_GLOBAL_LOG_LEVEL=0, 1 or 2 adds
// debugging lines, information or warnings.
#pragma once

#include <cstdint>

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3
#define DLOG_NULL 4
#define DLOG_EVENT 0x10

extern "C" {
// 1 if messages of that level are shown.
int32_t CheckLogLevel(int32_t module, int32_t level);
void DlogRecord(int32_t module, int32_t level, const char* format, ...);
}

// These file a second copy of an error that the caller has logged, under a code for the framework.
#define REPORT_PREDEFINED_ERR_MSG(code, keys, values) ((void)(keys), (void)(values))
#define REPORT_INNER_ERR_MSG(code, ...) ((void)0)
#define REG_FORMAT_ERROR_MSG(text, length) static_assert(true)
