"""The base class and the entry of torch_npu's test scripts."""

import unittest
from typing import Any

import torch


class TestCase(unittest.TestCase):
    def assertRtolEqual(self, x: Any, y: Any, prec: float = 1e-4, prec16: float = 1e-3) -> None:
        """As the vendor's examples judge: a share of `prec` may be off by more than `prec`.

        `prec16` is for 16-bit floats. An element is off in absolute and in relative terms
        separately, and both counts must be too high. Integers must be equal.
        """
        a, b = (torch.as_tensor(value).detach().cpu() for value in (x, y))
        self.assertEqual((a.dtype, a.shape), (b.dtype, b.shape))
        if not a.is_floating_point():
            self.assertEqual(a, b)
            return
        limit = prec16 if a.element_size() == 2 else prec
        a, b = a.double(), b.double()
        error = torch.where((a == b) | (a.isnan() & b.isnan()), 0, (a - b).abs())
        relative = torch.where(error == 0, 0, error / torch.maximum(a.abs(), b.abs()))
        off = min(int((~(errors <= limit)).sum()) for errors in (error, relative))
        if off > a.numel() * limit:
            self.fail(f"{off} of {a.numel()} elements differ by more than {limit}")

    def assertEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        if isinstance(first, torch.Tensor) and isinstance(second, torch.Tensor):
            torch.testing.assert_close(first.cpu(), second.cpu(), msg=msg)
        else:
            super().assertEqual(first, second, msg)


def run_tests() -> None:
    unittest.main()
