"""Compares a result with what was wanted, and says where the mismatches lie."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from asctwin._arrays import Array
from asctwin.accuracy import Accuracy
from asctwin.files.tensor import DTYPE_BITS, Layout
from asctwin.operators import cast

_CHUNK = 1 << 20


@dataclass(frozen=True)
class Tolerance:
    """An element passes if it meets either bound. With neither, it must be identical."""

    ulp: int | None = None
    rtol: float | None = None
    atol: float | None = None

    def __str__(self) -> str:
        bounds = [f"{name} {value}" for name, value in vars(self).items() if value is not None]
        return ", ".join(bounds) or "exact"


class Mismatch(NamedTuple):
    error: float
    position: tuple[int, ...]
    got: int | float
    want: int | float
    ulps: int | None


@dataclass
class Comparison:
    shape: tuple[int, ...]
    count: int = 0
    has_same_bits: bool = True
    worst: list[Mismatch] = field(default_factory=list)
    # Which indices of each axis have a mismatch, and the span of their flat positions.
    hit: list[Array] = field(default_factory=list)
    first: int = 0
    last: int = 0

    def whereabouts(self) -> list[str]:
        """What all mismatches have in common, such as "the last 5 columns"."""
        rank, total = len(self.shape), math.prod(self.shape)
        if self.count < 2:
            return []
        nouns = {rank - 1: "column", rank - 2: "row"} if rank > 1 else {0: "element"}
        places = [
            _describe(np.flatnonzero(hit), len(hit), nouns.get(axis, f"axis-{axis} slice"))
            for axis, hit in enumerate(self.hit)
        ]
        if rank > 1 and self.last - self.first + 1 == self.count and self.count % self.shape[-1]:
            return [_span(self.first, self.last, total, "flat element")]
        return [place for place in places if place]


def _span(first: int, last: int, extent: int, noun: str) -> str:
    length = last - first + 1
    plural = noun if length == 1 else f"{length} {noun}s"
    if last == extent - 1 or first == 0:
        return f"the {'first' if first == 0 else 'last'} {plural}"
    return f"{noun} {first}" if length == 1 else f"{noun}s {first} to {last}"


def _describe(indices: Array, extent: int, noun: str) -> str | None:
    first, last = int(indices[0]), int(indices[-1])
    if len(indices) == extent:
        return None
    step = int(np.gcd.reduce(indices - first))
    if step > 1 and len(indices) > 3:
        return f"{noun}s {first} + {step}k"
    if last - first + 1 == len(indices) or 2 * (last - first) < extent:
        return _span(first, last, extent, noun)
    return None


def _is_integer(dtype: str) -> bool:
    return "int" in dtype


def _values(codes: Array, dtype: str) -> Array:
    """Exactly, in a type that NumPy can compute with."""
    wide = dtype if dtype in ("int64", "uint64") else "int64" if _is_integer(dtype) else "float64"
    values: Array = cast(codes, wide, source=dtype)
    return values


def _distance(a: Array, b: Array) -> Array:
    """|a - b| for integers of one type, without overflow."""
    distance: Array = np.maximum(a, b).view(np.uint64) - np.minimum(a, b).view(np.uint64)
    return distance


def _ordinals(values: Array, dtype: str) -> Array:
    """Counts along the values of `dtype`, after rounding to it. Both zeros are 0."""
    if _is_integer(dtype):
        ordinals: Array = cast(values, "uint64" if dtype == "uint64" else "int64")
    elif DTYPE_BITS[dtype] <= 8:
        grid = np.unique(_values(np.arange(256, dtype=np.uint8), dtype))
        ordinals = np.searchsorted(grid, _values(cast(values, dtype), dtype))
    else:
        bits = cast(values, dtype).view(f"i{DTYPE_BITS[dtype] // 8}")
        magnitude = (bits & np.iinfo(bits.dtype).max).astype(np.int64)
        ordinals = np.where(bits < 0, -magnitude, magnitude)
    return ordinals


def _judge(got: Array, want: Array, dtype: str, tolerance: Tolerance) -> tuple[Array, Array, Array]:
    """Each element's verdict, absolute error and distance in ulps of `dtype`."""
    finite = np.isfinite(got) & np.isfinite(want)
    ulps = _distance(_ordinals(got, dtype), _ordinals(want, dtype))
    both_integers = got.dtype == want.dtype and got.dtype.kind != "f"
    with np.errstate(invalid="ignore", over="ignore"):
        difference = _distance(got, want) if both_integers else np.abs(got - want)
        error = np.where(finite, difference, np.inf)
        passed = got == want
        if tolerance == Tolerance() and got.dtype.kind == want.dtype.kind == "f":
            passed &= np.signbit(got) == np.signbit(want)
        if tolerance.ulp is not None:
            passed |= finite & (ulps <= tolerance.ulp)
        if tolerance.rtol is not None or tolerance.atol is not None:
            allowed = (tolerance.atol or 0) + (tolerance.rtol or 0) * np.abs(want.astype(float))
            passed |= finite & (error <= allowed)
    return passed | (np.isnan(got) & np.isnan(want)), error, ulps


