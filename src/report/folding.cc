#include "report/folding.h"

#include <algorithm>

namespace asctwin::report {
namespace {

using device::Fault;

bool SameLine(const Place& a, const Place& b) {
  return a.line != 0 && a.line == b.line && a.file == b.file;
}

bool HasNoteAt(const Finding& finding, const Place& place) {
  return std::ranges::any_of(finding.notes,
                             [&](const Note& note) { return SameLine(note.place, place); });
}

bool IsWrongOperand(Fault fault) {
  return fault == Fault::kOutOfBounds || fault == Fault::kMisaligned ||
         fault == Fault::kInvalidArgument;
}

bool SameBuffer(const checks::RawFinding& a, const checks::RawFinding& b) {
  return a.bytes && b.bytes && a.bytes->SameBuffer(*b.bytes);
}

// For findings of two kinds.
bool LeadsTo(const ResolvedFinding& earlier, const ResolvedFinding& later) {
  const Finding& a = earlier.finding;
  const Finding& b = later.finding;
  if (IsWrongOperand(a.fault)) {
    // The call breaks a second rule, or leaves out the bytes that are then missed.
    return IsWrongOperand(b.fault) ? SameLine(a.place, b.place)
                                   : b.fault == Fault::kUninitialized && HasNoteAt(b, a.place);
  }
  // An access outside its queue's turn also lacks the order that the queue gives.
  if (a.fault != Fault::kQueueMisuse && a.fault != Fault::kUseAfterFree) return false;
  return (b.fault == Fault::kPipeRace && SameBuffer(*earlier.raw, *later.raw)) ||
         (b.fault == Fault::kLeak && HasNoteAt(a, b.place));
}

// For findings of one kind.
bool Repeats(const ResolvedFinding& earlier, const ResolvedFinding& later) {
  const checks::RawFinding& a = *earlier.raw;
  const checks::RawFinding& b = *later.raw;
  // Each refused call needs its own change.
  if (a.fault == Fault::kUnsupported && a.message != b.message) return false;
  if (a.remedy != b.remedy) {
    // A pipe's own accesses are ordered through other pipes, until one of those waits is missing.
    return SameBuffer(a, b) && b.remedy.starts_with("PipeBarrier");
  }
  // One wrong count overruns each buffer that it is used with, and each by the same bytes.
  const bool same_overrun =
      a.fault == Fault::kOutOfBounds && a.bytes && b.bytes && a.bytes->SameExtent(*b.bytes);
  const bool same_other_side =
      !b.remedy.empty() && HasNoteAt(earlier.finding, later.finding.notes.at(0).place);
  const bool same_operand = IsWrongOperand(a.fault) && a.message == b.message;
  return SameLine(earlier.finding.place, later.finding.place) || SameBuffer(a, b) || same_overrun ||
         same_other_side || same_operand;
}

bool ShareCause(const ResolvedFinding& earlier, const ResolvedFinding& later) {
  // The error of using more UB than there is follows the warning of asking for it.
  if (earlier.raw->fault == Fault::kUbOverflow && later.raw->fault == Fault::kUbOverflow) {
    return earlier.raw->severity == device::Severity::kWarning;
  }
  // What ended the launch is always shown in full.
  if (later.raw->fatal) return false;
  return earlier.raw->fault == later.raw->fault ? Repeats(earlier, later) : LeadsTo(earlier, later);
}

bool IsError(const Finding& finding) { return finding.severity == device::Severity::kError; }

}  // namespace

std::vector<Finding> Fold(std::vector<ResolvedFinding> findings) {
  std::vector<size_t> group_of;
  size_t group_count = 0;
  for (auto next = findings.begin(); next != findings.end(); ++next) {
    const auto cause = std::find_if(
        findings.begin(), next, [&](const auto& earlier) { return ShareCause(earlier, *next); });
    group_of.push_back(cause == next ? group_count++ : group_of[cause - findings.begin()]);
  }
  std::vector<std::vector<Finding>> groups(group_count);
  for (size_t index = 0; index < findings.size(); ++index) {
    groups[group_of[index]].push_back(std::move(findings[index].finding));
  }
  for (std::vector<Finding>& group : groups)
    std::stable_partition(group.begin(), group.end(), IsError);
  std::stable_partition(groups.begin(), groups.end(),
                        [](const auto& group) { return IsError(group[0]); });

  std::vector<Finding> ordered;
  for (std::vector<Finding>& group : groups) {
    for (Finding& finding : group) {
      finding.is_folded = &finding != group.data();
      ordered.push_back(std::move(finding));
    }
  }
  return ordered;
}

}  // namespace asctwin::report
