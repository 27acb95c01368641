// The waits that the vendor's compiler puts between the scalar pipe and the others, and within a
// vector pipe that does not order itself.
//
// It sees where data passes between a scalar and another pipe, and so does this: it keeps the bytes
// that each pipe may still be working on, and asks for an edge where an access meets them. To stay
// small it sometimes joins ranges, which can add an edge but never lose one.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "asctwin/device/access.h"
#include "device/pipe_clocks.h"

namespace asctwin::device {

// For one core.
class AutoSync {
 public:
  void Begin(const arch::Generation& chip);

  // The pipes that the access has to wait for. Pass their edges to OnEdge, then call Record.
  arch::PipeSet Prerequisites(const Access& access) {
    const bool may_wait = access.pipe == Pipe::kScalar || IsBehind(Pipe::kScalar, access.pipe) ||
                          (access.pipe == Pipe::kVector && IsBehind(Pipe::kVector, Pipe::kVector));
    return may_wait ? FindPrerequisites(access) : arch::PipeSet();
  }

  void Record(const Access& access, const Site& site) {
    if (access.form == AccessForm::kTensor || access.form == AccessForm::kCopy ||
        access.pipe == Pipe::kScalar) {
      return RecordNow(access);
    }
    // A vector function's many accesses count as one range for each of its lines.
    LineRange& line = lines_[SiteHash(site, lines_.size())];
    const Span span = SpanOf(access);
    if (line.site != site.return_address || line.region != access.region ||
        line.writes != access.writes()) [[unlikely]] {
      return Restart(line, {site.return_address, access.region, access.writes(), span});
    }
    line.span.begin = std::min(line.span.begin, span.begin);
    line.span.end = std::max(line.span.end, span.end);
  }

  void OnSignal(const Edge& edge);
  void OnEdge(const Edge& edge);

 private:
  static constexpr int kScalar = static_cast<int>(Pipe::kScalar);

  // Host addresses. Unless `pitch` is 0, only the first `bytes` of every `pitch` belong to it.
  struct Span {
    bool Meets(const Span& other) const;

    uintptr_t begin = 0;
    uintptr_t end = 0;
    uintptr_t bytes = 0;
    uintptr_t pitch = 0;
    Epoch epoch = 0;
  };

  struct Pending {
    std::vector<Span> spans[2];  // Reads, then writes.
    Epoch latest = 0;
  };

  struct LineRange {
    const void* site = nullptr;
    const GmRegion* region = nullptr;
    bool writes = false;
    Span span = {};
  };

  static Span SpanOf(const Access& access) {
    const auto begin = reinterpret_cast<uintptr_t>(access.address);
    return {begin, begin + (access.sure_end() - access.offset),
            static_cast<uintptr_t>(access.bytes),
            static_cast<uintptr_t>(access.pitch > access.bytes ? access.pitch : 0)};
  }

  bool IsBehind(Pipe earlier, Pipe later) const {
    return pending_[static_cast<int>(earlier)].latest > clocks_.Completed(earlier, later);
  }
  arch::PipeSet FindPrerequisites(const Access& access);
  // The latest epoch of `pipe` that the access has to wait for, or 0.
  Epoch UnfinishedEpoch(Pipe pipe, const Access& access) const;
  void RecordNow(const Access& access);
  void Restart(LineRange& line, const LineRange& fresh);
  void CloseLines();
  void Add(Pipe pipe, bool writes, Span span);

  Epoch last_epoch_ = 0;
  PipeClocks clocks_;
  std::array<Pending, kPipeCount> pending_;
  std::array<LineRange, 32> lines_;
  uint32_t open_lines_ = 0;  // One bit for each.
  // The last meeting that the core came to, and what of its own work that waited for.
  Edge meeting_{};
  Clock meeting_clock_;
};

}  // namespace asctwin::device
