// A mutated source holds all of its mutants, and ASCTWIN_MUTANT picks the one that is live.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <map>

#include "acl/acl.h"
#include "kernel_operator.h"

// A mutant that the card's compiler would refuse is picked when the source is built.
#ifndef COMPILED_MUTANT
#define COMPILED_MUTANT 0
#endif

namespace mutation {

inline const char* const kChoice = std::getenv("ASCTWIN_MUTANT");
inline const int kLive = kChoice == nullptr ? 0 : std::atoi(kChoice);

// Enough to leave the padding of a 32-byte block.
inline constexpr uint32_t kExtra = 32;

inline constexpr int kTooManyBuffers = 65;
inline constexpr int kMissingEvent = 8;

template <class Size>
__aicore__ auto& LengthOf(Size& size) {
  if constexpr (requires { size.blockLen; }) {
    return size.blockLen;
  } else if constexpr (requires { size.loopInfo; }) {
    return size.loopInfo.loopSize[0];
  } else if constexpr (requires { size.dValue; }) {
    return size.dValue;
  } else if constexpr (requires { size.repeatTimes; }) {
    return size.repeatTimes;
  } else {
    return size;
  }
}

template <class Params>
__aicore__ auto& RowsOf(Params& params) {
  if constexpr (requires { params.mSize; }) {
    return params.mSize;
  } else {
    return params.m;
  }
}

template <class Size>
__aicore__ Size Enlarged(int mutant, Size size) {
  if (mutant == kLive) LengthOf(size) += kExtra;
  return size;
}

// In whole words, so that a length in bytes still counts whole elements.
template <class Size>
__aicore__ Size Halved(int mutant, Size size) {
  if (mutant == kLive) LengthOf(size) = LengthOf(size) / 16 * 8;
  return size;
}

// Each of these changes a field of a cube call's parameters.
#define MUTATION_OF_FIELD(name, change)               \
  template <class Params>                             \
  __aicore__ Params name(int mutant, Params params) { \
    if (mutant == kLive) change;                      \
    return params;                                    \
  }
MUTATION_OF_FIELD(Shortened, --params.repeatTimes)
MUTATION_OF_FIELD(Taller, RowsOf(params) += 16)
MUTATION_OF_FIELD(Deeper, params.k += 16)
MUTATION_OF_FIELD(Accumulating, params.cmatrixInitVal = params.cmatrixSource = false)
MUTATION_OF_FIELD(Dequantizing, params.quantPre = QuantMode_t::DEQF16)
MUTATION_OF_FIELD(Crowded, params.dstStride /= 2)
MUTATION_OF_FIELD(Unflagged, params.unitFlag = 0)
MUTATION_OF_FIELD(NeverFlipping, params.unitFlag = 2)
#undef MUTATION_OF_FIELD

template <class T>
__aicore__ AscendC::LocalTensor<T> OneBlockOn(int mutant, const AscendC::LocalTensor<T>& tensor) {
  return mutant == kLive ? tensor[AscendC::ONE_BLK_SIZE / sizeof(T)] : tensor;
}

template <class Value>
__aicore__ Value Replaced(int mutant, int wrong, Value value) {
  return mutant == kLive ? static_cast<Value>(wrong) : value;
}

template <class T>
__aicore__ AscendC::LocalTensor<T> Shifted(int mutant, const AscendC::LocalTensor<T>& tensor) {
  return mutant == kLive ? tensor[1] : tensor;
}

// A result that starts one block into its source.
template <class T>
__aicore__ AscendC::LocalTensor<T> Inside(int mutant, const AscendC::LocalTensor<T>& source,
                                          const AscendC::LocalTensor<T>& result) {
  return mutant == kLive ? source[AscendC::ONE_BLK_SIZE / sizeof(T)] : result;
}

// A scalar store that is still in the cache when the copy lands.
template <class T>
__aicore__ AscendC::GlobalTensor<T> Dirtied(int mutant, AscendC::GlobalTensor<T> tensor) {
  if (mutant == kLive) {
    tensor.SetValue(0, T());
    AscendC::PipeBarrier<PIPE_ALL>();
  }
  return tensor;
}

template <int kMutant, const AscendC::Reg::CastTrait& kSound>
inline constexpr AscendC::Reg::CastTrait kTrait{
    kSound.layoutMode, kSound.satMode,
    kMutant == COMPILED_MUTANT ? AscendC::Reg::MaskMergeMode::UNKNOWN : kSound.mrgMode,
    kSound.roundMode};

inline aclError MallocOnHost(void** memory, size_t bytes, aclrtMemMallocPolicy /*policy*/) {
  *memory = std::malloc(bytes);
  return ACL_SUCCESS;
}

// A kernel that drops a DeQue goes on with the tensor that it had enqueued.
inline std::map<const void*, AscendC::LocalTensor<uint8_t>> last_enqueued;

template <class Queue, class T>
__aicore__ const AscendC::LocalTensor<T>& Remembered(Queue& queue,
                                                     const AscendC::LocalTensor<T>& tensor) {
  last_enqueued[&queue] = tensor.template ReinterpretCast<uint8_t>();
  return tensor;
}

template <class T, class Queue>
__aicore__ AscendC::LocalTensor<T> LastEnqueued(Queue& queue) {
  return last_enqueued.at(&queue).template ReinterpretCast<T>();
}

}  // namespace mutation
