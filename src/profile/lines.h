// What each place in the kernel's code has cost, over all cores.
#pragma once

#include <array>
#include <map>
#include <tuple>
#include <vector>

#include "asctwin/device/core.h"
#include "profile/machine.h"
#include "profile/times.h"

namespace asctwin::profile {

using LineIndex = int32_t;
inline constexpr LineIndex kNoLine = -1;

// One site's work on one pipe of one kind of core. For a wait, that is the pipe which it holds.
struct Line {
  device::Site site;
  Pipe pipe;
  CoreKind kind;
  int64_t count = 0;
  double busy_ns = 0;
  double arithmetic_cycles = 0;  // That it needs, if nothing holds its unit back.
  double held_ns = 0;            // For which it kept a pipe from its next instruction.

  // The rest is for advice.
  Variant remedy = kAsWritten;  // That would shorten its wait.
  double small_copy_ns = 0;
  double bank_conflict_ns = 0;
  Pipe waits_for = Pipe::kAll;
  Pipe holds = Pipe::kAll;
  const void* queue_set_up_at = nullptr;
  bool is_of_threads = false;
  // Of its copies. For threads, a row is a line of GM that a warp touches.
  int64_t bytes = 0;
  int64_t rows = 0;
};

class Lines {
 public:
  LineIndex Find(const device::Site& site, Pipe pipe, CoreKind kind) {
    LineIndex& recent = recent_[SiteHash(site, recent_.size())];
    if (recent >= std::ssize(lines_) ||
        KeyOf(lines_[recent]) != Key(site.return_address, pipe, kind))
      recent = FindSlowly(site, pipe, kind);
    return recent;
  }

  Line& operator[](LineIndex index) { return lines_[index]; }
  const std::vector<Line>& all() const { return lines_; }

 private:
  using Key = std::tuple<const void*, Pipe, CoreKind>;

  static Key KeyOf(const Line& line) { return {line.site.return_address, line.pipe, line.kind}; }
  LineIndex FindSlowly(const device::Site& site, Pipe pipe, CoreKind kind);

  std::vector<Line> lines_;  // In the order of their first use.
  std::map<Key, LineIndex> indices_;
  std::array<LineIndex, 512> recent_{};
};

// Divides the time of work that many lines do at once, as in a vector function, among them.
class Shares {
 public:
  void Add(LineIndex line, double weight) {
    if (weight == 0) return;
    if (std::ssize(weights_) <= line) weights_.resize(line + 1);
    if (weights_[line] == 0) lines_.push_back(line);
    weights_[line] += weight;
  }

  // Returns the line with the largest share, and starts afresh.
  LineIndex Divide(double nanoseconds, Lines& lines);

 private:
  std::vector<double> weights_;
  std::vector<LineIndex> lines_;
};

}  // namespace asctwin::profile
