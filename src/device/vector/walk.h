// Which bytes of UB a LocalTensor instruction touches, and their shadows.
#pragma once

#include <cstdint>
#include <span>

#include "asctwin/device/core.h"
#include "asctwin/device/vector/engine.h"

namespace asctwin::vec {

inline bool IsChecked() { return device::CurrentCore().observed(); }

// For an address in UB or in the compare register, in a checked launch.
uint8_t* ShadowOf(const void* address);
// False in a fast launch.
bool IsPoisoned(const void* address, int64_t bytes);
// Nothing in a fast launch.
void SetPoisoned(const void* address, int64_t bytes, bool poisoned);
bool AnyNonzero(const uint8_t* bytes, int64_t count);

// Declares `count` runs of `bytes`, the first at `offset` from the tensor's start, which needs the
// alignment. Returns that run's address.
uint8_t* Touch(device::AccessKind kind, const device::Endpoint& tensor, int64_t offset,
               int64_t bytes, int alignment = kBlockBytes, int64_t count = 1, int64_t pitch = 0);

inline bool TracesInstructions() { return device::CurrentCore().traces_instructions; }

// How many bytes of registers an instruction works through.
struct Coverage {
  int64_t bytes;
  int64_t active_bytes = bytes;
};

// Only while TracesInstructions(), and before the instruction's accesses.
void IssueOnTensors(const Formula& formula, Coverage coverage, const InstructionOperand& result,
                    std::initializer_list<InstructionOperand> sources,
                    const InstructionOperand& second_result = {});

inline InstructionOperand InUb(const device::Endpoint& start, Dtype dtype, int64_t bytes,
                               int64_t count = 1, int64_t pitch = 0) {
  return {device::OperandPlace::kLocal, start.address, bytes, count, pitch, kBlockBytes, dtype};
}

// Bytes and their shadow, between touched ranges that may overlap.
void MoveBytes(uint8_t* to, const uint8_t* from, int64_t bytes);

// Valid until the thread's next call. Holds nothing on a kernel's stack, which Fail() may drop.
uint8_t* Scratch(int64_t bytes);

// Consecutive repeats that have the same active elements.
struct Segment {
  int64_t first = 0;
  int64_t repeats = 0;
  ByteMask active = {};  // One bit for each element.
};

// An Extent, resolved against the core's mask register, which it may update.
class Plan {
 public:
  Plan(const Extent& extent, int widest_bits, int64_t max_repeats = 255);

  int lanes() const { return lanes_; }
  // By the call's own count, or by the mask register's.
  bool counted() const { return counted_; }
  bool has_count() const { return has_count_; }
  std::span<const Segment> segments() const { return {segments_, segment_count_}; }
  int64_t Repeats() const;
  int64_t ActiveElements() const;
  Coverage coverage() const {
    return {Repeats() * kRegisterBytes, ActiveElements() * kRegisterBytes / lanes_};
  }
  InstructionOperand Describe(const Operand& operand) const;

 private:
  void Add(const Segment& segment);

  int lanes_;
  bool counted_;
  bool has_count_;
  Segment segments_[2];
  size_t segment_count_ = 0;
};

// The active bytes of one operand in one segment. A tile is a repeat with its blocks side by side.
class Footprint {
 public:
  Footprint() {}  // NOLINT(modernize-use-equals-default): the runs need no clearing.
  void Reset(const Operand& operand, const Plan& plan, const Segment& segment);

  void Announce(device::AccessKind kind) const;

  // Whether the whole segment is one range, of bytes().
  bool IsDense() const;
  uint8_t* address() const { return At(0); }
  int64_t bytes() const { return tile_bytes_ * repeats_; }

  // `repeat` counts from the segment's start. Inactive bytes of the tile are left alone.
  void Gather(uint8_t* tile, int64_t repeat, bool shadow = false) const;
  void Scatter(const uint8_t* tile, int64_t repeat, bool shadow = false) const;

  // Whether that byte is active in `first_repeat` or a later one.
  bool Holds(const uint8_t* byte, int64_t first_repeat) const;
  // Calls visit(address, bytes) for each stretch of active bytes.
  template <class Visit>
  void ForEachRun(int64_t repeat, Visit visit) const {
    for (const Run& run : std::span(runs_, run_count_))
      visit(At(repeat) + run.in_memory, run.bytes);
  }

 private:
  struct Run {
    int32_t in_tile;
    int32_t bytes;
    int64_t in_memory;
  };

  void AddBytes(int first, int end, int64_t block_pitch);
  uint8_t* At(int64_t repeat) const { return start_.address + (first_ + repeat) * pitch_; }

  device::Endpoint start_;
  int64_t first_ = 0;
  int64_t repeats_ = 0;
  int64_t pitch_ = 0;
  int tile_bytes_ = 0;
  int run_count_ = 0;
  Run runs_[kRegisterBytes / 2];
};

}  // namespace asctwin::vec
