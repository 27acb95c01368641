target_sources(asctwin PRIVATE
  bounds.cc
  checker.cc
  core_flags.cc
  definedness.cc
  finding_log.cc
  finite_results.cc
  gm_flags.cc
  gm_races.cc
  hooks.cc
  host_accesses.cc
  idle_checker.cc
  local_races.cc
  membars.cc
  memory_map.cc
  nd_caches.cc
  ordering.cc
  own_arrays.cc
  pipe_hazard.cc
  protocol.cc
  provenance.cc
  scalar_caches.cc
  thread_caches.cc
  thread_races.cc
  thread_screens.cc)
# Otherwise the library would call a checked program's instrumented copies of standard templates.
target_link_options(asctwin PRIVATE LINKER:-Bsymbolic-functions)