def _chunks(array: Array, layout: Layout) -> Iterator[Array]:
    flat, step = array.reshape(-1), _CHUNK // 2 if DTYPE_BITS[layout.dtype] == 4 else _CHUNK
    return (flat[start : start + step] for start in range(0, len(flat), step))


def measure(got: Array, got_layout: Layout, want: Array, want_layout: Layout) -> Accuracy:
    """Takes what `compare` takes."""
    parts = (
        Accuracy.of(_values(a, got_layout.dtype), _values(b, want_layout.dtype))
        for a, b in zip(_chunks(got, got_layout), _chunks(want, want_layout), strict=True)
    )
    return sum(parts, Accuracy())


def compare(
    got: Array,
    got_layout: Layout,
    want: Array,
    want_layout: Layout,
    tolerance: Tolerance,
    worst: int,
) -> Comparison:
    """The arrays are as stored, and the layouts have one shape. Any NaN equals any NaN."""
    shape = got_layout.shape
    if 0 in shape:
        return Comparison(shape)
    result = Comparison(shape, hit=[np.zeros(extent, bool) for extent in shape])
    chunks = zip(_chunks(got, got_layout), _chunks(want, want_layout), strict=True)
    for start, codes in zip(range(0, math.prod(shape), _CHUNK), chunks, strict=True):
        if got_layout.dtype == want_layout.dtype and codes[0].tobytes() == codes[1].tobytes():
            continue
        result.has_same_bits = False
        a, b = _values(codes[0], got_layout.dtype), _values(codes[1], want_layout.dtype)
        passed, error, ulps = _judge(a, b, got_layout.dtype, tolerance)
        failed = np.flatnonzero(~passed)
        if len(failed) == 0:
            continue
        result.first = result.first if result.count else start + int(failed[0])
        result.last = start + int(failed[-1])
        result.count += len(failed)
        for hit, indices in zip(
            result.hit, np.unravel_index(start + failed, shape or (1,)), strict=False
        ):
            hit[indices] = True
        if len(failed) > worst:  # Sorting them all would take most of the time.
            least = np.partition(error[failed], -worst)[-worst] if worst else np.inf
            failed = failed[error[failed] >= least]
        for i in failed[np.argsort(-error[failed], kind="stable")[:worst]]:
            position = tuple(map(int, np.unravel_index(start + i, shape)))
            steps = int(ulps[i]) if np.isfinite(a[i]) and np.isfinite(b[i]) else None
            result.worst.append(
                Mismatch(float(error[i]), position, a[i].item(), b[i].item(), steps)
            )
        result.worst = sorted(result.worst, key=lambda mismatch: -mismatch.error)[:worst]
    return result


def describe(comparison: Comparison, tolerance: Tolerance) -> str:
    total = math.prod(comparison.shape)
    if comparison.count == 0:
        return f"all {total} elements match ({tolerance})"
    lines = [f"{comparison.count} of {total} elements differ ({tolerance})"]
    if places := comparison.whereabouts():
        lines[0] += ", all in " + " and ".join(places)
    for _, position, got, want, ulps in comparison.worst:
        steps = "" if ulps is None else f" ({ulps} ulp)"
        lines.append(f"  {list(position)}: got {got!r}, want {want!r}{steps}")
    return "\n".join(lines)
