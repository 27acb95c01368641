"""A tensor in a file: what it is, and how to load it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from asctwin import _core
from asctwin._arrays import Array, dtype_name, numpy_dtype

DTYPE_BITS = _core.dtype_bits()

_MOST_AXES = 32
_MOST_ELEMENTS = 2**48
_LONGEST_QUOTE = 200


def one_line(problem: object) -> str:
    """A library's message, which may quote any amount of a damaged file."""
    text = (str(problem) or type(problem).__name__).encode("unicode_escape").decode()
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."


def require_sane_shape(where: object, shape: tuple[int, ...]) -> None:
    """An empty tensor's other extents count too: its file's size does not limit them."""
    if len(shape) > _MOST_AXES:
        raise ValueError(f"{where} has {len(shape)} axes; the limit is {_MOST_AXES}")
    if any(isinstance(extent, bool) or extent < 0 for extent in shape):
        raise ValueError(f"{where} is damaged: its shape is {one_line(shape)}")
    if math.prod(filter(None, shape)) > _MOST_ELEMENTS:
        raise ValueError(
            f"{where} is truncated or damaged: its extents multiply to more than the limit of 2^48"
        )


def known_dtype(dtype: object) -> str:
    name = dtype_name(dtype)
    if name not in DTYPE_BITS:
        raise TypeError(f"unknown dtype {name!r}; expected one of {', '.join(DTYPE_BITS)}")
    return name


def is_stored_as_codes(dtype: str) -> bool:
    return dtype == "hifloat8" or DTYPE_BITS[dtype] == 4


@dataclass(frozen=True)
class Layout:
    """A dtype and a shape in elements, even where two elements share a byte."""

    dtype: str
    shape: tuple[int, ...]

    def __post_init__(self) -> None:
        if DTYPE_BITS[self.dtype] == 4 and (not self.shape or self.shape[-1] % 2):
            raise ValueError(
                f"{self.dtype} packs two elements into a byte, so the last axis must be even; "
                f"the shape is {self.shape}"
            )

    def __str__(self) -> str:
        return f"{self.dtype} {self.shape}"

    @classmethod
    def of_codes(cls, dtype: str, stored_shape: tuple[int, ...]) -> "Layout":
        if DTYPE_BITS[dtype] == 4 and stored_shape:
            return cls(dtype, (*stored_shape[:-1], 2 * stored_shape[-1]))
        return cls(dtype, stored_shape)

    @property
    def stored_dtype_name(self) -> str:
        return "uint8" if is_stored_as_codes(self.dtype) else self.dtype

    @property
    def stored_dtype(self) -> np.dtype[Any]:
        return numpy_dtype(self.stored_dtype_name)

    @property
    def stored_shape(self) -> tuple[int, ...]:
        if DTYPE_BITS[self.dtype] == 4:
            return (*self.shape[:-1], self.shape[-1] // 2)
        return self.shape

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * DTYPE_BITS[self.dtype] // 8


@dataclass(frozen=True)
class ForeignLayout:
    """Of a tensor whose dtype we cannot compute with."""

    tag: str
    shape: tuple[int, ...]
    nbytes: int


@dataclass(frozen=True)
class StoredTensor:
    layout: Layout | ForeignLayout
    load: Callable[[], Array]
    offset: int = 0  # Of its bytes, in a safetensors file.


@dataclass(frozen=True)
class TensorFile:
    """An opened file, whose header has been checked against its size."""

    path: str
    tensors: dict[str, StoredTensor]
    metadata: dict[str, str] = field(default_factory=dict)

    def layout(self, name: str) -> Layout:
        layout = self.tensors[name].layout
        if isinstance(layout, ForeignLayout):
            hint = "; give --input-dtype" if layout.tag.startswith("void") else ""
            raise TypeError(f"{self.path}: {name!r} has the unsupported dtype {layout.tag}{hint}")
        return layout


def relabel(path: object, dtype: str, stored: np.dtype[Any], shape: tuple[int, ...]) -> Layout:
    """The layout of an array that the user says holds codes of `dtype`."""
    layout = Layout.of_codes(dtype, shape)
    holds_codes = stored.kind in "iu" or (stored.type is np.void and stored.names is None)
    if stored.name != dtype and (
        not holds_codes or stored.itemsize != layout.stored_dtype.itemsize
    ):
        raise TypeError(f"{path} holds {stored.name}, which cannot be read as {dtype}")
    return layout


def as_bytes(array: Array) -> memoryview:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
