#include "asctwin/acl/bounded_strings.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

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

// The format's next piece: up to the end of its first conversion, which is left in `conversion`.
std::string_view NextPiece(std::string_view format, std::string_view& conversion) {
  const size_t start = format.find('%');
  size_t end =
      start == format.npos ? start : format.find_first_not_of("*0123456789hlLjzt", start + 1);
  if (end != format.npos && format[end] == '[') {
    end = format.find(']', end + (format.substr(end).starts_with("[^") ? 3 : 2));
  }
  conversion = end == format.npos ? "" : format.substr(start, end + 1 - start);
  return end == format.npos ? format : format.substr(0, end + 1);
}

int Scan(const char* text, std::string_view format, va_list arguments) {
  int stored = 0;
  for (const char* const start = text; !format.empty();) {
    std::string_view conversion;
    const std::string_view piece = NextPiece(format, conversion);
    format.remove_prefix(piece.size());
    const std::string pattern = std::string(piece) + "%n";
    int used = -1;
    if (conversion.empty() || conversion == "%%" || conversion[1] == '*') {
      sscanf(text, pattern.c_str(), &used);
    } else if (conversion == "%n") {
      int* const place = va_arg(arguments, int*);
      if (sscanf(text, pattern.c_str(), place, &used) == 0 && used >= 0) *place += text - start;
    } else if (std::string_view("sc]").find(conversion.back()) == conversion.npos) {
      stored += sscanf(text, pattern.c_str(), va_arg(arguments, void*), &used) == 1;
    } else {
      char* const to = va_arg(arguments, char*);
      const unsigned capacity = va_arg(arguments, unsigned);
      std::vector<char> field(strlen(text) + 1);
      if (sscanf(text, pattern.c_str(), field.data(), &used) == 1) {
        const size_t bytes = strlen(field.data()) + (conversion.back() == 'c' ? 0 : 1);
        if (memcpy_s(to, capacity, field.data(), bytes) != EOK) return -1;
        ++stored;
      }
    }
    if (used < 0) return stored == 0 && *text == '\0' ? -1 : stored;
    text += used;
  }
  return stored;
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

int sscanf_s(const char* text, const char* format, ...) {
  if (text == nullptr || format == nullptr) return -1;
  va_list arguments;
  va_start(arguments, format);
  const int stored = Scan(text, format, arguments);
  va_end(arguments);
  return stored;
}
