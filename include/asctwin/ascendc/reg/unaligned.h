// Loads and stores at any element's address.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/reg/execute.h"
#include "asctwin/ascendc/reg/load.h"
#include "asctwin/ascendc/reg/masks.h"
#include "asctwin/device/fault.h"

namespace asctwin::vec::inline ASCTWIN_ABI {

using AscendC::Reg::UnalignReg;

template <class R>
ASCTWIN_INLINE void LoadAnywhere(R& dst, const void* src) {
  ASCTWIN_ISSUE(Unmasked<R>(Opcode::kLoad), dst, UbAt(src, R::REG_NUM * kRegisterBytes));
  LoadWhole(dst, src, 1);
}

ASCTWIN_INLINE void FlushHeld(UnalignReg& ureg) {
  if (ureg.held_bytes > 0) StoreBytes(&ureg, ureg.held_address, ureg.held, 0, ureg.held_bytes, 1);
  ureg.held_bytes = 0;
}

// Follows each store through one of the kernel's registers, and its Post.
ASCTWIN_INLINE void NoteStore(UnalignReg& ureg, bool stays_open) {
  if constexpr (kChecked) {
    UnfinishedStore& store = ureg.unfinished;
    NoteUnalignedUse(&ureg, store.is_open ? UnalignedUse::kStore : UnalignedUse::kFirstStore);
    store.last_store = device::CurrentCore().site;
    store.bytes = ureg.held_bytes;
    store.is_open = stays_open;
  }
}

ASCTWIN_INLINE void FinishStore(UnalignReg& ureg) {
  ASCTWIN_ISSUE(Untyped(Opcode::kStore), UbAt(ureg.held_address, ureg.held_bytes), ureg);
  FlushHeld(ureg);
  NoteStore(ureg, /*stays_open=*/false);
}

// `next` is where a load with a stride leaves its pointer.
template <class R>
ASCTWIN_INLINE void LoadUnaligned(R& dst, UnalignReg& ureg, const void* src, const void* next) {
  if constexpr (kChecked) {
    NoteUnalignedUse(&ureg, ureg.primed ? UnalignedUse::kLoad : UnalignedUse::kFirstLoad);
    const auto address = reinterpret_cast<uintptr_t>(src);
    const auto has_block = [&](const void* held) ASCTWIN_LAMBDA {
      return held == nullptr ||
             reinterpret_cast<uintptr_t>(held) / kBlockBytes == address / kBlockBytes;
    };
    if (address % kBlockBytes != 0 && !ureg.primed) {
      device::Complain(
          device::Severity::kError, device::Fault::kUninitialized,
          "LoadUnAlign takes its first bytes from a register that no LoadUnAlignPre has filled");
    } else if (address % kBlockBytes != 0 && !has_block(ureg.continues_at[0]) &&
               !has_block(ureg.continues_at[1])) {
      device::Complain(device::Severity::kError, device::Fault::kInvalidArgument,
                       "LoadUnAlign takes its first bytes from a register that holds another "
                       "block: call LoadUnAlignPre for the new address");
    }
    ureg.primed = true;
    ureg.continues_at[0] = static_cast<const uint8_t*>(src) + R::REG_NUM * kRegisterBytes;
    ureg.continues_at[1] = next;
  }
  LoadAnywhere(dst, src);
}

// Writes up to the last block boundary, and holds back what is beyond it.
template <class From>
ASCTWIN_OUT_OF_LINE void StoreUnaligned(UnalignReg& ureg, void* address, const From& from,
                                        int64_t bytes) {
  auto* const start = static_cast<uint8_t*>(address);
  if (bytes > static_cast<int64_t>(sizeof(from.bytes))) {
    device::Fail(device::Fault::kInvalidArgument,
                 "StoreUnAlign of %lld bytes: the register has only %zu",
                 static_cast<long long>(bytes), sizeof(from.bytes));
  }
  if (ureg.held_bytes > 0 && ureg.held_address + ureg.held_bytes != start) {
    device::Complain(device::Severity::kError, device::Fault::kInvalidArgument,
                     "StoreUnAlign does not continue the last store through this register, whose "
                     "final %d bytes are lost: call StoreUnAlignPost between the two",
                     ureg.held_bytes);
    ureg.held_bytes = 0;
  }
  const int64_t past_boundary = reinterpret_cast<uintptr_t>(start + bytes) % kBlockBytes;
  const int written = past_boundary > bytes ? 0 : bytes - past_boundary;
  if (written > 0) {
    FlushHeld(ureg);
    StoreBytes(&ureg, start, from, 0, written, 1);
  }
  if (ureg.held_bytes == 0) ureg.held_address = start + written;
  MoveBytes(
      [&](uint8_t* to, const uint8_t* src) ASCTWIN_LAMBDA {
        __builtin_memcpy(to + ureg.held_bytes, src + written, bytes - written);
      },
      ureg.held, from);
  ureg.held_bytes += bytes - written;
}

template <class From>
ASCTWIN_INLINE void ContinueStore(UnalignReg& ureg, void* address, const From& from,
                                  int64_t bytes) {
  StoreUnaligned(ureg, address, from, bytes);
  NoteStore(ureg, /*stays_open=*/true);
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::Reg::inline ASCTWIN_ABI {

template <class T = DefaultType, twin::AnyRegister U, class E>
ASCTWIN_API_INLINE void Load(U& dst, E* src) {
  ASCTWIN_ENTER();
  if constexpr (U::REG_NUM == 2) ASCTWIN_ACCEPTED(Reg::Load, "RegTraitNumTwo", twin::ElementOf<U>);
  twin::LoadAnywhere(dst, src);
}

template <class T = DefaultType, class E>
ASCTWIN_API_INLINE void LoadUnAlignPre(UnalignReg& ureg, E* src, AddrReg offset = {}) {
  if constexpr (asctwin::kChecked) {
    const E* const address = twin::Offset(src, offset);
    ASCTWIN_ISSUE(twin::Untyped(twin::Opcode::kLoad), ureg, twin::UbAt(address, twin::kBlockBytes));
    twin::NoteUnalignedUse(&ureg, twin::UnalignedUse::kFirstLoad);
    ureg.primed = true;
    ureg.continues_at[0] = ureg.continues_at[1] = address;
  }
}

template <class T = DefaultType, twin::AnyRegister U, class E>
ASCTWIN_API_INLINE void LoadUnAlign(U& dst, UnalignReg& ureg, E* src) {
  ASCTWIN_ENTER();
  twin::LoadUnaligned(dst, ureg, src, twin::Offset(src, {U::REG_NUM * twin::kRegisterBytes}));
}

template <class T = DefaultType, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE,
          twin::AnyRegister U, class E>
ASCTWIN_API_INLINE void LoadUnAlign(U& dst, UnalignReg& ureg, E*& src, uint32_t stride) {
  ASCTWIN_ENTER();
  const E* const address = twin::PostUpdate<kPost>(src, static_cast<int32_t>(stride));
  twin::LoadUnaligned(dst, ureg, address, src);
}

template <class T = DefaultType, twin::SingleRegister U, class E>
ASCTWIN_API_INLINE void LoadUnAlign(U& dst, UnalignReg& ureg, E* src, AddrReg offset,
                                    uint32_t /*unused*/) {
  ASCTWIN_ENTER();
  twin::LoadUnaligned(dst, ureg, twin::Offset(src, offset), nullptr);
}

template <class T = DefaultType, twin::AnyRegister U, class E>
ASCTWIN_API void Store(E* dst, const U& src, uint32_t count = twin::kLanesOf<U>) {
  ASCTWIN_ENTER();
  ASCTWIN_ISSUE(twin::Unmasked<U>(twin::Opcode::kStore), twin::UbAt(dst, count * sizeof(E)), src);
  UnalignReg ureg;
  twin::StoreUnaligned(ureg, dst, twin::Flatten(src), count * sizeof(E));
  twin::FlushHeld(ureg);
}

// Stores the first `count` elements, and moves `dst` past them.
template <class T = DefaultType, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE,
          twin::AnyRegister U, class E>
ASCTWIN_API_INLINE void StoreUnAlign(E*& dst, const U& src, UnalignReg& ureg, uint32_t count) {
  ASCTWIN_ENTER();
  ASCTWIN_ISSUE(twin::Unmasked<U>(twin::Opcode::kStore, 2), twin::UbAt(dst, count * sizeof(E)),
                ureg, src, ureg);
  twin::ContinueStore(ureg, twin::PostUpdate<kPost>(dst, count), twin::Flatten(src),
                      count * sizeof(E));
}

template <class T = DefaultType, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE,
          twin::SingleRegister U, class E>
ASCTWIN_API_INLINE void StoreUnAlign(E* dst, const U& src, UnalignReg& ureg, AddrReg offset) {
  ASCTWIN_ENTER();
  ASCTWIN_ISSUE(twin::Unmasked<U>(twin::Opcode::kStore, 2),
                twin::UbAt(twin::Offset(dst, offset), twin::kRegisterBytes), ureg, src, ureg);
  twin::ContinueStore(ureg, twin::Offset(dst, offset), src.reg[0], twin::kRegisterBytes);
}

// Stores what the last Squeeze kept, after what earlier ones did. AR counts those bytes.
template <class T = DefaultType, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE,
          twin::SingleRegister U, class E>
ASCTWIN_API_INLINE void StoreUnAlign(E* dst, const U& src, UnalignReg& ureg) {
  ASCTWIN_ENTER();
  asctwin::device::VectorState& state = asctwin::device::CurrentCore().vector;
  if constexpr (asctwin::kChecked) twin::NoteSqueezedStore();
  const int32_t earlier = state.address_register - state.squeezed_bytes;
  ASCTWIN_ISSUE(twin::Unmasked<U>(twin::Opcode::kStore, 2),
                twin::UbAt(twin::Offset(dst, {earlier}), state.squeezed_bytes), ureg, src, ureg);
  twin::ContinueStore(ureg, twin::Offset(dst, {earlier}), src.reg[0], state.squeezed_bytes);
  if constexpr (kPost == PostLiteral::POST_MODE_NORMAL) state.address_register = earlier;
  state.squeezed_bytes = 0;
}

// One bit for each element, as wide as E.
template <class T = DefaultType, class E>
ASCTWIN_API void StoreUnAlign(E*& dst, const MaskReg& src, UnalignReg& ureg) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(StoreUnAlign of a mask, sizeof(E) == 2 || sizeof(E) == 4);
  constexpr int kBytes = sizeof(twin::ByteMask) / sizeof(E);
  ASCTWIN_ISSUE(twin::Untyped(twin::Opcode::kStore, 2), twin::UbAt(dst, kBytes), ureg, src, ureg);
  twin::ContinueStore(ureg, dst, twin::StoredBits<sizeof(E)>(src), kBytes);
  dst += kBytes / sizeof(E);
}

template <class T = DefaultType, class E>
ASCTWIN_API_INLINE void StoreUnAlignPost(E* /*dst*/, UnalignReg& ureg, AddrReg /*offset*/ = {}) {
  ASCTWIN_ENTER();
  twin::FinishStore(ureg);
}

template <class T = DefaultType, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE, class E>
ASCTWIN_API_INLINE void StoreUnAlignPost(E*& dst, UnalignReg& ureg, int32_t stride) {
  ASCTWIN_ENTER();
  twin::FinishStore(ureg);
  if constexpr (kPost == PostLiteral::POST_MODE_UPDATE) dst += stride;
}

}  // namespace AscendC::Reg::inline ASCTWIN_ABI

namespace AscendC::inline ASCTWIN_ABI {

template <SpecialPurposeReg>
ASCTWIN_API_INLINE int64_t GetSpr() {
  return asctwin::device::CurrentCore().vector.address_register;
}

template <SpecialPurposeReg>
ASCTWIN_API_INLINE void ClearSpr() {
  asctwin::device::VectorState& state = asctwin::device::CurrentCore().vector;
  state.address_register = 0;
  state.address_register_cleared = true;
  state.squeeze_is_pending = false;
  state.squeezed_bytes = 0;
}

}  // namespace AscendC::inline ASCTWIN_ABI

namespace AscendC::Reg {
using AscendC::ClearSpr, AscendC::GetSpr;
}
