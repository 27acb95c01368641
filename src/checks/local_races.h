// pipe-race in a local memory: two pipes, or two instructions on a pipe that does not order itself,
// touch the same bytes in no fixed order. It is a core-race if they are on two cores of a block.
#pragma once

#include <algorithm>
#include <array>
#include <list>
#include <optional>
#include <vector>

#include "checks/check.h"
#include "checks/local_blocks.h"
#include "checks/pipe_hazard.h"
#include "checks/site_table.h"
#include "checks/zeroed_array.h"

namespace asctwin::checks {

class LocalRaces final : public Check {
 public:
  explicit LocalRaces(const CheckContext& context)
      : Check(context), ordering_(context.ordering), hazards_(context) {}

  void OnCoreBegin(Core& core) override;
  void OnAccess(Core& core, const Access& access) override {
    if (access.in_gm()) return;
    if (access.partner != nullptr) [[unlikely]]
      return CheckVisit(core, access);
    if (access.pipe != Pipe::kVector || access.space != Space::kUb || access.count != 1 ||
        access.form == AccessForm::kTensor) {
      return CheckNow(core, access);
    }
    const int64_t end = access.offset + access.bytes;
    const int64_t sure_end = access.sure_end();
    Stream& stream = cores_[core].streams[SiteHash(core.site, kStreams)];
    if (stream.site.return_address == core.site.return_address && stream.kind == access.kind &&
        access.offset >= stream.begin && access.offset <= stream.reach) {
      stream.end = std::max(stream.end, sure_end);
      stream.reach = std::max(stream.reach, end);
      return;
    }
    Restart(core, stream, {core.site, access.kind, access.offset, sure_end, end});
  }
  // Comes before the accesses of a copy that is in bounds at both ends.
  void BeforeCopy(const Access& to, const Access& from) { copy_ = {&to, &from}; }
  void OnCopied(Core&, const Access*, const Access*) override { copy_ = {}; }
  void BeforeSynchronization(Core& core) override { Flush(core); }
  void OnVectorScopeEdge(Core& core) override { Flush(core); }

 private:
  // Adjacent vector accesses to UB from one site, which are checked as one once the stream breaks.
  struct Stream {
    Site site;
    AccessKind kind = AccessKind::kRead;
    int64_t begin = 0;
    int64_t end = 0;
    int64_t reach = -1;  // The next load may start here, and so show that the last was all wanted.
  };

  // For each 32-byte block, one pipe's last reads of it, or its last writes.
  struct History {
    ZeroedArray<Epoch> epochs;
    ZeroedArray<uint32_t> masks;
    ZeroedArray<uint32_t> sites;
    Epoch latest = 0;
  };

  // An instruction does not race with itself, so its accesses are recorded once it is over.
  struct Unrecorded {
    Stamp stamp;
    Space space;
    int64_t begin;
    int64_t end;
  };

  using Histories = std::array<History, 2>;  // Of reads, and of writes.

  // What one pipe of another core of the block has done in one of this core's memories.
  struct Visitor {
    Visitor(int32_t number, Pipe its_pipe, Space visited)
        : core(number), pipe(its_pipe), space(visited) {}

    int32_t core;
    Pipe pipe;
    Space space;
    Histories histories{};
  };

  static constexpr size_t kStreams = 64;
  struct State {
    Histories histories[arch::kLocalSpaceCount][device::kPipeCount];
    std::list<Visitor> visitors;
    Epoch before_block = 0;  // Histories outlast their block.
    std::array<Stream, kStreams> streams;
    uint64_t open_streams = 0;  // One bit for each.
    std::vector<Unrecorded> unrecorded;
    uint32_t unrecorded_call = 0;
  };

  struct Conflict {
    Stamp earlier;
    int64_t begin;
    int64_t end;
  };

  struct Copy {
    const Access* to = nullptr;
    const Access* from = nullptr;
    std::optional<bool> changes_nothing{};
  };

  // Whether the copy in progress writes, to a cube core's memory, just what `earlier` has written.
  bool RepeatsWrite(const Stamp& earlier, const Stamp& later, Space space);
  void Flush(Core& core);
  void Restart(Core& core, Stream& stream, const Stream& fresh);
  void CheckNow(Core& core, const Access& access);
  void CheckStream(Core& core, const Stream& stream);
  void CheckVisit(Core& core, const Access& access);
  std::optional<Conflict> FindConflict(int32_t number, const History& history, Pipe pipe,
                                       AccessKind kind, Epoch completed,
                                       const BlockSpan& span) const;
  // With what one pipe of the core with this number has done in `holder`'s memory.
  void CompareAcross(Core& core, const Core& holder, Space space, const Stamp& stamp,
                     const BlockSpan& span, int32_t number, Pipe pipe, const Histories& histories);
  void CompareWithVisitors(Core& core, const Core& holder, Space space, const Stamp& stamp,
                           const BlockSpan& span);
  void Compare(Core& core, Space space, const Stamp& stamp, int64_t begin, int64_t end);
  void Record(Core& core, Space space, const Stamp& stamp, int64_t begin, int64_t end);
  void Record(Histories& histories, int64_t memory_bytes, const Stamp& stamp,
              const BlockSpan& span);

  const Ordering& ordering_;
  PipeHazards hazards_;
  PerCore<State> cores_;
  SiteTable sites_;
  Copy copy_;
};

}  // namespace asctwin::checks
