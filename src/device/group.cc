#include "asctwin/device/group.h"

#include <utility>

#include "asctwin/base/error.h"
#include "asctwin/device/fault.h"
#include "device/core_internals.h"

namespace asctwin::device {

std::string CoreName(CoreGroup group, int64_t number) {
  if (group.cube_cores == 0) return Concat("core ", number);
  const int64_t block = number / group.size(), place = number % group.size() - group.cube_cores;
  return place < 0 ? Concat("cube core ", block)
                   : Concat("vector core ", block * group.vector_cores + place);
}

void ReportIfNoSuchCore(const Core& core, CoreKind kind) {
  if (core.group.CountOf(kind) > 0 || !core.observed()) return;
  Complain(Severity::kError, Fault::kUnsupported,
           "%s does nothing here: it is for a %s core, and this kernel's type starts none; declare "
           "the kernel %s or __mix__(1, 2)",
           core.site.function != nullptr ? core.site.function : "this call", CoreKindName(kind),
           kind == CoreKind::kCube ? "__cube__" : "__vector__");
}

Endpoint InPartner(const Core& core, const Endpoint& place, int sub_block) {
  const Space space =
      SpaceOf(core, place.origin.base != nullptr ? place.origin.base : place.address);
  if (space == Space::kGm) {
    RefuseOverallocated(place.address, 1);
    Fail(Fault::kOutOfBounds, "a copy uses a LocalTensor that was never allocated");
  }
  const CoreKind kind = arch::OwnerOf(space);
  for (const Core* member : MembersOf(core)) {
    if (member->id.kind != kind || member->id.sub_block != sub_block) continue;
    return {member->memory(space).base + core.memory(space).OffsetOf(place.address), place.origin};
  }
  Fail(Fault::kUnsupported,
       "this needs the %s of its block's %s core %d, which the kernel's type does not start; "
       "declare the kernel __mix__(1, 2)",
       SpaceName(space), CoreKindName(kind), sub_block);
}

Core& HolderOf(Core& core, Space space, const void* address) {
  for (Core* member : MembersOf(core)) {
    if (static_cast<uint64_t>(member->memory(space).OffsetOf(address)) < kShadowDistance)
      return *member;
  }
  return core;
}

void RequireGroup(std::optional<CoreGroup> stated, CoreGroup suggested) {
  CoreInternals& self = CurrentInternals();
  // One kernel may call another as a function.
  if (std::exchange(self.block.knows_group, true)) return;
  const CoreGroup wanted =
      stated.value_or(self.launch->options.group_if_unstated.value_or(suggested));
  if (wanted == self.core.group) return;
  self.block.wanted_group = wanted;
  Fail(Fault::kUnsupported, "this kernel starts %d cube and %d vector cores in each block",
       wanted.cube_cores, wanted.vector_cores);
}

}  // namespace asctwin::device
