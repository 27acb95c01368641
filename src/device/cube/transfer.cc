#include "device/cube/transfer.h"

#include <algorithm>
#include <array>

#include "asctwin/device/observer.h"
#include "asctwin/device/trace.h"
#include "device/core_internals.h"
#include "device/dma_steps.h"
#include "device/tracer.h"
#include "numerics/tile.h"

namespace asctwin::device::cube {

bool Has(CubeFeature feature) { return std::ranges::count(Rules().features, feature) != 0; }

void Require(CubeFeature feature) {
  if (!CurrentCore().observed() || Has(feature)) return;
  Complain(Severity::kError, Fault::kUnsupported, "the %s has no %s", CurrentChip().names.product,
           arch::Name(feature));
}

State& StateOf(Core& core) { return core.internals->block.cube; }

Registers& CurrentRegisters() { return StateOf(CurrentCore()).registers; }

Range RunsAt(const Endpoint& start, int64_t bytes, int64_t count, int64_t pitch) {
  if (pitch == bytes) return {start.address, bytes * count, 1, 0, start.origin};
  return {start.address + std::min<int64_t>(pitch, 0) * (count - 1), bytes, count, std::abs(pitch),
          start.origin};
}

void RequireSpace(const Core& core, const char* role, const Endpoint& operand, Space space) {
  if (operand.address == nullptr) {
    Fail(Fault::kOutOfBounds, "%s is a LocalTensor that was never allocated", role);
  }
  const Space actual = HomeOf(core, operand);
  if (actual == space) return;
  Fail(Fault::kInvalidArgument, "%s is in %s; expected %s", role, SpaceName(actual),
       SpaceName(space));
}

Transfer::Transfer(Core& core, const Endpoint& to, const Endpoint& from)
    : Transfer(core, PipeOf(core, {HomeOf(core, from), HomeOf(core, to)})) {}

void Transfer::Issue(Opcode opcode, Dtype dtype, const Range& result, const Range& source,
                     const Range& second_source) const {
  if (!core_.traces_instructions) return;
  const auto operand = [&](const Range& range) -> InstructionOperand {
    if (range.address == nullptr) return {};
    return {SpaceOf(core_, range.address) == Space::kGm ? OperandPlace::kGm : OperandPlace::kLocal,
            range.address, range.bytes, range.count, range.pitch};
  };
  TraceInstruction(core_, {.opcode = opcode,
                           .pipe = pipe_,
                           .dtype = dtype,
                           .repeats = result.count,
                           .result = operand(result),
                           .sources = {operand(source), operand(second_source)}});
}

void Transfer::Touch(AccessKind kind, Range range) const {
  const Space space =
      HomeOf(core_, {static_cast<uint8_t*>(const_cast<void*>(range.address)), range.origin});
  if (range.alignment == 1) range.alignment = core_.chip->AlignmentOf(space);
  RequireWithin(core_, space, range);
  if (core_.observed()) TraceTensor(core_, pipe_, kind, range);
}

std::vector<uint8_t> ShadowOfGm(Core& core, const Range& range) {
  const void* const home = range.origin.base != nullptr ? range.origin.base : range.address;
  const GmRegion* region = core.tracer->gm.RegionAt(home, SiteHash(core.site, GmMap::kHints));
  if (region == nullptr) return {};
  const int64_t first =
      static_cast<const uint8_t*>(range.address) - reinterpret_cast<const uint8_t*>(region->base);
  const int64_t last_end = first + (range.count - 1) * range.pitch + range.bytes;
  // Bytes outside the allocation have their own finding.
  if (first < 0 || (region->contents == GmContents::kInitialized && last_end <= region->bytes) ||
      region->activity->FirstUnwritten(first, last_end).empty()) {
    return {};
  }
  std::vector<uint8_t> shadow(range.count * range.bytes);
  for (int64_t run = 0; run < range.count; ++run) {
    const int64_t begin = first + run * range.pitch, end = begin + range.bytes;
    for (ByteSpan gap = region->activity->FirstUnwritten(begin, end); !gap.empty();
         gap = region->activity->FirstUnwritten(gap.end, end)) {
      std::memset(&shadow[run * range.bytes + gap.begin - begin], kPoison, gap.end - gap.begin);
    }
  }
  return shadow;
}

uint8_t* ScratchBytes(Scratch slot, int64_t bytes) {
  struct alignas(kCacheLineBytes) Line {
    uint8_t bytes[kCacheLineBytes];
  };
  thread_local std::array<std::vector<Line>, static_cast<int>(Scratch::kCount)> slots;
  std::vector<Line>& lines = slots[static_cast<int>(slot)];
  if (std::ssize(lines) * kCacheLineBytes <= bytes) lines.resize(bytes / kCacheLineBytes + 1);
  return reinterpret_cast<uint8_t*>(lines.data());
}

}  // namespace asctwin::device::cube
