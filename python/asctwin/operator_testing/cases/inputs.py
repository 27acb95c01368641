"""Makes a case's inputs. They depend only on the seed and the case's name."""

import importlib
import math
import zlib
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from asctwin._arrays import Array
from asctwin.operator_testing.cases.case import Case, input_values
from asctwin.operator_testing.definition import Call, Definition, Tensor
from asctwin.operator_testing.dtypes import Dtype

_DEFAULT_RANGE = (-2, 2)
# For the types that ml_dtypes does not know.
_LARGEST = {"hifloat8": 32768.0, "float4_e1m2": 1.75}


def case_seed(case: Case, seed: int) -> int:
    return zlib.crc32(f"{seed} {case.name}".encode(errors="replace"))


def make_inputs(case: Case, definition: Definition, call: Call, seed: int) -> list[list[Array]]:
    """An attribute with an input's name gives that input's values."""
    random = np.random.default_rng(seed)
    attributes = case.attributes_for(definition)
    return [
        [
            _constant(parameter.name, tensor, attributes[parameter.name])
            if attributes.get(parameter.name) is not None
            else _random(random, tensor, value_range(case, index, member))
            for member, tensor in enumerate(operand)
        ]
        for index, (parameter, operand) in enumerate(
            zip(definition.inputs, call.inputs, strict=True)
        )
    ]


def value_range(case: Case, index: int, member: int) -> Sequence[Any]:
    """The least and greatest value, and then any values that must occur."""
    given = case.entry("input_data_ranges", index, member, depth=1) or (None, None)
    if not isinstance(given, tuple | list) or not all(isinstance(v, Real | None) for v in given):
        raise ValueError(f"input_data_ranges: {given!r} is not a (low, high) pair of numbers")
    bounds = zip([*given, given[0]], _DEFAULT_RANGE, strict=False)
    required = [value for value in given[2:] if value is not None]
    return [*(default if bound is None else bound for bound, default in bounds), *required]


def _constant(name: str, tensor: Tensor, value: Any) -> Array:
    array = input_values(name, value, tensor.dtype.numpy_dtype)
    if array.size not in (1, math.prod(tensor.shape)):
        raise ValueError(
            f"attributes: {name} has {array.size} values, for the shape {tensor.shape}"
        )
    return np.resize(array, tensor.shape)


def _random(random: np.random.Generator, tensor: Tensor, values: Sequence[Any]) -> Array:
    dtype, shape = tensor.dtype, tensor.dtype.numpy_shape(tensor.shape)
    count = math.prod(shape)
    with np.errstate(all="ignore"):
        if dtype.name == "complex64":
            array = _reals(random, 2 * count, np.dtype("float32"), "float32", values)
        elif dtype.is_integer:
            array = _integers(random, count, dtype, values)
        else:
            name = "float16" if dtype.name == "complex32" else dtype.name
            array = _reals(random, count, dtype.numpy_dtype, name, values)
    return array.view(dtype.numpy_dtype).reshape(shape)


def _integers(
    random: np.random.Generator, count: int, dtype: Dtype, values: Sequence[Any]
) -> Array:
    if dtype.name == "bool":
        least, most = 0, 1
    else:
        limits = _limits_module(dtype.numpy_dtype).iinfo(dtype.numpy_dtype)
        least, most = int(limits.min), int(limits.max)
    low, high, *required = (0 if math.isnan(v) else int(min(max(v, least), most)) for v in values)
    wide = np.uint64 if dtype.name == "uint64" else np.int64
    array = random.integers(min(low, high), max(low, high), count, wide, endpoint=True)
    return _with_values(random, array, required).astype(dtype.numpy_dtype)


def _reals(
    random: np.random.Generator, count: int, dtype: np.dtype[Any], name: str, values: Sequence[Any]
) -> Array:
    """An infinite or NaN bound occurs itself, and the other values are finite."""
    low, high, *required = map(float, values)
    wide = np.float64 if name == "float64" else np.float32
    if repr(low) == repr(high):
        array = np.full(count, low, wide)
    else:
        required += [bound for bound in (low, high) if not math.isfinite(bound)]
        largest = _LARGEST.get(name) or float(_limits_module(dtype).finfo(name).max)
        low, high = np.clip(np.nan_to_num([low, high]), -largest, largest).tolist()
        share = random.random(count, wide)
        array = np.clip(low * (1 - share) + high * share, min(low, high), max(low, high))
    return _with_values(random, array, required).astype(dtype)


def _limits_module(dtype: np.dtype[Any]) -> Any:
    """ml_dtypes knows every type's, but is slow to import."""
    return np if dtype.type.__module__ == "numpy" else importlib.import_module("ml_dtypes")


def _with_values(random: np.random.Generator, array: Array, values: Sequence[Any]) -> Array:
    count = min(len(values), array.size)
    array[random.choice(array.size, count, replace=False)] = values[:count]
    return array
