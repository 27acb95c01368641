// A mutated source holds all of its mutants, and ASCTWIN_MUTANT picks the one that is live.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <map>

#include "kernel_operator.h"

namespace mutation {

inline const char* const kChoice = std::getenv("ASCTWIN_MUTANT");
inline const int kLive = kChoice == nullptr ? 0 : std::atoi(kChoice);

// Enough to leave the padding of a 32-byte block.
inline constexpr uint32_t kExtra = 32;

template <class Size>
Size Enlarged(int mutant, Size size) {
  const uint32_t extra = mutant == kLive ? kExtra : 0;
  if constexpr (requires { size.blockLen; }) {
    size.blockLen += extra;
  } else if constexpr (requires { size.loopInfo; }) {
    size.loopInfo.loopSize[0] += extra;
  } else {
    size += extra;
  }
  return size;
}

// A kernel that drops a DeQue goes on with the tensor that it had enqueued.
inline std::map<const void*, AscendC::LocalTensor<uint8_t>> last_enqueued;

template <class Queue, class T>
const AscendC::LocalTensor<T>& Remembered(Queue& queue, const AscendC::LocalTensor<T>& tensor) {
  last_enqueued[&queue] = tensor.template ReinterpretCast<uint8_t>();
  return tensor;
}

template <class T, class Queue>
AscendC::LocalTensor<T> LastEnqueued(Queue& queue) {
  return last_enqueued.at(&queue).template ReinterpretCast<T>();
}

}  // namespace mutation
