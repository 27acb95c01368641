// The register interface's types and enumerations. MicroAPI is its older name.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/lanes/accepted.h"
#include "asctwin/ascendc/lanes/bytes.h"
#include "asctwin/ascendc/lanes/modes.h"
#include "asctwin/ascendc/language/number_types.h"
#include "asctwin/device/mode.h"
#include "asctwin/device/vector/lane_rules.h"

namespace asctwin::vec::inline ASCTWIN_ABI {

// The contents of kCount registers. A checked build adds which bytes are uninitialized, and the
// tokens of the loads that they come from. A fast build only declares those, for discarded code.
template <int kCount>
struct __attribute__((may_alias, aligned(64))) Contents {
  uint8_t bytes[kCount * kRegisterBytes];
#if ASCTWIN_CHECKED
  uint8_t poison[kCount * kRegisterBytes];
  uint64_t loads;
#else
  static inline uint8_t poison[kCount * kRegisterBytes];
  static inline uint64_t loads;
#endif
};
using Register = Contents<1>;

// Complains, as it goes out of scope, if an unaligned store still holds bytes back.
struct UnfinishedStore {
#if ASCTWIN_CHECKED
  ASCTWIN_INLINE UnfinishedStore() {}
  // Either copy may finish the store, so neither is watched.
  ASCTWIN_API UnfinishedStore(const UnfinishedStore& other) { other.bytes = 0; }
  ASCTWIN_API UnfinishedStore& operator=(const UnfinishedStore& other) {
    bytes = other.bytes = 0;
    return *this;
  }
  ASCTWIN_API ~UnfinishedStore() {
    if (bytes != 0) ComplainOfLostBytes(last_store, bytes);
  }
#endif

  device::Site last_store;
  mutable int bytes = 0;
  bool is_open = false;  // Between a first store and its Post.
};

template <class R>
concept AnyRegister = requires {
  typename R::ActualT;
  R::REG_NUM;
};
template <class R>
concept SingleRegister = AnyRegister<R> &&(R::REG_NUM == 1);

template <class R>
using ElementOf = typename R::ActualT;
// The mask bits, and the bytes of one of R's registers, for each element.
template <class R>
inline constexpr int kWidthOf = sizeof(ElementOf<R>) / R::REG_NUM;
template <class R>
inline constexpr int kLanesOf = kRegisterBytes / kWidthOf<R>;

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::Reg {

using AscendC::GatherMaskMode, AscendC::ReduceType, AscendC::SpecialPurposeReg;

struct DefaultType {};

struct RegTrait {
  int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne = {1};
inline constexpr RegTrait RegTraitNumTwo = {2};

enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class HighLowPart { LOWEST, HIGHEST };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK };

inline namespace ASCTWIN_ABI {

// Every element type has the same layout, since kernels cast references between them. With
// RegTraitNumTwo, reg[0] has each element's low half and reg[1] its high half.
template <class T, const RegTrait& kTrait = RegTraitNumOne>
struct __attribute__((may_alias)) RegTensor {
  using ActualT = T;
  static constexpr RegTrait trait = kTrait;
  static constexpr int REG_NUM = kTrait.REG_NUM;

#if ASCTWIN_CHECKED
  ASCTWIN_API RegTensor() {
    if constexpr (REG_NUM == 2) ASCTWIN_ACCEPTED(Reg::RegTensor, "RegTraitNumTwo", T);
    for (asctwin::vec::Register& part : reg) {
      asctwin::vec::Fill<uint8_t>(part.bytes, 0);
      asctwin::vec::Fill<uint8_t>(part.poison, 0xFF);
      part.loads = 0;
    }
  }
#else
  ASCTWIN_INLINE RegTensor() {}
#endif

  asctwin::vec::Register reg[REG_NUM];
};

struct MaskReg {
  asctwin::vec::ByteMask bits = {};
#if ASCTWIN_CHECKED
  asctwin::vec::ByteMask poison = asctwin::vec::ByteMask::All();
  uint64_t loads = 0;
#else
  static inline asctwin::vec::ByteMask poison;
  static inline uint64_t loads;
#endif
  // As on the device, where a mask may be declared and never used.
  ASCTWIN_INLINE constexpr MaskReg() {}
};

struct AddrReg {
  int32_t bytes = 0;
};

// An unaligned load takes its first bytes from the block that the last one, or the Pre call, left
// here. An unaligned store holds back its last, partial block until the next store or the Post
// call.
struct UnalignReg {
  ASCTWIN_INLINE UnalignReg() {}

  bool primed = false;  // By LoadUnAlignPre.
  // Addresses in the block that it holds, which the reference leaves open after a strided load.
  // Null if any will do.
  const void* continues_at[2] = {};
  int held_bytes = 0;
  uint8_t* held_address = nullptr;
  asctwin::vec::Register held;
  asctwin::vec::UnfinishedStore unfinished;
};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

}  // namespace ASCTWIN_ABI
}  // namespace AscendC::Reg

namespace AscendC {
namespace MicroAPI = Reg;
}
