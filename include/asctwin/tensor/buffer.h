// A dense tensor that owns its memory, for callers that have none of their own.
#pragma once

#include <memory>
#include <new>

#include "asctwin/tensor/view.h"

namespace asctwin {

class Buffer {
 public:
  // The elements start uninitialized.
  Buffer(Dtype dtype, const Dims& shape)
      : bytes_(shape.Count() * Bits(dtype) / 8),
        memory_(static_cast<std::byte*>(::operator new(bytes_, kAlignment))),
        view_(memory_.get(), dtype, shape) {}

  const View& view() const { return view_; }
  std::byte* data() const { return memory_.get(); }
  int64_t bytes() const { return bytes_; }

 private:
  static constexpr std::align_val_t kAlignment{64};

  struct Free {
    void operator()(std::byte* memory) const { ::operator delete(memory, kAlignment); }
  };

  int64_t bytes_;
  std::unique_ptr<std::byte, Free> memory_;
  View view_;
};

}  // namespace asctwin
