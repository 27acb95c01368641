"""What the bindings call for an argument that is not a plain NumPy array."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from asctwin import _core

Array: TypeAlias = NDArray[Any]

_EN_DTYPES_NAMES = {"float4_e2m1": "float4_e2m1fn", "float8_e8m0": "float8_e8m0fnu"}
_TORCH_E2M1_PAIRS = "torch.float4_e2m1fn_x2"
_DLPACK_CPU = 1


@dataclass(frozen=True)
class Codes:
    """An operator's argument or `out` as unsigned integers, which spares loading ml_dtypes."""

    array: Array
    dtype: str


def _is_torch(value: object, kind: str) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, getattr(torch, kind))


def register_narrow_dtypes() -> None:
    """Teaches NumPy bfloat16, int4 and the small floats. That takes ml_dtypes 0.7 a second."""
    import ml_dtypes  # noqa: F401


def numpy_dtype(name: str) -> np.dtype[Any]:
    try:
        return np.dtype(name)
    except TypeError:
        register_narrow_dtypes()
        return np.dtype(name)


def dtype_name(dtype: Any) -> str:
    """Our name for a dtype. What is no dtype comes back as text, for the error."""
    if _is_torch(dtype, "dtype"):
        return str(dtype).removeprefix("torch.").removesuffix("_x2")
    try:
        name = str(dtype) if dtype is None else np.dtype(dtype).name
    except (TypeError, ValueError, SyntaxError):  # NumPy evaluates the "2," of "2,f4"
        name = str(dtype)
    return _EN_DTYPES_NAMES.get(name, name)


def _from_tensor(op: str, name: str, tensor: Any) -> Array:
    torch = sys.modules["torch"]
    if tensor.device.type != "cpu":
        raise TypeError(f"{op}: {name} is on {tensor.device}; expected a tensor on the CPU")
    if str(tensor.dtype) == _TORCH_E2M1_PAIRS:
        tensor = tensor.view(torch.uint8)
    try:
        dtype = numpy_dtype(dtype_name(tensor.dtype))
    except TypeError:
        raise TypeError(f"{op}: {name} is {tensor.dtype}, which has no NumPy form") from None
    tensor = tensor.detach().resolve_neg()
    # torch hands NumPy only the dtypes that NumPy itself has.
    carrier = getattr(torch, f"int{8 * min(dtype.itemsize, 8)}")
    array: Array = tensor.view(carrier).numpy().view(dtype)
    return array


class _Exporter:
    """nanobind looks for `__dlpack__` on the type, where a proxy does not have it."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def __dlpack__(self, **options: Any) -> Any:
        return self._value.__dlpack__(**options)


def _comes_through_dlpack(value: Any) -> bool:
    """Another device's array may still know how to copy itself to NumPy."""
    if isinstance(value, np.ndarray) or not hasattr(value, "__dlpack__"):
        return False
    return not hasattr(value, "__array__") or value.__dlpack_device__()[0] == _DLPACK_CPU


def as_array(op: str, name: str, value: Any, written: bool = False) -> Array:
    """An array over the same memory, where the value has any."""
    if _is_torch(value, "Tensor"):
        if written and value.requires_grad:
            raise ValueError(f"{op}: {name} requires grad, so it cannot be written in place")
        return _from_tensor(op, name, value)
    if _comes_through_dlpack(value):
        array: Array = _core.from_dlpack(f"{op}: {name}", _Exporter(value), written)
        return array
    if value is None or (written and not isinstance(value, np.ndarray)):
        raise TypeError(f"{op}: {name} is {type(value).__name__}; expected an array")
    return np.asarray(value)


def as_parameter(op: str, name: str, value: Any) -> Array:
    """Plain integers count as real numbers."""
    array = as_array(op, name, value)
    is_plain = isinstance(value, list | tuple | range | np.generic)
    return array.astype(np.float64) if is_plain and array.dtype.kind in "iu" else array


def as_number(value: Any) -> int | float | None:
    number = value.item() if isinstance(value, np.generic) else None
    return number if isinstance(number, int | float) else None


def in_native_order(array: Array) -> Array:
    return array.astype(array.dtype.newbyteorder("="))


def like(model: Any, array: Array) -> Any:
    """The array as a torch tensor, if `model` is one."""
    if not _is_torch(model, "Tensor"):
        return array
    torch = sys.modules["torch"]
    return torch.from_numpy(array.view(f"i{array.itemsize}")).view(getattr(torch, array.dtype.name))


def first_tensor(values: Iterable[Any]) -> Any:
    """The first torch tensor among the values, or in a list among them. None if there is none."""
    items = (item for v in values for item in (v if isinstance(v, list | tuple) else [v]))
    return next((item for item in items if _is_torch(item, "Tensor")), None)


def on_cpu(value: Any) -> Any:
    return value.cpu() if _is_torch(value, "Tensor") else value


def like_tensor(model: Any, array: Array) -> Any:
    """As `like`, on the model's device. A dtype that torch lacks is held as codes, in uint8."""
    if model is None:
        return array
    torch = sys.modules["torch"]
    if array.dtype.kind == "c":
        return torch.from_numpy(array).to(model.device)
    is_torchs = hasattr(torch, array.dtype.name) and array.dtype.name != "int4"
    return like(model, array if is_torchs else array.view(np.uint8)).to(model.device)
