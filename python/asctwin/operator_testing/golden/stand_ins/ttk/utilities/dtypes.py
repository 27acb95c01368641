"""NumPy's types for the narrow formats, and conversions that keep them between NumPy and torch."""

import importlib
from typing import Any

import numpy as np

from asctwin._arrays import Array, as_array, like
from asctwin.operator_testing.dtypes import find_dtype


def _scalar_type(name: str) -> type:
    scalar: type = find_dtype(name).numpy_dtype.type
    return scalar


def numpy_bfloat16() -> type:
    return _scalar_type("bfloat16")


def numpy_float8_e4m3fn() -> type:
    return _scalar_type("float8_e4m3fn")


def numpy_float8_e5m2() -> type:
    return _scalar_type("float8_e5m2")


def numpy_float8_e8m0() -> type:
    return _scalar_type("float8_e8m0")


def numpy_float4_e2m1() -> type:
    return _scalar_type("float4_e2m1")


def numpy_float4_e1m2() -> type:
    return _scalar_type("float4_e1m2")


def numpy_hifloat8() -> type:
    return _scalar_type("hifloat8")


def numpy_int4() -> type:
    return _scalar_type("int4")


def numpy_to_torch_tensor(array: Array) -> Any:
    torch = importlib.import_module("torch")
    dense = np.array(array, order="C")
    return torch.from_numpy(dense) if dense.dtype.isbuiltin == 1 else like(torch.empty(0), dense)


def torch_to_numpy_tensor(tensor: Any) -> Array:
    return as_array("torch_to_numpy_tensor", "tensor", tensor.contiguous())
