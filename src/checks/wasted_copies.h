// A warning for data that is copied into UB, then copied over before anything has read it.
#pragma once

#include <vector>

#include "asctwin/base/error.h"
#include "checks/check.h"

namespace asctwin::checks {

class WastedCopies final : public Check {
 public:
  using Check::Check;

  void OnCoreBegin(Core& core) override { unread_.Begin(core).clear(); }

  void OnAccess(Core& core, const Access& access) override {
    if (access.space != Space::kUb || access.pipe == Pipe::kMte2) return;
    std::erase_if(unread_[HolderOf(core, access)], [&](const Copy& copy) {
      return access.offset < copy.end && copy.begin < access.end();
    });
  }

  void OnCopied(Core& core, const Access* to, const Access*) override {
    if (to == nullptr || to->space != Space::kUb || to->pipe != Pipe::kMte2 || to->count != 1)
      return;
    std::vector<Copy>& copies = unread_[core];
    std::erase_if(copies, [&](const Copy& copy) {
      const bool is_covered = to->offset <= copy.begin && copy.end <= to->end();
      if (is_covered) Report(core, copy);
      return is_covered;
    });
    if (copies.size() < kMaxCopies) copies.push_back({to->offset, to->end(), core.site});
  }

 private:
  static constexpr size_t kMaxCopies = 8;

  struct Copy {
    int64_t begin;
    int64_t end;
    Site site;
  };

  void Report(Core& core, const Copy& copy) {
    RawFinding* finding = log_.Open(core, Fault::kLeak, core.site, copy.site, Severity::kWarning);
    if (finding == nullptr) return;
    finding->AddNote(copy.site, "they were copied in here");
    finding->message = Concat(Subject(core.site), " overwrites ",
                              memory_.Describe(core, {Space::kUb}, copy.begin, copy.end, *finding),
                              ", which nothing has read since they were copied in");
  }

  PerCore<std::vector<Copy>> unread_;
};

}  // namespace asctwin::checks
