"""What a terminal shows of many operators: a few lines as each one ends, and then a table."""

import textwrap
from collections import Counter
from collections.abc import Sequence

from asctwin.operator_testing.exploring.explorer import EXPLORING
from asctwin.operator_testing.results.display import counted, described, printable, show_progress
from asctwin.operator_testing.results.result import Result, Verdict
from asctwin.repository.outcome import Outcome, summary_lines, total_reach

_MOST_LINES_OF_A_DETAIL = 20


def show_outcome(outcome: Outcome, number: int, total: int) -> None:
    """With the first case of each new cause, or the first one if all were skipped."""
    if not outcome.results:
        return
    show_progress("")
    name, counter = printable(outcome.target.name), f"[{number:{len(str(total))}}/{total}]"
    lines = [f"{counter} {outcome.verdict.name:5} {name}  {counted(outcome.results)}"]
    firsts = [cause.results[0] for cause in outcome.causes() if not cause.problem.is_known]
    firsts += outcome.results[:1] if outcome.verdict is Verdict.SKIP else []
    shown = [r for r in outcome.results if r.case.name == EXPLORING or any(r is f for f in firsts)]
    texts = [_cut(described(result, ())) + _repeating(outcome, result) for result in shown]
    if outcome.reach:
        texts.append(f"reached {outcome.reach.summary()}")
    lines += [textwrap.indent(text, "    ") for text in (*outcome.remarks, *texts)]
    print(*lines, sep="\n", flush=True)


def show_table(outcomes: Sequence[Outcome]) -> None:
    show_progress("")
    rows, operators = [], Counter[str]()
    for outcome in outcomes:
        for cause in outcome.causes():
            cases = f"{len(cause.results)} of {len(outcome.results)}"
            rows.append((outcome.target.name, cause.name, cases, cause.where))
        operators.update(outcome.cause_names())
    if rows:
        print(f"\n{_aligned([('Operator', 'Cause', 'Cases', 'Where'), *rows])}\n")
        ranked = sorted(operators.items(), key=lambda item: (-item[1], item[0]))
        print("Operators by cause:", ", ".join(f"{count} {name}" for name, count in ranked))
    if any(outcome.reach for outcome in outcomes):
        print(f"The cases reached {total_reach(outcomes).summary()}")
    print(*summary_lines(outcomes), sep="\n")


def _repeating(outcome: Outcome, result: Result) -> str:
    lines = outcome.repeat_lines(result) if result.went_wrong else ()
    return "".join(f"\n{textwrap.indent(line, '    ')}" for line in lines)


def _cut(text: str) -> str:
    lines = text.split("\n")
    more = len(lines) - _MOST_LINES_OF_A_DETAIL
    return "\n".join([*lines[:-more], f"    and {more} more lines"]) if more > 1 else text


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, map(printable, row), widths)).rstrip() for row in rows)
    return "\n".join(lines)
