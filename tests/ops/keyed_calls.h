// Calls that between them reach every tiling key and every branch of the tilings.
#pragma once

#include "ops/random_call.h"

namespace asctwin::test {

struct KeyedCall {
  uint64_t key;
  Call call;
  Platform platform;
};

// Most use a small device, so that each core fills its buffers several times and ends on a tail.
std::vector<KeyedCall> GeluQuantCalls();
std::vector<KeyedCall> QuantizeCalls();
std::vector<KeyedCall> AscendQuantCalls();
std::vector<KeyedCall> FloorCalls();
std::vector<KeyedCall> ClipCalls();
std::vector<KeyedCall> BlockCalls();

struct KeyedCallMaker {
  const char* name;
  std::vector<KeyedCall> (*make)();
};

inline constexpr KeyedCallMaker kKeyedCallMakers[] = {
    {"gelu_quant", GeluQuantCalls}, {"quantize", QuantizeCalls}, {"ascend_quant", AscendQuantCalls},
    {"floor", FloorCalls},          {"clip", ClipCalls},         {"blocks", BlockCalls}};

inline constexpr CallMaker kRandomKernelCalls[] = {{"quantize", RandomQuantize},
                                                   {"ascend_quant", RandomAscendQuant},
                                                   {"gelu_quant", RandomGeluQuant},
                                                   {"dynamic_quant", RandomDynamicQuant},
                                                   {"floor", RandomFloor},
                                                   {"clip", RandomClip},
                                                   {"group_quant", RandomGroupQuant},
                                                   {"mx_quant", RandomMxQuant},
                                                   {"mx_dequantize", RandomMxDequantize}};

Platform RandomPlatform(Random& random);

}  // namespace asctwin::test
