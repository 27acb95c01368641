"""What an operator's cases reached, as text and as a tracefile for lcov."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from asctwin.files.atomic import replacing
from asctwin.operator_testing.coverage.unbuilt import unbuilt_lines
from asctwin.operator_testing.layout import FolderLayout
from asctwin.operator_testing.sources import included_headers, read_source


@dataclass
class Reach:
    lines: dict[Path, Counter[int]] = field(default_factory=dict)
    # By the file of each kernel's entry: a key's launches, and its template arguments.
    launches: dict[Path, Counter[int]] = field(default_factory=dict)
    keys: dict[int, str] = field(default_factory=dict)

    def add(self, other: "Reach") -> None:
        for mine, theirs in ((self.lines, other.lines), (self.launches, other.launches)):
            for path, counts in theirs.items():
                mine.setdefault(path, Counter()).update(counts)
        self.keys |= other.keys

    def unreached_keys(self) -> dict[int, str]:
        counts = (item for launches in self.launches.values() for item in launches.items())
        return {key: self.keys.get(key, "") for key, count in counts if not count}

    def line_share(self) -> tuple[int, int]:
        return _share(self.lines.values())

    def key_share(self) -> tuple[int, int]:
        return _share(self.launches.values())

    def summary(self) -> str:
        lines, keys = self.line_share(), self.key_share()
        return f"{lines[0]:,} of {lines[1]:,} lines and {keys[0]:,} of {keys[1]:,} keys"

    def unreached_lines(self) -> dict[Path, str]:
        """As in "12-15, 40". A span may hold lines that have no code."""
        spans = {path: ", ".join(_spans(counts)) for path, counts in sorted(self.lines.items())}
        return {path: text for path, text in spans.items() if text}


def reach_of(
    layout: FolderLayout,
    lines: Mapping[Path, Counter[int]],
    keys: Mapping[int, str],
    launches: Counter[int],
) -> Reach:
    """Files outside of the operator's repository are left out."""
    entry, top = layout.kernel_source.resolve(), layout.root or layout.folder
    ours = {path: counts for path, counts in lines.items() if path.is_relative_to(top)}
    headers = included_headers([entry], layout.kernel_include_dirs, layout.is_for_this_chip)
    for path in filter(layout.is_for_this_chip, (entry, *headers)):
        counts = ours.setdefault(path, Counter())
        counts.update(dict.fromkeys(unbuilt_lines(read_source(path), counts), 0))
    by_key = Counter({key: launches[key] for key in (*keys, *launches)})
    return Reach({p: counts for p, counts in ours.items() if counts}, {entry: by_key}, dict(keys))


def write_tracefile(path: Path, reach: Reach) -> None:
    """Each tiling key stands as a function at the top of the entry's file."""
    records = []
    for source, lines in sorted(reach.lines.items()):
        keys = sorted(reach.launches.get(source, Counter()).items())
        records += [
            *("TN:", f"SF:{source}"),
            *(f"FN:{min(lines)},tiling_key_{key}" for key, _ in keys),
            *(f"FNDA:{count},tiling_key_{key}" for key, count in keys),
            *(f"FNF:{len(keys)}", f"FNH:{sum(count > 0 for _, count in keys)}"),
            *(f"DA:{line},{count}" for line, count in sorted(lines.items())),
            *(f"LF:{len(lines)}", f"LH:{_share([lines])[0]}", "end_of_record"),
        ]
    with replacing([path]) as (file,):
        file.writelines(f"{line}\n".encode(errors="surrogateescape") for line in records)


def _share(tables: Iterable[Counter[int]]) -> tuple[int, int]:
    counts = [count for table in tables for count in table.values()]
    return sum(count > 0 for count in counts), len(counts)


def _spans(counts: Counter[int]) -> Iterator[str]:
    for is_reached, run in groupby(sorted(counts), lambda line: counts[line] > 0):
        first, *others = run
        if not is_reached:
            yield f"{first}-{others[-1]}" if others else str(first)
