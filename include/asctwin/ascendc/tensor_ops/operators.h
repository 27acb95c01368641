// `dst = a + b` on whole tensors. The assignment does the work, on as many elements as `dst` has.
#pragma once

#include "asctwin/ascendc/tensor_ops/arithmetic.h"

#define ASCTWIN_TENSOR_OPERATOR(symbol, Function)                                     \
  namespace asctwin::vec::inline ASCTWIN_ABI {                                        \
  template <class T>                                                                  \
  struct Pending##Function {                                                          \
    ASCTWIN_INLINE void AssignTo(const LocalTensor<T>& dst) const {                   \
      AscendC::Function(dst, a, b, static_cast<int32_t>(dst.GetSize()));              \
    }                                                                                 \
    LocalTensor<T> a, b;                                                              \
  };                                                                                  \
  }                                                                                   \
  namespace AscendC::inline ASCTWIN_ABI {                                             \
  template <class T>                                                                  \
  [[nodiscard]] twin::Pending##Function<T> operator symbol(const LocalTensor<T>& a,   \
                                                           const LocalTensor<T>& b) { \
    return {a, b};                                                                    \
  }                                                                                   \
  }
ASCTWIN_TENSOR_OPERATOR(+, Add)
ASCTWIN_TENSOR_OPERATOR(-, Sub)
ASCTWIN_TENSOR_OPERATOR(*, Mul)
ASCTWIN_TENSOR_OPERATOR(/, Div)
ASCTWIN_TENSOR_OPERATOR(&, And)
ASCTWIN_TENSOR_OPERATOR(|, Or)
#undef ASCTWIN_TENSOR_OPERATOR
