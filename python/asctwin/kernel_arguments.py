"""Checks Python values against a kernel's parameters, and lays them out for the launch."""

import ctypes
import operator
from collections.abc import Sequence
from ctypes import c_bool, c_char_p, c_int64, c_void_p
from dataclasses import dataclass, replace
from itertools import combinations
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asctwin._arrays import numpy_dtype

__tracebackhide__ = True

_ANY_DTYPE = ("", "uint8")  # void*, a struct's pointer, or GM_ADDR
_STORED_AS_CODES = ("hifloat8", "int4", "float4_e2m1fn", "float4_e1m2")


@dataclass(frozen=True)
class Workspace:
    """Uninitialized GM for a kernel's workspace: the system's 16 MiB, then `user_bytes`."""

    user_bytes: int = 0

    def __post_init__(self) -> None:
        if not 0 <= operator.index(self.user_bytes) < 2**62:
            raise ValueError(f"Workspace: {self.user_bytes} is not a size in bytes")


@dataclass(frozen=True)
class TensorList:
    """The arrays of a dynamic input or output, which a kernel reads with ListTensorDesc."""

    arrays: Sequence[NDArray[Any]]
    shapes: Sequence[tuple[int, ...]] | None = None  # where they are not the arrays' own

    def table(self) -> NDArray[np.uint64]:
        """As asctwin/ascendc/memory/tensor_lists.h reads it. The launch sets the addresses."""
        shapes = [
            word
            for index, shape in enumerate(self.shapes or map(np.shape, self.arrays))
            for word in (index << 32 | len(shape), *shape)
        ]
        return np.array([8 * (1 + len(shapes)), *shapes, *[0] * len(self.arrays)], np.uint64)


@dataclass(frozen=True)
class Named:
    """An argument that findings call by this name, and not by the kernel's parameter."""

    name: str
    value: object


# These mirror asctwin/launch/module.h.
class Parameter(ctypes.Structure):
    _fields_ = (("dtype", c_char_p), ("bytes", c_int64), ("is_pointer", c_bool))


class Argument(ctypes.Structure):
    _fields_ = (
        *(("data", c_void_p), ("bytes", c_int64), ("is_workspace", c_bool)),
        *(("members", c_void_p), ("member_count", c_int64), ("name", c_char_p)),
    )


@dataclass
class BoundArgument:
    label: str
    given: NDArray[Any] | None = None
    dense: NDArray[Any] | None = None  # `given` itself, if the launch can write to it as it is
    workspace: Workspace | None = None
    members: Sequence["BoundArgument"] = ()
    name: bytes | None = None

    def for_launch(self) -> Argument:
        if self.workspace:
            return Argument(None, self.workspace.user_bytes, True, name=self.name)
        if self.dense is None:
            return Argument(name=self.name)
        table = (Argument * len(self.members))(*(member.for_launch() for member in self.members))
        members = ctypes.cast(table, c_void_p)  # the cast keeps the table alive
        address, size = self.dense.ctypes.data, self.dense.nbytes
        return Argument(address, size, False, members, len(table), self.name)

    def write_back(self) -> None:
        for member in self.members:
            member.write_back()
        if self.given is None or self.dense is None or self.dense is self.given:
            return
        if self.given.flags.writeable:
            self.given[...] = self.dense
        elif self.given.tobytes() != self.dense.tobytes():
            raise ValueError(f"{self.label} is read-only, and the kernel wrote to it")


def bind_arguments(
    kernel: str, parameters: Sequence[Parameter], values: Sequence[object]
) -> list[BoundArgument]:
    if len(values) != len(parameters):
        raise TypeError(f"{kernel} takes {len(parameters)} arguments, not {len(values)}")
    bound = [
        _bind(f"{kernel}: argument {position}", parameter, value)
        for position, (parameter, value) in enumerate(zip(parameters, values, strict=True), 1)
    ]
    for (position, first), (_, second) in combinations(enumerate(bound, 1), 2):
        if first.given is None or second.given is None:
            continue
        if _layout(first.given) == _layout(second.given):
            second.dense = first.dense
        elif np.shares_memory(first.given, second.given):
            raise ValueError(f"{second.label} partly overlaps argument {position}")
    return bound


def _bind(label: str, parameter: Parameter, value: object) -> BoundArgument:
    if isinstance(value, Named):
        return replace(_bind(label, parameter, value.value), name=value.name.encode())
    return (_bind_pointer if parameter.is_pointer else _bind_value)(label, parameter, value)


def _layout(array: NDArray[Any]) -> tuple[object, ...]:
    steps = () if array.flags.c_contiguous else (array.shape, array.strides)
    return array.ctypes.data, array.nbytes, steps


def _as_array(label: str, value: object, accepted: str) -> NDArray[Any]:
    if isinstance(value, ctypes.Structure | ctypes.Array | bytes | bytearray):
        return np.frombuffer(memoryview(value).cast("B"), np.uint8)
    if not isinstance(value, np.ndarray | np.void):
        raise TypeError(f"{label} must be {accepted}, not {type(value).__name__}")
    array = np.asarray(value)
    if array.dtype.hasobject or not array.dtype.isnative:
        raise TypeError(f"{label} has dtype {array.dtype}, which the device cannot read")
    return array


def _bind_pointer(label: str, parameter: Parameter, value: object) -> BoundArgument:
    if value is None or isinstance(value, Workspace):
        return BoundArgument(label, workspace=value)
    if isinstance(value, TensorList):
        members = [_bind_pointer(label, parameter, array) for array in value.arrays]
        return BoundArgument(label, dense=value.table(), members=members)
    array = _as_array(label, value, "an array, a ctypes structure, bytes, a Workspace or None")
    wanted = parameter.dtype.decode()
    stored = "uint8" if wanted in _STORED_AS_CODES else wanted
    if wanted not in _ANY_DTYPE and array.dtype.name != stored:
        raise TypeError(f"{label} must have dtype {stored}, not {array.dtype.name}")
    usable = array.flags.c_contiguous and array.flags.writeable
    return BoundArgument(label, array, array if usable else array.copy(order="C"))


def _bind_value(label: str, parameter: Parameter, value: object) -> BoundArgument:
    name = parameter.dtype.decode()
    if not name:
        array = _as_array(label, value, "a ctypes structure or bytes")
        if array.nbytes != parameter.bytes:
            raise ValueError(f"{label} is a struct of {parameter.bytes} bytes, not {array.nbytes}")
        return BoundArgument(label, dense=array.copy(order="C"))
    dtype = numpy_dtype("uint8" if name in _STORED_AS_CODES else name)
    if not isinstance(value, Real | np.generic):
        raise TypeError(f"{label} must be a number, not {type(value).__name__}")
    if dtype.kind in "iu":
        if not isinstance(value, int | np.integer):
            raise TypeError(f"{label} must be an integer, not {value!r}")
        if not np.iinfo(dtype).min <= int(value) <= np.iinfo(dtype).max:
            raise ValueError(f"{label} is {value}, which does not fit {name}")
    return BoundArgument(label, dense=np.array(value, dtype))
