// How many cycles UB's banks need for accesses that are made together. Addresses count from UB's
// start.
#pragma once

#include <array>
#include <cstdint>
#include <span>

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

// The turns that lanes take at the sub-banks. Lanes in one word share a turn, unless `each_alone`.
int SubBankTurns(const arch::Costs& costs, std::span<const uint64_t> offsets, bool each_alone);

}  // namespace asctwin::profile
