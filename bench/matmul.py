"""A 2048-cubed half matmul on the cube unit, beside the sgemm of NumPy's OpenBLAS.

Times are CPU time, summed over threads, and the least of several turns. A kernel's time includes
copying its arrays in and out. The argument is the number of threads, by default 1.
"""

import os
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

THREADS = int(sys.argv[1]) if len(sys.argv) > 1 else 1
# OpenBLAS reads these as it loads. Without the second, its idle threads spin on the clock.
os.environ["OPENBLAS_NUM_THREADS"] = str(THREADS)
os.environ["OPENBLAS_THREAD_TIMEOUT"] = "4"

import numpy as np  # noqa: E402

import asctwin  # noqa: E402

SIZE = 2048
ROUNDS = 7
SOURCES = {"Basic API": "matmul.asc", "Matmul class": "matmul_class.asc"}
MODES = {"--fast": False, "checked": True}


def seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def main() -> None:
    asctwin.set_num_threads(THREADS)
    a, b = np.random.default_rng(1).normal(0, 1, (2, SIZE, SIZE)).astype(np.float16)
    expected, result = np.empty((2, SIZE, SIZE), np.float32)
    calls: dict[str, Callable[[], object]] = {
        "OpenBLAS sgemm": partial(np.matmul, a.astype(np.float32), b.astype(np.float32), expected)
    }
    calls["OpenBLAS sgemm"]()
    for (api, source), (mode, checked) in product(SOURCES.items(), MODES.items()):
        name = f"{api}, {mode}"
        kernel = asctwin.compile(Path(__file__).with_name(source), checked=checked)
        calls[name] = partial(kernel, a, b, result, SIZE, blocks=32)
        result[:] = 0
        calls[name]()
        np.testing.assert_allclose(result, expected, atol=2e-3)

    rounds = [[seconds(call) for call in calls.values()] for _ in range(ROUNDS)]
    times = np.min(rounds, axis=0)
    print(f"{asctwin.simd_target()}, {THREADS} thread(s)")
    print(f"{'':24}{'CPU ms':>8}{'GFLOP/s':>9}{'of sgemm':>10}")
    for name, spent in zip(calls, times, strict=True):
        print(f"{name:24}{1000 * spent:8.0f}{2e-9 * SIZE**3 / spent:9.1f}{times[0] / spent:10.2f}")
    for api, (fast, checked) in zip(SOURCES, times[1:].reshape(-1, 2), strict=True):
        print(f"{api}: checked takes {checked / fast:.2f} times as long as --fast")


if __name__ == "__main__":
    main()
