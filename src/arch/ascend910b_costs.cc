// A figure is the vendor's unless it is marked, as ascend950_costs.cc explains.
#include "asctwin/arch/ascend910b.h"
#include "asctwin/arch/costs.h"

namespace asctwin::arch::ascend910b {
namespace costs {
namespace {

using enum Opcode;

// The B2, the B2C and the B4.
constexpr PartCosts kPartCosts[] = {
    {.part_index = 1, .gigahertz = 1.8},
    {.part_index = 2, .gigahertz = 1.8},
    {.part_index = 4, .gigahertz = 1.5, .l2_bytes = 96 << 20},
};

constexpr RouteCosts kRouteCosts[] = {
    {{kL1, kL0a}, 256, 39},           {{kL1, kL0b}, 128, 39}, {{kL1, kBias}, 32, 39},
    {{kL1, Space::kFixpipe}, 32, 39}, {{kL0c, kL1}, 128, 20},
};

// A routine's loads and stores are no instructions here.
constexpr VectorRate kRates[] = {
    {kLoad, 0},
    {kStore, 0},
    {.opcode = kAdd, .routine_cycles = 2.11},
    {.opcode = kMul, .routine_cycles = 2.3},
    {.opcode = kMulAdd, .routine_cycles = 2.3 + 1},  // Derived: Mul, and then Adds.
    {.opcode = kDiv, .cycles = 2, .narrow_cycles = 4, .routine_cycles = 4.03},
    {kExp, 2, 4},
    {kLog, 2, 4},
    {kSqrt, 2, 4},
    {kSqueeze, 2},
    {kReduceSum, 7},
    {kReduceExtreme, 7},
    {kBlockSum, 1, 7},
    {kBlockExtreme, 1, 7},
    {kGather, 64 / 5.0, 128 / 5.0},
    {kSort, 16},
    {kMergeSort, 16},
};

}  // namespace
}  // namespace costs

constinit const Costs kCosts = {
    .gigahertz = 1.85,
    .parts = costs::kPartCosts,
    .launch = {.fixed_ns = 1700,
               .core_start_ns = 85,       // Fitted: add_high_performance.
               .next_block_ns = 85,       // Stand-in: the same for later blocks.
               .restart_ns = 50 + 1000},  // Derived: the set-up in hardware and in software.
    // Fitted: data_copy; add_high_performance for writes and latency.
    .memory = {.read_bytes_per_ns = 1490,
               .write_back_bytes_per_ns = 900,
               .l2_bytes_per_ns = 5950,
               .miss_ns = 247,
               .hit_ns = 93,
               .latency_under_load = 2.7,
               .bytes_per_row = 11,
               .bytes_per_uncached_row = 60,
               .bytes_per_split_line = 540},
    // Fitted: data_copy, matmul_basic_api_high_performance.
    .copies = {.vector_core_bytes_per_cycle = 67,
               .cube_core_bytes_per_cycle = 128,
               .least_ns = 11.2,
               .least_row_ns = 2.9,
               .converted_row_ns = 1.5,
               .efficient_bytes = 16 << 10},  // The vendor's.
    .routes = costs::kRouteCosts,
    // Fitted, for the first three: add_high_performance, matmul_basic_api_high_performance.
    .scalar =
        {.instruction_cycles = 6,
         .flag_cycles = 1.5,
         .value_cycles = 11.3,
         .cache_bytes = 32 << 10,
         // Derived from the guide's cases on constant tilings and on cube-only mode. A core has
         // five tiles there. Its first copy starts after 3.536 or 2.185 us, of which 1 us is the
         // launch's, and its scalar pipe takes 6.32 or 3.38 us. Serving adds 17.85 - 11.21 us.
         .library_cycles = {4690, 2190, 1030, 440, 12280}},
    .vector = {.rates = costs::kRates,
               .has_registers = false,
               .overhead_cycles = 24,
               .issue_width = 1,
               .window = 1,
               .banks = {.groups = 16,
                         .bank_stride = 64 << 10,
                         .banks_per_group = 3,
                         .reads_per_group = 1,
                         .read_write_cycles = 1.8}},  // Fitted: bank_conflict_ub.
    // Fitted, for the last three: matmul_basic_api_high_performance.
    .cube = {.float_k = 4,
             .hf32_k = 8,
             .overhead_cycles = 10,
             .load_gap_cycles = 19,
             .queued_products = 6},
};

}  // namespace asctwin::arch::ascend910b
