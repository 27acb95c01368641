// Lets a loop's register instructions skip their description, and reach the observers as numbers.
//
// An instruction is described the first time, and gets a number. When the same one comes again, on
// any core, only its number is noted. The numbers are told before the core's next event.
#pragma once

#include <cstdint>

#include "asctwin/device/mode.h"

namespace asctwin::device {

// A launch's instructions that have a number. A key is a hash of all that describes one, but for
// its addresses in UB and its mask's bits.
struct InstructionNumbers {
  static constexpr int kBits = 13;
  static constexpr int kCount = 1 << kBits;
  static constexpr uint64_t kVacant = 0;

  // The number that has this key, or else a vacant one.
  ASCTWIN_LAMBDA int Find(uint64_t key) const {
    int number = static_cast<int>(key >> (64 - kBits));
    while (keys[number] != key && keys[number] != kVacant) number = (number + 1) & (kCount - 1);
    return number;
  }

  uint64_t keys[kCount] = {};
  int taken = 0;
};

struct InstructionBatch {
  static constexpr int kCapacity = 1024;

  // Returns whether the instruction has joined the batch. Otherwise it must be described.
  ASCTWIN_LAMBDA bool Add(uint64_t key, int active_bytes, int total_bytes) {
    const int number = known->Find(key);
    if (known->keys[number] == InstructionNumbers::kVacant || size == kCapacity) return false;
    numbers[size++] = static_cast<uint16_t>(number);
    active_lane_bytes += active_bytes;
    total_lane_bytes += total_bytes;
    return true;
  }

  InstructionNumbers* known = nullptr;
  // Registers are on the core's stack, so their distance from this is the same on every core.
  uintptr_t stack_top = 0;
  int size = 0;
  // Of those that have lanes.
  int64_t active_lane_bytes = 0;
  int64_t total_lane_bytes = 0;
  uint16_t numbers[kCapacity];
};

}  // namespace asctwin::device
