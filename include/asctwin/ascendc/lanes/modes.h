// The vendor's enumerations and settings that the register and tensor interfaces share.
#pragma once

#include <cstdint>

namespace AscendC {

enum class CMPMODE : uint8_t { LT = 0, GT, EQ, LE, GE, NE };
enum class ReduceType { SUM = 0, MAX, MIN };
enum class GatherMaskMode { NO_STORE_REG = 0, STORE_REG };
enum class SpecialPurposeReg { AR = 0 };

enum class DivAlgo {
  INTRINSIC = 0,
  DIFF_COMPENSATION,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE,
};
enum class SqrtAlgo {
  INTRINSIC = 0,
  FAST_INVERSE,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE,
};
enum class RsqrtAlgo {
  INTRINSIC = 0,
  FAST_INVERSE,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE,
};
enum class ExpAlgo { INTRINSIC = 0, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class LnAlgo { INTRINSIC = 0, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class LogAlgo { INTRINSIC = 0, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class Log2Algo { INTRINSIC = 0, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class Log10Algo { INTRINSIC = 0, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class ReciprocalAlgo { INTRINSIC = 0, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };

}  // namespace AscendC

namespace asctwin::vec {

// Our results meet every algorithm's error bound, so only the treatment of subnormals varies.
template <class Algo>
constexpr bool FlushesSubnormals(Algo algo) {
  if constexpr (requires { Algo::FAST_INVERSE; }) {
    if (algo == Algo::FAST_INVERSE) return false;
  }
  if constexpr (requires { Algo::PRECISION_0ULP_FTZ_FALSE; }) {
    if (algo == Algo::PRECISION_0ULP_FTZ_FALSE) return false;
  }
  return algo != Algo::PRECISION_1ULP_FTZ_FALSE;
}

}  // namespace asctwin::vec
