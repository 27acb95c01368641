"""The ways to compare that a golden's `tolerance` can name, as the vendor's test kit has them."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np

from asctwin._arrays import Array
from asctwin.comparison import Tolerance, describe
from asctwin.operator_testing.definition import Tensor
from asctwin.operator_testing.golden.script import GoldenError
from asctwin.operator_testing.results.judging import (
    Limits,
    compared,
    is_bound,
    judge,
    paired,
)

Standard: TypeAlias = Mapping[str, Any]

_THRESHOLDS = {"float16": 2**-10, "bfloat16": 2**-7, "float8_e4m3fn": 2**-3, "float8_e5m2": 2**-2}
_OTHER_THRESHOLD = 2**-13
_LARGEST_ERROR_IN_THRESHOLDS = 10
_DIVISOR_FLOOR = 1e-7


def is_supported(standard: Standard) -> bool:
    """Those that are not, such as cross_check, need a second device."""
    return _name(standard) in _STANDARDS


def complaint(standard: Standard, got: Tensor, want: Array, limits: Limits) -> str:
    """Empty if the output meets it. `limits` are the case's own."""
    return _STANDARDS[_name(standard)](standard, got, want, limits) if got.nbytes else ""


def _name(standard: Standard) -> str:
    return str(standard.get("standard")).lower().removesuffix("comparestandard")


def _number(standard: Standard, name: str, default: float) -> float:
    value = standard.get(name, default)
    if not is_bound(value):
        raise GoldenError(f"the golden's tolerance has {name} {value!r}; expected a number from 0")
    return float(value)


def _close(standard: Standard, got: Tensor, want: Array, limits: Limits) -> str:
    defaults = {"rtol": limits.rtol, "ptol": limits.outlier_share, "atol": limits.atol}
    own = Limits(*(_number(standard, name, default) for name, default in defaults.items()))
    judgement = judge(got, want, own, from_floats=False)
    return "" if judgement.passed else judgement.text


def _binary(standard: Standard, got: Tensor, want: Array, limits: Limits) -> str:
    comparison = compared(got, want, Tolerance())
    return describe(comparison, Tolerance()) if comparison.count else ""


def _within_one_code(standard: Standard, got: Tensor, want: Array, limits: Limits) -> str:
    share = _number(standard, "ptol", 0 if _name(standard) == "quant" else 0.001)
    comparison = compared(got, want, tolerance := Tolerance(ulp=1))
    return describe(comparison, tolerance) if comparison.count > share * want.size else ""


def _finite_values(got: Tensor, want: Array) -> tuple[Array, Array] | None:
    """None if the two differ in where they have NaN or an infinity."""
    wide = np.complex128 if got.dtype.name == "complex64" else np.float64
    a, b = (array.astype(wide).reshape(-1) for array in paired(got, want))
    finite = np.isfinite(a) & np.isfinite(b)
    is_alike = np.array_equal(a[~finite], b[~finite], equal_nan=True)
    return (a[finite], b[finite]) if is_alike else None


_NON_FINITE = "NaN or infinity is in other places than the golden has it"


def _relative_error(standard: Standard, got: Tensor, want: Array, limits: Limits) -> str:
    threshold = _number(standard, "threshold", _THRESHOLDS.get(got.dtype.name, _OTHER_THRESHOLD))
    if (values := _finite_values(got, want)) is None:
        return _NON_FINITE
    errors = np.abs(values[0] - values[1]) / (np.abs(values[1]) + _DIVISOR_FLOOR)
    mean, most = errors.sum() / max(errors.size, 1), errors.max(initial=0)
    if mean < threshold and most < _LARGEST_ERROR_IN_THRESHOLDS * threshold:
        return ""
    return f"the relative error is {mean:.3g} on average and {most:.3g} at most ({threshold=:.3g})"


def _cosine(standard: Standard, got: Tensor, want: Array, limits: Limits) -> str:
    if (values := _finite_values(got, want)) is None:
        return _NON_FINITE
    a, b = values
    lengths = np.linalg.norm(a) * np.linalg.norm(b)
    cosine = np.vdot(a, b).real / lengths if lengths else float(np.array_equal(a, b))
    return "" if 1 - cosine <= _number(standard, "rtol", 0.01) else f"the cosine is {cosine:.4g}"


_STANDARDS: dict[str, Callable[[Standard, Tensor, Array, Limits], str]] = {
    **dict.fromkeys(("close", "isclose"), _close),
    **dict.fromkeys(("binary", "binary_equal"), _binary),
    **dict.fromkeys(("quant", "requant"), _within_one_code),
    "stat_rel_err": _relative_error,
    "cosine": _cosine,
}
