"""The operators on inputs built against their shortcuts, at 8192x4096 on one thread."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import asctwin

ROWS, COLUMNS = 8192, 4096
ROUNDS = 7
# The GELU of each is itself, so the second is code 63.5 in a row that has the first.
PEAK, TIE = 16.0, 8.0


def with_every(x: Any, spacing: int, value: float) -> Any:
    changed = x.copy()
    changed.reshape(-1)[spacing - 1 :: spacing] = value
    return changed


def cases(x: Any) -> Iterator[tuple[str, Callable[..., Any], Any]]:
    ones = np.ones(COLUMNS, np.float32)
    gelus: dict[str, Callable[..., Any]] = {
        "gelu_quant": asctwin.gelu_quant,
        "gelu_quant, static": partial(asctwin.gelu_quant, scale=127 / PEAK, mode="static"),
        "gelu_quant, column scales": partial(asctwin.gelu_quant, scale=ones),
    }
    # Any closer than the last, and the estimate is given up.
    for spacing in (1, 342):
        ties = with_every(x, spacing, TIE)
        ties[:, 0] = PEAK
        for name, call in gelus.items():
            yield f"{name}, 1 in {spacing} a tie", call, ties
    for spacing in (1, 512):
        name = "gelu_quant, column scales"
        yield f"{name}, 1 in {spacing} the peak", gelus[name], with_every(x, spacing, PEAK)
    nans = with_every(x, 1021, np.nan)
    others: dict[str, Callable[..., Any]] = {
        "gelu_quant": asctwin.gelu_quant,
        "dynamic_quant": asctwin.dynamic_quant,
        "quantize": partial(asctwin.quantize, scale=0.05),
        "floor": asctwin.floor,
        "clamp": partial(asctwin.clamp, lo=-1, hi=1),
    }
    for name, call in others.items():
        yield f"{name}, 1 in 1021 a NaN", call, nans
    # Some CPUs take a hundred cycles over a subnormal, such as this or the other's remainder.
    for tiny in (1e-39, 1e-34):
        tinies = with_every(x, 256, tiny)
        for name in ("gelu_quant", "quantize"):
            yield f"{name}, 1 in 256 is {tiny}", others[name], tinies


def milliseconds(call: Callable[..., Any], x: Any) -> float:
    start = time.process_time()
    call(x)
    return 1000 * (time.process_time() - start)


def main() -> None:
    asctwin.set_num_threads(1)
    values = 2 * np.random.default_rng(1).standard_normal((ROWS, COLUMNS), np.float32)
    print(f"{asctwin.simd_target():56}{'ms':>6}{'ordinary ms':>13}")
    for dtype in ("float32", "bfloat16"):
        x = asctwin.cast(values, dtype)
        for name, call, worst in cases(x):
            rounds = [[milliseconds(call, each) for each in (worst, x)] for _ in range(ROUNDS)]
            slow, ordinary = np.median(rounds, axis=0)
            print(f"{dtype:9}{name:47}{slow:6.1f}{ordinary:13.1f}")


if __name__ == "__main__":
    main()
