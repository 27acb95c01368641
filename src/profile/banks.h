// How many cycles UB's banks need for accesses that are made together. Addresses count from UB's
// start.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <span>
#include <utility>

#include "asctwin/arch/costs.h"

namespace asctwin::profile {

// The blocks that one cycle's operands would read, or write. A block that comes twice counts once.
class BlockSet {
 public:
  explicit BlockSet(const arch::BankLayout& layout) : layout_(layout) {}

  // At most a register's worth for each operand.
  void Add(int64_t offset, int64_t bytes, int64_t block_pitch);

  int ReadCycles() const;
  int WriteCycles() const;
  bool SharesBankWith(const BlockSet& other) const { return (banks_ & other.banks_) != 0; }

 private:
  static constexpr int kMostBanks = 64;

  const arch::BankLayout& layout_;
  std::array<int64_t, 32> blocks_;
  int size_ = 0;
  std::array<uint8_t, kMostBanks> in_bank_{};
  std::array<uint8_t, kMostBanks> in_group_{};
  int most_in_bank_ = 0;
  int most_in_group_ = 0;
  uint64_t banks_ = 0;
};

// Calls visit(offset >> shift) once for each different one of those.
template <class Visit>
void ForEachDistinct(std::span<const uint32_t> offsets, int shift, Visit visit) {
  // Lanes mostly ascend, and otherwise a hash spares most of them a search.
  std::bitset<1024> hashes;
  int64_t highest = -1, last = -1;
  for (auto lane = offsets.begin(); lane != offsets.end(); ++lane) {
    const uint32_t unit = *lane >> shift;
    if (std::exchange(last, unit) == unit) continue;
    const size_t hash = unit * 0x9E3779B1 >> 22;
    const auto is_same = [&](uint32_t other) { return other >> shift == unit; };
    if (unit <= highest && hashes[hash] && std::any_of(offsets.begin(), lane, is_same)) continue;
    hashes[hash] = true;
    highest = std::max<int64_t>(highest, unit);
    visit(unit);
  }
}

// The turns that lanes take at the sub-banks. Lanes in one word share a turn, unless `each_alone`.
int SubBankTurns(const arch::Costs& costs, std::span<const uint32_t> offsets, bool each_alone);

}  // namespace asctwin::profile
