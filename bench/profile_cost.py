"""The CPU time of a profiled launch, with and without its checks, as a multiple of a checked one's.

The modes take turns in one process, and each counts with its best run. The argument, if any, is a
part of the names of the workloads to run.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Its idle threads would spin on the clock.

import numpy as np

import asctwin

ROOT = Path(__file__).parents[1]
COUNT, COLUMNS, SIDE = 1 << 21, 4096, 1024
BLOCKS, THREADS = 64, 1024
ROUNDS = 5
# The values of ASCTWIN_PROFILE and ASCTWIN_PROFILE_UNCHECKED.
MODES = {"checked": ("0", "0"), "profile --fast": ("1", "1"), "profile": ("1", "0")}


def workloads() -> Iterator[tuple[str, str, str, tuple[object, ...], int]]:
    """Each one's name, source, kernel, arguments and blocks."""
    random = np.random.default_rng(1)
    x, y = random.uniform(1, 2, (2, COUNT)).astype(np.float32)
    codes = random.integers(0, 256, COUNT, np.uint8)
    indices = random.integers(0, COUNT, COUNT, np.uint32)
    a, b = random.normal(0, 1, (2, SIDE, SIDE)).astype(np.float16)
    rows = COUNT // COLUMNS

    for tile in (512, 8192):
        yield f"tensors of {tile}", "examples/silu.asc", "silu", (x, y, COUNT, tile, 2), BLOCKS
    quantized = (x, np.zeros(COUNT, np.int8), 0.5, COUNT)
    yield "registers", "examples/quantize_registers.asc", "quantize", quantized, BLOCKS
    product = (a, b, np.zeros((SIDE, SIDE), np.float32), SIDE)
    yield "cube, basic API", "bench/matmul.asc", "matmul", product, 16
    yield "cube, Matmul", "bench/matmul_class.asc", "matmul_class", product, 16
    for kernel, arguments, blocks in (
        ("gather", (x, indices, y, COUNT), COUNT // THREADS),
        ("histogram", (codes, np.zeros(256, np.uint32), COUNT), BLOCKS),
        ("row_sums", (x, np.zeros(rows, np.float32), COLUMNS), rows),
        ("transpose", (x, y, rows, COLUMNS), BLOCKS),
    ):
        yield f"SIMT {kernel}", f"examples/simt/{kernel}.asc", kernel, (*arguments, THREADS), blocks


def seconds(launch: Callable[[], object], mode: tuple[str, str]) -> float:
    os.environ["ASCTWIN_PROFILE"], os.environ["ASCTWIN_PROFILE_UNCHECKED"] = mode
    start = time.process_time()
    launch()
    return time.process_time() - start


def main() -> None:
    wanted = sys.argv[1] if len(sys.argv) > 1 else ""
    print(f"{'workload':18}{'checked, ms':>12}{'profile --fast':>16}{'profile':>9}")
    for name, source, entry, arguments, blocks in workloads():
        if wanted not in name:
            continue
        launch = partial(asctwin.compile(ROOT / source, entry), *arguments, blocks=blocks)
        rounds = [[seconds(launch, mode) for mode in MODES.values()] for _ in range(ROUNDS)]
        checked, model, both = np.min(rounds, axis=0)
        ratios = f"{model / checked:15.2f}x{both / checked:8.2f}x"
        print(f"{name:18}{1000 * checked:12.1f}{ratios}", flush=True)


if __name__ == "__main__":
    main()
