#include "device/auto_sync.h"

#include <algorithm>
#include <bit>

namespace asctwin::device {
namespace {

constexpr size_t kMaxSpans = 64;

// The compiler leaves these to the author.
bool IsScalarAtomic(const Access& access) {
  return access.pipe == Pipe::kScalar && access.kind == AccessKind::kAtomic;
}

}  // namespace

bool AutoSync::Span::Meets(const Span& other) const {
  if (other.end <= begin || end <= other.begin) return false;
  if (pitch == 0) return other.pitch == 0 || other.Meets(*this);
  if (other.begin <= begin) return true;
  const uintptr_t phase = (other.begin - begin) % pitch;
  return phase < bytes || phase + (other.end - other.begin) > pitch;
}

void AutoSync::Begin(const arch::Generation& chip) {
  CloseLines();
  for (Pending& pending : pending_) {
    for (std::vector<Span>& spans : pending.spans) spans.clear();
  }
  clocks_.Begin(last_epoch_, chip.pipes.self_ordering);
}

Epoch AutoSync::UnfinishedEpoch(Pipe pipe, const Access& access) const {
  const Pending& pending = pending_[static_cast<int>(pipe)];
  const Epoch completed = clocks_.Completed(pipe, access.pipe);
  if (pending.latest <= completed) return 0;
  // The next load may show that all of an unmasked one was wanted.
  Span wanted = SpanOf(access);
  wanted.end += access.end() - access.sure_end();
  Epoch latest = completed;
  for (int writes = access.writes() ? 0 : 1; writes < 2; ++writes) {
    for (const Span& span : pending.spans[writes]) {
      if (span.epoch > latest && span.Meets(wanted)) latest = span.epoch;
    }
  }
  return latest > completed ? latest : 0;
}

arch::PipeSet AutoSync::FindPrerequisites(const Access& access) {
  arch::PipeSet pipes;
  if (access.pipe != Pipe::kScalar) {
    if (UnfinishedEpoch(Pipe::kScalar, access) != 0) pipes.Add(Pipe::kScalar);
    if (access.pipe == Pipe::kVector && UnfinishedEpoch(Pipe::kVector, access) != 0)
      pipes.Add(Pipe::kVector);
    return pipes;
  }
  if (IsScalarAtomic(access)) return pipes;
  CloseLines();
  Clock needed;
  for (int index = kScalar + 1; index < kPipeCount; ++index) {
    const auto pipe = static_cast<Pipe>(index);
    needed[pipe] = UnfinishedEpoch(pipe, access);
    if (needed[pipe] != 0) pipes.Add(pipe);
  }
  // Waiting for one pipe also waits for what it waited for.
  arch::PipeSet(pipes).ForEach([&](Pipe first) {
    arch::PipeSet(pipes).ForEach([&](Pipe second) {
      if (first != second && clocks_.Completed(first, second) >= needed[first] &&
          clocks_.Completed(second, first) < needed[second]) {
        pipes.Remove(first);
      }
    });
  });
  return pipes;
}

void AutoSync::RecordNow(const Access& access) {
  if (!IsScalarAtomic(access)) Add(access.pipe, access.writes(), SpanOf(access));
}

void AutoSync::Restart(LineRange& line, const LineRange& fresh) {
  if (line.site != nullptr) Add(Pipe::kVector, line.writes, line.span);
  line = fresh;
  open_lines_ |= 1U << (&line - lines_.data());
}

void AutoSync::CloseLines() {
  for (; open_lines_ != 0; open_lines_ &= open_lines_ - 1) {
    LineRange& line = lines_[std::countr_zero(open_lines_)];
    Add(Pipe::kVector, line.writes, line.span);
    line = {};
  }
}

void AutoSync::Add(Pipe pipe, bool writes, Span span) {
  Pending& pending = pending_[static_cast<int>(pipe)];
  pending.latest = span.epoch = clocks_.Now(pipe);
  std::vector<Span>& spans = pending.spans[writes];
  // Loops touch the same tiles again, or go on where they left off.
  // NOLINTNEXTLINE(modernize-loop-convert): clang 14 cannot compile this library's views.
  for (auto known = spans.rbegin(); known != spans.rend(); ++known) {
    if (known->begin == span.begin && known->end == span.end && known->pitch == span.pitch &&
        (span.pitch == 0 || known->bytes == span.bytes)) {
      known->epoch = span.epoch;
      return;
    }
    if (known->epoch == span.epoch && known->pitch + span.pitch == 0 &&
        known->begin <= span.begin && span.begin <= known->end) {
      known->end = std::max(known->end, span.end);
      return;
    }
  }
  spans.push_back(span);
  if (spans.size() <= kMaxSpans) return;

  // Scalars are waited for by each pipe separately, so none of theirs is known to be done with.
  const Epoch completed = pipe == Pipe::kScalar ? 0 : clocks_.Completed(pipe, Pipe::kScalar);
  std::erase_if(spans, [&](const Span& old) { return old.epoch <= completed; });
  std::ranges::sort(spans, {}, &Span::begin);
  while (spans.size() > kMaxSpans / 2) {
    const auto gap_after = [&](size_t index) {
      return static_cast<int64_t>(spans[index + 1].begin - spans[index].end);
    };
    size_t nearest = 0;
    for (size_t index = 1; index + 1 < spans.size(); ++index) {
      if (gap_after(index) < gap_after(nearest)) nearest = index;
    }
    const Span &first = spans[nearest], &second = spans[nearest + 1];
    spans[nearest] = {first.begin, std::max(first.end, second.end), 0, 0,
                      std::max(first.epoch, second.epoch)};
    spans.erase(spans.begin() + nearest + 1);
  }
}

void AutoSync::OnSignal(const Edge& edge) {
  CloseLines();
  if (edge.cause != Cause::kMeeting) return clocks_.Signal(edge);
  meeting_ = edge;
  meeting_clock_ = clocks_.Release(edge.from);
}

void AutoSync::OnEdge(const Edge& edge) {
  CloseLines();
  if (edge.cause != Cause::kMeeting) return clocks_.Wait(edge);
  if (edge.id == meeting_.id && edge.round == meeting_.round) {
    clocks_.Acquire(edge.to, meeting_clock_);
  }
}

}  // namespace asctwin::device
