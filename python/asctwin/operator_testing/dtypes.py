"""Each dtype as the toolkit, a kernel and NumPy name it."""

import importlib
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from asctwin import _core
from asctwin._arrays import Array, dtype_name, numpy_dtype


@dataclass(frozen=True)
class Dtype:
    toolkit_name: str  # what follows DT_
    code: int
    bits: int
    name: str  # asctwin's
    kernel_type: str

    def nbytes(self, shape: tuple[int, ...]) -> int:
        return (math.prod(shape) * self.bits + 7) // 8

    @property
    def is_integer(self) -> bool:
        return "int" in self.name or self.name == "bool"

    @property
    def listed_name(self) -> str:
        """As case lists and goldens spell it."""
        is_small_float = self.bits <= 8 and not self.is_integer
        return self.toolkit_name.lower() if is_small_float else self.name

    @property
    def numpy_dtype(self) -> np.dtype[Any]:
        """One element per item, as goldens have it. A complex32 is a last axis of two float16."""
        if self.listed_name in _ONLY_IN_EN_DTYPES:
            try:
                scalar: type = getattr(importlib.import_module("en_dtypes"), self.listed_name)
            except ImportError:
                raise ValueError(f"a golden's {self.name} needs `pip install en-dtypes`") from None
            return np.dtype(scalar)
        return numpy_dtype({"complex32": "float16", "uint1": "uint8"}.get(self.name, self.name))

    def numpy_shape(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        if self.name == "uint1":
            return (self.nbytes(shape),)
        return (*shape, 2) if self.name == "complex32" else shape

    def pack(self, array: Array) -> Array:
        """A copy in the device's layout, where 4-bit elements share bytes, low nibble first."""
        if self.bits != 4:
            return array.copy(order="C")
        codes = np.append(array.reshape(-1).view(np.uint8) & 15, np.uint8(0))
        packed: Array = codes[:-1:2] | codes[1::2] << 4
        return packed

    def unpack(self, data: Array, shape: tuple[int, ...]) -> Array:
        codes = data.reshape(-1).view(np.uint8)
        if self.bits == 4:
            codes = np.stack([codes & 15, codes >> 4], axis=1).reshape(-1)[: math.prod(shape)]
        return codes.view(self.numpy_dtype).reshape(self.numpy_shape(shape))


_ONLY_IN_EN_DTYPES = ("hifloat8", "float8_e8m0", "float4_e2m1", "float4_e1m2")

DTYPES = tuple(Dtype(*row) for row in _core.kernel_types())
BY_CODE = {dtype.code: dtype for dtype in DTYPES}
_BY_NAME = {name: d for d in DTYPES for name in (d.name, d.toolkit_name.lower())}
_SHORT_NAMES = {"fp16": "float16", "fp32": "float32", "fp64": "float64", "half": "float16"}


def find_dtype(dtype: object) -> Dtype:
    name = dtype.strip().lower() if isinstance(dtype, str) else dtype_name(dtype)
    name = _SHORT_NAMES.get(name, name)
    if name not in _BY_NAME:
        raise ValueError(f"unknown dtype {dtype!r}; expected {', '.join(d.name for d in DTYPES)}")
    return _BY_NAME[name]
