"""Each dtype as the toolkit, a kernel and NumPy name it."""

import importlib
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from asctwin._arrays import Array, dtype_name


@dataclass(frozen=True)
class Dtype:
    name: str  # asctwin's
    toolkit_name: str  # what follows DT_
    code: int
    kernel_type: str
    bits: int

    def nbytes(self, shape: tuple[int, ...]) -> int:
        return (math.prod(shape) * self.bits + 7) // 8

    @property
    def is_integer(self) -> bool:
        return "int" in self.name or self.name == "bool"

    @property
    def listed_name(self) -> str:
        """As case lists and goldens spell it."""
        return self.name if self.code < _FIRST_SMALL_FLOAT else self.toolkit_name.lower()

    @property
    def numpy_dtype(self) -> np.dtype[Any]:
        """One element per item, as goldens have it. A complex32 is a last axis of two float16."""
        if self.listed_name in _ONLY_IN_EN_DTYPES:
            try:
                scalar: type = getattr(importlib.import_module("en_dtypes"), self.listed_name)
            except ImportError:
                raise ValueError(f"a golden's {self.name} needs `pip install en-dtypes`") from None
            return np.dtype(scalar)
        return np.dtype({"complex32": "float16", "uint1": "uint8"}.get(self.name, self.name))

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


_FIRST_SMALL_FLOAT = 34
_ONLY_IN_EN_DTYPES = ("hifloat8", "float8_e8m0", "float4_e2m1", "float4_e1m2")

DTYPES = (
    Dtype("float32", "FLOAT", 0, "float", 32),
    Dtype("float16", "FLOAT16", 1, "half", 16),
    Dtype("int8", "INT8", 2, "int8_t", 8),
    Dtype("int32", "INT32", 3, "int32_t", 32),
    Dtype("uint8", "UINT8", 4, "uint8_t", 8),
    Dtype("int16", "INT16", 6, "int16_t", 16),
    Dtype("uint16", "UINT16", 7, "uint16_t", 16),
    Dtype("uint32", "UINT32", 8, "uint32_t", 32),
    Dtype("int64", "INT64", 9, "int64_t", 64),
    Dtype("uint64", "UINT64", 10, "uint64_t", 64),
    Dtype("float64", "DOUBLE", 11, "double", 64),
    Dtype("bool", "BOOL", 12, "bool", 8),
    Dtype("complex64", "COMPLEX64", 16, "complex64", 64),
    Dtype("bfloat16", "BF16", 27, "bfloat16_t", 16),
    Dtype("int4", "INT4", 29, "int4b_t", 4),
    Dtype("uint1", "UINT1", 30, "uint8_t", 1),
    Dtype("complex32", "COMPLEX32", 33, "complex32", 32),
    Dtype("hifloat8", "HIFLOAT8", 34, "hifloat8_t", 8),
    Dtype("float8_e5m2", "FLOAT8_E5M2", 35, "fp8_e5m2_t", 8),
    Dtype("float8_e4m3fn", "FLOAT8_E4M3FN", 36, "fp8_e4m3fn_t", 8),
    Dtype("float8_e8m0fnu", "FLOAT8_E8M0", 37, "fp8_e8m0_t", 8),
    Dtype("float4_e2m1fn", "FLOAT4_E2M1", 40, "fp4x2_e2m1_t", 4),
    Dtype("float4_e1m2", "FLOAT4_E1M2", 41, "fp4x2_e1m2_t", 4),
)
BY_CODE = {dtype.code: dtype for dtype in DTYPES}
_BY_NAME = {name: d for d in DTYPES for name in (d.name, d.toolkit_name.lower())}
_SHORT_NAMES = {"fp16": "float16", "fp32": "float32", "fp64": "float64", "half": "float16"}


def find_dtype(dtype: object) -> Dtype:
    name = dtype.strip().lower() if isinstance(dtype, str) else dtype_name(dtype)
    name = _SHORT_NAMES.get(name, name)
    if name not in _BY_NAME:
        raise ValueError(f"unknown dtype {dtype!r}; expected {', '.join(d.name for d in DTYPES)}")
    return _BY_NAME[name]
