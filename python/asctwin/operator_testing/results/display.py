"""What `asctwin test` shows: progress on a terminal, a line per case, and a summary."""

import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence

from asctwin.arch import Card
from asctwin.operator_testing.results.result import Result, Verdict

_SHOWN_KEYS = 12


def show_progress(text: str) -> None:
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        print(f"\r\x1b[K{_printable(text)[:width]}", end="", file=sys.stderr, flush=True)


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else "?" for c in text)


def show_result(result: Result, number: int, total: int, repeat_command: str) -> None:
    show_progress("")
    counter = f"[{number:{len(str(total))}}/{total}]"
    line = f"{counter} {result.verdict.name:5} {_printable(result.case.name)}"
    if result.tiling:
        line += f"  key={result.tiling.key} blocks={result.tiling.blocks}"
    details = list(result.details)
    if result.verdict in (Verdict.FAIL, Verdict.ERROR):
        details.append(f"repeat with: {repeat_command}")
    print(line, *(textwrap.indent(detail, "    ") for detail in details), sep="\n", flush=True)


def show_unreached_keys(keys: Mapping[int, str], show_all: bool) -> None:
    shown = len(keys) if show_all else _SHOWN_KEYS
    if keys:
        print("Keys that no case reached:")
    for key, arguments in list(keys.items())[:shown]:
        print(f"    {key}  {arguments}".rstrip())
    if len(keys) > shown:
        print(f"    and {len(keys) - shown} more, which --all-keys lists")


def show_summary(results: Sequence[Result], card: Card) -> None:
    counts = Counter(result.verdict for result in results)
    print(f"Ran as on an {card.generation.product} ({card.part.soc})")
    print(", ".join(f"{counts[verdict]} {verdict.value}" for verdict in Verdict if counts[verdict]))
