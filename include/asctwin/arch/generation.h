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
  const char* soc;                       // How every part's SoC version starts.
  std::span<const char* const> configs;  // In an operator's AddConfig.
  std::span<const char* const> folders;  // That hold an operator's sources for it alone.
  const char* entry_suffix;              // After the operator's name, in its kernel's file name.
};

// One product, as its core counts.
struct Part {
  int64_t cube_cores;
  int64_t vector_cores;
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
};

struct BufferLimits {
  int per_pipe;           // Of a TPipe.
  int per_pool;           // Of a TBufPool.
  int held_per_position;  // Tensors that are allocated and not yet freed.
  bool take_mutex_ids;    // Whether each queue buffer of a TPipe does.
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
  int64_t loop_size;  // Also a loop's stride in UB.
  int64_t nd_size;    // Also a dimension's stride in UB.
};

// aclrtMalloc rounds a size up to a multiple, and then adds some more.
struct GmAllocator {
  int64_t size_multiple;
  int64_t extra_bytes;
};

struct SimtLimits {
  int warp_threads;
  int block_threads;
  int default_launch_bound;
};

struct ControlRegister {
  uint64_t at_reset;
  uint64_t at_launch;
  uint64_t writable_bits;  // Those that SetCtrlSpr takes one at a time.
};

struct HighLevelRules;  // In high_level.h.
struct TypeRules;

struct VectorRules {
  const TypeRules* types;
  bool mask_number_sets_register;  // A mask that is an array of bits always does.
  bool empty_call_does_nothing;    // With a count or a repeat of 0.
  bool reduces_idle_blocks;        // A block that has no active element still gives a result.
  int64_t narrow_offset_limit;     // In elements of 1 or 2 bytes, for Gather and Scatter.
  int64_t transposed_extent;       // The most channels, and the largest area, of a Transpose.
  int compare_mask_room;           // The bytes that GetCmpMask's result must have.
  int unaligned_registers;         // For loads, and as many for stores.
};

struct Generation {
  Names names;
  // The API that it lacks: a name, a class, or the start of a path in
  // include/asctwin/ascendc such as "reg/" or "compat/reg_names.h".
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
  CacheRules caches;
  CopyLimits copies;
  GmAllocator gm_allocator;
  SimtLimits simt;
  ControlRegister control;
  const HighLevelRules* high_level;
  VectorRules vector;

  // 0 for a memory that it lacks.
  constexpr int64_t BytesOf(Space space) const {
    for (const Memory& memory : memories) {
      if (memory.space == space) return memory.bytes;
    }
    return 0;
  }
  constexpr PipeSet PipesOf(CoreKind kind) const {
    return kind == CoreKind::kVector ? pipes.of_vector_core : pipes.of_cube_core;
  }
};

}  // namespace asctwin::arch
