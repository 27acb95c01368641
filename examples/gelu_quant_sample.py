"""Runs GeluQuant on real activations, and prints each output type's error and throughput."""

import math
import timeit
from functools import partial
from pathlib import Path

import numpy as np

import asctwin
from asctwin.operators import Rounding

OUTPUTS: list[tuple[str, Rounding]] = [
    ("int8", "rint"),
    ("float8_e4m3fn", "rint"),
    ("float8_e5m2", "rint"),
    ("hifloat8", "round"),
    ("hifloat8", "hybrid"),
]


def main() -> None:
    x = np.load(Path(__file__).parent / "data" / "activations.npy")
    wide = x.astype(np.float64)
    exact = wide * (1 + np.vectorize(math.erf)(wide / math.sqrt(2))) / 2

    print(
        f"distilgpt2's first MLP: {x.shape[0]} tokens x {x.shape[1]} {x.dtype}, a scale per token"
    )
    print(f"SIMD target: {asctwin.simd_target()}; threads: {asctwin.num_threads()}\n")
    print(f"{'output':<15}{'rounding':<10}{'RMS error':>10}{'max error':>11}{'elements/s':>13}")
    for dtype, rounding in OUTPUTS:
        run = partial(asctwin.gelu_quant, x, dtype=dtype, rounding=rounding)
        y, scale = run()
        error = asctwin.dequantize(y, scale, axis=None, source=dtype) - exact
        relative = np.linalg.norm(error) / np.linalg.norm(exact)
        seconds = min(timeit.repeat(run, number=20, repeat=10)) / 20
        print(
            f"{dtype:<15}{rounding:<10}{relative:>10.2%}{np.abs(error).max():>11.4f}"
            f"{x.size / seconds / 1e9:>11.2f} G"
        )
    print("\nErrors are against GELU in float64; the RMS error is relative to its RMS.")


if __name__ == "__main__":
    main()
