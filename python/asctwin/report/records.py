"""Reads a run's launch records, and merges those that repeat."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Record = dict[str, Any]

PIPES = ("MTE2", "V", "MTE3", "S")


@dataclass
class LaunchGroup:
    """Launches of one kernel with the same block count and buffers. Their counts are summed."""

    kernel: str
    blocks: int
    checked: bool
    ub_bytes: int
    buffers: list[Record]
    launches: int = 0
    cores: dict[int, dict[str, int]] = field(default_factory=dict)


def read_launches(path: Path) -> list[Record]:
    # A program that was killed may leave half a line.
    *whole_lines, _ = path.read_text("utf-8", "surrogateescape").split("\n")
    return [json.loads(line) for line in whole_lines]


def merge_findings(launches: Iterable[Record]) -> list[Record]:
    """Errors first. Each finding gains the name of its kernel."""
    merged: dict[str, Record] = {}
    for launch in launches:
        for finding in launch["findings"]:
            places = [finding["place"], *(note["place"] for note in finding["notes"])]
            key = repr([launch["kernel"], finding["kind"], places, finding["place"] or finding])
            first = merged.setdefault(key, {**finding, "kernel": launch["kernel"], "count": 0})
            first["count"] += finding["count"]
            first["cores"] = max(first["cores"], finding["cores"])
    return sorted(merged.values(), key=lambda finding: finding["severity"] != "error")


def group_launches(launches: Iterable[Record]) -> list[LaunchGroup]:
    groups: dict[str, LaunchGroup] = {}
    for launch in launches:
        empty = LaunchGroup(
            launch["kernel"],
            launch["blocks"],
            launch["checked"],
            launch["ub_bytes"],
            sorted(launch.get("buffers", []), key=lambda buffer: buffer["offset"]),
        )
        group = groups.setdefault(repr(empty), empty)
        group.launches += 1
        for core in launch.get("cores", []):
            totals = group.cores.setdefault(core["core"], {})
            for name, count in (core | core["instructions"]).items():
                if name not in ("core", "instructions"):
                    totals[name] = totals.get(name, 0) + count
    return list(groups.values())
