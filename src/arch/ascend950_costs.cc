// A figure is the vendor's, from its guides or its own cost model, unless it is marked:
//   Fitted:   to the published times of the named example of asc-devkit.
//   Derived:  by the stated arithmetic on the vendor's figures, or by counting a usual algorithm.
//   Stand-in: nothing is published, so the nearest known figure is used.
#include "asctwin/arch/ascend950.h"
#include "asctwin/arch/costs.h"

namespace asctwin::arch::ascend950 {
namespace costs {
namespace {

using enum Opcode;
using Unit = VectorUnit;

constexpr PartCosts kPartCosts[] = {
    {.part_index = 1, .memory_speed = 1.4 / 1.6, .l2_bytes = 112 << 20}};

constexpr RouteCosts kRouteCosts[] = {
    {{kL1, kL0a}, 256, 39},           {{kL1, kL0b}, 256, 39}, {{kL1, kBias}, 32, 39},
    {{kL1, Space::kFixpipe}, 32, 39}, {{kL0c, kL1}, 128, 26},
};

// A latency is the vendor's, less the three or four cycles that forwarding saves.
constexpr VectorRate kRates[] = {
    {kLoad, 1, 1, 0, Unit::kLoad, 6},
    {kStridedLoad, 2, 2, 0, Unit::kLoad, 6},
    {kGather, 2, 2, 0, Unit::kLoad, 6},
    {kStore, 1, 1, 0, Unit::kStore, 9},
    {kStridedStore, 2, 2, 0, Unit::kStore, 9},
    {kScatter, 2, 2, 0, Unit::kStore, 9},
    {kArange, 1, 1, 2},
    {kAdd, 1, 1, 2},
    {kSign, 1, 1, 2, Unit::kArithmetic, 2},
    {kMul, 1, 1, 2, Unit::kArithmetic, 4},
    {kMulAdd, 1, 1, 2, Unit::kArithmetic, 4},
    {kCast, 1, 1, 2, Unit::kArithmetic, 4},
    {kExp, 4, 8, 0, Unit::kSlowArithmetic, 13},
    {kDiv, 4, 8, 0, Unit::kSlowArithmetic, 14},
    // Stand-in: Div's latency for these three.
    {kLog, 4, 8, 0, Unit::kSlowArithmetic, 14},
    {kSqrt, 4, 8, 0, Unit::kSlowArithmetic, 14},
    {kReciprocal, 4, 8, 0, Unit::kSlowArithmetic, 14},
    {kReduceSum, 1, 1, 0, Unit::kAcrossLanes, 19},
    {kReduceExtreme, 1, 1, 0, Unit::kAcrossLanes, 13},
    {kBlockSum, 1, 1, 0, Unit::kAcrossLanes, 10},
    {kBlockExtreme, 1, 1, 0, Unit::kAcrossLanes, 10},
    {kInterleave, 1, 1, 0, Unit::kAcrossLanes},
    {kPermute, 4, 4, 0, Unit::kAcrossLanes},
    {kSqueeze, 5, 5, 0, Unit::kAcrossLanes},
    {kHistogram, 8, 8, 0, Unit::kAcrossLanes},
    // Stand-in: the 910B's rates for these three.
    {kTranspose, 1, 1, 0, Unit::kAcrossLanes},
    {kSort, 16, 16, 0, Unit::kAcrossLanes},
    {kMergeSort, 16, 16, 0, Unit::kAcrossLanes},
    {kMask, 1, 1, 0, Unit::kNone, 1},
};

// Derived. The vendor says which operations are sequences, but not what is in them.
constexpr Sequence kSequences[] = {
    {kAdd, 64, {{kAdd, 2}}},
    {kSign, 64, {{kAdd, 2}, {kCompare, 1}, {kSelect, 2}}},
    {kMul, 64, {{kMul, 3}, {kAdd, 2}}},
    {kMulAdd, 64, {{kMul, 3}, {kAdd, 4}}},
    {kExtreme, 64, {{kCompare, 3}, {kSelect, 2}}},
    {kShift, 64, {{kShift, 4}, {kLogic, 1}, {kCompare, 1}, {kSelect, 2}}},
    {kReduceSum, 64, {{kLogic, 1}, {kShift, 1}, {kReduceSum, 3}, {kShift, 2}, {kAdd, 3}}},
    {kReduceExtreme, 64, {{kReduceExtreme, 2}, {kDuplicate, 1}, {kCompare, 1}}},
    // A float's reciprocal, two of Newton's steps, two corrections of the quotient, and the signs.
    {kDiv,
     64,
     {{kCast, 6}, {kDiv, 1}, {kMulAdd, 3}, {kMul, 21}, {kAdd, 48}, {kCompare, 9}, {kSelect, 14}}},
    // A float's quotient, that of its remainder, one correction, and the signs.
    {kDiv,
     16,
     {{kSign, 3}, {kCast, 5}, {kDiv, 2}, {kMul, 3}, {kAdd, 5}, {kCompare, 3}, {kSelect, 4}}},
};

}  // namespace
}  // namespace costs

constinit const Costs kCosts = {
    .gigahertz = 1.65,
    .parts = costs::kPartCosts,
    // Fitted, but for the first: simd_simt_grid_dim_config.
    .launch = {.fixed_ns = 1700, .core_start_ns = 9.5, .next_block_ns = 9.5, .restart_ns = 560},
    // Fitted: data_copy; add_high_performance and gelu_high_performance for writes and latency.
    .memory = {.read_bytes_per_ns = 1630,
               .write_back_bytes_per_ns = 1140,
               .l2_bytes_per_ns = 5400,
               .miss_ns = 375,
               .hit_ns = 100,           // Fitted: matrix_transpose_practice.
               .first_access_ns = 600,  // Fitted: grid_dim_config.
               .latency_under_load = 2.7,
               .bytes_per_row = 10,
               .bytes_per_uncached_row = 0,
               .bytes_per_split_line = 40},
    // Fitted: data_copy, and both matmuls on the basic API.
    .copies = {.vector_core_bytes_per_cycle = 90,  // Fitted: add_high_performance.
               .cube_core_bytes_per_cycle = 90,
               .least_ns = 23.9,
               .least_row_ns = 3.1,
               .converted_row_ns = 0,
               .efficient_bytes = 16 << 10},  // The vendor's.
    .routes = costs::kRouteCosts,
    // Fitted: add_high_performance, matmul_basic_api_high_performance.
    .scalar = {.instruction_cycles = 9,
               .flag_cycles = 2.2,
               .value_cycles = 10,
               // Stand-in: the 910B's, for these two.
               .cache_bytes = 32 << 10,
               .library_cycles = {4690, 2190, 1030, 440, 12280}},
    .vector = {.rates = costs::kRates,
               .sequences = costs::kSequences,
               .has_registers = true,
               .overhead_cycles = 23 + 12,
               .issue_width = 2,
               .window = 76,  // Fitted: gelu_high_performance.
               .banks = {.groups = 8,
                         .bank_stride = 256,
                         .banks_per_group = 2,
                         .reads_per_group = 2,
                         .read_write_cycles = 1}},
    // Fitted, for the overhead, the gap and the queue: both matmuls on the basic API.
    .cube = {.float_k = 1,
             .hf32_k = 8,
             .overhead_cycles = 9,
             .load_gap_cycles = 30,
             .scale_bytes_per_cycle = 32,
             .queued_products = 10},
    // Fitted, down to operation_cycles: grid_dim_config, simd_simt_grid_dim_config,
    // matrix_transpose_practice, aligned_types, atomic_add_perf.
    .simt = {.launch_ns = 1120,
             .next_block_ns = 14.9,
             .first_call_ns = 2140,
             .call_ns = 90,
             .barrier_ns = 23,
             .line_ns = 1.74,
             .ub_cycles = 2,
             .ub_atomic_cycles = 1.1,
             .atomic_ns = 60,
             .wide_atomic_ns = 180,
             .operation_cycles = 1.8,
             .slow_operations = 4,       // Derived: Exp's rate on registers, against Add's.
             .division_operations = 25,  // Derived: the sequence for 32 bits, above.
             .series_operations = 20,    // Derived: a reduction of the range, and a polynomial.
             .widest_access = 8,
             .sub_bank_bytes = 8,
             .most_cache_bytes = 128 << 10,
             .schedulers = 4},
};

}  // namespace asctwin::arch::ascend950
