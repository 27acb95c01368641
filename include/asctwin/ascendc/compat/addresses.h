// A kernel may take an element-wise function's address by its documented parameters, such as
// `const int32_t& count`. Ours are wider, so each name has one more form that fits any list. No
// ordinary call can choose it, since a call never deduces a reference.
#pragma once

#include <type_traits>

#include "asctwin/ascendc/high_level/math.h"
#include "asctwin/ascendc/tensor_ops/arithmetic.h"
#include "asctwin/ascendc/tensor_ops/cast.h"

namespace asctwin::vec {

template <class... Parameter>
concept FromAnAddress = (std::is_reference_v<Parameter> || ...);

}  // namespace asctwin::vec

namespace AscendC::inline ASCTWIN_ABI::inline unlisted {

#define ASCTWIN_ADDRESSABLE(name)                                                             \
  template <class T, auto... kOptions, class... ByAddress>                                    \
  requires twin::FromAnAddress<ByAddress...> ASCTWIN_API void name(const LocalTensor<T>& dst, \
                                                                   ByAddress... rest) {       \
    ASCTWIN_ENTER();                                                                          \
    AscendC::name<T, kOptions...>(dst, rest...);                                              \
  }
ASCTWIN_ADDRESSABLE(Abs)
ASCTWIN_ADDRESSABLE(Acos)
ASCTWIN_ADDRESSABLE(Acosh)
ASCTWIN_ADDRESSABLE(Add)
ASCTWIN_ADDRESSABLE(AddRelu)
ASCTWIN_ADDRESSABLE(Adds)
ASCTWIN_ADDRESSABLE(And)
ASCTWIN_ADDRESSABLE(Asin)
ASCTWIN_ADDRESSABLE(Asinh)
ASCTWIN_ADDRESSABLE(Atan)
ASCTWIN_ADDRESSABLE(Atanh)
ASCTWIN_ADDRESSABLE(Ceil)
ASCTWIN_ADDRESSABLE(Cos)
ASCTWIN_ADDRESSABLE(Cosh)
ASCTWIN_ADDRESSABLE(Digamma)
ASCTWIN_ADDRESSABLE(Div)
ASCTWIN_ADDRESSABLE(Erf)
ASCTWIN_ADDRESSABLE(Erfc)
ASCTWIN_ADDRESSABLE(Exp)
ASCTWIN_ADDRESSABLE(Floor)
ASCTWIN_ADDRESSABLE(Frac)
ASCTWIN_ADDRESSABLE(FusedMulAdd)
ASCTWIN_ADDRESSABLE(Gelu)
ASCTWIN_ADDRESSABLE(LeakyRelu)
ASCTWIN_ADDRESSABLE(Lgamma)
ASCTWIN_ADDRESSABLE(Ln)
ASCTWIN_ADDRESSABLE(Log)
ASCTWIN_ADDRESSABLE(Log10)
ASCTWIN_ADDRESSABLE(Log2)
ASCTWIN_ADDRESSABLE(Max)
ASCTWIN_ADDRESSABLE(Maxs)
ASCTWIN_ADDRESSABLE(Min)
ASCTWIN_ADDRESSABLE(Mins)
ASCTWIN_ADDRESSABLE(Mul)
ASCTWIN_ADDRESSABLE(MulAddRelu)
ASCTWIN_ADDRESSABLE(Muls)
ASCTWIN_ADDRESSABLE(Not)
ASCTWIN_ADDRESSABLE(Or)
ASCTWIN_ADDRESSABLE(Power)
ASCTWIN_ADDRESSABLE(Reciprocal)
ASCTWIN_ADDRESSABLE(Relu)
ASCTWIN_ADDRESSABLE(Round)
ASCTWIN_ADDRESSABLE(Rsqrt)
ASCTWIN_ADDRESSABLE(Sigmoid)
ASCTWIN_ADDRESSABLE(Sign)
ASCTWIN_ADDRESSABLE(Silu)
ASCTWIN_ADDRESSABLE(Sin)
ASCTWIN_ADDRESSABLE(Sinh)
ASCTWIN_ADDRESSABLE(Sqrt)
ASCTWIN_ADDRESSABLE(Sub)
ASCTWIN_ADDRESSABLE(SubRelu)
ASCTWIN_ADDRESSABLE(Tan)
ASCTWIN_ADDRESSABLE(Tanh)
ASCTWIN_ADDRESSABLE(Trunc)
#undef ASCTWIN_ADDRESSABLE

}  // namespace AscendC::inline ASCTWIN_ABI::inline unlisted
