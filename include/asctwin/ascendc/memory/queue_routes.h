// What a queue's two positions say: where its buffers lie, and which pipes it orders.
#pragma once

#include "asctwin/ascendc/language/constants.h"

namespace asctwin {

struct QueueRoute {
  // Of its buffers. A result stays in L0C until it is copied out.
  constexpr AscendC::TPosition position() const {
    const bool leaves_l0c = from == AscendC::TPosition::CO1 && SpaceAt(to) != arch::Space::kL1;
    return to == AscendC::TPosition::GM || leaves_l0c ? from : to;
  }
  constexpr arch::Space space() const { return SpaceAt(position()); }

  // The pipe that fills a buffer. VECIN to VECCALC is a copy in.
  constexpr arch::Pipe producer() const {
    using enum AscendC::TPosition;
    using enum arch::Pipe;
    switch (space()) {
      case arch::Space::kL1:
        return from == CO1 ? kFixpipe : SpaceAt(from) == arch::Space::kUb ? kMte3 : kMte2;
      case arch::Space::kL0a:
      case arch::Space::kL0b:
      case arch::Space::kBias:
        return from == GM ? kMte2 : kMte1;
      case arch::Space::kL0c:
        return kMatrix;
      case arch::Space::kFixpipe:
        return kFixpipe;
      default:
        return from == GM || (from == VECIN && (to == VECOUT || to == VECCALC)) ? kMte2 : kVector;
    }
  }

  // The pipe that then uses it. VECCALC to VECOUT is a copy out.
  constexpr arch::Pipe consumer() const {
    using enum AscendC::TPosition;
    using enum arch::Pipe;
    switch (space()) {
      case arch::Space::kL1:
        return to == GM ? kMte3 : kMte1;
      case arch::Space::kL0a:
      case arch::Space::kL0b:
      case arch::Space::kBias:
        return kMatrix;
      case arch::Space::kL0c:
      case arch::Space::kFixpipe:
        return kFixpipe;
      default:
        return to == GM || (to == VECOUT && (from == VECIN || from == VECCALC)) ? kMte3 : kVector;
    }
  }

  AscendC::TPosition from;
  AscendC::TPosition to;
};

// The route that a TQue at this position stands for.
constexpr QueueRoute UsualRouteOf(AscendC::TPosition position) {
  using enum AscendC::TPosition;
  switch (position) {
    case VECIN:
    case A1:
    case B1:
    case C1:
    case TSCM:
      return {GM, position};
    case VECOUT:
    case CO2:
      return {position, GM};
    case A2:
      return {A1, A2};
    case B2:
      return {B1, B2};
    case C2:
    case C2PIPE2GM:
      return {C1, position};
    case CO1:
      return {CO1, CO2};
    default:
      return {position, position};
  }
}

}  // namespace asctwin
