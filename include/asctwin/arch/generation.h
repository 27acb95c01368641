// What sets one generation of chip apart from another. Code reads a rule or a figure from here, and
// never asks which generation it has.
#pragma once

#include <cstdint>
#include <span>

#include "asctwin/arch/units.h"

namespace asctwin::arch {

// What the vendor's tools and operator repositories call it.
struct Names {
  const char* product;                   // For messages.
  int npu_arch;                          // __NPU_ARCH__, and --npu-arch=dav-N.
  const char* soc;                       // What the platform API's SocVersion calls it.
  std::span<const char* const> configs;  // In an operator's AddConfig.
  std::span<const char* const> folders;  // That hold an operator's sources for it alone.
  const char* entry_suffix;              // After the operator's name, in its kernel's file name.
  const char* core;                      // Also names it, as in --cce-aicore-arch=dav-c310-vec.
};

// One product.
struct Part {
  int64_t cube_cores;
  int64_t vector_cores;
  const char* family = "";  // Its short SoC version. In lower case, operators' AddConfig names it.
  const char* soc = family;

  constexpr int64_t CubeCoresBeside(int64_t vectors) const {
    return (vectors * cube_cores + vector_cores - 1) / vector_cores;
  }
};

struct Memory {
  Space space;
  CoreKind owner;
  int64_t bytes;  // What a kernel may use.
  int32_t alignment;
};

struct Route {
  Space from;
  Space to;

