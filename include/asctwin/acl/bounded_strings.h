// The bounds-checked C functions of the toolkit's securec.h, after Annex K of C11. `capacity` is
// the destination's size in bytes. What does not fit is an error, and clears the destination.
#pragma once

#include <errno.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef EOK
#define EOK 0
#endif
#define SECUREC_MEM_MAX_LEN 0x7fffffffUL

#ifdef __cplusplus
extern "C" {
#endif

typedef int errno_t;

// These return EOK, EINVAL for a null pointer, or ERANGE.
errno_t memcpy_s(void* to, size_t capacity, const void* from, size_t bytes);
errno_t memmove_s(void* to, size_t capacity, const void* from, size_t bytes);
errno_t memset_s(void* to, size_t capacity, int value, size_t bytes);
errno_t strcpy_s(char* to, size_t capacity, const char* from);
errno_t strncpy_s(char* to, size_t capacity, const char* from, size_t most);
errno_t strcat_s(char* to, size_t capacity, const char* from);
errno_t strncat_s(char* to, size_t capacity, const char* from, size_t most);

// These return the length, or -1. The two with `most` keep the part that fits.
int sprintf_s(char* to, size_t capacity, const char* format, ...);
int snprintf_s(char* to, size_t capacity, size_t most, const char* format, ...);
int vsnprintf_s(char* to, size_t capacity, size_t most, const char* format, va_list arguments);

// As sscanf, but a capacity follows the pointer of each %s, %c and %[. Text that is too long is -1.
int sscanf_s(const char* text, const char* format, ...);

#ifdef __cplusplus
}
#endif
