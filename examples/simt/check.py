"""Runs the SIMT kernels in this folder and compares their results with NumPy's.

python examples/simt/check.py [--fast] [THREADS...]
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.testing import assert_array_equal

from asctwin.kernel import Kernel, compile

random = np.random.default_rng(0)


def gather(kernel: Kernel, threads: int) -> None:
    table = random.standard_normal(1000, np.float32)
    indices = random.integers(0, table.size, 5003, np.uint32)
    out = np.zeros(indices.size, np.float32)
    kernel(table, indices, out, out.size, threads, blocks=-(-out.size // threads))
    assert_array_equal(out, table[indices])


def histogram(kernel: Kernel, threads: int) -> None:
    values = random.binomial(255, 0.5, 20011).astype(np.uint8)
    totals = np.zeros(256, np.uint32)
    kernel(values, totals, values.size, threads, blocks=5)
    assert_array_equal(totals, np.bincount(values, minlength=256))


def row_sums(kernel: Kernel, threads: int) -> None:
    # Small whole numbers add up exactly in any order.
    matrix = random.integers(-1000, 1000, (3, 4999)).astype(np.float32)
    totals = np.zeros(len(matrix), np.float32)
    kernel(matrix, totals, matrix.shape[1], threads, blocks=len(matrix))
    assert_array_equal(totals, matrix.sum(axis=1))


def transpose(kernel: Kernel, threads: int) -> None:
    matrix = random.standard_normal((70, 101), np.float32)
    out = np.zeros(matrix.T.shape, np.float32)
    kernel(matrix, out, *matrix.shape, threads, blocks=5)
    assert_array_equal(out, matrix.T)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("threads", nargs="*", type=int, default=[1, 33, 1024, 2048])
    parser.add_argument("--fast", action="store_true", help="leave the checker out")
    options = parser.parse_args()
    for check in (gather, histogram, row_sums, transpose):
        source = Path(__file__).with_name(f"{check.__name__}.asc")
        kernel = compile(source, checked=not options.fast)
        for threads in options.threads:
            check(kernel, threads)
        print(f"{check.__name__}: equal to NumPy at {len(options.threads)} thread counts")


if __name__ == "__main__":
    main()
