"""The operators as PyTorch custom ops, and torch_npu's quantizers for a machine with no NPU.

Importing this registers `torch.ops.asctwin.*`, which torch.compile can trace. They take tensors
for scales and bounds, and names for dtypes. For eager code, the functions of `asctwin` itself take
tensors too, at less cost per call.
"""

from typing import Any

import torch
from torch import Tensor

from asctwin import _core
from asctwin._arrays import dtype_name

hifloat8 = "hifloat8"
"""Stands in for torch_npu.hifloat8. Such results are held in uint8 tensors."""

_BITS = _core.dtype_bits()


def _custom_op(function: Any) -> Any:
    name = f"asctwin::{function.__name__.removeprefix('_')}"
    return torch.library.custom_op(name, function, mutates_args=(), device_types="cpu")


def _empty(x: Tensor, dtype: str, source: str | None = None) -> Tensor:
    shape = list(x.shape)
    if source is not None and _BITS[source] == 4:
        shape[-1] *= 2
    if _BITS[dtype] == 4:
        shape[-1] //= 2
    is_codes = dtype == hifloat8 or _BITS[dtype] == 4
    return x.new_empty(shape, dtype=torch.uint8 if is_codes else getattr(torch, dtype))


def _empty_pair(x: Tensor, dtype: str, dynamic: bool = True) -> tuple[Tensor, Tensor]:
    return _empty(x, dtype), x.new_empty(x.shape[:-1] if dynamic else (0,), dtype=torch.float32)


def _empty_broadcast(x: Tensor, lo: Tensor | None = None, hi: Tensor | None = None) -> Tensor:
    return x.new_empty(torch.broadcast_shapes(*(t.shape for t in (x, lo, hi) if t is not None)))


def _cast(
    x: Tensor,
    dtype: str,
    rounding: str | None = None,
    saturate: bool | None = None,
    source: str | None = None,
) -> Tensor:
    return _core.cast(x, dtype, rounding, saturate, source, None)


def _quantize(
    x: Tensor, scale: Tensor, zero_point: Tensor | None = None, dtype: str = "int8", axis: int = 1
) -> Tensor:
    return _core.quantize(x, scale, zero_point, dtype, axis, None, "host", None)


def _ascend_quant(
    x: Tensor,
    scale: Tensor,
    offset: Tensor | None = None,
    dtype: str = "int8",
    axis: int = -1,
    rounding: str | None = None,
    sqrt_mode: bool = False,
) -> Tensor:
    return _core.ascend_quant(
        x, scale, offset, dtype, axis, rounding, sqrt_mode, None, "host", None
    )


def _gelu_quant(
    x: Tensor,
    scale: Tensor | None = None,
    offset: Tensor | None = None,
    mode: str = "dynamic",
    approximate: str = "none",
    dtype: str = "int8",
    rounding: str | None = None,
) -> tuple[Tensor, Tensor]:
    y, out_scale = _core.gelu_quant(
        x, scale, offset, mode, approximate, dtype, rounding, None, "host", None
    )
    # An op's results cannot be None.
    return y, torch.empty(0, dtype=torch.float32) if out_scale is None else out_scale


def _dynamic_quant(
    x: Tensor, dtype: str = "int8", rounding: str | None = None
) -> tuple[Tensor, Tensor]:
    return _core.dynamic_quant(x, dtype, rounding, None, "host", None)


def _dequantize(
    y: Tensor,
    scale: Tensor,
    zero_point: Tensor | None = None,
    axis: int | None = 1,
    dtype: str = "float32",
    source: str | None = None,
) -> Tensor:
    return _core.dequantize(y, scale, zero_point, axis, dtype, source, None)


def _floor(x: Tensor) -> Tensor:
    return _core.floor(x, None, "host", None)


def _clip_by_value(x: Tensor, lo: Tensor, hi: Tensor) -> Tensor:
    return _core.clip_by_value(x, lo, hi, None, "host", None)


def _clamp(x: Tensor, lo: Tensor | None = None, hi: Tensor | None = None) -> Tensor:
    return _core.clamp(x, lo, hi, None, "host", None)


