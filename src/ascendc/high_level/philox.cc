// The Philox 4x32 random number generator.
#include <array>
#include <cstring>

#include "asctwin/ascendc/high_level/routines.h"
#include "asctwin/numerics/convert.h"
#include "device/vector/walk.h"

namespace asctwin::vec {
namespace {

using Block = std::array<uint32_t, 4>;

Block Generate(const uint32_t* key, const uint32_t* counter, uint64_t steps, int rounds) {
  Block block;
  for (size_t i = 0; i < block.size(); ++i) {
    steps += counter[i];
    block[i] = static_cast<uint32_t>(steps);
    steps >>= 32;
  }
  for (uint32_t round = 0; round < static_cast<uint32_t>(rounds); ++round) {
    const uint64_t first = uint64_t{0xD2511F53} * block[0];
    const uint64_t second = uint64_t{0xCD9E8D57} * block[2];
    block = {static_cast<uint32_t>(second >> 32) ^ block[1] ^ (key[0] + round * 0x9E3779B9),
             static_cast<uint32_t>(second),
             static_cast<uint32_t>(first >> 32) ^ block[3] ^ (key[1] + round * 0xBB67AE85),
             static_cast<uint32_t>(first)};
  }
  return block;
}

}  // namespace

void Philox(const Array& dst, const uint32_t* key, const uint32_t* counter, int rounds,
            int64_t rows, int64_t columns, int64_t pitch) {
  const int64_t bytes = rows * columns * sizeof(uint32_t);
  uint8_t* out = Touch(device::AccessKind::kWrite, dst.start, 0, bytes);
  SetPoisoned(out, bytes, false);
  Block block = {};
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t i = 0; i < columns; ++i, out += sizeof(uint32_t)) {
      if (i % 4 == 0) block = Generate(key, counter, (row * pitch + i) / 4, rounds);
      uint32_t code = block[i % 4];
      if (dst.dtype == Dtype::kF32) code = BitsOf(static_cast<float>(code & 0x7FFFFF) * 0x1p-23F);
      std::memcpy(out, &code, sizeof(code));
    }
  }
}

}  // namespace asctwin::vec
