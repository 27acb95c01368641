"""Two of the vendor profiler's tables. Each has its columns, and then two of our own."""

import csv
from collections.abc import Iterable, Iterator
from typing import TextIO

from asctwin.report.records import Record

NAMES = ("OpBasicInfo.csv", "PipeUtilization.csv")

_ABSENT = "NA"
_SOURCE = "predicted by asctwin"
_BASIC_COLUMNS = (
    *("Op Name", "Op Type", "Task Duration(us)", "Block Dim", "Mix Block Dim", "Device Id", "Pid"),
    *("Current Freq", "Rated Freq", "Launch", "Source"),
)
# For each kind of core: its columns' prefix, and the vendor's names for its pipes.
_KINDS = {
    "cube": ("aic", {"M": "cube", "S": "scalar", "MTE1": "mte1", "MTE2": "mte2", "FIX": "fixpipe"}),
    "vector": ("aiv", {"V": "vec", "S": "scalar", "MTE2": "mte2", "MTE3": "mte3"}),
}


def write_tables(launches: Iterable[Record], basic_file: TextIO, pipes_file: TextIO) -> None:
    basic = csv.writer(basic_file, lineterminator="\n")
    columns = ["block_id", "sub_block_id", *_pipe_columns(), "Launch", "Source"]
    pipes = csv.DictWriter(pipes_file, columns, restval=_ABSENT, lineterminator="\n")
    basic.writerow(_BASIC_COLUMNS)
    pipes.writeheader()
    for number, launch in enumerate(launches):
        basic.writerow([*_basic_row(launch), number, _SOURCE])
        for core in launch["profile"]["cores"]:
            row = _core_row(core, launch["profile"]["clock_mhz"])
            pipes.writerow(row | {"Launch": number, "Source": _SOURCE})


def _pipe_columns() -> Iterator[str]:
    for prefix, pipes in _KINDS.values():
        yield from (f"{prefix}_time(us)", f"{prefix}_total_cycles")
        for name in pipes.values():
            yield from (f"{prefix}_{name}_time(us)", f"{prefix}_{name}_ratio")


def _basic_row(launch: Record) -> list[object]:
    profile = launch["profile"]
    kinds = [kind["core_kind"] for kind in profile["core_kinds"]]
    is_mixed = len(kinds) > 1
    vector_cores = sum(core["core_kind"] == "vector" for core in profile["cores"])
    return [
        *(launch["kernel"], "mix" if is_mixed else kinds[0], f"{profile['duration_us']:.6f}"),
        *(launch["blocks"], vector_cores if is_mixed else _ABSENT, 0, _ABSENT),
        *(profile["clock_mhz"], profile["clock_mhz"]),
    ]


def _core_row(core: Record, megahertz: int) -> Record:
    prefix, pipes = _KINDS[core["core_kind"]]
    time = core["time_us"]
    row = {
        "block_id": core["block"],
        "sub_block_id": f"{core['core_kind']}{core['sub_block']}",
        f"{prefix}_time(us)": f"{time:.6f}",
        f"{prefix}_total_cycles": round(time * megahertz),
    }
    for pipe, name in pipes.items():
        busy = core["pipes_us"][pipe]
        row[f"{prefix}_{name}_time(us)"] = f"{busy:.6f}"
        row[f"{prefix}_{name}_ratio"] = f"{busy / time if time else 0:.6f}"
    return row
