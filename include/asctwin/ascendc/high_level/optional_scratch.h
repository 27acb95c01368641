// Most high-level functions come with and without a scratch tensor, which ours do not use.
#pragma once

#define ASCTWIN_UNWRAP(...) __VA_ARGS__

// Defines both forms. The scratch tensor stands between `operands` and `rest`, and the trailing
// arguments are the body.
#define ASCTWIN_WITH_OPTIONAL_SCRATCH(parameters, name, operands, rest, ...)  \
  template <ASCTWIN_UNWRAP parameters>                                        \
  ASCTWIN_API void name(ASCTWIN_UNWRAP operands, ASCTWIN_UNWRAP rest) {       \
    ASCTWIN_ENTER();                                                          \
    __VA_ARGS__;                                                              \
  }                                                                           \
  template <ASCTWIN_UNWRAP parameters>                                        \
  ASCTWIN_API void name(ASCTWIN_UNWRAP operands, const LocalTensor<uint8_t>&, \
                        ASCTWIN_UNWRAP rest) {                                \
    ASCTWIN_ENTER();                                                          \
    __VA_ARGS__;                                                              \
  }
