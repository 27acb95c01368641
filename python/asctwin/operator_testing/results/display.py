"""What `asctwin test` shows: progress on a terminal, a line per case, and a summary."""

import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence

from asctwin.arch import Card
from asctwin.operator_testing.cases.columns import SHAPES
from asctwin.operator_testing.coverage.reach import Reach
from asctwin.operator_testing.results.result import Result, Verdict
from asctwin.report.page import shown_path

_SHOWN_KEYS = 12


def show_progress(text: str) -> None:
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        print(f"\r\x1b[K{printable(text)[:width]}", end="", file=sys.stderr, flush=True)


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else "?" for c in text)


def show_result(result: Result, number: int, total: int, repeat_lines: Sequence[str]) -> None:
    show_progress("")
    counter = f"[{number:{len(str(total))}}/{total}]"
    print(f"{counter} {described(result, repeat_lines)}", flush=True)


def described(result: Result, repeat_lines: Sequence[str]) -> str:
    line = f"{result.verdict.name:5} {printable(result.case.name)}"
    if result.case.origin:
        line += f"  {printable(result.case.cells[SHAPES])}"
    if result.tiling:
        line += f"  key={result.tiling.key} blocks={result.tiling.blocks}"
    details = [*result.details, *(repeat_lines if result.went_wrong else ())]
    return "\n".join([line, *(textwrap.indent(detail, "    ") for detail in details)])


def show_unreached_keys(keys: Mapping[int, str], show_all: bool) -> None:
    shown = len(keys) if show_all else _SHOWN_KEYS
    if keys:
        print("Keys that no case reached:")
    for key, arguments in list(keys.items())[:shown]:
        print(f"    {key}  {arguments}".rstrip())
    if len(keys) > shown:
        print(f"    and {len(keys) - shown} more, which --all-keys lists")


def show_reach(reach: Reach) -> None:
    if unreached := reach.unreached_lines():
        print("Lines that no case reached:")
    for path, spans in unreached.items():
        print(f"    {shown_path(path)}: {spans}")
    print(f"The cases reached {reach.summary()}")


def show_summary(results: Sequence[Result], card: Card) -> None:
    print(f"Ran as on an {card.generation.product} ({card.part.soc})")
    print(counted(results))


def counted(results: Sequence[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    words = {verdict: verdict.value for verdict in Verdict}
    if unsure := sum(r.verdict is Verdict.PASS and not r.has_golden for r in results):
        share = "" if unsure == counts[Verdict.PASS] else f"{unsure} "
        words[Verdict.PASS] += f" ({share}with no golden)"
    return ", ".join(
        f"{counts[verdict]} {words[verdict]}" for verdict in Verdict if counts[verdict]
    )
