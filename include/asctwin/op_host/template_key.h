// The host's half of the ASCENDC_TPL_ macros: packs a kernel's template arguments into a tiling
// key.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "asctwin/ascendc/entry/template_constants.h"
#include "asctwin/op_host/c_types.h"

namespace asctwin::op_host {

// Takes integers, bools and enums alike.
struct TemplateValue {
  template <class T>
  constexpr TemplateValue(T given) : value(static_cast<uint64_t>(given)) {}
  uint64_t value;
};

using TemplateValues = std::initializer_list<TemplateValue>;

struct TemplateParameter {
  const char* name;
  int bits;
  bool is_indexed;  // The key holds a value's position in `values`, not the value.
  std::vector<uint64_t> values;
};

using TemplateParameters = std::vector<TemplateParameter>;

TemplateParameter ListedParameter(const char* name, int bits, TemplateValues values);
// `values` starts with ASCENDC_TPL_UI_LIST, _RANGE or _MIX.
TemplateParameter UintParameter(const char* name, int bits, TemplateValues values);

// The first argument takes the lowest bits. Throws for one that has no place in the key.
uint64_t EncodeTilingKey(const TemplateParameters& declared, TemplateValues arguments);

// Stands for "whatever that input or output has", which allows any value.
inline constexpr uint64_t kOperandValue = uint64_t{1} << 32;

}  // namespace asctwin::op_host

#define ASCENDC_TPL_INPUT(index) ::asctwin::op_host::kOperandValue
#define ASCENDC_TPL_OUTPUT(index) ::asctwin::op_host::kOperandValue

#define ASCTWIN_TPL_BYTE(name, ...) ::asctwin::op_host::ListedParameter(#name, 8, {__VA_ARGS__})

#define ASCENDC_TPL_BOOL_DECL(name, ...) \
  ::asctwin::op_host::ListedParameter(#name, 1, {__VA_ARGS__})
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) \
  ::asctwin::op_host::UintParameter(#name, bits, {__VA_ARGS__})
#define ASCENDC_TPL_DTYPE_DECL ASCTWIN_TPL_BYTE
#define ASCENDC_TPL_DATATYPE_DECL ASCTWIN_TPL_BYTE
#define ASCENDC_TPL_FORMAT_DECL ASCTWIN_TPL_BYTE
#define ASCENDC_TPL_KERNEL_TYPE_DECL ASCTWIN_TPL_BYTE

// The selections are the kernel's business: operators that share a tiling each have their own.
#define ASCENDC_TPL_SEL(...)
#define ASCENDC_TPL_ARGS_SEL(...)
#define ASCENDC_TPL_BOOL_SEL(...)
#define ASCENDC_TPL_UINT_SEL(...)
#define ASCENDC_TPL_DTYPE_SEL(...)
#define ASCENDC_TPL_DATATYPE_SEL(...)
#define ASCENDC_TPL_FORMAT_SEL(...)
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(...)
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...)
#define ASCENDC_TPL_DETERMINISTIC_SEL(...)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...)

// A function, so that a file which never asks for a key builds no table.
#define ASCENDC_TPL_ARGS_DECL(op, ...)                                               \
  static inline ::asctwin::op_host::TemplateParameters AsctwinDeclaredParameters() { \
    return {__VA_ARGS__};                                                            \
  }

#define GET_TPL_TILING_KEY(...) \
  ::asctwin::op_host::EncodeTilingKey(AsctwinDeclaredParameters(), {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...)                   \
  do {                                                        \
    (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__)); \
  } while (false)
