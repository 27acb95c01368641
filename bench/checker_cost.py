"""Checked mode's CPU time and peak memory as multiples of fast mode's, both on one thread.

The modes take turns, and each counts with its best run.
"""

import os
import subprocess
import time
from pathlib import Path

PROGRAMS = Path(__file__).parents[1] / "build/release/bench"
OPERATORS = ("floor", "clip", "quantize", "gelu_quant")
SIMT_EXAMPLES = ("gather", "histogram", "row_sums", "transpose")
ROWS = (512, 5120)  # Of 4096 elements.
MOST_TURNS, BUDGET_SECONDS = 7, 8


def seconds_and_megabytes(mode: str, workload: str, rows: int) -> tuple[float, float]:
    command = [str(PROGRAMS / f"checker_cost_{mode}"), workload, str(rows)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as program:
        assert program.stdout is not None
        output = program.stdout.read()
        _, status, usage = os.wait4(program.pid, 0)
    if status != 0:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return float(output), usage.ru_maxrss / 1024


def best_of_each_mode(workload: str, rows: int) -> list[tuple[float, float]]:
    deadline = time.monotonic() + BUDGET_SECONDS
    turns: list[list[tuple[float, float]]] = []
    while len(turns) < MOST_TURNS and time.monotonic() < deadline:
        turns.append([seconds_and_megabytes(mode, workload, rows) for mode in ("fast", "checked")])
    return [min(runs) for runs in zip(*turns, strict=True)]


def main() -> None:
    print(f"{'workload':12}{'rows':>6}{'fast ms':>10}{'checked':>10}{'fast MB':>10}{'checked':>10}")
    for workload in OPERATORS + SIMT_EXAMPLES:
        for rows in ROWS:
            (fast_seconds, fast_memory), (seconds, memory) = best_of_each_mode(workload, rows)
            print(
                f"{workload:12}{rows:6}{fast_seconds * 1000:10.1f}{seconds / fast_seconds:9.1f}x"
                f"{fast_memory:10.0f}{memory / fast_memory:9.2f}x",
                flush=True,
            )


if __name__ == "__main__":
    main()
