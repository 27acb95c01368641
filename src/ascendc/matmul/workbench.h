// What a cube core keeps between Matmul calls. All objects use the same L1 and L0, in turn.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "ascendc/matmul/l1_plan.h"
#include "ascendc/matmul/work.h"
#include "asctwin/device/core.h"

namespace asctwin::matmul {

using device::Pipe;

// Each is signalled when a buffer is free again. Slots of an operand past the eighth share theirs.
enum Channel : uint8_t {
  kSlotChannels = 0,
  kSlotChannelsPerSide = 8,
  kL0Channels = 16,
  kSumChannels = 18,
  kScaleChannels = 20,
  kScaleChannelsPerSide = 2,
  kIndexChannel = 24,
  kBiasChannel,
  kBiasTableChannel,
  kColumnScaleChannel,
  kHandOverChannel,
};
void Signal(Pipe from, Pipe to, int channel);
void Await(Pipe from, Pipe to, int channel);
// `to` waits for all that `from` has been given.
void HandOver(Pipe from, Pipe to);
// The same between M and FIX. With unit flags, `to` trails the last of that work instead.
void HandOverSums(Pipe from, Pipe to, bool has_unit_flags);
// Tells the observers of scalar work, which is `constant` if the tiling is known when compiling.
void NoteScalarWork(const Work& work, arch::LibraryWork usual, arch::LibraryWork constant);

class Workbench {
 public:
  struct Slot {
    Endpoint start;
    int channel;
    bool is_filled;  // With the chunk that was asked for.
  };

  struct L0Buffers {
    Endpoint operands[2];
    int channel;
  };

  // Sets the buffers up for this work, if the last was another's or had other operands.
  void Take(const Work& work);
  // Waits until the buffers are free for the kernel's own use.
  void Release(const void* owner);

  const L1Plan& plan() const { return plan_; }
  Slot SlotFor(Side side, int64_t chunk);
  Slot ScaleSlotFor(Side side, int64_t chunk);
  const Endpoint& indices() const { return indices_; }
  const Endpoint& bias() const { return bias_; }
  const Endpoint& bias_table() const { return bias_table_; }
  const Endpoint& column_scales() const { return column_scales_; }
  L0Buffers NextL0Buffers();

  // Makes the next buffer of L0C the current one.
  void StartSums(const Shape& shape, bool has_unit_flags);
  void KeepSums(bool is_kept) { keeps_sums_ = is_kept; }
  const Endpoint& sums() const { return sums_[sum_turn_]; }
  int sum_channel() const { return kSumChannels + sum_turn_; }

  std::vector<Callbacks> served_callbacks;  // Of this core's own build of the registered objects.

 private:
  struct Cache {
    Slot SlotFor(int64_t chunk, int64_t slot_bytes, int first_channel, int channels);

    Endpoint start;
    std::vector<int64_t> chunks;
    int64_t next = 0;
  };

  // The card gives each client's object a buffer in turn. Here sums are put aside instead.
  struct PutAside {
    std::vector<uint8_t> bytes;
    std::vector<uint8_t> shadow;
  };

  void Place(const Work& work);
  void PutSumsAside();
  void BringSumsBack();

  bool is_set_up_ = false;
  const void* owner_ = nullptr;
  int64_t pass_ = 0;
  L1Plan plan_;
  device::ByteSpan room_;
  Cache caches_[2];
  Cache scale_caches_[2];
  Endpoint indices_;
  Endpoint bias_;
  Endpoint bias_table_;
  Endpoint column_scales_;
  Endpoint l0_[2][2];
  int l0_count_ = 1;
  int l0_turn_ = 0;
  Endpoint sums_[2];
  int sum_count_ = 1;
  int sum_turn_ = 0;
  int64_t sum_bytes_ = 0;
  bool keeps_sums_ = false;
  std::map<const void*, PutAside> put_aside_;
};

// While it lives, the core is back in the kernel's own code, as in a callback.
class KernelCode {
 public:
  KernelCode() : depth_(device::CurrentCore(), 0), site_(device::CurrentCore().site) {}
  ~KernelCode() { device::CurrentCore().site = site_; }
  KernelCode(const KernelCode&) = delete;
  KernelCode& operator=(const KernelCode&) = delete;

 private:
  device::ScopedApiDepth depth_;
  device::Site site_;
};

struct CoreState {
  Workbench bench;
  // The object whose products this core has begun and not ended.
  const void* open_object = nullptr;
  device::Site opened_at;
  bool has_unfetched_tile = false;
};
CoreState& CurrentState();

}  // namespace asctwin::matmul
