"""One self-contained HTML page for many operators. All text from the run is escaped."""

from collections.abc import Iterator, Sequence
from html import escape

from asctwin.operator_testing.results.display import counted
from asctwin.operator_testing.results.result import Result, Verdict
from asctwin.report.page import finding_section, page_start, shown_path
from asctwin.repository.outcome import (
    Cause,
    Outcome,
    by_verdict,
    finding_record,
    summary_lines,
    total_reach,
)

_TONES = {
    Verdict.PASS: "passed",
    Verdict.FAIL: "error",
    Verdict.ERROR: "error",
    Verdict.KNOWN: "warning",
    Verdict.SKIP: "skipped",
}
_MOST_CASES = 300  # of one operator
_MOST_CHARACTERS = 6000  # of one message


def render_page(title: str, outcomes: Sequence[Outcome], exit_code: int) -> str:
    tested = by_verdict([outcome for outcome in outcomes if outcome.results])
    summary = ". ".join(summary_lines(outcomes))
    if any(outcome.reach for outcome in outcomes):
        summary += f". They reached {total_reach(outcomes).summary()}"
    return "\n".join(
        [
            *page_start(title, summary, exit_code),
            _by_cause(tested),
            _by_operator(tested),
            *(part for pair in enumerate(tested) for part in _operator(*pair)),
            _untested([outcome for outcome in outcomes if not outcome.results]),
            "<footer>Made by asctwin.</footer>\n</html>\n",
        ]
    )


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Its cells are HTML already."""
    body = "".join(f"\n<tr><td>{'<td>'.join(row)}" for row in rows)
    head = f"<tr><th>{'<th>'.join(headings)}"
    return f'<div class="scroll"><table class="list">{head}{body}</table></div>'


def _badge(verdict: Verdict) -> str:
    return f'<span class="verdict {_TONES[verdict]}">{verdict.name}</span>'


def _link(number: int, text: str) -> str:
    return f'<a href="#operator{number}">{escape(text)}</a>'


def _by_cause(outcomes: Sequence[Outcome]) -> str:
    links: dict[str, list[str]] = {}
    for number, outcome in enumerate(outcomes):
        for name in outcome.cause_names():
            links.setdefault(name, []).append(_link(number, outcome.target.name))
    ranked = sorted(links.items(), key=lambda item: (-len(item[1]), item[0]))
    rows = [(escape(name), str(len(found)), ", ".join(found)) for name, found in ranked]
    return f"<h3>By cause</h3>{_table(('Cause', 'Count', 'Operators'), rows)}" if rows else ""


def _by_operator(outcomes: Sequence[Outcome]) -> str:
    rows = [
        (
            _badge(outcome.verdict),
            _link(number, outcome.target.name),
            escape(counted(outcome.results)),
            escape(", ".join(outcome.cause_names())),
            f"{outcome.seconds:,.1f}&nbsp;s",
        )
        for number, outcome in enumerate(outcomes)
    ]
    return f"<h3>By operator</h3>{_table(('', 'Operator', 'Cases', 'Causes', 'Time'), rows)}"


def _operator(number: int, outcome: Outcome) -> Iterator[str]:
    yield f'<h2 class="operator" id="operator{number}">{_badge(outcome.verdict)} '
    yield f'{escape(outcome.target.name)} <span class="minor">{escape(outcome.card)}</span></h2>'
    yield from (f'<p class="minor">{escape(remark)}</p>' for remark in outcome.remarks)
    yield from (_cause(outcome, cause) for cause in outcome.causes())
    warnings = {(f.kind, f.place): f for result in outcome.results for f in result.warnings}
    for finding in warnings.values():
        yield finding_section(finding_record(finding, outcome.target.name))
    if reach := outcome.reach:
        rows = [(str(shown_path(path)), spans) for path, spans in reach.unreached_lines().items()]
        rows += [(f"key {key}", text) for key, text in reach.unreached_keys().items()]
        table = _table(("Not reached", ""), [tuple(map(escape, row)) for row in rows])
        yield _details(f"Reached {reach.summary()}", table if rows else "")
    cases = [_case(result) for result in outcome.results[:_MOST_CASES]]
    more = "<p>The JSON report has the rest.</p>" * (len(outcome.results) > _MOST_CASES)
    table = _table(("", "Case", "Key", "Blocks", "Remark"), cases)
    yield _details(f"Cases: {counted(outcome.results)}", table + more)


def _cause(outcome: Outcome, cause: Cause) -> str:
    problem, first = cause.problem, cause.results[0]
    tone = "warning" if problem.is_known else "error"
    others = len(cause.results) - 1
    cases = (
        f"{'Known. ' * problem.is_known}In {first.case.name}{f' and {others} more' * bool(others)}"
    )
    end = f'<p class="minor">{escape(cases)}</p>{_text(outcome.repeat_lines(first))}</section>'
    if problem.finding:
        record = finding_record(problem.finding, outcome.target.name) | {"severity": tone}
        return finding_section(record).removesuffix("</section>") + end
    heading = f"<h2><b>{escape(problem.cause)}</b> <code>{escape(first.case.place)}</code></h2>"
    return f'<section class="finding {tone}">{heading}{_text(first.details)}{end}'


def _case(result: Result) -> tuple[str, ...]:
    key, blocks = (result.tiling.key, result.tiling.blocks) if result.tiling else ("", "")
    causes = ", ".join(dict.fromkeys(problem.cause for problem in result.problems))
    remark = causes or " ".join(result.details)[:200]
    return _badge(result.verdict), escape(result.case.name), str(key), str(blocks), escape(remark)


def _untested(outcomes: Sequence[Outcome]) -> str:
    rows = [(escape(o.target.name), escape(o.why_untested)) for o in outcomes]
    table = _details(f"Operators: {len(rows):,}", _table(("Operator", "Why"), rows))
    return f'<h2 class="operator">Not tested</h2>{table}' if rows else ""


def _details(summary: str, body: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{body}</details>"


def _text(lines: Sequence[str]) -> str:
    text = "\n".join(lines)[:_MOST_CHARACTERS]
    return f'<pre class="text">{escape(text)}</pre>'
