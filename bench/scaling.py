"""How time and extra memory grow from 8192x4096 to ten times the rows, on one thread.

Extra memory is what one call adds to the peak resident size, with its input and outputs in place.
"""

import re
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import asctwin

ROWS, COLUMNS = 8192, 4096
PROCESS = Path("/proc/self")


def cases(rows: int) -> Iterator[tuple[str, Callable[[], Any]]]:
    block = np.random.default_rng(1).standard_normal((ROWS // 8, COLUMNS), np.float32)
    x = np.tile(block, (8 * rows // ROWS, 1))
    floats, codes = np.ones_like(x), np.ones(x.shape, np.int8)
    per_column, per_row = np.full(COLUMNS, 0.03, np.float32), np.ones(rows, np.float32)
    yield "floor", partial(asctwin.floor, x, out=floats)
    yield "clip_by_value", partial(asctwin.clip_by_value, x, -per_column, per_column, out=floats)
    yield "quantize", partial(asctwin.quantize, x, per_column, out=codes)
    yield "gelu_quant", partial(asctwin.gelu_quant, x, out=(codes, per_row))
    yield "cast to hifloat8", partial(asctwin.cast, x, "hifloat8", out=codes.view(np.uint8))


def peak_kilobytes() -> int:
    return int(re.findall(r"VmHWM:\s*(\d+)", (PROCESS / "status").read_text())[0])


def measure(call: Callable[[], Any]) -> tuple[float, int]:
    (PROCESS / "clear_refs").write_text("5")  # Resets the peak to the present size.
    before = peak_kilobytes()
    seconds = min(timeit.repeat(call, number=1, repeat=5))
    return seconds, peak_kilobytes() - before


def main() -> None:
    asctwin.set_num_threads(1)
    small, large = ({name: measure(call) for name, call in cases(n)} for n in (ROWS, 10 * ROWS))
    print(f"{'operator':18}{'ms':>8}{'at 10x':>9}{'extra KB':>10}{'at 10x':>9}")
    for name, (seconds, extra) in small.items():
        longer, more = large[name]
        print(f"{name:18}{1000 * seconds:8.1f}{longer / seconds:8.1f}x{extra:10}{more:9}")


if __name__ == "__main__":
    main()
