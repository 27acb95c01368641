// The vendor's named sizes, positions and type codes.
#pragma once

#include <cstdint>

#include "asctwin/arch/target.h"
#include "asctwin/ascendc/high_level/shared_structs.h"

// Macros, because kernels test them with #if. DT_UNDEFINED is left out: host code that shares a
// file with its kernel often has an enumerator of that name. entry/template_arguments.h holds
// them to numerics/type_codes.h.
#define DT_FLOAT 0
#define DT_FLOAT16 1
#define DT_INT8 2
#define DT_INT32 3
#define DT_UINT8 4
#define DT_INT16 6
#define DT_UINT16 7
#define DT_UINT32 8
#define DT_INT64 9
#define DT_UINT64 10
#define DT_DOUBLE 11
#define DT_BOOL 12
#define DT_COMPLEX64 16
#define DT_COMPLEX128 17
#define DT_BF16 27
#define DT_INT4 29
#define DT_UINT1 30
#define DT_COMPLEX32 33
#define DT_HIFLOAT8 34
#define DT_FLOAT8_E5M2 35
#define DT_FLOAT8_E4M3FN 36
#define DT_FLOAT8_E8M0 37
#define DT_FLOAT4_E2M1 40
#define DT_FLOAT4_E1M2 41

#define FORMAT_NCHW 0
#define FORMAT_NHWC 1
#define FORMAT_ND 2
#define FORMAT_NC1HWC0 3
#define FORMAT_FRACTAL_Z 4
#define FORMAT_HWCN 16
#define FORMAT_NDHWC 27
#define FORMAT_FRACTAL_NZ 29
#define FORMAT_NCDHW 30
#define FORMAT_DHWCN 31
#define FORMAT_NDC1HWC0 32
#define FORMAT_FRACTAL_Z_3D 33

namespace AscendC {

inline constexpr uint32_t VECTOR_REG_WIDTH = asctwin::kVectorRegisterBytes;
inline constexpr uint32_t VECTOR_REG_WIDTH_2XVL = 2 * VECTOR_REG_WIDTH;
inline constexpr uint32_t TOTAL_UB_SIZE = asctwin::arch::kTarget.BytesOf(asctwin::arch::Space::kUb);
inline constexpr uint32_t ONE_BLOCK_SIZE = asctwin::kUbBlockBytes;
inline constexpr uint16_t ONE_REPEAT_BYTE_SIZE = VECTOR_REG_WIDTH;
inline constexpr uint8_t ONE_BLK_FLOAT_NUM = 8;
inline constexpr uint8_t ONE_BLK_HALF_NUM = 16;
inline constexpr int32_t DEFAULT_BLK_NUM = 8;
inline constexpr uint8_t DEFAULT_BLK_STRIDE = 1;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
inline constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
inline constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
inline constexpr uint8_t MAX_REPEAT_TIMES = 255;
inline constexpr uint64_t MASK_PLACEHOLDER = 0;

enum class TPosition : uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX,
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

}  // namespace AscendC

namespace asctwin {

constexpr bool IsUbPosition(AscendC::TPosition position) {
  return position >= AscendC::TPosition::VECIN && position <= AscendC::TPosition::VECCALC;
}

// kGm for a position that is in no local memory.
constexpr arch::Space SpaceAt(AscendC::TPosition position) {
  using enum arch::Space;
  constexpr arch::Space kSpaces[] = {kGm, kL1, kL0a, kL1, kL0b, kL1,      kBias,    kL0c, kUb,
                                     kUb, kUb, kUb,  kL1, kL1,  kFixpipe, kFixpipe, kGm};
  return kSpaces[static_cast<int>(position)];
}

constexpr arch::Space SpaceAt(AscendC::Hardware memory) {
  using enum arch::Space;
  constexpr arch::Space kSpaces[] = {kGm, kUb, kL1, kL0a, kL0b, kL0c, kBias, kFixpipe, kGm};
  return kSpaces[static_cast<int>(memory)];
}

// The position that a memory's tensors have unless they are given one.
constexpr AscendC::TPosition UsualPositionOf(arch::Space space) {
  using enum AscendC::TPosition;
  constexpr AscendC::TPosition kPositions[] = {VECCALC, A1, A2, B2, CO1, C2, C2PIPE2GM, GM};
  return kPositions[static_cast<int>(space)];
}

}  // namespace asctwin
