"""Decides whether an output matches the golden's, within a case's tolerances."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np

from asctwin._arrays import Array
from asctwin.comparison import Comparison, Tolerance, compare, describe
from asctwin.files.tensor import Layout
from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.definition import Tensor
from asctwin.operator_testing.dtypes import Dtype

_SHOWN_MISMATCHES = 3
_DEFAULT_ATOL = 1e-8
_COMPARED_AS = {"bool": "uint8", "uint1": "uint8", "complex32": "float16", "complex64": "float32"}


@dataclass(frozen=True)
class Limits:
    rtol: float
    outlier_share: float  # of the elements may miss the other two
    atol: float


@dataclass(frozen=True)
class Judgement:
    passed: bool
    text: str  # empty if every element is within the tolerance


def limits_of(case: Case, index: int, member: int, dtype: Dtype) -> Limits:
    default = 1e-3 if dtype.bits <= 16 or dtype.name == "complex32" else 1e-4
    pair = case.entry("precision_tolerances", index, member, depth=1) or (default, default)
    atol = case.entry("absolute_precision", index, member)
    if not isinstance(pair, tuple | list) or len(pair) < 2 or not all(map(is_bound, pair)):
        raise ValueError(f"precision_tolerances: {pair!r} is not a pair of numbers from 0")
    if atol is not None and not is_bound(atol):
        raise ValueError(f"absolute_precision: {atol!r} is not a number from 0")
    return Limits(pair[0], pair[1], _DEFAULT_ATOL if atol is None else atol)


def is_bound(value: object) -> bool:
    return isinstance(value, Real) and 0 <= float(value) < math.inf


def judge(got: Tensor, want: Array, limits: Limits, from_floats: bool) -> Judgement:
    """Integers must be equal, except that those made `from_floats` may have outliers off by one."""
    tolerance = Tolerance() if got.dtype.is_integer else Tolerance(None, limits.rtol, limits.atol)
    comparison = compared(got, want, tolerance)
    if comparison.count == 0:
        return Judgement(True, "")
    passed = comparison.count <= limits.outlier_share * math.prod(comparison.shape)
    if got.dtype.is_integer:
        passed = passed and from_floats and comparison.worst[0].error <= 1
    if passed:
        return Judgement(True, f"{comparison.count} outliers, within the allowed share")
    return Judgement(False, describe(comparison, tolerance))


def values_of(tensor: Tensor) -> Array:
    assert tensor.data is not None
    return tensor.dtype.unpack(tensor.data, tensor.shape)


def paired(tensor: Tensor, want: Array) -> tuple[Array, Array]:
    """Both in the tensor's dtype and shape. They must have as many elements."""
    got = values_of(tensor)
    with np.errstate(all="ignore"):
        return got, want.astype(got.dtype, copy=False).reshape(got.shape)


def compared(tensor: Tensor, wanted: Array, tolerance: Tolerance) -> Comparison:
    dtype, (got, want) = tensor.dtype, paired(tensor, wanted)
    name = _COMPARED_AS.get(dtype.name, dtype.name)
    shape = (*got.shape, 2) if dtype.name == "complex64" else got.shape
    if dtype.bits == 4:  # one element per byte here, which a wider type holds exactly
        name = "int8" if dtype.is_integer else "float32"
        got, want = got.astype(name), want.astype(name)
    layout = Layout(name, shape)
    got, want = (np.ravel(array).view(layout.stored_dtype) for array in (got, want))
    return compare(got, layout, want, layout, tolerance, _SHOWN_MISMATCHES)
