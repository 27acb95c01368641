// What a block's SIMT threads have done at each site of the code, from one barrier to the next.
//
// On the card a warp's lanes take each step together. Here threads run one after another, so the
// n-th step of each lane at one site is taken for the same.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "asctwin/device/instruction.h"
#include "asctwin/device/threads.h"
#include "device/thread_batch.h"
#include "profile/lines.h"
#include "profile/shared_memory.h"

namespace asctwin::profile {

inline constexpr int kLanes = device::kWarpSize;

// A site's accesses of one kind to one memory, or else its arithmetic.
struct SiteRecord {
  // The addresses of a thread's later accesses are not kept.
  static constexpr uint32_t kAccessesKept = 16;
  using Positions = std::array<std::array<uint32_t, device::kMaxBlockThreads>, kAccessesKept>;

  bool is_arithmetic() const { return positions == nullptr; }

  size_t number;  // In the order of first use.
  const void* return_address;
  LineIndex line;
  device::ThreadArithmetic arithmetic = {};
  device::AccessKind kind = device::AccessKind::kRead;
  bool in_gm = false;
  bool skips_cache = false;
  int64_t bytes = 0;

  bool is_in_use = false;
  std::array<uint32_t, device::kMaxBlockThreads> counts{};              // By thread.
  std::array<uint32_t, device::kMaxBlockThreads / kLanes> l2_misses{};  // By warp.
  std::unique_ptr<Positions> positions{};  // In UB, or as GmPosition gives them.
};

class ThreadRecords {
 public:
  ThreadRecords(SharedMemory& memory, Lines& lines) : memory_(memory), lines_(lines) {}

  void AddValue(int thread, const device::Site& site, const device::Access& value);
  void AddValues(std::span<const device::ValueSource> sources,
                 std::span<const device::BatchedValue> values);
  void AddArithmetic(int thread, const void* return_address, device::ThreadArithmetic arithmetic) {
    SiteRecord*& recent = recent_[device::SiteHash({return_address}, recent_.size())];
    if (recent == nullptr || recent->return_address != return_address || !recent->is_in_use)
      recent = &RecordOf(return_address, arithmetic);
    ++recent->counts[thread];
  }

  // Those in use, in the order in which a thread comes to them.
  std::span<SiteRecord* const> Sorted();
  // What the threads' accesses have made L2 fetch and write back.
  const L2Traffic& traffic() const { return traffic_; }
  bool reaches_gm() const;
  // For the next phase. The block has so many threads.
  void Clear(int threads);

 private:
  using Key = std::tuple<const void*, device::AccessKind, bool>;

  SiteRecord& RecordOf(const device::Site& site, const device::Access& value);
  SiteRecord& RecordOf(const void* return_address, device::ThreadArithmetic arithmetic);
  SiteRecord& Use(const device::Site& site, device::AccessKind kind, bool in_gm);
  void Note(SiteRecord& record, const device::Access& like, int thread, int64_t offset);

  SharedMemory& memory_;
  Lines& lines_;
  std::map<Key, SiteRecord> records_;
  std::vector<SiteRecord*> in_use_;
  std::array<SiteRecord*, 256> recent_{};  // Of arithmetic.
  L2Traffic traffic_;
  // Sectors that L2 has lately been asked for, since the next lanes mostly want the same.
  std::vector<uint32_t> recent_sectors_;
};

}  // namespace asctwin::profile
