#include "checks/pipe_hazard.h"

#include "asctwin/base/error.h"

namespace asctwin::checks {
namespace {

std::string Remedy(Pipe earlier, Pipe later) {
  if (earlier == later) return Concat("PipeBarrier<PIPE_", PipeName(later), ">");
  return Concat(PipeName(earlier), "_", PipeName(later));
}

}  // namespace

std::string CrossCoreRemedy(Pipe earlier, Pipe later) {
  return Concat("a CrossCoreSetFlag that follows ", PipeName(earlier),
                " and a CrossCoreWaitFlag that holds ", PipeName(later));
}

void PipeHazards::ReportAcross(Core& core, const Core& holder, const Stamp& earlier,
                               const Stamp& later, Space space, int64_t begin, int64_t end) const {
  RawFinding* finding = context_.log.Open(core, Fault::kCoreRace, later.site, earlier.site);
  if (finding == nullptr) return;
  const std::string other = NameOf(core, earlier.core);
  finding->AddNote(earlier.site, Concat(Subject(earlier.site), " on ", other, " ",
                                        Verb(earlier.kind), " them here"));
  finding->remedy = CrossCoreRemedy(earlier.pipe, later.pipe);
  finding->message =
      Concat(Subject(later.site), " on ", NameOf(core, core.number), " ", Verb(later.kind), " ",
             context_.memory.Describe(holder, {space}, begin, end, *finding), ", which ", other,
             " ", Verb(earlier.kind), " in no fixed order with it; needs ", finding->remedy,
             " between these two");
}

void PipeHazards::ReportRepeat(Core& core, const Core& holder, const Stamp& earlier,
                               const Stamp& later, Space space, int64_t begin, int64_t end) const {
  const bool is_own = earlier.core == core.number;
  RawFinding* finding = context_.log.Open(core, is_own ? Fault::kPipeRace : Fault::kCoreRace,
                                          later.site, earlier.site, Severity::kWarning);
  if (finding == nullptr) return;
  const std::string other = is_own ? PipeName(earlier.pipe) : NameOf(core, earlier.core);
  finding->AddNote(earlier.site, Concat(Subject(earlier.site), " on ", other, " writes them here"));
  finding->message =
      Concat(Subject(later.site), " writes ",
             context_.memory.Describe(holder, {space}, begin, end, *finding), ", which ", other,
             " writes in no fixed order with it; both write the same values");
}

void PipeHazards::Report(Core& core, const Stamp& earlier, const Stamp& later, Memory memory,
                         int64_t begin, int64_t end) const {
  // A scalar load has nearly always finished before the next instruction is issued, and a vector
  // instruction has read before the next one writes.
  const bool is_vector_pair = earlier.pipe == Pipe::kVector && later.pipe == Pipe::kVector;
  const bool unlikely =
      (earlier.pipe == Pipe::kScalar || is_vector_pair) && earlier.kind == AccessKind::kRead;
  RawFinding* finding = context_.log.Open(core, Fault::kPipeRace, later.site, earlier.site,
                                          unlikely ? Severity::kWarning : Severity::kError);
  if (finding == nullptr) return;
  finding->AddNote(earlier.site, Concat(Subject(earlier.site), " on ", PipeName(earlier.pipe), " ",
                                        Verb(earlier.kind), " them here"));
  finding->remedy = Remedy(earlier.pipe, later.pipe);
  finding->message =
      Concat(Subject(later.site), " on ", PipeName(later.pipe), " ", Verb(later.kind), " ",
             context_.memory.Describe(core, memory, begin, end, *finding), " while ",
             PipeName(earlier.pipe), " may still be ",
             earlier.kind == AccessKind::kRead ? "reading" : "writing", " them; needs ",
             finding->remedy, " between these two");
}

}  // namespace asctwin::checks
