// Collects a launch's findings by return address. Lines are looked up afterwards.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "asctwin/device/core.h"
#include "asctwin/device/fault.h"

namespace asctwin::checks {

using device::Fault;
using device::Severity;
using device::Site;

struct RawFinding {
  void AddNote(const Site& site, std::string text) {
    notes.push_back({site.return_address, std::move(text)});
  }

  // Notes where a buffer was set up. Returns what a message calls it: `noun`, and a mark that the
  // report replaces with the variable on that line. The mark is kNameMark and the note's index.
  std::string NoteBuffer(const Site& site, const char* noun) {
    std::string name = std::string(noun) + kNameMark + static_cast<char>('0' + notes.size());
    AddNote(site, "the " + name + " was set up here");
    return name;
  }
  static constexpr char kNameMark = '\x1F';

  // The bytes that a finding is about.
  struct Bytes {
    bool SameBuffer(const Bytes& other) const {
      return space == other.space && buffer == other.buffer && size == other.size;
    }
    bool SameExtent(const Bytes& other) const {
      return size == other.size && begin == other.begin && end == other.end;
    }

    device::Space space;
    int64_t buffer;  // Its offset, or its region's index.
    int64_t size;
    int64_t begin;
    int64_t end;
  };

  Fault fault;
  Severity severity;
  std::vector<const void*> stack;
  int64_t first_core;
  std::string message{};
  std::vector<device::SiteNote> notes{};
  bool fatal = false;  // It ended the launch, so it cannot be switched off.
  int64_t count = 1;
  std::set<int64_t> cores{};
  // By these two, the report tells which findings share a cause.
  std::optional<Bytes> bytes{};
  std::string remedy{};  // For a race, whose other side is the first note.
};

class FindingLog {
 public:
  // Returns the finding for the caller to describe, or null if it only adds to a known one's count.
  // `other` is the second site of a finding that has two.
  RawFinding* Open(const device::Core& core, Fault fault, const Site& site, const Site& other = {},
                   Severity severity = Severity::kError) {
    return Open(core.number, fault, site, other, severity);
  }
  RawFinding* Open(int32_t core_number, Fault fault, const Site& site, const Site& other,
                   Severity severity);

  // Ends the launch because of the finding that was opened last.
  [[noreturn]] void StopLaunch();

  // Takes back one occurrence of a finding, which later events have explained.
  void Withdraw(size_t finding) { --findings_[finding].count; }
  void WithdrawAll(size_t finding) { findings_[finding].count = 0; }
  size_t last_opened() const { return last_opened_; }

  bool stopped_launch() const { return stopped_launch_; }
  std::vector<RawFinding> Take() {
    std::erase_if(findings_, [](const RawFinding& finding) { return finding.count == 0; });
    return std::move(findings_);
  }

 private:
  std::map<std::tuple<Fault, Severity, const void*, const void*>, size_t> index_;
  std::vector<RawFinding> findings_;
  size_t last_opened_ = 0;
  bool stopped_launch_ = false;
};

// The return addresses that led here, innermost first.
std::vector<const void*> CurrentStack();
// Those from the site on.
std::vector<const void*> StackFrom(const Site& site);

}  // namespace asctwin::checks
