"""Writes a run over many operators as a page, as SARIF or as JSON."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from asctwin.files.atomic import replacing
from asctwin.operator_testing.results.result import Problem, Result
from asctwin.report.findings import Finding, Place
from asctwin.report.records import Record
from asctwin.report.sarif import log_of_findings
from asctwin.repository.outcome import Outcome, finding_record
from asctwin.repository.page import render_page

_MOST_CHARACTERS = 2000  # of a message in SARIF


def write_report(
    path: Path, title: str, outcomes: Sequence[Outcome], exit_code: int, has_baseline: bool
) -> None:
    if path.suffix == ".html":
        text = render_page(title, outcomes, exit_code)
    elif path.suffix == ".sarif":
        text = json.dumps(_sarif(outcomes, exit_code, has_baseline), indent=1) + "\n"
    else:
        operators = list(map(_operator_record, outcomes))
        text = json.dumps({"exit_code": exit_code, "operators": operators}, indent=1) + "\n"
    with replacing([path]) as (file,):
        file.write(text.encode(errors="replace"))


def _sarif(outcomes: Sequence[Outcome], exit_code: int, has_baseline: bool) -> Record:
    found = [(o.target.name, *pair) for o in outcomes for pair in _distinct_findings(o)]
    records = [finding_record(finding, name) for name, finding, _ in found]
    log = log_of_findings(records, exit_code)
    for result, (_, finding, is_known) in zip(log["runs"][0]["results"], found, strict=True):
        if has_baseline:  # SARIF wants each of these on all results or on none
            is_new = finding.severity == "error" and not is_known
            result["baselineState"] = "new" if is_new else "unchanged"
            result["suppressions"] = [{"kind": "external"}] * is_known
    return log


def _distinct_findings(outcome: Outcome) -> Iterator[tuple[Finding, bool]]:
    """Each with whether it is known."""
    seen = set()
    for result in outcome.results:
        warnings = [Problem(finding.kind, finding.message, finding) for finding in result.warnings]
        for problem in (*result.problems, *warnings):
            finding = problem.finding or _as_finding(outcome, result, problem)
            if (key := (problem.signature, problem.is_known, finding.severity)) not in seen:
                seen.add(key)
                yield finding, problem.is_known


def _as_finding(outcome: Outcome, result: Result, problem: Problem) -> Finding:
    """At its case's row, since code scanning shows nothing that has no place."""
    file, _, row = result.case.place.rpartition(":")
    if not row.isdecimal():
        file, row = result.case.place or str(outcome.target.folder), "1"
    message = f"{result.case.name}: {problem.message}"[:_MOST_CHARACTERS]
    return Finding(
        problem.cause, "error", message, Place(file, int(row), ""), (), (), 0, 1, 0, False
    )


def _operator_record(outcome: Outcome) -> Record:
    record: Record = {
        "name": outcome.target.name,
        "verdict": outcome.verdict.name,
        "why_untested": outcome.why_untested or None,
        "card": outcome.card or None,
        "seconds": round(outcome.seconds, 3),
        "cases": list(map(_case_record, outcome.results)),
    }
    if reach := outcome.reach:
        record["lines_reached"], record["lines"] = reach.line_share()
        record["unreached_keys"] = list(reach.unreached_keys())
    return record


def _case_record(result: Result) -> Record:
    return {
        "name": result.case.name,
        "verdict": result.verdict.name,
        "has_golden": result.has_golden,
        "was_compared": result.was_compared,
        "key": result.tiling and result.tiling.key,
        "blocks": result.tiling and result.tiling.blocks,
        "seconds": round(result.seconds, 3),
        "details": result.details,
        "problems": list(map(asdict, result.problems)),
        "warnings": list(map(asdict, result.warnings)),
    }
