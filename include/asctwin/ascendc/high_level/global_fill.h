// Filling GM with one value.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/ascendc/high_level/composite.h"
#include "asctwin/ascendc/lanes/accepted.h"
#include "asctwin/device/group.h"

namespace asctwin::vec {

struct GlobalFill {
  device::Range dst;
  const void* value;
  int width;
  const device::UbArena* pipe;  // The live TPipe's memory, or null.
};

// The card fills a stretch of free UB with the value, and copies that out as often as it takes.
void TraceGlobalFill(const GlobalFill& fill);

}  // namespace asctwin::vec

namespace AscendC::inline ASCTWIN_ABI {

// It orders only later copies to GM after its own.
template <class T>
ASCTWIN_API void InitOutput(const GlobalTensor<T>& dst, uint64_t count,
                            std::type_identity_t<T> value = {}) {
  ASCTWIN_ENTER();
  if (count == 0 || SkipsCall(asctwin::device::CurrentCore(), asctwin::arch::CoreKind::kVector))
    return;
  T* const elements = dst.GetPhyAddr();
  if constexpr (asctwin::kChecked) {
    asctwin::vec::TraceGlobalFill({{elements, static_cast<int64_t>(count * sizeof(T)), 1, 0,
                                    dst.endpoint().origin, /*alignment=*/1},
                                   &value,
                                   sizeof(T),
                                   asctwin::vec::LivePipeArena()});
  }
  for (uint64_t index = 0; index < count; ++index)
    __builtin_memcpy(static_cast<void*>(elements + index), &value, sizeof(T));
}

template <class T>
ASCTWIN_API void Fill(const GlobalTensor<T>& dst, uint64_t count, std::type_identity_t<T> value) {
  ASCTWIN_ENTER();
  ASCTWIN_ACCEPTED(Fill, "", T);
  if constexpr (asctwin::kChecked) {
    const asctwin::device::UbArena* const pipe = asctwin::vec::LivePipeArena();
    if (pipe != nullptr && pipe->next != pipe->begin) {
      asctwin::device::Complain(asctwin::device::Severity::kWarning,
                                asctwin::device::Fault::kQueueMisuse,
                                "%s comes after InitBuffer; the reference allows it only before",
                                asctwin::device::CurrentCore().site.function);
    }
  }
  InitOutput(dst, count, value);
}

template <class T>
ASCTWIN_API void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count,
                                  std::type_identity_t<T> value) {
  ASCTWIN_ENTER();
  Fill(dst, count, value);
}

}  // namespace AscendC::inline ASCTWIN_ABI
