// What the cube's instructions share: bounds, records for the observers, and shadows.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "asctwin/device/cube/rules.h"
#include "asctwin/device/dma.h"
#include "asctwin/device/instruction.h"
#include "device/cube/state.h"

namespace asctwin::device::cube {

using arch::kFractalBytes, arch::kFractalLines, arch::kLineBytes;
using arch::kSumBytes, arch::kSumFractalBytes, arch::kSumLineBytes;

State& StateOf(Core& core);

inline Endpoint Advance(const Endpoint& start, int64_t bytes) {
  return {start.address + bytes, start.origin};
}

// `count` runs from `start`, lowest first even if the pitch is negative.
Range RunsAt(const Endpoint& start, int64_t bytes, int64_t count = 1, int64_t pitch = 0);

// Ends the launch if the operand, which `role` names, is in another memory.
void RequireSpace(const Core& core, const char* role, const Endpoint& operand, Space space);

// One instruction's accesses. Each is checked against its memory's end even in a fast launch.
class Transfer {
 public:
  Transfer(Core& core, Pipe pipe) : core_(core), pipe_(pipe) {}
  // On the pipe that serves this route.
  Transfer(Core& core, const Endpoint& to, const Endpoint& from);

  void Issue(Opcode opcode, Dtype dtype, const Range& result, const Range& source,
             const Range& second_source = {}) const;
  // A local memory's own alignment applies unless the range has another.
  void Touch(AccessKind kind, Range range) const;
  void Read(const Range& range) const { Touch(AccessKind::kRead, range); }
  void Write(const Range& range) const { Touch(AccessKind::kWrite, range); }

  // Calls move(0) for the data, and in a checked launch move(kShadowDistance) for their shadow.
  template <class Move>
  void ForDataAndShadow(Move move) const {
    move(int64_t{0});
    if (core_.observed()) move(kShadowDistance);
  }

 private:
  Core& core_;
  Pipe pipe_;
};

inline bool AllZero(const uint8_t* bytes, int64_t count) {
  return count <= 0 || (bytes[0] == 0 && std::memcmp(bytes, bytes + 1, count - 1) == 0);
}

// The shadow that these runs of GM would have, end to end. Empty if they all hold data.
std::vector<uint8_t> ShadowOfGm(Core& core, const Range& range);

// Working memory that lasts until this thread's next use of the same slot, on a cache line.
enum class Scratch : uint8_t { kCodes, kA, kB, kSums, kConverted, kStaged, kCount };
uint8_t* ScratchBytes(Scratch slot, int64_t bytes);

template <class T>
T* ScratchOf(Scratch slot, int64_t count) {
  return reinterpret_cast<T*>(ScratchBytes(slot, count * sizeof(T)));
}

}  // namespace asctwin::device::cube
