#include "device/cube/unit_flags.h"

#include <algorithm>
#include <utility>

#include "asctwin/base/arithmetic.h"
#include "asctwin/base/error.h"
#include "asctwin/device/trace.h"
#include "device/cube/transfer.h"

namespace asctwin::device::cube {
namespace {

constexpr int64_t kUnitBytes = 512;

// Calls visit(block, its offset) for each one that the range reaches.
template <class Visit>
void ForEachUnitBlock(Core& core, const Range& sums, Visit visit) {
  const LocalMemory& l0c = core.memory(Space::kL0c);
  std::vector<UnitBlock>& blocks = StateOf(core).unit_blocks;
  blocks.resize(l0c.bytes / kUnitBytes);
  for (int64_t run = 0; run < sums.count; ++run) {
    const int64_t begin = l0c.OffsetOf(sums.address) + run * sums.pitch;
    const int64_t end = std::min(CeilDiv(begin + sums.bytes, kUnitBytes), std::ssize(blocks));
    for (int64_t index = std::max<int64_t>(begin / kUnitBytes, 0); index < end; ++index) {
      visit(blocks[index], index * kUnitBytes);
    }
  }
}

void ReportUnitFlag(const std::string& message, const UnitBlock& block, const char* note) {
  std::vector<SiteNote> notes;
  if (block.filled_at != nullptr) notes.push_back({block.filled_at, note});
  Complain(Severity::kError, Fault::kFlagMisuse, message, notes);
}

void FillUnits(Core& core, UnitFlag flag, const Range& sums) {
  bool reported = false, follows_fixpipe = false;
  ForEachUnitBlock(core, sums, [&](UnitBlock& block, int64_t offset) {
    if (block.state == UnitBlock::kFull && !std::exchange(reported, true)) {
      ReportUnitFlag(Concat("this Mmad's unitFlag waits for L0C offset ", offset,
                            " to be emptied, but no Fixpipe with unitFlag 3 has read it; only the "
                            "last Mmad of a sum takes 3, and the others 2"),
                     block, "this Mmad marked it full");
    }
    follows_fixpipe |= block.state == UnitBlock::kEmptied;
    block = {flag == UnitFlag::kFlip ? UnitBlock::kFull : UnitBlock::kFilling,
             core.site.return_address};
  });
  if (follows_fixpipe) TraceWait(core, Pipe::kFixpipe, Pipe::kMatrix);
}

void EmptyUnits(Core& core, UnitFlag flag, const Range& sums) {
  bool reported = false;
  ForEachUnitBlock(core, sums, [&](UnitBlock& block, int64_t offset) {
    if (block.state != UnitBlock::kFull && !std::exchange(reported, true)) {
      ReportUnitFlag(Concat("this Fixpipe's unitFlag waits for L0C offset ", offset,
                            " to be full, but no Mmad with unitFlag 3 has filled it",
                            block.state == UnitBlock::kEmptied ? " since it was last emptied" : ""),
                     block,
                     block.state == UnitBlock::kFilling ? "this Mmad wrote it with unitFlag 2"
                                                        : "this Mmad last filled it");
    }
    if (flag == UnitFlag::kFlip) block.state = UnitBlock::kEmptied;
  });
  TraceWait(core, Pipe::kMatrix, Pipe::kFixpipe);
}

}  // namespace

void UseUnitFlags(Core& core, Pipe pipe, UnitFlag flag, const Range& sums) {
  if (flag == UnitFlag::kUnused || !core.observed()) return;
  (pipe == Pipe::kMatrix ? FillUnits : EmptyUnits)(core, flag, sums);
}

void ClearUnitFlags() {
  for (UnitBlock& block : StateOf(CurrentCore()).unit_blocks) block.state = UnitBlock::kEmptied;
}

void CheckUnitFlagsAtEnd(Core& core) {
  const std::vector<UnitBlock>& blocks = StateOf(core).unit_blocks;
  const auto full = std::ranges::find(blocks, UnitBlock::kFull, &UnitBlock::state);
  if (full == blocks.end()) return;
  core.site = {full->filled_at, "Mmad"};
  Complain(Severity::kError, Fault::kFlagMisuse,
           Concat("this Mmad's unitFlag 3 marks L0C offset ", (full - blocks.begin()) * kUnitBytes,
                  " full, and no Fixpipe with unitFlag 3 empties it before the kernel ends; the "
                  "next kernel's Mmad would wait for ever"),
           {});
}

}  // namespace asctwin::device::cube
