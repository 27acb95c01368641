// Loads and stores at addresses that a register gives.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/reg/execute.h"
#include "asctwin/ascendc/reg/load.h"
#include "asctwin/device/fault.h"

namespace asctwin::vec::inline ASCTWIN_ABI {

// base + indices[lane] * scale. An index is data, so a wild one ends the launch in both modes.
template <class Index, class Indices>
ASCTWIN_INLINE uint8_t* IndexedAddress(const void* base, const Indices& indices, int lane,
                                       int scale) {
  using Code = UnsignedOfSize<sizeof(Index)>;
  if constexpr (kChecked) {
    if (Read<Code>(indices.poison, lane) != 0) ASCTWIN_EMIT(OnPoisonUsed, "an address");
  }
  const uint64_t index = Read<Code>(indices.bytes, lane);
  // The device's addresses have 32 bits, so a large index reaches back.
  const auto offset = static_cast<int32_t>(index * scale);
  auto* const address = reinterpret_cast<uint8_t*>(reinterpret_cast<intptr_t>(base) + offset);
  if (!device::IsInUb(device::CurrentCore(), address)) {
    device::Fail(device::Fault::kOutOfBounds, "index %llu in lane %d leads outside UB",
                 static_cast<unsigned long long>(index), lane);
  }
  return address;
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI

namespace AscendC::Reg::inline ASCTWIN_ABI {

// dst[i] = base[indices[i]]. Bytes go into 16-bit lanes, extended with zeros.
template <class T0 = DefaultType, class T1 = DefaultType, class T2 = DefaultType,
          twin::AnyRegister T3, twin::AnyRegister T4, class E>
ASCTWIN_API void Gather(T3& dst, E* base, const T4& indices, const MaskReg& mask) {
  ASCTWIN_ENTER();
  constexpr int kLaneBytes = sizeof(twin::ElementOf<T3>);
  ASCTWIN_REQUIRE_TYPE(Gather, twin::Integer<twin::ElementOf<T4>> &&
                                   twin::kLanesOf<T4> >= twin::kLanesOf<T3> &&
                                   kLaneBytes == (sizeof(E) == 1 ? 2 : sizeof(E)));
  ASCTWIN_ACCEPTED(Reg::Gather, "", E, twin::ElementOf<T4>);
  ASCTWIN_ISSUE(twin::Masked<T3>(twin::Opcode::kGather), dst, twin::UbAt(base, 0), indices, mask);
  if constexpr (asctwin::kChecked) twin::CheckBaseAddress(base, twin::kBlockBytes);
  const auto positions = twin::Flatten(indices);
  twin::WriteMasked<MaskMergeMode::ZEROING>(dst, mask, [&](auto& flat) ASCTWIN_LAMBDA {
    twin::Clear(flat);
    mask.bits.ForActive(twin::kWidthOf<T3>, [&](int lane) ASCTWIN_LAMBDA {
      twin::LoadPiece<sizeof(E)>(
          flat, lane * kLaneBytes, &dst,
          twin::IndexedAddress<twin::ElementOf<T4>>(base, positions, lane, sizeof(E)));
    });
    if constexpr (asctwin::kChecked) flat.loads |= positions.loads;
  });
}

// Block i is the one at base + offsets[i] bytes.
template <class T = DefaultType, twin::SingleRegister U, twin::SingleRegister S, class E>
ASCTWIN_API void GatherB(U& dst, E* base, const S& offsets, const MaskReg& mask) {
  ASCTWIN_ENTER();
  ASCTWIN_REQUIRE_TYPE(GatherB, std::is_same_v<twin::ElementOf<S>, uint32_t>);
  ASCTWIN_ISSUE(twin::Masked<U>(twin::Opcode::kGather), dst, twin::UbAt(base, 0, 0), offsets, mask);
  if constexpr (asctwin::kChecked) twin::CheckBaseAddress(base, twin::kBlockBytes);
  const twin::Register positions = offsets.reg[0];
  twin::WriteMasked<MaskMergeMode::ZEROING>(dst, mask, [&](twin::Register& result) ASCTWIN_LAMBDA {
    twin::LoadBlocks(result, &dst, mask.bits.ActiveBytes(twin::kWidthOf<U>),
                     [&](int block) ASCTWIN_LAMBDA {
                       return twin::IndexedAddress<uint32_t>(base, positions, block, 1);
                     });
  });
}

// base[indices[i]] = src[i]. Of bytes, only the even ones are stored.
template <class T = DefaultType, class U = DefaultType, twin::AnyRegister S, twin::AnyRegister V,
          class E>
ASCTWIN_API void Scatter(E* base, const S& src, const V& indices, const MaskReg& mask) {
  ASCTWIN_ENTER();
  constexpr int kSpacing = sizeof(E) == 1 ? 2 : 1;
  ASCTWIN_REQUIRE_TYPE(Scatter, twin::Integer<twin::ElementOf<V>> &&
                                    twin::kLanesOf<V> >= twin::kLanesOf<S> / kSpacing &&
                                    sizeof(E) == sizeof(twin::ElementOf<S>));
  ASCTWIN_ACCEPTED(Reg::Scatter, "", twin::ElementOf<S>, twin::ElementOf<V>);
  ASCTWIN_ISSUE(twin::Masked<S, twin::kWidthOf<S> * kSpacing>(twin::Opcode::kScatter),
                twin::UbAt(base, 0), src, indices, mask);
  if constexpr (asctwin::kChecked) twin::CheckBaseAddress(base, twin::kBlockBytes);
  if constexpr (asctwin::kChecked) twin::BeginScatter();
  const auto& positions = twin::Flatten(indices);
  auto values = twin::Flatten(src);
  if constexpr (asctwin::kChecked) values.loads |= positions.loads | mask.loads;
  mask.bits.ForActive(twin::kWidthOf<S> * kSpacing, [&](int lane) ASCTWIN_LAMBDA {
    uint8_t* const address =
        twin::IndexedAddress<twin::ElementOf<V>>(base, positions, lane, sizeof(E));
    const int offset = lane * kSpacing * sizeof(E);
    if constexpr (asctwin::kChecked) twin::NoteScattered(address, values.bytes + offset, sizeof(E));
    twin::StoreBytes(&src, address, values, offset, sizeof(E), sizeof(E));
  });
}

}  // namespace AscendC::Reg::inline ASCTWIN_ABI
