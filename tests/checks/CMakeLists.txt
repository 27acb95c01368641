asctwin_add_test(checks_test
  byte_map_test.cc
  caches_test.cc
  core_signals_test.cc
  cube_races_test.cc
  generations_test.cc
  groups_test.cc
  limits_test.cc
  memory_test.cc
  other_chip_test.cc
  provenance_test.cc
  register_batch_test.cc
  register_test.cc
  synchronization_test.cc
  thread_memory_test.cc
  thread_screens_test.cc
  threads_test.cc)
asctwin_kernel_target(checks_test CHECKED)
target_compile_options(checks_test PRIVATE $<$<CONFIG:Release>:-O1>)
