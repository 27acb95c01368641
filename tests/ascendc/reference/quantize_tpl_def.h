// The template arguments that the reference Quantize kernel expects its operator to define.
#pragma once

#define TPL_NONE 0
#define TPL_INT8 1
#define TPL_UINT8 2
#define TPL_INT32 3
#define TPL_BF16 4
#define TPL_HIFLOAT8 5
#define TPL_FP8_E4M3FN 6
#define TPL_FP8_E5M2 7
#define TPL_FLOAT 9

#define TPL_ROUND_MODE_NONE 0
#define TPL_ROUND_MODE_ROUND 1
#define TPL_ROUND_MODE_FLOOR 2
#define TPL_ROUND_MODE_CEIL 3
#define TPL_ROUND_MODE_TRUNC 4
#define TPL_ROUND_MODE_HYBRID 6

#define TPL_DIV_MODE_DIV 1
#define TPL_NO_SQRT_MODE 0
