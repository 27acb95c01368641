// Reads and writes any view as a sequence of tiles, in row-major order. Where the view's own memory
// is a tile already, nothing is copied.
//
// A count is at most kTileElements, or else whole grains and at most LongestCount(). For a packed
// view, counts and positions are even.
#pragma once

#include <algorithm>
#include <utility>

#include "asctwin/base/arithmetic.h"
#include "numerics/tile.h"
#include "tensor/cursor.h"

namespace asctwin {

// The count to give a kernel, which sees a short tile padded.
constexpr int64_t Padded(int64_t count) { return (count + kTileGrain - 1) & ~(kTileGrain - 1); }

// The count for a kernel with no buffer of its own, which is quicker on long tiles. `usual` is that
// for any other kernel, and `longest` the least of what is left and of the streams' own limits.
constexpr int64_t LongCount(int64_t usual, int64_t longest) {
  // A kernel may leave its shortcut for the rest of a tile, so there is a limit.
  constexpr int64_t kLongestTile = 8 * kTileElements;
  if (usual < kTileElements || longest < kTileElements) return usual;
  return std::min(longest, kLongestTile) & ~(kTileGrain - 1);
}

class TileReader {
 public:
  explicit TileReader(const ConstView& view);

  void Seek(int64_t index);

  int64_t LongestCount() const { return direct_ ? cursor_.run_left() : 0; }
  int64_t LongestOperandCount() const {
    return direct_ || (period_ == 0 && cursor_.run_stride() == 0) ? cursor_.run_left() : 0;
  }

  // Valid until the next call.
  TileInput Read(int64_t count) {
    if (!direct_ || count > cursor_.run_left() || count != Padded(count)) return ReadCopy(count);
    const TileInput tile(cursor_.address(), prefetch_);
    cursor_.Advance(count);
    return tile;
  }

  OperandTile ReadOperand(int64_t count) {
    if (period_ > 0 || cursor_.run_stride() != 0 || count > cursor_.run_left()) {
      return {Read(count).data, -1};
    }
    if (repeated_item_ != cursor_.address()) FillLine();
    cursor_.Advance(count);
    return {line_, 0};
  }

 private:
  TileInput ReadCopy(int64_t count);
  void FillLine();

  Cursor cursor_;
  bool packed_;
  bool direct_;
  bool prefetch_;
  // A view that repeats within half a tile is copied to buffer_ once, and read from phase_ on.
  int64_t period_ = 0;
  int64_t phase_ = 0;
  // A longer run that repeats is read in place, except for the tile that wraps around its end.
  bool repeats_run_ = false;
  std::pair<const std::byte*, int64_t> wrapped_tile_;  // The start and count of what buffer_ has.
  const std::byte* repeated_item_ = nullptr;           // What line_ is now full of.
  alignas(kCacheLineBytes) std::byte line_[kCacheLineBytes];
  TileBuffer<2> buffer_;
};

class TileWriter {
 public:
  explicit TileWriter(const View& view);
  TileWriter(const TileWriter&) = delete;
  TileWriter& operator=(const TileWriter&) = delete;
  ~TileWriter();

  void Seek(int64_t index) { cursor_.Seek(packed_ ? index / 2 : index); }

  int64_t LongestCount() const { return direct_ ? cursor_.run_left() : 0; }

  // The count for the next tile, given how many elements are left. A short tile at the start lets
  // all later ones begin on a cache line.
  int64_t NextCount(int64_t left, bool even) const {
    const int64_t gap = -reinterpret_cast<intptr_t>(cursor_.address()) & (kCacheLineBytes - 1);
    if (!bypass_cache_ || gap == 0) return std::min(left, kTileElements);
    const int64_t head = gap / cursor_.item_bytes();
    return std::min(left, even && head % 2 != 0 ? kTileElements : head);
  }

  // Calls fill(output, Padded(count)) and keeps the first `count` elements.
  template <class Fill>
  void Write(int64_t count, const Fill& fill) {
    const bool direct = direct_ && count <= cursor_.run_left() && count == Padded(count);
    const bool aligned = reinterpret_cast<uintptr_t>(cursor_.address()) % kCacheLineBytes == 0;
    fill(
        direct ? TileOutput{cursor_.address(), bypass_cache_ && aligned} : TileOutput{buffer_.data},
        Padded(count));
    direct ? cursor_.Advance(count) : WriteCopy(count);
  }

 private:
  void WriteCopy(int64_t count);

  Cursor cursor_;
  bool packed_;
  bool direct_;
  bool bypass_cache_;
  TileBuffer<> buffer_;
};

}  // namespace asctwin
