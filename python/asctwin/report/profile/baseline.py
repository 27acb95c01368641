"""Compares each kernel's predicted time with that in an earlier run's JSON report."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from asctwin.report.profile.prediction import profiled
from asctwin.report.profile.text import microseconds, printable
from asctwin.report.records import Record

Totals = Mapping[str, float]


def kernel_totals(launches: Iterable[Record]) -> Totals:
    totals: dict[str, float] = defaultdict(float)
    for launch in launches:
        totals[launch["kernel"]] += launch["profile"]["duration_us"]
    return totals


def read_baseline(path: Path) -> Totals:
    try:
        totals = kernel_totals(profiled(json.loads(path.read_bytes())["launches"]))
    except (ValueError, KeyError, TypeError):
        totals = {}
    if not totals or not all(0 < time < math.inf for time in totals.values()):
        raise ValueError(
            f"--against: {path} has no predicted times; make it with "
            f"`asctwin profile --report {path.with_suffix('.json')}`"
        )
    return totals


def compare(before: Totals, now: Totals, percent_allowed: float) -> tuple[list[str], bool]:
    """A line for each kernel, and whether any is too much slower."""
    if before.keys().isdisjoint(now):
        raise ValueError(f"--against: none of its kernels ran: {', '.join(map(str, before))}")
    lines, is_slower = [], False
    for kernel in {**now, **before}:
        if kernel not in now:
            verdict = f"not launched; it was predicted {microseconds(before[kernel])}"
        elif kernel not in before:
            verdict = f"predicted {microseconds(now[kernel])}; it is new"
        else:
            percent = 100 * (now[kernel] / before[kernel] - 1)
            times = f"{microseconds(now[kernel])} against {microseconds(before[kernel])}"
            verdict = f"predicted {times} ({percent:+.1f}%)"
            if round(percent, 6) > percent_allowed:
                verdict += f": error: slower by more than {percent_allowed:g}%"
                is_slower = True
        lines.append(printable(f"{kernel}: {verdict}"))
    return lines, is_slower
