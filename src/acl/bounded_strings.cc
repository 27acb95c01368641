#include "asctwin/acl/bounded_strings.h"

#include <algorithm>
#include <cstdint>

namespace {

errno_t CheckDestination(const void* to, size_t capacity) {
  if (capacity == 0 || capacity > SECUREC_MEM_MAX_LEN) return ERANGE;
  return to == nullptr ? EINVAL : EOK;
}

errno_t PutString(char* to, size_t capacity, bool append, const char* from, size_t most) {
  if (const errno_t error = CheckDestination(to, capacity)) return error;
  const size_t start = append ? strnlen(to, capacity) : 0;
  const size_t length = from == nullptr ? 0 : strnlen(from, std::min(most, capacity));
  if (from == nullptr || start + length >= capacity) {
    to[0] = '\0';
    return from == nullptr ? EINVAL : ERANGE;
  }
  memmove(to + start, from, length);
  to[start + length] = '\0';
  return EOK;
}

}  // namespace

errno_t memcpy_s(void* to, size_t capacity, const void* from, size_t bytes) {
  return memmove_s(to, capacity, from, bytes);
}

errno_t memmove_s(void* to, size_t capacity, const void* from, size_t bytes) {
  if (const errno_t error = CheckDestination(to, capacity)) return error;
  if (from == nullptr || bytes > capacity) {
    memset(to, 0, capacity);
    return from == nullptr ? EINVAL : ERANGE;
  }
  memmove(to, from, bytes);
  return EOK;
}

errno_t memset_s(void* to, size_t capacity, int value, size_t bytes) {
  if (const errno_t error = CheckDestination(to, capacity)) return error;
  memset(to, value, std::min(bytes, capacity));
  return bytes > capacity ? ERANGE : EOK;
}

errno_t strcpy_s(char* to, size_t capacity, const char* from) {
  return PutString(to, capacity, false, from, SIZE_MAX);
}

errno_t strncpy_s(char* to, size_t capacity, const char* from, size_t most) {
  return PutString(to, capacity, false, from, most);
}

errno_t strcat_s(char* to, size_t capacity, const char* from) {
  return PutString(to, capacity, true, from, SIZE_MAX);
}

errno_t strncat_s(char* to, size_t capacity, const char* from, size_t most) {
  return PutString(to, capacity, true, from, most);
}

int vsnprintf_s(char* to, size_t capacity, size_t most, const char* format, va_list arguments) {
  if (CheckDestination(to, capacity) != EOK || format == nullptr) return -1;
  const size_t longest = std::min(most, capacity - 1);
  const int length = vsnprintf(to, longest + 1, format, arguments);
  return static_cast<size_t>(length) > longest ? -1 : length;
}

int snprintf_s(char* to, size_t capacity, size_t most, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf_s(to, capacity, most, format, arguments);
  va_end(arguments);
  return length;
}

int sprintf_s(char* to, size_t capacity, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf_s(to, capacity, capacity, format, arguments);
  va_end(arguments);
  if (length < 0 && CheckDestination(to, capacity) == EOK) to[0] = '\0';
  return length;
}
