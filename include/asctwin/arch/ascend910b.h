// The Ascend 910B, in Atlas A2 and A3, from the vendor's reference and guides.
#pragma once

#include "asctwin/arch/generation.h"

namespace asctwin::arch {
namespace ascend910b {

using enum Space;

inline constexpr const char* kConfigs[] = {"ascend910b", "ascend910_93"};
inline constexpr const char* kFolders[] = {"arch22", "arch32"};

// clang-format off
inline constexpr const char* kAbsentApi[] = {
    // Whole families.
    "reg/", "Reg::", "compat/reg_names.h", "c_api/register", "c_api/looped_copies.h",
    "language/vector_call.h", "simt/", "A vector register", "SIMT",
    // Synchronization, copies and registers.
    "Mutex", "AllocMutexID", "ReleaseMutexID", "asc_lock", "asc_unlock", "AtomicAdd", "AtomicCas",
    "AtomicExch", "AtomicMax", "AtomicMin", "NdDmaDci", "SetLoopModePara", "ResetLoopModePara",
    "DataCopy with NdDmaParams", "PaddingMode::Compact", "ResetCtrlSpr",
    "asc_sync_intra_arrive", "asc_sync_intra_wait",
    // Of the cube unit. Its description has more.
    "DataCopyL1ToUB", "LoadDataWithStride", "MmadMx", "asc_copy_gm2l1 with pad_func_mode",
    "asc_copy_gm2l1_align", "asc_copy_gm2l1_dn2nz", "asc_copy_l0c2ub", "asc_copy_l12l0a_mx",
    "asc_copy_l12l0b_mx", "asc_copy_l12ub", "asc_mmad_mx", "asc_set_gm2l1_nz_para",
    // Basic functions.
    "AbsSub", "Ands", "DeInterleave", "Divs", "ExpSub", "FusedAbsSub", "FusedExpSub",
    "FusedMulsCast", "Interleave", "Mull", "MulsCast", "Neg", "Ors", "Prelu", "Scatter", "Subs",
    "Truncate", "A scalar that comes first or is a tensor's element",
    // High-level functions.
    "AntiQuantize", "BitwiseAnd", "BitwiseNot", "BitwiseOr", "BitwiseXor", "Clamp", "Dequantize",
    "Fma", "GetBroadcastTilingInfo", "Hypot", "IsFinite", "IsInf", "IsNan", "LogicalAnd",
    "LogicalAnds", "LogicalNot", "LogicalOr", "LogicalOrs", "LogicalXor", "PhiloxRandom", "Quantize",
    "Rint", "SinCos", "Where"};
// clang-format on

inline constexpr Part kParts[] = {
    {24, 48, "Ascend910B", "Ascend910B1"},      {24, 48, "Ascend910B", "Ascend910B2"},
    {24, 48, "Ascend910B", "Ascend910B2C"},     {20, 40, "Ascend910B", "Ascend910B3"},
    {20, 40, "Ascend910B", "Ascend910B4"},      {20, 40, "Ascend910B", "Ascend910B4-1"},
    {24, 48, "Ascend910_93", "Ascend910_9391"}, {24, 48, "Ascend910_93", "Ascend910_9392"},
    {24, 48, "Ascend910_93", "Ascend910_9381"}, {24, 48, "Ascend910_93", "Ascend910_9382"},
    {20, 40, "Ascend910_93", "Ascend910_9372"}, {20, 40, "Ascend910_93", "Ascend910_9362"},
};

// The reference gives no size for the Fixpipe buffer, so the 950's stands in.
inline constexpr Memory kMemories[] = {
    {kUb, CoreKind::kVector, 192 << 10, 32},   {kL1, CoreKind::kCube, (512 << 10) - 256, 32},
    {kL0a, CoreKind::kCube, 64 << 10, 512},    {kL0b, CoreKind::kCube, 64 << 10, 512},
    {kL0c, CoreKind::kCube, 128 << 10, 64},    {kBias, CoreKind::kCube, 1 << 10, 64},
    {kFixpipe, CoreKind::kCube, 4 << 10, 128},
};

inline constexpr CopyPath kCopyPaths[] = {
    {{kGm, kUb}, Pipe::kMte2},     {{kUb, kGm}, Pipe::kMte3},         {{kUb, kUb}, Pipe::kVector},
    {{kGm, kL1}, Pipe::kMte2},     {{kGm, kL0a}, Pipe::kMte2},        {{kGm, kL0b}, Pipe::kMte2},
    {{kL1, kGm}, Pipe::kMte3},     {{kL1, kL0a}, Pipe::kMte1},        {{kL1, kL0b}, Pipe::kMte1},
    {{kL1, kBias}, Pipe::kMte1},   {{kL1, kFixpipe}, Pipe::kFixpipe}, {{kL0c, kGm}, Pipe::kFixpipe},
    {{kL0c, kL1}, Pipe::kFixpipe},
};

extern const HighLevelRules kHighLevel;
extern const TypeRules kTypes;
extern const CubeRules kCube;
extern const Costs kCosts;

}  // namespace ascend910b

inline constexpr Generation kAscend910b = [] {
  using namespace ascend910b;
  return Generation{
      .names = {.product = "Ascend 910B",
                .npu_arch = 2201,
                .soc = "Ascend910B",
                .configs = kConfigs,
                .folders = kFolders,
                .entry_suffix = "",
                .core = "c220"},
      .absent_api = kAbsentApi,
      .parts = kParts,
      .memories = kMemories,
      .copy_paths = kCopyPaths,
      .l2_bytes = 192 << 20,
      .system_workspace_bytes = 16 << 20,
      .max_blocks = 65535,
      .cycle_counter_hertz = 50'000'000,
      .pipes = {.of_vector_core = {Pipe::kScalar, Pipe::kVector, Pipe::kMte2, Pipe::kMte3},
                .of_cube_core = {Pipe::kScalar, Pipe::kMte2, Pipe::kMte3, Pipe::kMte1,
                                 Pipe::kMatrix, Pipe::kFixpipe},
                .self_ordering = {Pipe::kScalar}},
      // It has no Mutex. The IDs let a kernel that uses one run on, after its finding.
      .sync = {.event_ids = 8,
               .hand_picked_event_ids = 6,
               .mutex_ids = 32,
               .user_mutex_ids = 28,
               .cross_core_flags = 16,
               .cross_core_count = 15,
               .first_sync_all_flag = 11,
               .last_sync_all_flag = 14,
               .cross_core_pipes = {Pipe::kVector, Pipe::kMatrix, Pipe::kMte1, Pipe::kMte2,
                                    Pipe::kMte3, Pipe::kFixpipe},
               .sync_all_pipes = {Pipe::kAll}},
      .buffers = {.per_pipe = 64, .per_pool = 16, .held_per_position = 8, .take_mutex_ids = false},
      .ub_reserve = {.for_basic_calls = 8 << 10,
                     .hidden_from_tiling = 256,
                     .hidden_from_stack = 128},
      // Likewise, the figures for threads, loop modes and ND copies are the 950's.
      .caches = {.scalar_line_bytes = 64, .simt_line_bytes = 128, .simt_least_bytes = 0},
      .copies = {.runs = Largest(12),
                 .run_bytes = Largest(21),
                 .ub_gap_blocks = Largest(32),
                 .gm_stride_bytes = Largest(32),
                 .gm_stride_may_be_negative = false,
                 .loop_size = Largest(21),
                 .nd_size = Largest(20)},
      .gm_allocator = {.size_multiple = 32, .extra_bytes = 32},
      .simt = {.warp_threads = 32, .block_threads = 2048, .default_launch_bound = 1024},
      // No instruction has a saturation mode of its own, which is what bit 60 says.
      .control = {.at_reset = Bit(60) | Bit(3),
                  .at_launch = Bit(60) | Bit(48) | Bit(3),
                  .writable_bits = Bit(48),
                  .float_saturation_clamps_integers = true},
      .high_level = &kHighLevel,
      .cube = &kCube,
      .costs = &kCosts,
      .vector = {.types = &kTypes,
                 .mask_number_sets_register = true,
                 .count_goes_through_mask = true,
                 .compares_whole_repeats = true,
                 .pads_reduced_rows = true,
                 .empty_call_does_nothing = true,
                 .reduces_idle_blocks = false,
                 .narrow_offset_limit = Largest(32),
                 .transposed_extent = Largest(12),
                 .compare_mask_room = 128,
                 .unaligned_registers = 4,
                 .arithmetic = {.keeps_subnormals = true,
                                .estimates_reciprocals = true,
                                .multiplies_then_adds = true,
                                .rounds_shifts = true,
                                .saturates_product = true,
                                .nan_fails_every_test = true,
                                .narrows_whole_sum = true,
                                .logic_counts_halfwords = true,
                                .sums_repeats_in_sequence = true,
                                .lanewise_sum_bytes = 0}},
  };
}();

}  // namespace asctwin::arch
