// The one path of every high-level function: describe the call, then compute it.
#pragma once

#include <cstdint>

#include "asctwin/ascendc/high_level/call.h"
#include "asctwin/ascendc/high_level/optional_scratch.h"
#include "asctwin/ascendc/high_level/routines.h"
#include "asctwin/ascendc/memory/allocators.h"

namespace asctwin::vec::inline ASCTWIN_ABI {

ASCTWIN_INLINE const device::UbArena* LivePipeArena() {
  const auto* pipe = static_cast<const AscendC::TPipe*>(device::CurrentCore().tpipe);
  return pipe != nullptr ? &pipe->arena() : nullptr;
}

// The call's results are computed while this lives. A fast build keeps only its effect on the mask.
class Composite {
 public:
  ASCTWIN_INLINE explicit Composite(const Call& call) : call_(call) {
    if constexpr (kChecked) traced_instructions_ = BeginCall(call_);
  }
  ASCTWIN_INLINE ~Composite() {
    if constexpr (kChecked) EndCall(call_, LivePipeArena(), traced_instructions_);
    if (!IsBasic(call_.routine)) FinishCountedCall();
  }
  Composite(const Composite&) = delete;
  Composite& operator=(const Composite&) = delete;

 private:
  Call call_;
  bool traced_instructions_ = false;
};

// What only moves elements takes any type, and counts it as an integer of its size.
template <class T>
constexpr Dtype DtypeOrCode() {
  if constexpr (OneOf<T, int4b_t, fp4x2_e2m1_t, fp4x2_e1m2_t, half, bfloat16_t, float, int8_t,
                      int16_t, int32_t, int64_t>) {
    return kDtypeOf<T>;
  } else {
    return kDtypeOf<UnsignedOfSize<sizeof(T)>>;
  }
}
template <class T>
inline constexpr Dtype kDtypeOrCode = DtypeOrCode<T>();

template <class T>
ASCTWIN_INLINE Stretch First(int64_t count, const AscendC::LocalTensor<T>& tensor) {
  return {tensor.endpoint(), kDtypeOrCode<T>, tensor.data() != nullptr ? count : 0};
}

ASCTWIN_INLINE Stretch First(int64_t count, const Array& array) {
  return {array.start, array.dtype, array.present ? count : 0};
}

// A number in a tensor's place.
ASCTWIN_INLINE Stretch First(int64_t /*count*/, const auto& /*number*/) { return {}; }

// The last row's padding counts only if it is written.
ASCTWIN_INLINE Stretch RowsIn(const auto& operand, const Rows& rows) {
  return First(rows.count == 0 ? 0 : (rows.count - 1) * rows.pitch + rows.written, operand);
}

ASCTWIN_INLINE Workload WorkloadOf(const Array& source, const Rows& rows) {
  return {.dtype = source.dtype, .rows = rows.count, .columns = rows.pitch};
}

}  // namespace asctwin::vec::inline ASCTWIN_ABI
