// The Ascend 950, from the vendor's reference and guides.
#pragma once

#include "asctwin/arch/generation.h"

namespace asctwin::arch {
namespace ascend950 {

using enum Space;

inline constexpr const char* kConfigs[] = {"ascend950", "ascend910_95"};  // And its earlier name.
inline constexpr const char* kFolders[] = {"arch35"};
inline constexpr const char* kAbsentApi[] = {
    "LoadDataWithSparse",    "MmadWithSparse",
    "SetLoadDataBoundary",   "asc_copy_gm2l0a",
    "asc_copy_gm2l0b",       "asc_copy_l12gm",
    "asc_copy_l12l0a_trans", "asc_copy_l12l0b_sparse",
    "asc_mmad_s4",           "asc_mmad_sparse",
    "c_api/vectors.h",       "c_api/conversions.h",
    "c_api/vector_state.h",  "Arithmetic on pointers",
    "GetReduceMaxMinCount",  "GetReduceRepeatMaxMinSpr",
    "GetSaturationFlag",     "SetSaturationFlag",
    "aclnnAscendQuant",      "aclnnAscendQuantGetWorkspaceSize"};

inline constexpr Part kParts[] = {
    {32, 64, "Ascend950"}, {28, 56, "Ascend950"}, {36, 72, "Ascend950"}};

inline constexpr Memory kMemories[] = {
    {kUb, CoreKind::kVector, 248 << 10, 32},   {kL1, CoreKind::kCube, 512 << 10, 32},
    {kL0a, CoreKind::kCube, 64 << 10, 512},    {kL0b, CoreKind::kCube, 64 << 10, 512},
    {kL0c, CoreKind::kCube, 256 << 10, 64},    {kBias, CoreKind::kCube, 4 << 10, 64},
    {kFixpipe, CoreKind::kCube, 4 << 10, 128},
};

inline constexpr CopyPath kCopyPaths[] = {
    {{kGm, kUb}, Pipe::kMte2},         {{kUb, kGm}, Pipe::kMte3},     {{kUb, kUb}, Pipe::kVector},
    {{kGm, kL1}, Pipe::kMte2},         {{kUb, kL1}, Pipe::kMte3},     {{kL1, kUb}, Pipe::kMte1},
    {{kL1, kL0a}, Pipe::kMte1},        {{kL1, kL0b}, Pipe::kMte1},    {{kL1, kBias}, Pipe::kMte1},
    {{kL1, kFixpipe}, Pipe::kFixpipe}, {{kL0c, kGm}, Pipe::kFixpipe}, {{kL0c, kL1}, Pipe::kFixpipe},
    {{kL0c, kUb}, Pipe::kFixpipe},
};

extern const HighLevelRules kHighLevel;
extern const TypeRules kTypes;
extern const CubeRules kCube;
extern const Costs kCosts;

}  // namespace ascend950

inline constexpr Generation kAscend950 = [] {
  using namespace ascend950;
  return Generation{
      .names = {.product = "Ascend 950",
                .npu_arch = 3510,
                .soc = "Ascend950",
                .configs = kConfigs,
                .folders = kFolders,
                .entry_suffix = "_apt",
                .core = "c310"},
      .absent_api = kAbsentApi,
      .parts = kParts,
      .memories = kMemories,
      .copy_paths = kCopyPaths,
      .l2_bytes = 128 << 20,
      .system_workspace_bytes = 16 << 20,
      .max_blocks = 65535,
      .cycle_counter_hertz = 1'000'000'000,
      .pipes = {.of_vector_core = {Pipe::kScalar, Pipe::kVector, Pipe::kMte2, Pipe::kMte3},
                .of_cube_core = {Pipe::kScalar, Pipe::kMte2, Pipe::kMte1, Pipe::kMatrix,
                                 Pipe::kFixpipe},
                .self_ordering = {Pipe::kScalar, Pipe::kVector}},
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
               .sync_all_pipes = {Pipe::kMte2, Pipe::kMte3, Pipe::kAll},
               .one_to_one_flags = 16,
               .cross_core_wait_holds_one_pipe = true},
      .buffers = {.per_pipe = 64, .per_pool = 16, .held_per_position = 8, .take_mutex_ids = true},
      .ub_reserve = {},
      .caches = {.scalar_line_bytes = 64, .simt_line_bytes = 128, .simt_least_bytes = 32 << 10},
      .copies = {.runs = Largest(12),
                 .run_bytes = Largest(21),
                 .ub_gap_blocks = Largest(16),
                 .gm_stride_bytes = Largest(40),
                 .gm_stride_may_be_negative = true,
                 .loop_size = Largest(21),
                 .nd_size = Largest(20)},
      .gm_allocator = {.size_multiple = 32, .extra_bytes = 0},
      .simt = {.warp_threads = 32, .block_threads = 2048, .default_launch_bound = 1024},
      .control = {.at_reset = Bit(60) | Bit(3),
                  .at_launch = Bit(60) | Bit(48) | Bit(3),
                  .writable_bits =
                      Largest(5) << 6 | Bit(45) | Bit(48) | Bit(50) | Bit(53) | Bit(59) | Bit(60),
                  .float_saturation_clamps_integers = false},
      .high_level = &kHighLevel,
      .cube = &kCube,
      .costs = &kCosts,
      .vector = {.types = &kTypes,
                 .mask_number_sets_register = false,
                 .count_goes_through_mask = false,
                 .compares_whole_repeats = false,
                 .pads_reduced_rows = false,
                 .empty_call_does_nothing = false,
                 .reduces_idle_blocks = true,
                 .narrow_offset_limit = 1 << 16,
                 .transposed_extent = Largest(12),
                 .compare_mask_room = 128,
                 .unaligned_registers = 4,
                 .arithmetic = {.keeps_subnormals = false,
                                .estimates_reciprocals = false,
                                .multiplies_then_adds = false,
                                .rounds_shifts = false,
                                .saturates_product = false,
                                .nan_fails_every_test = false,
                                .narrows_whole_sum = false,
                                .logic_counts_halfwords = false,
                                .sums_repeats_in_sequence = false,
                                .lanewise_sum_bytes = 1024}},
  };
}();

}  // namespace asctwin::arch
