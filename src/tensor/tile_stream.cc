#include "tensor/tile_stream.h"

#include <hwy/cache_control.h>

#include <cstring>

namespace asctwin {
namespace {

// An output this large will have left the cache before anyone reads it, and storing around the
// cache saves reading each line first.
constexpr int64_t kBypassCacheBytes = 12 << 20;
constexpr int64_t kPrefetchBytes = 4 << 20;

void UnpackNibbles(const std::byte* __restrict pairs, std::byte* __restrict items, int64_t count) {
  for (int64_t i = 0; i < count / 2; ++i) {
    items[2 * i] = pairs[i];  // Kernels ignore the upper half.
    items[2 * i + 1] = pairs[i] >> 4;
  }
}

void PackNibbles(const std::byte* __restrict items, std::byte* __restrict pairs, int64_t count) {
  for (int64_t i = 0; i < count / 2; ++i) {
    uint16_t two;
    std::memcpy(&two, items + 2 * i, sizeof two);
    pairs[i] = static_cast<std::byte>((two & 0x0F) | (two >> 4 & 0xF0));
  }
}

// Copies the first `period` bytes until there are `total`.
void Repeat(std::byte* bytes, int64_t period, int64_t total) {
  for (int64_t done = period; done < total; done *= 2) {
    std::memcpy(bytes + done, bytes, std::min(done, total - done));
  }
}

}  // namespace

TileReader::TileReader(const ConstView& view)
    : cursor_(view),
      packed_(view.packed),
      direct_(!packed_ && cursor_.run_stride() == cursor_.item_bytes()),
      prefetch_(view.Count() * cursor_.item_bytes() >= kPrefetchBytes) {
  const int64_t period = cursor_.Period();
  repeats_run_ = direct_ && period == cursor_.run_left();
  if (packed_ || period > kTileElements / 2 || period == view.Count()) return;
  direct_ = false;
  period_ = period;
  const int64_t item = cursor_.item_bytes();
  cursor_.Gather(buffer_.data, period);
  Repeat(buffer_.data, period * item,
         (period + std::min(Padded(view.Count()), kTileElements)) * item);
}

void TileReader::Seek(int64_t index) {
  if (period_ > 0) {
    phase_ = index % period_;
  } else {
    cursor_.Seek(packed_ ? index / 2 : index);
  }
}

TileInput TileReader::ReadCopy(int64_t count) {
  const int64_t item = cursor_.item_bytes();
  if (period_ > 0) {
    const TileInput tile = buffer_.data + phase_ * item;
    phase_ = (phase_ + count) % period_;
    return tile;
  }
  const std::pair<const std::byte*, int64_t> tile(cursor_.address(), count);
  if (repeats_run_ && std::exchange(wrapped_tile_, tile) == tile) {
    cursor_.Skip(count);
    return buffer_.data;
  }
  if (packed_) {
    std::byte* pairs = buffer_.data + kTileElements;
    cursor_.Gather(pairs, count / 2);
    UnpackNibbles(pairs, buffer_.data, count);
  } else {
    cursor_.Gather(buffer_.data, count);
  }
  if (count != Padded(count)) {
    std::memset(buffer_.data + count * item, 0, (Padded(count) - count) * item);
  }
  return buffer_.data;
}

void TileReader::FillLine() {
  repeated_item_ = cursor_.address();
  const int64_t item = cursor_.item_bytes();
  uint64_t word = item == 4   ? LoadCode(repeated_item_, Dtype::kU32, 0)
                  : item == 2 ? LoadCode(repeated_item_, Dtype::kU16, 0)
                  : item == 1 ? LoadCode(repeated_item_, Dtype::kU8, 0)
                              : LoadCode(repeated_item_, Dtype::kU64, 0);
  for (int64_t filled = item; filled < 8; filled *= 2) word |= word << (8 * filled);
  for (int64_t at = 0; at < kCacheLineBytes; at += 8) std::memcpy(line_ + at, &word, 8);
}

TileWriter::TileWriter(const View& view)
    : cursor_(view),
      packed_(view.packed),
      direct_(!packed_ && cursor_.run_stride() == cursor_.item_bytes()),
      bypass_cache_(direct_ && cursor_.run_left() * cursor_.item_bytes() >= kBypassCacheBytes &&
                    reinterpret_cast<uintptr_t>(view.data) % cursor_.item_bytes() == 0 &&
                    IsDense(view)) {}

TileWriter::~TileWriter() {
  if (bypass_cache_) hwy::FlushStream();
}

void TileWriter::WriteCopy(int64_t count) {
  if (!packed_) return cursor_.Scatter(buffer_.data, count);
  std::byte* pairs = buffer_.data + kTileElements;
  PackNibbles(buffer_.data, pairs, count);
  cursor_.Scatter(pairs, count / 2);
}

}  // namespace asctwin
