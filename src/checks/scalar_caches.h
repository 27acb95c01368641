// stale-cache for scalars, which reach GM through a write-back cache of the core's own.
//
// A core's first access to a line takes a copy of it, and the copy lasts until the core cleans it
// or ends. The hardware may evict it at any time between, so nothing counts on that. A copy knows
// the bytes that its core has written, which GM may lack, and those that others have written, which
// it may lack itself. Writing it back replaces the whole line.
//
// Two accesses to the same bytes in no fixed order are a race, and are left to that check.
#pragma once

#include <map>
#include <vector>

#include "checks/check.h"
#include "checks/ordering.h"

namespace asctwin::checks {

class GmRaces;

class ScalarCaches final : public Check {
 public:
  explicit ScalarCaches(const CheckContext& context)
      : Check(context), ordering_(context.ordering) {}

  // It knows the writes that came before a line's first copy.
  void Consult(GmRaces& history) { history_ = &history; }

  void OnCoreBegin(Core& core) override { cores_.Begin(core).last_read = {}; }
  void OnCoreEnd(Core& core) override;
  void OnAccess(Core& core, const Access& access) override {
    if (!access.in_gm()) return;
    if (access.pipe == Pipe::kScalar && access.kind != AccessKind::kAtomic &&
        access.path == device::CachePath::kUsual) {
      return OnCachedAccess(core, access);
    }
    if (!lines_.empty() && (access.writes() || has_dirty_copies_)) OnDirectAccess(core, access);
  }
  void OnEdge(Core& core, const device::Edge&) override { ++cores_[core].waits; }
  void OnScalarCacheClean(Core& core, const void* address) override;

 private:
  using Mask = uint64_t;  // A bit for each byte of a line.

  struct Copy {
    int32_t core;
    bool is_live = true;
    bool is_reported = false;
    Site filled;
    uint64_t waits_at_fill;
    Mask dirty = 0;
    Stamp written{};
    // Of the clean that wrote it back. No other core's access is ordered after a core's end.
    Epoch cleaned = 0;
    Mask outdated = 0;
    Stamp outdated_by{};
  };

  struct Line {
    const GmRegion* region;
    std::vector<Copy> copies{};
  };
  using Lines = std::map<uintptr_t, Line>;  // By address.

  struct State {
    std::map<uintptr_t, Lines::iterator> lines;  // Of which it has a live copy.
    uint64_t waits = 0;
    // A line that it may read again with no further check, until anything is written.
    std::pair<uintptr_t, uint64_t> last_read;
  };

  void OnCachedAccess(Core& core, const Access& access);
  void OnDirectAccess(Core& core, const Access& access);
  Copy& CopyOf(Core& core, Lines::iterator line);
  void CheckRead(Core& core, const Access& access, Lines::iterator line, Mask bytes,
                 const Copy* own);
  void CheckWrite(Core& core, const Access& access, Lines::iterator line, Mask bytes, Copy* own);
  void Drop(Core& core, Lines::iterator line, Epoch cleaned);
  bool IsWrittenBack(const Copy& copy, const Core& core, Pipe pipe) const;
  std::string Describe(const Core& core, Lines::iterator line, Mask bytes,
                       RawFinding& finding) const;

  const Ordering& ordering_;
  GmRaces* history_ = nullptr;
  Lines lines_;
  PerCore<State> cores_;
  bool has_dirty_copies_ = false;
  uint64_t writes_ = 1;  // To any line of which there is a copy.
};

}  // namespace asctwin::checks
