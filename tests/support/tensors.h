// Test tensors in any layout. They address each element on its own, without the tensor layer.
#pragma once

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>

#include "asctwin/base/thread_pool.h"
#include "asctwin/numerics/convert.h"
#include "asctwin/numerics/simd_target.h"
#include "asctwin/tensor/view.h"

namespace asctwin::test {

using Random = std::mt19937_64;
using Codes = std::vector<uint64_t>;

inline int64_t Between(Random& random, int64_t low, int64_t high) {
  return low + static_cast<int64_t>(random() % (high - low + 1));
}

template <class Range>
auto OneOf(Random& random, const Range& choices) {
  return choices[random() % std::size(choices)];
}
template <class T>
T OneOf(Random& random, std::initializer_list<T> choices) {
  return choices.begin()[random() % choices.size()];
}

inline uint64_t CodeOf(double value, Dtype dtype) {
  return Convert(std::bit_cast<uint64_t>(value), Dtype::kF64, dtype, Rounding::kRint,
                 Saturation::kOff);
}

// Values near `size` in magnitude, many of them ties. About `odd_share` are any bits or specials.
inline Codes RandomCodes(Random& random, Dtype dtype, int64_t count, double size,
                         double odd_share) {
  Codes codes(count);
  std::normal_distribution<double> normal(0, size);
  std::bernoulli_distribution is_odd(odd_share);
  for (uint64_t& code : codes) {
    const double value = normal(random);
    code = CodeOf(random() % 4 == 0 ? std::round(value * 4) / 4 : value, dtype);
    if (!is_odd(random)) continue;
    const uint64_t sign = random() & SignBit(dtype);
    code = OneOf<uint64_t>(random, {random() & CodeMask(dtype), sign, sign | (random() % 4),
                                    sign | CodeOf(INFINITY, dtype), sign | CodeOf(NAN, dtype)});
  }
  return codes;
}

// Owns exactly the bytes that its view spans, so that ASan sees any access outside them.
class Tensor {
 public:
  // Dense; or, given `scramble`, with permuted and reversed axes, gaps and no alignment.
  Tensor(Dtype dtype, const Dims& shape, const Codes& codes = {}, Random* scramble = nullptr)
      : view_(nullptr, dtype, shape) {
    const Dims items = view_.Storage().shape;
    int64_t start = 0;
    int64_t bytes = items.Count() * ItemBytes(dtype);
    if (scramble != nullptr && bytes > 0) {
      Random& random = *scramble;
      std::vector<int> order(shape.rank());
      std::iota(order.rbegin(), order.rend(), 0);
      if (random() % 3 == 0) std::ranges::shuffle(order, random);
      start = Between(random, 0, 3);
      bytes = ItemBytes(dtype);
      for (const int axis : order) {
        const int64_t stride = bytes + (random() % 4 == 0 ? Between(random, 1, 9) : 0);
        const bool reversed = random() % 5 == 0;
        view_.strides[axis] = reversed ? -stride : stride;
        bytes += stride * (items[axis] - 1);
        if (reversed) start += stride * (items[axis] - 1);
      }
      bytes += 3;
    }
    memory_.assign(bytes, kFiller);
    view_.data = memory_.data() + start;
    for (size_t i = 0; i < codes.size(); ++i) Set(static_cast<int64_t>(i), codes[i]);
  }
  Tensor(Tensor&&) = default;

  const View& view() const { return view_; }

  Codes codes() const {
    Codes codes(view_.Count());
    for (int64_t i = 0; i < view_.Count(); ++i) {
      std::memcpy(&codes[i], Address(i), ItemBytes(view_.dtype));
      if (view_.packed) codes[i] = codes[i] >> (i % 2 * 4) & 0xF;
    }
    return codes;
  }

  // Whether every byte between the elements is as it was made.
  bool GapsAreIntact() const {
    std::vector<std::byte> gaps = memory_;
    for (int64_t i = 0; i < view_.Count(); ++i) {
      std::fill_n(&gaps[Address(i) - memory_.data()], ItemBytes(view_.dtype), kFiller);
    }
    return std::ranges::all_of(gaps, [](std::byte byte) { return byte == kFiller; });
  }

 private:
  static constexpr std::byte kFiller{0xA5};

  std::byte* Address(int64_t index) const {
    std::byte* address = view_.data;
    for (int axis = view_.rank() - 1; axis >= 0; --axis) {
      const int64_t position = index % view_.shape[axis];
      const bool halved = view_.packed && axis == view_.rank() - 1;
      address += (halved ? position / 2 : position) * view_.strides[axis];
      index /= view_.shape[axis];
    }
    return address;
  }

  void Set(int64_t index, uint64_t code) {
    if (view_.packed && index % 2 == 1) code = code << 4 | static_cast<uint64_t>(*Address(index));
    std::memcpy(Address(index), &code, ItemBytes(view_.dtype));
  }

  std::vector<std::byte> memory_;
  View view_;
};

// Sets the SIMD target and the thread count until the end of the scope.
class ScopedHost {
 public:
  explicit ScopedHost(SimdTarget target, int threads = 1) {
    SetSimdTarget(Name(target));
    SetNumThreads(threads);
  }
  ScopedHost(const ScopedHost&) = delete;
  ScopedHost& operator=(const ScopedHost&) = delete;
  ~ScopedHost() {
    SetSimdTarget(Name(target_));
    SetNumThreads(threads_);
  }

 private:
  SimdTarget target_ = ActiveSimdTarget();
  int threads_ = NumThreads();
};

}  // namespace asctwin::test
