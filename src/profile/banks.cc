#include "profile/banks.h"

#include <algorithm>
#include <bit>

#include "asctwin/base/arithmetic.h"

namespace asctwin::profile {

void BlockSet::Add(int64_t offset, int64_t bytes, int64_t block_pitch) {
  const int64_t count = CeilDiv(std::min(bytes, kVectorRegisterBytes), kUbBlockBytes);
  const int bank_shift = std::countr_zero<uint64_t>(layout_.bank_stride);
  for (int64_t index = 0; index < count && size_ < std::ssize(blocks_); ++index) {
    const uint64_t address = offset + index * block_pitch;
    const int64_t block = address / kUbBlockBytes;
    if (std::count(blocks_.begin(), blocks_.begin() + size_, block) != 0) continue;
    blocks_[size_++] = block;
    const int group = block & (layout_.groups - 1);
    const int bank = group + layout_.groups * (static_cast<uint32_t>(address >> bank_shift) %
                                               layout_.banks_per_group);
    most_in_group_ = std::max<int>(most_in_group_, ++in_group_[group]);
    most_in_bank_ = std::max<int>(most_in_bank_, ++in_bank_[bank]);
    banks_ |= uint64_t{1} << bank;
  }
}

int BlockSet::ReadCycles() const {
  return std::max<int>(most_in_bank_, CeilDiv(most_in_group_, layout_.reads_per_group));
}

int BlockSet::WriteCycles() const { return most_in_group_; }

int SubBankTurns(const arch::Costs& costs, std::span<const uint32_t> offsets, bool each_alone) {
  constexpr int kMostSubBanks = 64;
  const int word_shift = std::countr_zero<uint64_t>(costs.simt.sub_bank_bytes);
  const uint32_t sub_banks = costs.vector.banks.groups * kUbBlockBytes >> word_shift;
  std::array<uint8_t, kMostSubBanks> turns{};
  int most = 0;
  const auto take_turn = [&](uint32_t word) {
    most = std::max<int>(most, ++turns[word & (sub_banks - 1)]);
  };
  if (each_alone) {
    for (const uint32_t offset : offsets) take_turn(offset >> word_shift);
  } else {
    ForEachDistinct(offsets, word_shift, take_turn);
  }
  return most;
}

}  // namespace asctwin::profile
