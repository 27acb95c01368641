"""What came of one operator."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from asctwin.operator_testing.coverage.reach import Reach
from asctwin.operator_testing.results.display import counted
from asctwin.operator_testing.results.repeating import repeat_lines
from asctwin.operator_testing.results.result import Problem, Result, Verdict
from asctwin.operator_testing.settings import Settings
from asctwin.report.findings import Finding
from asctwin.report.page import shown_path
from asctwin.report.records import Record
from asctwin.repository.discovery import Target

_WORST_FIRST = (Verdict.FAIL, Verdict.ERROR, Verdict.KNOWN, Verdict.PASS, Verdict.SKIP)


@dataclass
class Cause:
    """One problem, with each case that has it."""

    problem: Problem
    results: list[Result] = field(default_factory=list)

    @property
    def name(self) -> str:
        return f"{self.problem.cause} (known)" if self.problem.is_known else self.problem.cause

    @property
    def where(self) -> str:
        if self.problem.finding and (place := self.problem.finding.place):
            return f"{shown_path(Path(place.file).resolve())}:{place.line}"
        return self.results[0].case.name


@dataclass
class Outcome:
    target: Target
    settings: Settings
    results: list[Result] = field(default_factory=list)
    why_untested: str = ""
    remarks: list[str] = field(default_factory=list)
    card: str = ""
    reach: Reach | None = None
    seconds: float = 0.0

    @property
    def verdict(self) -> Verdict:
        verdicts = (result.verdict for result in self.results)
        return min(verdicts, key=_WORST_FIRST.index, default=Verdict.SKIP)

    def causes(self) -> list[Cause]:
        """New ones first. A finding that is folded under another counts only if that is known."""
        causes: dict[object, Cause] = {}
        for result in self.results:
            for key, problem in {(p.signature, p.is_known): p for p in _leading(result)}.items():
                causes.setdefault(key, Cause(problem)).results.append(result)
        return sorted(causes.values(), key=lambda cause: cause.problem.is_known)

    def cause_names(self) -> list[str]:
        return list(dict.fromkeys(cause.name for cause in self.causes()))

    def repeat_lines(self, result: Result) -> list[str]:
        return repeat_lines(self.target.folder, self.settings, result.case)


def finding_record(finding: Finding, kernel: str) -> Record:
    """With real paths. A shared header is included through a link in the cache."""
    record = {**asdict(finding), "kernel": kernel}
    for place in (record["place"], *record["callers"], *(n["place"] for n in record["notes"])):
        if place:
            place["file"] = str(Path(place["file"]).resolve())
    return record


def by_verdict(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return sorted(outcomes, key=lambda outcome: _WORST_FIRST.index(outcome.verdict))


def summary_lines(outcomes: Sequence[Outcome]) -> list[str]:
    verdicts = Counter(outcome.verdict for outcome in outcomes if outcome.results)
    reasons = Counter(outcome.why_untested for outcome in outcomes if not outcome.results)
    parts = [f"{verdicts[verdict]} {verdict.value}" for verdict in Verdict if verdicts[verdict]]
    parts += [f"{count} {reason}" for reason, count in sorted(reasons.items())]
    results = [result for outcome in outcomes for result in outcome.results]
    return [f"Operators: {', '.join(parts) or 'none'}", f"Cases: {counted(results) or 'none'}"]


def total_reach(outcomes: Sequence[Outcome]) -> Reach:
    total = Reach()
    for outcome in outcomes:
        total.add(outcome.reach or Reach())
    return total


def _leading(result: Result) -> Iterator[Problem]:
    leader = None
    for problem in result.problems:
        is_folded = problem.finding is not None and problem.finding.folded
        if not (is_folded and leader and leader.is_known == problem.is_known):
            leader = problem
            yield problem
