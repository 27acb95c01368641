// Lets a loop's register loads and stores skip the observers, and reach them later as ranges.
//
// A line's first access in a vector function is traced as usual. The observers then name the bytes
// within which they need not see its later ones singly. Those only mark where they start. The batch
// closes, and becomes one Access for each stretch, before any event that it could matter to.
#pragma once

#include <cstdint>

#include "asctwin/device/access.h"
#include "asctwin/device/mode.h"

namespace asctwin::device {

struct RegisterBatch {
  static constexpr int kPerCore = 64;

  // Whether such accesses can be batched at all.
  ASCTWIN_LAMBDA static constexpr bool Suits(int bytes, int alignment) {
    return alignment == kUbBlockBytes && bytes % kUbBlockBytes == 0;
  }

  // Returns whether the access belongs to this batch, which then stands for it.
  ASCTWIN_LAMBDA bool Add(const void* return_address, AccessKind its_kind, const void* its_reg,
                          const void* address, int its_bytes) {
    const uintptr_t offset = reinterpret_cast<uintptr_t>(address) - begin;
    if (site.return_address != return_address || kind != its_kind || bytes != its_bytes ||
        reg != its_reg || offset > last_offset || offset % kUbBlockBytes != 0) {
      return false;
    }
    const auto block = static_cast<uint32_t>(offset / kUbBlockBytes);
    starts[block] = 1;
    if (block < first_block) first_block = block;
    if (block > last_block) last_block = block;
    return true;
  }

  Site site;  // Empty while it is closed.
  const void* reg = nullptr;
  AccessKind kind = AccessKind::kRead;
  int32_t bytes = 0;  // Of each access.
  uintptr_t begin = 0;
  uintptr_t last_offset = 0;  // At which an access may start.
  uint64_t loads = 0;         // As in RegisterAccess. All of a batch's loads share one token.
  uint8_t* starts = nullptr;  // For each block from `begin`, whether an access started there.
  uint32_t first_block = UINT32_MAX;
  uint32_t last_block = 0;
};

}  // namespace asctwin::device
