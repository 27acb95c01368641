// The parts of a core and of a launch that kernels do not see.
#pragma once

#include <any>
#include <array>
#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "asctwin/device/core.h"
#include "asctwin/device/dma.h"
#include "asctwin/device/fiber.h"
#include "asctwin/device/fractal_layout.h"
#include "asctwin/device/launch.h"
#include "asctwin/device/mapping.h"
#include "asctwin/device/queue.h"
#include "asctwin/device/unified_buffer.h"
#include "device/cube/state.h"
#include "device/service_state.h"
#include "device/thread_scheduler.h"

namespace asctwin::device {

// Which rounds of one Rendezvous are complete, and who waits for a later one.
struct Meeting {
  std::map<int64_t, int64_t> arrivals_by_round;
  int64_t complete_rounds = 0;
  std::vector<CoreInternals*> waiting;
  // Of a flag's counter: the key and the round of each set that no wait has taken yet.
  std::deque<std::pair<uint64_t, int64_t>> sets;
};

struct LaunchState {
  const LaunchOptions& options;
  FunctionRef<void()> kernel;
  Tracer* tracer;
  int64_t cores;           // That it starts in all.
  int64_t resident_limit;  // In cores, a whole number of blocks.

  std::atomic<int64_t> next_block{0};
  std::atomic<int64_t> finished_blocks{0};
  std::atomic<int64_t> finished_cores{0};
  std::atomic<int64_t> blocked_cores{0};
  std::atomic<int64_t> copied_bytes{0};  // Roughly, until the launch counts as large.
  std::atomic<bool> stopped{false};
  std::atomic<bool> timed_out{false};
  std::atomic<bool> interrupted{false};  // That is why it timed out.

  std::mutex mutex{};  // For the members below, and for changes to blocked_cores.
  std::map<uint64_t, Meeting> meetings{};
  // By Core::last_return: the first core that ended there, and how many did. Checked launches only.
  std::map<const void*, std::pair<int64_t, int64_t>> returns{};
  std::optional<Failure> failure{};
};

// Filled in without allocating, since a signal handler may do it.
struct FailureRecord {
  Fault fault;
  std::array<char, 512> message;
  std::array<const void*, 48> stack;
  int stack_depth;
};

struct StaticArray {
  const void* key;
  uint8_t* address;
};

struct PlacedBuffer {
  Space space;
  int64_t offset;
  int64_t bytes;
  const void* site;
};

struct RoundCounts {
  int64_t arrived = 0;
  int64_t awaited = 0;
};

// What a core starts afresh for each block.
struct BlockState {
  int64_t highest_buffer_end = 0;
  uint32_t queues = 0;
  int next_slot = 0;
  // One bit for each ID, by the two pipes.
  std::array<std::array<uint8_t, kPipeCount + 1>, kPipeCount + 1> taken_events{};
  int64_t static_bytes = 0;
  int64_t declared_static_bytes = 0;  // Without the gaps that checked mode adds.
  bool crowds_thread_cache = false;   // That has been reported.
  std::vector<StaticArray> static_arrays;
  std::array<int64_t, arch::kLocalSpaceCount> cube_array_ends{};
  std::array<int64_t, arch::kLocalSpaceCount> overallocated_ends{};
  std::vector<PlacedMatrix> matrices;
  bool knows_group = false;  // The kernel has said which cores it wants.
  std::optional<CoreGroup> wanted_group;
  std::vector<SiteNote> failure_notes;
  LoopMode loop_modes[2];  // From GM, and to GM.
  std::optional<uint64_t> pad_value;
  std::map<const void*, std::vector<std::byte>> variables;
  cube::State cube;
  ServiceState service;
  std::any library;  // A higher layer's, which is freed even if the launch fails.
  std::span<const uint8_t> expected_read;  // What follows the latest long copy from GM.
  std::map<uint64_t, RoundCounts> rounds;
  int64_t awaited_round = 0;
  bool sits_out_round = false;  // Until the other blocks have had their turns.
  bool failed = false;
  bool handling_timer = false;
  const void* bad_address = nullptr;
};

// Reused from block to block and from launch to launch.
struct CoreInternals {
  CoreInternals();

  // Makes the next Resume of `fiber` run the launch's core of this number.
  void Prepare(LaunchState& state, int64_t number, Core* const* members);
  // Goes back to the scheduler for a while.
  void Pause();

  Core core;
  LaunchState* launch = nullptr;
  BlockState block;
  std::array<QueueSlot, kMaxQueueBuffers> slots;
  int slots_touched = 0;
  std::vector<PlacedBuffer> buffers;  // Those not yet released, in a checked launch.
  FailureRecord failure;
  std::atomic<bool> blocked{false};
  std::atomic<bool> in_kernel{false};  // Whether a signal may end the block now.
  Fiber fiber;
  ThreadScheduler threads{core};

 private:
  void OpenMemories(const LaunchOptions& options);

  Mapping mapping_;
  std::array<LocalMemory, arch::kLocalSpaceCount> memories_;
  std::array<bool, arch::kLocalSpaceCount> is_open_{};
};

inline CoreInternals& CurrentInternals() { return *CurrentCore().internals; }

std::unique_ptr<CoreInternals> BorrowCore();
void ReturnCore(std::unique_ptr<CoreInternals> core);

// The threads' cache is a part of UB. These complain if the kernel's own parts leave it too little.
void CheckUbDeclaredBesideThreads(Core& core);
void CheckUbUsedBesideThreads(Core& core);

[[noreturn]] void FailWithTimeout();

}  // namespace asctwin::device
