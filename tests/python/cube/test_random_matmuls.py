"""Whole matmuls from GM to GM, of random shapes, types and layouts, against NumPy."""

import struct
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import asctwin

# In the kernel's order. Only the 950 has the last two.
TYPES = [np.int8, np.float16, ml_dtypes.bfloat16, np.float32]
FP8_TYPES = [ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2]


def draw(random, shape, dtype):
    if np.issubdtype(dtype, np.integer):
        return random.integers(-128, 128, shape).astype(dtype)
    return random.normal(0, 4, shape).astype(dtype)


@pytest.mark.parametrize(("chip", "types"), [(3510, TYPES + FP8_TYPES), (2201, TYPES)])
def test_integers_are_exact_and_floats_within_the_bound(chip, types):
    source = Path(__file__).with_name("any_matmul.asc")
    kernel = asctwin.compile(source, flags=[f"--npu-arch=dav-{chip}", "-O0"])
    random = np.random.default_rng(chip)
    for turn in range(40 * len(types)):
        code = turn % len(types)
        sum_type = np.int32 if code == 0 else np.float32
        m, n, k = (int(size) for size in random.integers(1, [100, 100, 300]))
        depth = 32 * int(random.integers(1, 4))
        transposed, has_bias, relu, writes_nz = (bool(bit) for bit in random.integers(0, 2, 4))
        a, b = draw(random, (m, k), types[code]), draw(random, (k, n), types[code])
        bias = draw(random, n, sum_type) * sum_type(has_bias)
        groups = -(-n // 16)
        c = np.zeros((groups, m, 16) if writes_nz else (m, n), sum_type)
        problem = struct.pack("4H4?", m, n, k, depth, transposed, has_bias, relu, writes_nz)
        kernel(a, b.T if transposed else b, bias, c, code, problem)

        if writes_nz:
            c = c.transpose(1, 0, 2).reshape(m, -1)[:, :n]
        left, right = a.astype(np.float64), b.astype(np.float64)
        exact = left @ right + bias
        unit = 0 if code == 0 else k * 2.0**-24
        bound = unit / (1 - unit) * (np.abs(left) @ np.abs(right) + np.abs(bias))
        error = np.abs(c - (np.maximum(exact, 0) if relu else exact))
        assert (error <= bound).all(), (types[code], struct.unpack("4H4?", problem))
