// When the control register makes conversions and arithmetic saturate.
#pragma once

#include <cstdint>

#include "asctwin/device/control_register.h"
#include "asctwin/device/mode.h"
#include "asctwin/numerics/dtype.h"
#include "asctwin/numerics/rounding.h"

namespace asctwin::vec {

ASCTWIN_INLINE constexpr bool ControlBit(uint64_t control, int bit) {
  return (control >> bit & 1) != 0;
}

// `requested` is the instruction's own wish. The same type on both sides is rounding to a whole.
ASCTWIN_INLINE constexpr Saturation CastSaturation(Dtype from, Dtype to, bool requested,
                                                   uint64_t control) {
  const bool global = ControlBit(control, device::kGlobalSaturationBit);
  bool saturates = false;
  if (IsInteger(to)) {
    saturates = (IsInteger(from) && Bits(from) < Bits(to)) ||
                (global ? !ControlBit(control, device::kWrapIntegerCastBit) : requested);
  } else if (Bits(to) < 32 && !(from == Dtype::kF16 && to == Dtype::kBf16)) {
    const bool takes_request = from != to && Bits(from) >= Bits(to);
    saturates =
        global || !takes_request ? !ControlBit(control, device::kKeepInfinityBit) : requested;
  }
  if (!saturates) return Saturation::kOff;
  const bool can_keep_nan = to == Dtype::kE4m3 || to == Dtype::kE5m2;
  return can_keep_nan && ControlBit(control, device::kKeepNanBit) ? Saturation::kOnKeepNan
                                                                  : Saturation::kOn;
}

ASCTWIN_INLINE constexpr bool HalfArithmeticSaturates(uint64_t control) {
  return ControlBit(control, device::kGlobalSaturationBit) &&
         !ControlBit(control, device::kKeepInfinityBit);
}

}  // namespace asctwin::vec
