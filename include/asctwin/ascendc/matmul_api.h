// The Matmul class. Only this header reads ASCENDC_CUBE_ONLY, so that the others' text is the same
// with and without it.
#pragma once

#include "asctwin/ascendc/compat/matmul_names.h"
#include "asctwin/ascendc/matmul/registration.h"

// The driver takes a kernel's type from the second name, as python/asctwin/driver/core_kinds.py
// says.
#ifdef ASCENDC_CUBE_ONLY
#define ASCTWIN_MATMUL_CLASS MatmulImpl
#define ASCTWIN_REGISTRATION_NAME asctwin_matmuls_
#else
#define ASCTWIN_MATMUL_CLASS MatmulClient
#define ASCTWIN_REGISTRATION_NAME asctwin_served_matmuls_
#endif

namespace AscendC {

template <class A, class B, class C, class Bias = C, const auto& MM_CFG = CFG_NORM,
          class Copies = MatmulCallBackFunc<>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
using Matmul = ASCTWIN_MATMUL_CLASS<A, B, C, Bias, MM_CFG, Copies, MATMUL_POLICY>;

}  // namespace AscendC

namespace matmul = AscendC;

#define REGIST_MATMUL_OBJ(...) \
  ASCTWIN_REGISTER_MATMULS(ASCTWIN_PASTE(ASCTWIN_REGISTRATION_NAME, __COUNTER__), __VA_ARGS__)
