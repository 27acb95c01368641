// CrossCoreSetFlag and CrossCoreWaitFlag. Each core has a counter for each flag. A set's mode says
// which cores must all set it, and whose counters then go up. A wait only looks at its own.
#include <array>
#include <cstdio>

#include "asctwin/ascendc/sync/cores.h"
#include "asctwin/device/group.h"

namespace asctwin::core_sync {
namespace {

using device::Complain, device::Core, device::CoreKind, device::Fault, device::Severity;

enum FlagMode : int {
  kAllOfOneKind = 0,
  kVectorCoresOfBlock = 1,
  kBetweenKinds = 2,
  kOneToOne = 4,
};

bool HasMode(const Core& core, int mode) {
  return mode <= kBetweenKinds || (mode == kOneToOne && core.chip->sync.one_to_one_flags > 0);
}

// The card keeps an ID's low bits.
int WrapFlagId(int id, int flags) {
  if (id >= flags) {
    Complain(Severity::kWarning, Fault::kFlagMisuse,
             "cross-core flag %d stands for flag %d, since the IDs end at %d", id, id % flags,
             flags - 1);
  }
  return id % flags;
}

// Mode 4 has counters of its own, and a cube core has them for each vector core.
int CounterOf(const Core& core, int mode, int id) {
  const arch::SyncLimits& limits = core.chip->sync;
  if (mode != kOneToOne && id < core.library_flags) {
    Complain(Severity::kWarning, Fault::kFlagMisuse,
             "cross-core flag %d may clash with the Matmul objects, which use flags 0 to %d", id,
             core.library_flags - 1);
  }
  if (mode != kOneToOne) return WrapFlagId(id, limits.cross_core_flags);
  const int partners = core.id.kind == CoreKind::kCube ? 2 : 1;
  return limits.cross_core_flags + WrapFlagId(id, partners * limits.one_to_one_flags);
}

struct FlagRoute {
  int64_t setters;
  device::FlagTargets targets;
};

FlagRoute RouteOf(const Core& core, int mode, int counter) {
  const device::CoreGroup group = core.group;
  const bool is_cube = core.id.kind == CoreKind::kCube;
  const int64_t cube = core.id.block * group.size(), first_vector = cube + group.cube_cores;
  const int64_t peers = group.CountOf(core.id.kind);
  const arch::SyncLimits& limits = core.chip->sync;
  switch (mode) {
    case kAllOfOneKind:
      return {peers * core.block_count,
              {counter, is_cube ? 0 : group.cube_cores, peers, core.block_count}};
    case kVectorCoresOfBlock:
      return {peers, {counter, is_cube ? cube : first_vector, peers}};
    case kBetweenKinds:
      if (is_cube) return {1, {counter, first_vector, group.vector_cores}};
      return {peers, {counter, cube, group.cube_cores}};
    default:
      if (!is_cube) {
        return {1, {counter + core.id.sub_block * limits.one_to_one_flags, cube, group.cube_cores}};
      }
      const int partner = (counter - limits.cross_core_flags) / limits.one_to_one_flags;
      return {1,
              {counter - partner * limits.one_to_one_flags, first_vector + partner,
               partner < group.vector_cores ? 1 : 0}};
  }
}

void CheckSet(const Core& core, int mode, Pipe pipe) {
  const arch::Generation& chip = *core.chip;
  if (!chip.sync.cross_core_pipes.Has(pipe) && !(mode == kOneToOne && pipe == Pipe::kScalar)) {
    Complain(Severity::kError, Fault::kUnsupported,
             "CrossCoreSetFlag cannot follow PIPE_%s on the %s; name the pipe whose work the other "
             "cores wait for",
             PipeName(pipe), chip.names.product);
  } else if (!chip.PipesOf(core.id.kind).Has(pipe)) {
    Complain(Severity::kWarning, Fault::kFlagMisuse,
             "a %s core has no PIPE_%s, so this CrossCoreSetFlag follows none of its work",
             CoreKindName(core.id.kind), PipeName(pipe));
  }
  if (mode != kAllOfOneKind && !core.group.is_mixed()) {
    Complain(Severity::kError, Fault::kUnsupported,
             "a cross-core flag in mode %d joins the cores of one block, and this kernel's type "
             "starts only one; declare the kernel __mix__(1, 2)",
             mode);
  }
}

}  // namespace

void SetCrossCoreFlag(int mode, Pipe pipe, int id) {
  const Core& core = device::CurrentCore();
  if (!HasMode(core, mode)) {
    device::Fail(Fault::kUnsupported, "the %s has no mode %d of CrossCoreSetFlag",
                 core.chip->names.product, mode);
  }
  CheckSet(core, mode, pipe);
  const auto [setters, targets] = RouteOf(core, mode, CounterOf(core, mode, id));
  // The targets and the mode tell each company of setters from the others.
  const uint64_t key = uint64_t{1} << 62 | targets.first << 16 | mode << 8 | targets.counter;
  device::SetCountedFlag({"CrossCoreSetFlag", key, setters}, targets, pipe);
}

void AwaitCrossCoreFlag(int mode, Pipe pipe, int id) {
  const Core& core = device::CurrentCore();
  if (!HasMode(core, mode)) mode = kAllOfOneKind;
  std::array<char, 64> name;
  std::snprintf(name.data(), name.size(), "CrossCoreWaitFlag for flag %d%s", id,
                mode == kOneToOne ? " in mode 4" : "");
  const bool holds_one =
      core.chip->sync.cross_core_wait_holds_one_pipe && core.chip->PipesOf(core.id.kind).Has(pipe);
  device::AwaitCountedFlag(name.data(), CounterOf(core, mode, id),
                           holds_one ? pipe : Pipe::kScalar);
}

}  // namespace asctwin::core_sync
