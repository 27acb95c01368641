// The template arguments of a Matmul object: its operands' types, its callbacks and its policy.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/language/constants.h"

enum class CubeFormat : uint8_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR };
enum class LayoutMode : uint8_t { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };

namespace asctwin::matmul {

enum class Policy : uint8_t {
  kPlain,
  kUpperTriangle,
  kLowerTriangle,
  kThreeByThree,
  kScaled,
  kHalfTheRowsEach,
  kHalfTheColumnsEach,
};

}  // namespace asctwin::matmul

namespace AscendC {

using ::CubeFormat, ::LayoutMode;

template <TPosition kPosition, CubeFormat kFormat, class Element, bool kMayTranspose = false,
          LayoutMode kLayout = LayoutMode::NONE, bool kIsShared = false,
          TPosition kSource = TPosition::GM>
struct MatmulType {
  using T = Element;
  static constexpr TPosition pos = kPosition;
  static constexpr CubeFormat format = kFormat;
  static constexpr bool isTrans = kMayTranspose;
  static constexpr LayoutMode layout = kLayout;
  static constexpr bool ibShare = kIsShared;
  static constexpr TPosition srcPos = kSource;
};

template <TPosition kPosition, TPosition kScalePosition, CubeFormat kFormat, class Element,
          bool kMayTranspose = false, TPosition kSource = TPosition::GM,
          CubeFormat kScaleFormat = kFormat, bool kScaleMayTranspose = kMayTranspose,
          TPosition kScaleSource = kSource>
struct MatmulTypeWithScale
    : MatmulType<kPosition, kFormat, Element, kMayTranspose, LayoutMode::NONE, false, kSource> {
  static constexpr TPosition scalePosition = kScalePosition;
  static constexpr CubeFormat scaleFormat = kScaleFormat;
  static constexpr bool isScaleTrans = kScaleMayTranspose;
  static constexpr TPosition srcScalePos = kScaleSource;
};

template <TPosition kPosition, TPosition kIndexPosition, CubeFormat kFormat, class Element,
          bool kMayTranspose = false, LayoutMode kLayout = LayoutMode::NONE, bool kIsShared = false>
struct SparseMatmulType
    : MatmulType<kPosition, kFormat, Element, kMayTranspose, kLayout, kIsShared> {
  static constexpr TPosition indexPosition = kIndexPosition;
};

// What a callback for C is told. A burst is one column of fractals, and lengths count 32 bytes.
struct DataCopyOutParams {
  uint16_t cBurstNum = 0;
  uint16_t burstLen = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  uint16_t oriNSize = 0;
  bool enUnitFlag = false;
  uint64_t quantScalar = 0;
  uint64_t cbufWorkspaceAddr = 0;
};

// Each is a function of the kernel's that takes the place of one copy, or nullptr.
template <auto kCopyOut = nullptr, auto kCopyA = nullptr, auto kCopyB = nullptr>
struct MatmulCallBackFunc {
  static constexpr auto DataCopyOutPtr = kCopyOut;
  static constexpr auto CopyA1Ptr = kCopyA;
  static constexpr auto CopyB1Ptr = kCopyB;
};

namespace Impl::Detail {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define ASCTWIN_POLICY(Name, kind)                                                  \
  template <const auto& kConfig, class Impl, class A, class B, class C, class Bias> \
  struct Name {                                                                     \
    static constexpr auto asctwin_policy = asctwin::matmul::Policy::kind;           \
  };
// NOLINTEND(bugprone-macro-parentheses)
ASCTWIN_POLICY(MatmulPolicy, kPlain)
ASCTWIN_POLICY(TrianUpperMatmulPolicy, kUpperTriangle)
ASCTWIN_POLICY(TrianLowerMatmulPolicy, kLowerTriangle)
ASCTWIN_POLICY(NBuffer33MatmulPolicy, kThreeByThree)
ASCTWIN_POLICY(MatmulWithScalePolicy, kScaled)
ASCTWIN_POLICY(SplitMMatmulPolicy, kHalfTheRowsEach)
ASCTWIN_POLICY(SplitNMatmulPolicy, kHalfTheColumnsEach)
#undef ASCTWIN_POLICY

}  // namespace Impl::Detail
}  // namespace AscendC

#define MATMUL_POLICY_DEFAULT_OF(DEFAULT) \
  template <const auto&, typename...>     \
  class MATMUL_POLICY = ::AscendC::Impl::Detail::DEFAULT
#define MATMUL_POLICY_TEMPLATE_OF(NAME) \
  template <const auto&, typename...>   \
  class NAME
