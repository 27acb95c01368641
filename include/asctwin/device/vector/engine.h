// Walks the operands of a LocalTensor instruction. It lives in the library and knows no types:
// the arithmetic comes in as a function. In a checked launch it emits the events and keeps UB's
// shadow. In both modes an access that leaves UB ends the launch.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/device/dma.h"
#include "asctwin/device/vector/byte_mask.h"
#include "asctwin/device/vector/issue.h"
#include "asctwin/device/vector/state.h"
#include "asctwin/numerics/dtype.h"

namespace asctwin::vec {

// For data that is only moved.
constexpr Dtype UnsignedDtype(int bytes) {
  return bytes == 2   ? Dtype::kU16
         : bytes == 4 ? Dtype::kU32
         : bytes == 8 ? Dtype::kU64
                      : Dtype::kU8;
}

// A tensor whose type is known at run time. The default one is an absent operand.
struct Array {
  device::Endpoint start;
  Dtype dtype = Dtype::kF32;
  bool present = false;
};

// The `mask` argument: a number of leading elements, or an array of bits.
struct MaskArgument {
  template <class T>
  requires std::is_convertible_v<T, uint64_t>
  constexpr MaskArgument(T leading_elements) : leading(leading_elements) {}
  constexpr MaskArgument(const uint64_t* words) : bits(words) {}
  // Whatever the mask register holds.
  static constexpr MaskArgument Current() {
    MaskArgument mask = 0;
    mask.is_current = true;
    return mask;
  }

  uint64_t leading = 0;
  const uint64_t* bits = nullptr;
  bool is_current = false;
};

// Which elements take part. A repeat is 256 bytes of the widest operand.
struct Extent {
  static constexpr Extent Count(int64_t count, bool set_mask = true) {
    return {.counted = true, .count = count, .set_mask = set_mask};
  }
  // While the core is in counter mode the mask is a count, and `repeats` is ignored. Without
  // `set_mask` the core's own mask applies.
  static constexpr Extent Repeats(MaskArgument mask, int64_t repeats, bool set_mask) {
    return {.mask = mask, .repeats = repeats, .set_mask = set_mask && !mask.is_current};
  }

  bool counted = false;
  int64_t count = 0;
  MaskArgument mask = 0;
  int64_t repeats = 0;
  bool set_mask = true;
};

inline constexpr int64_t kDense = -1;

// In blocks of 32 bytes.
struct Strides {
  int64_t block = 1;
  int64_t repeat = kDense;
};

struct Operand {
  enum Kind : uint8_t {
    kAbsent,
    kTensor,
    kFirstElement,  // The tensor's first element stands for all.
    kValue,
  };

  Kind kind = kAbsent;
  int bits = 0;  // Of an element. 1 is a packed mask.
  device::Endpoint start = {};
  Strides strides = {};
  uint64_t value = 0;
  Dtype dtype = Dtype::kU8;
};

// How uninitialized bytes pass from the sources to the result.
enum class Spread : uint8_t {
  kElements,  // From any part of a source element to all of the result's.
  kBits,      // Each bit to the same bit.
  kChosen,    // From source 1 where source 0 is not zero, else from source 2.
  kAnd,       // As kBits, except where the other source has a known 0.
  kOr,        // Or a known 1.
  kShifted,   // Source 0's are shifted as its bits are.
};

constexpr bool DependsOnValues(Spread spread) { return spread >= Spread::kAnd; }

inline constexpr int kMaxSources = 3;

// Computes whole repeats of dense elements. A source that is one value points to it.
using Kernel = void (*)(uint8_t* dst, const uint8_t* const* sources, int64_t elements);

struct Job {
  Kernel kernel;
  Spread spread;
  Operand dst;
  Operand sources[kMaxSources];
};

// Inactive elements of the result keep their value, except in a packed mask, where they are clear.
void Run(const Formula& formula, const Job& job, const Extent& extent);

// Leaves the mask register as a call with a count does on the core's chip.
void FinishCountedCall();

// The call in progress works in the part of UB that the chip keeps for such calls, if there is one.
void UseReservedUb();

// The core's compare register, which can be an operand that is a packed mask.
device::Endpoint CompareMask();
void LoadCompareMask(const device::Endpoint& src);
void StoreCompareMask(const device::Endpoint& dst, int64_t dst_bytes);
device::Endpoint AddressInCompareMask();

// The scale, offset and signedness that turn an int16_t into a byte, as the core's register holds
// them.
uint64_t PackDequantScale(float scale, int16_t offset, bool is_signed);

// Complains unless that form of SetDeqScale was the last to run.
void RequireScale(device::ScaleKind kind);

// One packed scale for each int16_t of a block. The register gets the table's address.
inline constexpr int kDequantLanes = 16;
void SetDequantTable(const device::Endpoint& table, const float* scales, const int16_t* offsets,
                     const bool* are_signed);

// Each block of int16_t gives half a block of bytes. With `by_lane`, the scales are the table's.
void ScaleToBytes(const Operand& dst, const Operand& src, const Extent& extent, bool by_lane,
                  bool high_half);

// One kind of reduction of one type.
struct Reducer {
  bool finds_extreme;
  Dtype dtype;
  uint64_t identity;
  // Folds neighbours in place until `result_bytes` are left. Both sizes are powers of two.
  void (*fold)(uint8_t* data, int64_t bytes, int result_bytes);
  // a = a combined with b, over whole registers.
  void (*combine)(uint8_t* a, const uint8_t* b, int64_t bytes);
};

enum class Report : uint8_t { kValueThenIndex, kIndexThenValue, kValue, kIndex };

// Reduces each repeat to `results` values. `src` may be half as wide as the reducer's integers.
// `dst_stride` counts what one repeat writes.
void ReduceEachRepeat(const Reducer& reducer, const device::Endpoint& dst, const Operand& src,
                      const Extent& extent, int results, int64_t dst_stride, Report report);

// Reduces everything to one value, which the core's reduction register gets too.
void ReduceEverything(const Reducer& reducer, const device::Endpoint& dst, const Operand& src,
                      const Extent& extent, Report report);

struct Matrix {
  device::Endpoint start;
  int64_t rows;
  int64_t columns;
  int64_t pitch;  // Between rows, in elements.
};

// To one value for each row, or for each column.
void ReduceRows(const Reducer& reducer, const device::Endpoint& dst, const Matrix& src);
void ReduceColumns(const Reducer& reducer, const device::Endpoint& dst, const Matrix& src);

}  // namespace asctwin::vec
