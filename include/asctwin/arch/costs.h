// What things take on a chip, for the timing model. Each generation's figures are in src/arch,
// where a comment says whether each is documented or fitted. Bytes per nanosecond are GB/s.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "asctwin/arch/generation.h"
#include "asctwin/arch/opcodes.h"

namespace asctwin::arch {

// Where a part differs from its generation's first. 0 is no difference.
struct PartCosts {
  int part_index;
  double gigahertz = 0;
  double memory_speed = 0;  // As a share of the first part's.
  int64_t l2_bytes = 0;
};

struct LaunchCosts {
  double fixed_ns;
  double core_start_ns;  // Between two blocks that each start on an idle core.
  double next_block_ns;  // Between two later blocks.
  double restart_ns;     // From a block's end to the start of the next on its cores.
};

inline constexpr int64_t kL2LineBytes = 512;
inline constexpr int64_t kL2SectorBytes = 128;

// Main memory and L2, which all cores share.
struct SharedMemoryCosts {
  double read_bytes_per_ns;
  double write_back_bytes_per_ns;
  double l2_bytes_per_ns;
  double miss_ns;              // The latency of a read from main memory.
  double hit_ns;               // Of a read from L2, of any write, and of a signal between cores.
  double first_access_ns = 0;  // Added to a core's first access to GM.
  double latency_under_load;   // A copy's latency grows by this many times at full bandwidth.
  // What a copy's row wastes of the bandwidth.
  double bytes_per_row;
  double bytes_per_uncached_row;
  double bytes_per_split_line;  // For each line more than an aligned row would touch.
};

// One core's copies to and from GM.
struct CopyCosts {
  double vector_core_bytes_per_cycle;
  double cube_core_bytes_per_cycle;
  double least_ns;      // For each copy, however small.
  double least_row_ns;  // From main memory. Rows are under way together, so it follows the latency.
  double converted_row_ns;  // Added for each row that is turned into fractals.
  int64_t efficient_bytes;  // From this size on, a copy comes near the full bandwidth.
};

struct RouteCosts {
  Route route;
  double bytes_per_cycle;
  double latency_cycles;
};

struct ScalarCosts {
  double instruction_cycles;  // To hand one to a pipe, with the arithmetic on its arguments.
  double flag_cycles;
  double value_cycles;  // To load or store one, with the arithmetic on it.
  int64_t cache_bytes;
  std::array<double, kLibraryWorkCount> library_cycles;
};

// The units of a vector pipe that has registers.
enum class VectorUnit : uint8_t {
  kLoad,
  kStore,
  kArithmetic,
  kSlowArithmetic,  // It works on while further instructions issue.
  kAcrossLanes,     // No two of its instructions issue together.
  kNone,
};

// For one register's worth.
struct VectorRate {
  Opcode opcode;
  float cycles = 1;
  float narrow_cycles = cycles;  // Of elements under 32 bits.
  float integer_cycles = 0;  // Also of a cast from or to an 8-bit float. 0 if they are as above.
  VectorUnit unit = VectorUnit::kArithmetic;
  uint8_t latency = 3;  // Until an instruction that needs the result can start.
  // In a high-level routine, whose operands are not seen: with their usual bank conflicts.
  float routine_cycles = 0;
};

// The 32-bit instructions that stand for an operation on integers which the chip lacks.
struct Sequence {
  struct Part {
    Opcode opcode = Opcode::kMove;
    int count = 0;
  };

  Opcode opcode;
  int least_bits;
  Part parts[7];
};

// UB's blocks go round the groups. Each group has several banks.
struct BankLayout {
  int groups;
  int64_t bank_stride;  // The bytes from one of a group's banks to its next.
  int banks_per_group;
  int reads_per_group;       // In one cycle, from different banks.
  double read_write_cycles;  // Of a repeat whose reads meet the last one's write in a bank.
};

struct VectorCosts {
  std::span<const VectorRate> rates;         // An opcode that is not listed has the defaults.
  std::span<const Sequence> sequences = {};  // The first that fits is taken.
  // Then a call on tensors is a vector function of its own, which loads and stores them.
  bool has_registers;
  double overhead_cycles;  // Of such a function. Otherwise the latency of an instruction.
  int issue_width;         // Arithmetic instructions in a cycle, and as many loads and stores.
  int window;              // How far past a waiting instruction a later one can issue.
  BankLayout banks;
};

struct CubeCosts {
  // Of 16 x 16 x k products in a cycle. Narrower types take a line of L0A each cycle.
  int64_t float_k;
  int64_t hf32_k;
  double overhead_cycles;
  double load_gap_cycles;            // The part of a load's latency in which the next cannot start.
  double scale_bytes_per_cycle = 0;  // Of MX scales, from L1.
  int queued_products;               // How many Mmads the scalar pipe can be ahead of the cube.
};

struct SimtCosts {
  double launch_ns;      // In place of LaunchCosts, for a kernel that has only threads.
  double next_block_ns;  // Likewise.
  double first_call_ns;  // In a kernel that has scalar code too, once for each core.
  double call_ns;
  double barrier_ns;
  double line_ns;    // For each line of GM that a warp's load or store touches.
  double ub_cycles;  // For each turn that a warp's lanes take at UB's sub-banks.
  double ub_atomic_cycles;
  double atomic_ns;       // For each turn at a line of GM. Lanes at different addresses share one.
  double wide_atomic_ns;  // 64-bit lanes never do.
  // A warp's operations, as they are counted in the source.
  double operation_cycles;  // Until the warp can go on to its next.
  double slow_operations;   // How many plain ones each of the other kinds is worth.
  double division_operations;
  double series_operations;
  int64_t widest_access;  // In bytes.
  int64_t sub_bank_bytes;
  int64_t most_cache_bytes;
  int schedulers;  // Each issues an operation a cycle.
};

struct Costs {
  double gigahertz;
  std::span<const PartCosts> parts;
  LaunchCosts launch;
  SharedMemoryCosts memory;
  CopyCosts copies;
  std::span<const RouteCosts> routes;  // The last stands for any that is not listed.
  ScalarCosts scalar;
  VectorCosts vector;
  CubeCosts cube;
  SimtCosts simt = {};
};

}  // namespace asctwin::arch
