// A large array of zeros that takes memory only where it is written.
#pragma once

#include <cstdint>
#include <optional>

#include "asctwin/device/mapping.h"

namespace asctwin::checks {

template <class T>
class ZeroedArray {
 public:
  // Does nothing the second time.
  void Allocate(int64_t count) {
    if (data_ != nullptr) return;
    const int64_t bytes = (count + 1) * sizeof(T);
    data_ = reinterpret_cast<T*>(mapping_.emplace(bytes).Open(0, bytes));
  }

  bool allocated() const { return data_ != nullptr; }
  T& operator[](int64_t index) const { return data_[index]; }

 private:
  std::optional<device::Mapping> mapping_;
  T* data_ = nullptr;
};

}  // namespace asctwin::checks
