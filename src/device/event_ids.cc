#include "asctwin/device/event_ids.h"

#include <bit>

#include "device/core_internals.h"

namespace asctwin::device {
namespace {

uint8_t& TakenIds(Pipe from, Pipe to) {
  return CurrentInternals().block.taken_events[static_cast<int>(from)][static_cast<int>(to)];
}

}  // namespace

Event FreeEvent(Pipe from, Pipe to) {
  const int id = std::countr_one(TakenIds(from, to));
  return {from, to, static_cast<int8_t>(id < CurrentChip().sync.event_ids ? id : -1)};
}

void TakeEvent(const Event& event) { TakenIds(event.from, event.to) |= 1U << event.id; }

bool ReturnEvent(const Event& event) {
  uint8_t& taken = TakenIds(event.from, event.to);
  const bool was_taken = (taken >> event.id & 1) != 0;
  taken &= ~(1U << event.id);
  return was_taken;
}

void ReturnAllEvents() { CurrentInternals().block.taken_events = {}; }

}  // namespace asctwin::device
