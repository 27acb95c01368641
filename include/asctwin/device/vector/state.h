// The vector unit's special registers.
#pragma once

#include <cstdint>

namespace asctwin::device {

// Which form of SetDeqScale ran last.
enum class ScaleKind : uint8_t { kUnset, kHalf, kPacked, kTable };

struct VectorState {
  // One bit for each element of a repeat. In counter mode, mask[0] is a number of elements.
  uint64_t mask[2] = {~uint64_t{0}, ~uint64_t{0}};
  bool counter_mode = false;
  bool mask_is_known = false;  // Until then the card holds what the last kernel left.
  // The call in progress has several steps, and waits for its reads before its first write.
  bool barrier_is_due = false;

  uint64_t compare_mask[2] = {};
  uint64_t compare_mask_shadow[2] = {};

  int64_t address_register = 0;  // AR: the bytes that Squeeze has kept.
  int64_t squeezed_bytes = 0;    // The part of those that the next StoreUnAlign writes.
  bool address_register_cleared = false;
  bool squeeze_is_pending = false;

  uint64_t dequant_scale = 0x3C00;  // As SetDeqScale packs it. At first a half that is 1.
  ScaleKind scale_kind = ScaleKind::kUnset;
  uint64_t last_reduction = 0;
  uint64_t last_extreme_index = 0;
  uint64_t kept_elements = 0;         // By the last GatherMask.
  uint32_t block_addresses[64] = {};  // The 8 registers of 8 offsets in UB, for transposing.
  uint16_t merged_counts[4] = {};     // What the last MrgSort took from each list.

  // What the last Fill of GM staged in UB: its value, repeated to 64 bits, and where.
  uint64_t staged_pattern = 0;
  const void* staged_at = nullptr;
};

}  // namespace asctwin::device
