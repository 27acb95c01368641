// Short ways to make tensors in a test's kernel.
#pragma once

#include <numeric>

#include "asctwin/ascendc/basic_api.h"
#include "support/kernel_test.h"

namespace asctwin::testing {

template <class T>
std::vector<T> Iota(int64_t count, T first = 0) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

inline namespace ASCTWIN_ABI {

template <class T>
AscendC::GlobalTensor<T> Global(const GmArray<T>& array) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(array.data(), array.size());
  return tensor;
}

template <class T>
AscendC::LocalTensor<T> Local(uint32_t address, uint32_t count) {
  return {AscendC::TPosition::VECCALC, address, count};
}

template <AscendC::HardEvent kEvent>
void SetAndWait() {
  AscendC::SetFlag<kEvent>(EVENT_ID0);
  AscendC::WaitFlag<kEvent>(EVENT_ID0);
}

}  // namespace ASCTWIN_ABI
}  // namespace asctwin::testing