# torch leaves out trailing arguments that have their default value.
_RESULTS_LIKE: dict[Any, Any] = {
    _cast: lambda x, dtype, rounding=None, saturate=None, source=None: _empty(x, dtype, source),
    _quantize: lambda x, scale, zero_point=None, dtype="int8", *_: _empty(x, dtype),
    _ascend_quant: lambda x, scale, offset=None, dtype="int8", *_: _empty(x, dtype),
    _gelu_quant: lambda x, scale=None, offset=None, mode="dynamic", form="none", dtype="int8", *_: (
        _empty_pair(x, dtype, mode == "dynamic")
    ),
    _dynamic_quant: lambda x, dtype="int8", *_: _empty_pair(x, dtype),
    _dequantize: lambda y, scale, zero_point=None, axis=1, dtype="float32", source=None: _empty(
        y, dtype, source
    ),
    _floor: _empty_broadcast,
    _clip_by_value: _empty_broadcast,
    _clamp: _empty_broadcast,
}
for _function, _results_like in _RESULTS_LIKE.items():
    _custom_op(_function).register_fake(_results_like)

_PACKED_INT4 = "int4"
_NPU_DTYPES = {
    dtype: dtype_name(dtype)
    for dtype in (torch.int8, torch.uint8, torch.int32, torch.float8_e4m3fn, torch.float8_e5m2)
} | {
    torch.qint8: "int8",
    torch.quint8: "uint8",
    torch.qint32: "int32",
    torch.quint4x2: _PACKED_INT4,
    hifloat8: hifloat8,
}


def _npu_dtype(function: str, dtype: torch.dtype | str) -> str:
    if dtype not in _NPU_DTYPES:
        accepted = ", ".join(map(str, _NPU_DTYPES))
        raise TypeError(f"{function}: the result's dtype is {dtype}; expected one of {accepted}")
    return _NPU_DTYPES[dtype]


def npu_gelu_quant(
    self: Tensor,
    *,
    input_scale: Tensor | None = None,
    input_offset: Tensor | None = None,
    approximate: str = "none",
    quant_mode: str = "dynamic",
    dst_type: torch.dtype | str | None = None,
    round_mode: str = "rint",
) -> tuple[Tensor, Tensor | None]:
    """As torch_npu's: dynamic mode ignores the offset, and HiFloat8 needs a `round_mode`."""
    dtype = _npu_dtype("npu_gelu_quant", torch.int8 if dst_type is None else dst_type)
    if input_offset is not None and input_scale is None:
        raise ValueError("npu_gelu_quant: input_offset needs an input_scale")
    is_static = quant_mode == "static"
    offset = input_offset if is_static else None
    y, out_scale = torch.ops.asctwin.gelu_quant(
        self, input_scale, offset, quant_mode, approximate, dtype, round_mode
    )
    return y, None if is_static else out_scale


def npu_quantize(
    input: Tensor,
    scales: Tensor,
    zero_points: Tensor | None,
    dtype: torch.dtype | str,
    axis: int = 1,
    div_mode: bool = True,
) -> Tensor:
    """As torch_npu's. Without `div_mode` it multiplies by the scales, any axis from -1 up means the
    last, and int32 means eight int4 in each element.
    """
    name = _npu_dtype("npu_quantize", dtype)
    if div_mode:
        return torch.ops.asctwin.quantize(input, scales, zero_points, name, axis)
    if axis < -2:
        raise ValueError(f"npu_quantize: axis is {axis}; without div_mode, expected -2 or more")
    is_packed = name in ("int32", _PACKED_INT4)
    if is_packed and (input.dim() == 0 or input.shape[-1] % 8):
        raise ValueError(
            "npu_quantize: int4 needs a last axis that is a multiple of 8; "
            f"the shape is {tuple(input.shape)}"
        )
    name = _PACKED_INT4 if is_packed else name
    y = torch.ops.asctwin.ascend_quant(input, scales, zero_points, name, min(axis, -1))
    return y.view(torch.int32) if is_packed else y
