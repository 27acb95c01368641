import ml_dtypes  # noqa: F401 (it gives NumPy int4)
import numpy as np
import pytest

from asctwin.operator_testing.definition import Tensor
from asctwin.operator_testing.dtypes import find_dtype
from asctwin.operator_testing.results.judging import Limits, judge


@pytest.mark.parametrize(
    ("dtype", "wrong", "from_floats", "passed"),
    [
        ("float32", [1.005] * 100, False, True),
        ("float32", [np.nan], False, True),
        ("float32", [1.02] * 2, False, False),
        ("int8", [2], True, True),
        ("int8", [2], False, False),
        ("int8", [3], True, False),
        ("int4", [-1], True, False),
    ],
)
def test_verdicts(dtype, wrong, from_floats, passed):
    want = np.ones(100, dtype)
    got = want.copy()
    got[: len(wrong)] = wrong
    tensor = Tensor(find_dtype(dtype), (100,), data=find_dtype(dtype).pack(got))
    assert judge(tensor, want, Limits(0.01, 0.01, 0), from_floats).passed == passed
