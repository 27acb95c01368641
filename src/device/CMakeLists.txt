# Static, so that an installed asctwin needs no Boost.
set(Boost_USE_STATIC_LIBS ON)
asctwin_require_package(Boost COMPONENTS context DEBIAN libboost-context-dev CONDA libboost-devel)
target_link_libraries(asctwin PRIVATE Boost::context)

target_sources(asctwin PRIVATE
  atomic_copy.cc
  auto_sync.cc
  byte_set.cc
  core_pool.cc
  core_variables.cc
  cube/column_copy.cc
  cube/doubts.cc
  cube/fixpipe.cc
  cube/fractal_loads.cc
  cube/image_load.cc
  cube/multiply.cc
  cube/operand_load.cc
  cube/operands.cc
  cube/outer_products.cc
  cube/quantize.cc
  cube/square_fractal.cc
  cube/transfer.cc
  cube/transpose.cc
  cube/unit_flags.cc
  dma.cc
  dma_steps.cc
  event_ids.cc
  fault.cc
  fiber.cc
  fractal_layout.cc
  global_memory.cc
  gm_activity.cc
  gm_map.cc
  gm_pages.cc
  group.cc
  interrupts.cc
  launch.cc
  library_code.cc
  mapping.cc
  nd_dma.cc
  queue.cc
  service.cc
  settings.cc
  streaming_copy.cc
  sync.cc
  thread_batch.cc
  thread_memory.cc
  thread_scheduler.cc
  threads.cc
  trace_accesses.cc
  trace_edges.cc
  trace_index.cc
  trace_registers.cc
  tracer.cc
  unified_buffer.cc
  vector/accepted_calls.cc
  vector/dequantize.cc
  vector/elementwise.cc
  vector/issue.cc
  vector/lane_rules.cc
  vector/operand_rules.cc
  vector/rearrange.cc
  vector/reduce.cc
  vector/reserved_ub.cc
  vector/walk.cc
  warp.cc
  zero_division.cc)
