// The record of one instruction that occupies a pipe on the card.
#pragma once

#include <array>
#include <cstdint>

#include "asctwin/arch/opcodes.h"
#include "asctwin/device/access.h"
#include "asctwin/numerics/dtype.h"

namespace asctwin::device {

using arch::Opcode;

enum class OperandPlace : uint8_t { kNone, kRegister, kLocal, kGm, kMask, kScalar };

// Runs of bytes as in a Range, or a register or a mask, which its address identifies. A scalar's
// address holds its value during the event only.
struct InstructionOperand {
  OperandPlace place = OperandPlace::kNone;
  const void* address = nullptr;
  int64_t bytes = 0;
  int64_t count = 1;
  int64_t pitch = 0;
  int64_t block_pitch = kUbBlockBytes;  // Between the blocks within a run in UB.
  Dtype dtype = Dtype::kU8;  // Of a vector instruction's operand. A complex number is two elements.
  const uint8_t* shadow = nullptr;  // Of a register's first run.
};

struct Instruction {
  static constexpr int kMaxSources = 4;

  Opcode opcode;
  Pipe pipe = Pipe::kVector;
  Dtype dtype = Dtype::kU8;  // Of the widest operand. Bytes, for what moves data of any type.
  // The extent: how many registers' worth a vector instruction covers, or how many runs a copy has.
  int64_t repeats = 1;
  // Of a vector instruction's `repeats` registers, the bytes of the lanes that are switched on.
  int64_t active_lane_bytes = 0;
  InstructionOperand result = {};
  std::array<InstructionOperand, kMaxSources> sources = {};
  InstructionOperand second_result = {};
  Site site = {};   // TraceInstruction fills it in.
  int number = -1;  // By which an InstructionBatch will stand for it, if one can.
};

// The operations in a stretch of a SIMT thread's source, as the driver has counted them.
struct ThreadArithmetic {
  uint16_t plain = 0;
  uint16_t slow = 0;       // Functions that are one instruction, such as expf.
  uint16_t divisions = 0;  // By a variable.
  uint16_t series = 0;     // Functions that are a routine, such as sinf.
};

}  // namespace asctwin::device
