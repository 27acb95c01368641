"""Reads a run's launch records one at a time, and merges those that repeat."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Record = dict[str, Any]

_MOST_GROUPS = 100
_COUNTS = ("gm_bytes_read", "gm_bytes_written", "active_lane_bytes", "total_lane_bytes")


def read_launches(path: Path) -> Iterator[Record]:
    with path.open("rb") as file:
        # A program that was killed may leave half a line.
        yield from (json.loads(line) for line in file if line.endswith(b"\n"))


@dataclass
class LaunchGroup:
    """Launches of one kernel with the same block count and buffers. Their counts are summed."""

    kernel: str
    blocks: int
    checked: bool
    ub_bytes: int
    buffers: list[Record]
    cube_memories: list[Record]
    launches: int = 0
    cores: dict[int, dict[str, int]] = field(default_factory=dict)
    cube_cores: set[int] = field(default_factory=set)  # the numbers of those among them


class Summary:
    """Of a whole run. Its size does not depend on the number of launches."""

    def __init__(self, launches: Iterable[Record]) -> None:
        self.launches = 0
        self.groups: dict[str, LaunchGroup] = {}
        self._findings: dict[str, Record] = {}
        self._causes: list[list[Record]] = []
        for launch in launches:
            self.launches += 1
            self._add_findings(launch)
            self._add_counts(launch)

    def causes(self) -> list[list[Record]]:
        """Each finding that leads, with those folded under it, and errors first. A finding gains
        the name of its kernel."""
        return sorted(self._causes, key=lambda findings: findings[0]["severity"] != "error")

    def _add_findings(self, launch: Record) -> None:
        cause: list[Record] = []
        for finding in launch["findings"]:
            cause = cause if finding["folded"] else []
            places = [finding["place"], *(note["place"] for note in finding["notes"])]
            text = None if finding["place"] else finding["message"]
            key = repr([launch["kernel"], finding["kind"], finding["severity"], places, text])
            if first := self._findings.get(key):
                first["count"] += finding["count"]
                first["cores"] = max(first["cores"], finding["cores"])
                continue
            if not cause:
                self._causes.append(cause)
            cause.append(self._findings.setdefault(key, {**finding, "kernel": launch["kernel"]}))

    def _add_counts(self, launch: Record) -> None:
        buffers = sorted(launch["buffers"], key=lambda buffer: buffer["offset"])
        empty = LaunchGroup(
            launch["kernel"],
            launch["blocks"],
            launch["checked"],
            launch["ub_bytes"],
            buffers,
            launch.get("cube_memories", []),
        )
        key = repr(empty)
        if key not in self.groups and len(self.groups) == _MOST_GROUPS:
            return
        group = self.groups.setdefault(key, empty)
        group.launches += 1
        for core in launch["cores"]:
            if core.get("core_kind") == "cube":
                group.cube_cores.add(core["core"])
            totals = group.cores.setdefault(core["core"], {})
            for name, count in (*((n, core[n]) for n in _COUNTS), *core["instructions"].items()):
                totals[name] = totals.get(name, 0) + count
