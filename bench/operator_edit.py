"""Times `asctwin test` after a kernel edit, beside the time that the compiler takes in that run.

The torch row needs a Python that has torch: run `./dev torch`, then use .cache/torch/bin/python.
"""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

EXAMPLE = Path(__file__).parents[1] / "examples/scaled_add"
RUNS = 5

# Stands in for the compiler, and logs each call's start, end and CPU time.
TIMED_COMPILER = """\
#!/bin/bash
LC_NUMERIC=C TIMEFORMAT='%U %S' start=$EPOCHREALTIME
exec 3>&1 4>&2
cpu=$({ time c++ "$@" >&3 2>&4; } 2>&1)
status=$?
echo "$start $EPOCHREALTIME $cpu" >>"$0.log"
exit $status
"""
TORCH_GOLDEN = """\
import torch

__golden__ = {"kernel": {"scaled_add": "scaled_add"}}


def scaled_add(x, offset=None, *, alpha=1.0):
    y = torch.from_numpy(x) * alpha
    return y if offset is None else y + torch.from_numpy(offset)
"""


class Seconds(NamedTuple):
    whole: float
    compiler: float  # during which at least one was running
    other_cpu: float


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_test(folder: Path, scratch: Path) -> Seconds:
    log = scratch / "c++.log"
    log.write_text("")
    settings = {"ASCTWIN_CACHE_DIR": str(scratch / "cache"), "ASCTWIN_CXX": str(scratch / "c++")}
    started, cpu_before = time.perf_counter(), children_cpu()
    subprocess.run(
        [sys.executable, "-m", "asctwin", "test", folder],
        env=os.environ | settings,
        stdout=subprocess.DEVNULL,
        check=True,
    )
    whole, cpu = time.perf_counter() - started, children_cpu() - cpu_before
    calls = sorted(tuple(map(float, line.split())) for line in log.read_text().splitlines())
    busy = reached = 0.0
    for start, end, user, system in calls:
        busy += max(end - max(start, reached), 0)
        reached = max(reached, end)
        cpu -= user + system
    return Seconds(whole, busy, cpu)


def edit_kernel(folder: Path, number: int) -> None:
    with (folder / "op_kernel/scaled_add.cpp").open("a") as kernel:
        kernel.write(f"int edit_{number} = {number};\n")


def show(golden: str, change: str, runs: list[Seconds]) -> None:
    whole, compiler, other_cpu = map(statistics.median, zip(*runs, strict=True))
    rest = statistics.median(run.whole - run.compiler for run in runs)
    ratio = statistics.median(run.whole / (run.compiler + 1) for run in runs)
    figures = (whole, compiler, rest, other_cpu, ratio)
    print(f"{golden:8}{change:13}{''.join(f'{figure:12.2f}' for figure in figures)}", flush=True)


def main() -> None:
    headings = ("whole", "compiler", "the rest", "its CPU", "ratio")
    print(f"Seconds, the median of {RUNS}. The ratio is whole / (compiler + 1 s).")
    print(f"{'golden':8}{'change':13}{''.join(f'{heading:>12}' for heading in headings)}")
    with TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "c++").write_text(TIMED_COMPILER)
        (scratch / "c++").chmod(0o755)
        for golden in ("numpy", "torch"):
            if find_spec(golden) is None:
                print(f"{golden:8}SKIPPED: this Python has no {golden}; see ./dev torch")
                continue
            folder = shutil.copytree(EXAMPLE, scratch / golden / "scaled_add")
            if golden == "torch":
                (folder / "tests/assets/golden.py").write_text(TORCH_GOLDEN)
            run_test(folder, scratch)
            edited = []
            for number in range(RUNS):
                edit_kernel(folder, number)
                edited.append(run_test(folder, scratch))
            show(golden, "kernel edit", edited)
            show(golden, "none", [run_test(folder, scratch) for _ in range(RUNS)])


if __name__ == "__main__":
    main()
