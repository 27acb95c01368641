// printf, DumpTensor and assertions in a kernel.
#pragma once

#include <cassert>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <type_traits>

#include "asctwin/ascendc/memory/tensors.h"

namespace asctwin::debug {

// The device's printf goes by each argument's type: %d takes an int64_t, and %f a half.
struct Argument {
  enum Kind : uint8_t { kSigned, kUnsigned, kFloat, kPointer };

  template <class T>
  ASCTWIN_INLINE Argument(const T& value) {
    if constexpr (std::is_floating_point_v<T> || kIsNarrowFloat<T>) {
      kind = kFloat;
      real = value;
    } else if constexpr (std::is_convertible_v<T, const volatile void*>) {
      kind = kPointer;
      bits = reinterpret_cast<uintptr_t>(static_cast<const volatile void*>(value));
    } else {
      kind = std::is_unsigned_v<T> ? kUnsigned : kSigned;
      bits = static_cast<int64_t>(value);
      bytes = sizeof(T);
    }
  }

  Kind kind;
  int bytes = 8;
  uint64_t bits = 0;
  double real = 0;
};

// To standard output, in one piece. Returns the number of bytes.
int Print(const char* format, std::initializer_list<Argument> arguments);

[[noreturn]] void FailAssertion(const char* condition, const char* format,
                                std::initializer_list<Argument> arguments);

template <class... Arguments>
[[noreturn]] ASCTWIN_INLINE void Refute(const char* condition, const char* format = "",
                                        const Arguments&... arguments) {
  FailAssertion(condition, format, {arguments...});
}

// With a rank above 0, prints nested rows, and "-" for elements that the shape has beyond `count`.
// A checked launch prints "?" for an element that is uninitialized, and adds the rows of a
// matrix in a fractal layout.
void Dump(const uint8_t* data, Dtype dtype, uint32_t label, uint32_t count, int rank,
          const uint32_t* shape, const uint8_t* register_shadow = nullptr);

template <class T>
void Dump(const void* data, uint32_t label, uint32_t count) {
  Dump(static_cast<const uint8_t*>(data), kDtypeOf<T>, label, count, 0, nullptr);
}

// The CPU's time, at the rate of the card's counter.
int64_t Clock();

}  // namespace asctwin::debug

namespace AscendC {
inline namespace ASCTWIN_ABI {

// By value, so that the caller reads the arguments, where the checker sees it.
template <class... Arguments>
ASCTWIN_API int printf(const char* format, Arguments... arguments) {
  return asctwin::debug::Print(format, {arguments...});
}

template <class... Arguments>
ASCTWIN_API int PRINTF(const char* format, Arguments... arguments) {
  return asctwin::debug::Print(format, {arguments...});
}

template <class T, template <class> class Tensor>
ASCTWIN_API void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count,
                            const ShapeInfo& shape = {}) {
  ASCTWIN_ENTER();
  asctwin::debug::Dump(tensor.endpoint().address, asctwin::kDtypeOf<T>, label, count,
                       shape.shapeDim, shape.shape);
}

template <class T, template <class> class Tensor>
ASCTWIN_API void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t label, uint32_t offset,
                                 uint32_t count) {
  ASCTWIN_ENTER();
  DumpTensor(tensor[offset], label, count);
}

inline int64_t GetSystemCycle() { return asctwin::debug::Clock(); }

inline void PrintTimeStamp(uint32_t label) {
  PRINTF("descId is %u, rsv is 0, timeStamp is %d\n", label, GetSystemCycle());
}

ASCTWIN_API void Trap() {
  asctwin::device::Fail(asctwin::device::Fault::kTrap, "the kernel called Trap");
}

}  // namespace ASCTWIN_ABI
}  // namespace AscendC

template <class T>
void asc_dump(const T* data, uint32_t label, uint32_t count) {
  asctwin::debug::Dump<T>(data, label, count);
}
template <class T>
void asc_dump_gm(const T* data, uint32_t label, uint32_t count) {
  asc_dump(data, label, count);
}
template <class T>
void asc_dump_ubuf(const T* data, uint32_t label, uint32_t count) {
  asc_dump(data, label, count);
}
template <class T>
void asc_dump_l1buf(const T* data, uint32_t label, uint32_t count) {
  asc_dump(data, label, count);
}
template <class T>
void asc_dump_cbuf(const T* data, uint32_t label, uint32_t count) {
  asc_dump(data, label, count);
}

template <class T, class Register, class = typename Register::ActualT>
void asc_dump(const Register& value, uint32_t label, uint32_t count) {
  asctwin::debug::Dump(value.reg[0].bytes, asctwin::kDtypeOf<T>, label,
                       min(count, sizeof value.reg[0].bytes / sizeof(T)), 0, nullptr,
                       asctwin::kChecked ? value.reg[0].poison : nullptr);
}
template <class T, class Register>
void asc_dump_reg(const Register& value, uint32_t label, uint32_t count) {
  asc_dump<T>(value, label, count);
}

#define ascendc_assert(condition, ...) \
  ((condition) ? static_cast<void>(0)  \
               : ::asctwin::debug::Refute(#condition __VA_OPT__(, ) __VA_ARGS__))
#define ASSERT(condition) ascendc_assert(condition)
#define ASSERT_MSG(condition, ...) ascendc_assert(condition, __VA_ARGS__)
#define ASCENDC_ASSERT(condition, ...)      \
  do {                                      \
    if (!(condition)) {                     \
      __VA_ARGS__;                          \
      ::asctwin::debug::Refute(#condition); \
    }                                       \
  } while (false)
#define KERNEL_LOG(level, format, ...) ::AscendC::PRINTF(format "\n" __VA_OPT__(, ) __VA_ARGS__)

// A kernel's assert may carry a message.
#undef assert
#ifdef NDEBUG
#define assert(...) static_cast<void>(0)
#else
#define assert(...) ascendc_assert(__VA_ARGS__)
#endif
