// The cores of one block, and each other's memories.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "asctwin/device/core.h"
#include "asctwin/device/dma.h"

namespace asctwin::device {

ASCTWIN_INLINE std::span<Core* const> MembersOf(const Core& core) {
  return {core.members, static_cast<size_t>(core.group.size())};
}

// Its place among all the launch's cores of its kind.
ASCTWIN_INLINE int64_t IndexOf(const Core& core) {
  return core.id.block * core.group.CountOf(core.id.kind) + core.id.sub_block;
}

// For messages, by its number: "core 3", or with cube cores about "cube core 1", "vector core 3".
std::string CoreName(CoreGroup group, int64_t number);

void ReportIfNoSuchCore(const Core& core, CoreKind kind);

// Every core of a mixed kernel runs the same code, and passes over the calls of the other kind.
ASCTWIN_INLINE bool SkipsCall(const Core& core, CoreKind kind) {
  if (core.id.kind == kind) [[likely]]
    return false;
  ReportIfNoSuchCore(core, kind);
  return true;
}

// For a place in a memory that the core does not own: the same place in the core of its block that
// does. Ends the launch if there is no such core.
Endpoint InPartner(const Core& core, const Endpoint& place, int sub_block);

// The core of the block in whose `space` the address lies, however far past its end. By default
// `core` itself.
Core& HolderOf(Core& core, Space space, const void* address);

// A kernel's first act, if its source has cube code. Unless the launch has the cores that the
// kernel wants, it ends with Failure::wanted_group. `suggested` follows from the kernel's code.
void RequireGroup(std::optional<CoreGroup> stated, CoreGroup suggested);

}  // namespace asctwin::device
