"""A kernel test in pytest: `pytest examples/test_quantize.py`."""

from pathlib import Path

import numpy as np
import pytest

import asctwin


@pytest.mark.parametrize("size", [1, 1024, 10007])
def test_quantize_matches_the_host_engine(size):
    kernel = asctwin.compile(Path(__file__).with_name("quantize_registers.asc"), "quantize")
    x = np.random.default_rng(0).normal(0, 500, size).astype(np.float32)
    y = np.empty(size, np.int8)
    kernel(x, y, 0.125, size, blocks=4)
    np.testing.assert_array_equal(y, asctwin.ascend_quant(x, 0.125))