  constexpr bool operator==(const Route&) const = default;
};

struct CopyPath {
  Route route;
  Pipe pipe;
};

struct PipeRules {
  PipeSet of_vector_core;
  PipeSet of_cube_core;
  // Each of these finishes an instruction before its next one touches the same bytes.
  PipeSet self_ordering;
};

struct SyncLimits {
  int event_ids;              // For each ordered pair of pipes.
  int hand_picked_event_ids;  // Of those, how many a kernel may use without asking a TPipe.
  int mutex_ids;
  int user_mutex_ids;  // The others are reserved.
  int cross_core_flags;
  int cross_core_count;  // How many sets a flag can hold.
  int first_sync_all_flag;
  int last_sync_all_flag;
  PipeSet cross_core_pipes;  // That can set a flag.
  PipeSet sync_all_pipes;    // That a SyncAllConfig may name.
  // For mode 4: the further flags between a cube core and each of its vector cores.
  int one_to_one_flags = 0;
  bool cross_core_wait_holds_one_pipe = false;  // Otherwise it holds them all.
};

struct BufferLimits {
  int per_pipe;           // Of a TPipe.
  int per_pool;           // Of a TBufPool.
  int held_per_position;  // Tensors that are allocated and not yet freed.
  bool take_mutex_ids;    // Whether each queue buffer of a TPipe does.
  // Otherwise its EnQue takes an event ID until the DeQue, and its FreeTensor until the next use.
  constexpr bool take_event_ids() const { return !take_mutex_ids; }
};

// The top of UB, in bytes, where that is not all a kernel's own.
struct UbReserve {
  int64_t for_basic_calls;     // Some of them work there, wherever the kernel's buffers end.
  int64_t hidden_from_tiling;  // The platform API leaves it out of UB's size.
  int64_t hidden_from_stack;   // PopStackBuffer leaves it out.
};

struct CacheRules {
  int64_t scalar_line_bytes;
  int64_t simt_line_bytes;
  int64_t simt_least_bytes;  // Of UB, which a kernel with threads must leave to their cache.
};

// The largest values of a copy's fields.
struct CopyLimits {
  int64_t runs;
  int64_t run_bytes;
  int64_t ub_gap_blocks;
  int64_t gm_stride_bytes;
  bool gm_stride_may_be_negative;
  int64_t loop_size;  // Also a loop's stride in UB.
  int64_t nd_size;    // Also a dimension's stride in UB.
};

// aclrtMalloc rounds a size up to a multiple, and then adds some more.
struct GmAllocator {
  int64_t size_multiple;
  int64_t extra_bytes;
  // Extra bytes are there for kernels to read, so every other allocator must add them too.
  constexpr bool pads_every_tensor() const { return extra_bytes > 0; }
};

struct SimtLimits {
  int warp_threads;
  int block_threads;
  int default_launch_bound;
};

struct ControlRegister {
  uint64_t at_reset;
  uint64_t at_launch;
  uint64_t writable_bits;  // Those that SetCtrlSpr takes.
  // Whether SetSaturationFlag for floats makes integer arithmetic clamp too.
  bool float_saturation_clamps_integers;
};

struct HighLevelRules;  // In high_level.h.
struct TypeRules;
struct CubeRules;  // In cube.h.
struct Costs;      // In costs.h.

// Where the results of LocalTensor instructions differ between generations.
struct Arithmetic {
  bool keeps_subnormals;          // In Exp, Ln, Sqrt and Div, unless an algorithm is named.
  bool estimates_reciprocals;     // Reciprocal and Rsqrt give 8 bits.
  bool multiplies_then_adds;      // A multiply-add's product may overflow, and some round it.
  bool rounds_shifts;             // ShiftRight does, if it is asked to.
  bool saturates_product;         // Mul does, as Add does, if the control register asks.
  bool nan_fails_every_test;      // Of Compare, even CMPMODE::NE.
  bool narrows_whole_sum;         // AddReluCast and SubReluCast of integers do not wrap first.
  bool logic_counts_halfwords;    // The count of And and Or does, whatever their type.
  bool sums_repeats_in_sequence;  // ReduceSum with a count does. Otherwise they form a tree.
  int64_t lanewise_sum_bytes;     // A counted sum up to this size first adds its repeats.
};

struct VectorRules {
  const TypeRules* types;
  bool mask_number_sets_register;  // A mask that is an array of bits always does.
  bool count_goes_through_mask;    // A call with a count leaves normal mode and a full mask.
  bool compares_whole_repeats;     // Compare with a count drops the elements after them.
  bool pads_reduced_rows;          // Each row of a reduction over one axis starts a block.
  bool empty_call_does_nothing;    // With a count or a repeat of 0.
  bool reduces_idle_blocks;        // A block that has no active element still gives a result.
  int64_t narrow_offset_limit;     // In elements of 1 or 2 bytes, for Gather and Scatter.
  int64_t transposed_extent;       // The most channels, and the largest area, of a Transpose.
  int compare_mask_room;           // The bytes that GetCmpMask's result must have.
  int unaligned_registers;         // For loads, and as many for stores.
  Arithmetic arithmetic;
};

struct Generation {
  Names names;
  // The API that it lacks: a name, a class, a form as findings describe it, or the start of a path
  // in include/asctwin/ascendc such as "reg/" or "compat/reg_names.h".
  std::span<const char* const> absent_api;
  std::span<const Part> parts;  // The first is the default.
  std::span<const Memory> memories;
  std::span<const CopyPath> copy_paths;
  int64_t l2_bytes;
  int64_t system_workspace_bytes;
  int64_t max_blocks;
  int64_t cycle_counter_hertz;
  PipeRules pipes;
  SyncLimits sync;
  BufferLimits buffers;
  UbReserve ub_reserve;
  CacheRules caches;
  CopyLimits copies;
  GmAllocator gm_allocator;
  SimtLimits simt;
  ControlRegister control;
  const HighLevelRules* high_level;
  const CubeRules* cube;
  const Costs* costs;
  VectorRules vector;

  // 0 for a memory that it lacks.
  constexpr int64_t BytesOf(Space space) const {
    for (const Memory& memory : memories) {
      if (memory.space == space) return memory.bytes;
    }
    return 0;
  }
  constexpr int32_t AlignmentOf(Space space) const {
    for (const Memory& memory : memories) {
      if (memory.space == space) return memory.alignment;
    }
    return 1;
  }
  constexpr PipeSet PipesOf(CoreKind kind) const {
    return kind == CoreKind::kVector ? pipes.of_vector_core : pipes.of_cube_core;
  }
};

constexpr uint64_t Bit(int position) { return uint64_t{1} << position; }
constexpr int64_t Largest(int bits) { return (int64_t{1} << bits) - 1; }

}  // namespace asctwin::arch
