"""The device engine's time as a multiple of the host engine's, at 8192x4096 on one thread.

The engines take turns on the same arrays, and their results are compared first.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from typing import Any

import ml_dtypes
import numpy as np

import asctwin

ROWS, COLUMNS = 8192, 4096
ROUNDS = 9


def cases(x: Any) -> Iterator[tuple[str, Callable[..., Any]]]:
    per_column = np.linspace(0.01, 0.05, COLUMNS, dtype=np.float32)
    per_row = np.linspace(0.01, 0.05, ROWS, dtype=np.float32)
    yield "floor", partial(asctwin.floor, x)
    yield "clip, scalar bounds", partial(asctwin.clip_by_value, x, -1, 1)
    yield "clip, a bound per column", partial(asctwin.clip_by_value, x, x[0].copy(), 3)
    yield "quantize, per tensor", partial(asctwin.quantize, x, 0.03, 2)
    yield "quantize, per channel", partial(asctwin.quantize, x, per_column)
    yield "quantize, per head", partial(asctwin.quantize, x, per_row, axis=0)
    yield "gelu_quant, dynamic", partial(asctwin.gelu_quant, x)
    yield "gelu_quant, dynamic, tanh", partial(asctwin.gelu_quant, x, approximate="tanh")
    yield "gelu_quant, static", partial(asctwin.gelu_quant, x, 1 / per_column, mode="static")


def milliseconds(call: Callable[..., Any], **options: Any) -> float:
    start = time.process_time()
    call(**options)
    return 1000 * (time.process_time() - start)


def main() -> None:
    asctwin.set_num_threads(1)
    values = np.random.default_rng(1).normal(0, 2, (ROWS, COLUMNS))
    print(f"{asctwin.simd_target():36}{'host ms':>10}{'device ms':>11}{'ratio':>7}")
    for dtype in (np.float32, ml_dtypes.bfloat16):
        x = values.astype(dtype)
        for name, call in cases(x):
            out = call(engine="device")
            np.testing.assert_equal(out, call(engine="host"))
            rounds = [
                [milliseconds(call, out=out, engine=engine) for engine in ("host", "device")]
                for _ in range(ROUNDS)
            ]
            host, device = map(median, zip(*rounds, strict=True))
            print(f"{x.dtype.name:9}{name:27}{host:10.1f}{device:11.1f}{device / host:7.2f}")


if __name__ == "__main__":
    main()
