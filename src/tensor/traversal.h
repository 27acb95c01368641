// Splits elementwise work into tiles and over threads.
#pragma once

#include <atomic>
#include <type_traits>

#include "asctwin/base/thread_pool.h"
#include "tensor/tile_stream.h"

namespace asctwin {

// How much a kernel does to an element. An unbuffered one is light, and takes long tiles.
enum class Work : uint8_t { kUnbuffered, kLight, kHeavy };

Work WorkOf(const auto& light_kernel) {
  return light_kernel.TakesLongTiles() ? Work::kUnbuffered : Work::kLight;
}

// The fewest elements that repay waking a thread.
constexpr int64_t ElementsWorthAThread(Work work) {
  return work == Work::kHeavy ? 1 << 15 : 1 << 17;
}

// Hands out consecutive shares of [0, total) to whichever thread is free.
class ShareQueue {
 public:
  // Shares are multiples of `unit`, and each index stands for `weight` elements.
  ShareQueue(int64_t total, int64_t unit, int64_t weight, Work work)
      : total_(total),
        threads_(static_cast<int>(std::clamp<int64_t>(
            std::min(total * weight / ElementsWorthAThread(work), total), 1, NumThreads()))),
        share_(threads_ == 1 ? total : RoundUp(CeilDiv(total, threads_ * kSharesPerThread), unit)) {
  }

  int threads() const { return threads_; }

  template <class Fn>
  void Drain(const Fn& fn) {
    // An atomic step waits for all stores before it, which a small call would notice.
    if (threads_ == 1) return fn(int64_t{0}, total_);
    for (int64_t begin = 0; (begin = next_.fetch_add(share_)) < total_;) {
      fn(begin, std::min(begin + share_, total_));
    }
  }

 private:
  // More than one, so that a thread that starts late does not hold up the rest.
  static constexpr int64_t kSharesPerThread = 8;

  int64_t total_;
  int threads_;
  int64_t share_;
  std::atomic<int64_t> next_{0};
};

// Calls kernel(tile of x, tiles of the operands..., tile of out, count) until `out` is written. All
// views have one shape. Each thread has its own copy of the kernel.
template <class Kernel, class... Operands>
void ForEachTile(Work work, const Kernel& kernel, const View& out, const ConstView& x,
                 const Operands&... operands) {
  if (out.Count() == 0) return;
  ShareQueue shares(out.Count(), kTileElements, 1, work);
  const auto run = [&](auto&&... readers) {
    std::decay_t<Kernel> own_kernel = kernel;
    TileReader input(x);
    TileWriter writer(out);
    shares.Drain([&](int64_t begin, int64_t end) {
      if (begin > 0) ((writer.Seek(begin), input.Seek(begin)), ..., readers.Seek(begin));
      while (begin < end) {
        int64_t count = writer.NextCount(end - begin, /*even=*/x.packed);
        if (work == Work::kUnbuffered) {
          count =
              LongCount(count, std::min({end - begin, writer.LongestCount(), input.LongestCount(),
                                         readers.LongestOperandCount()...}));
        }
        writer.Write(count, [&](TileOutput tile, int64_t padded) {
          own_kernel(input.Read(count), readers.ReadOperand(count)..., tile, padded);
        });
        begin += count;
      }
    });
  };
  RunTeam(shares.threads(), [&](int, int) { run(TileReader(operands)...); });
}

}  // namespace asctwin
