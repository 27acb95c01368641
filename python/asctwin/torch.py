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

float4_e2m1fn_x2 = "float4_e2m1fn"
float4_e1m2fn_x2 = "float4_e1m2"
"""These two likewise. Each byte of such a result holds two elements."""

float8_e4m3fn = torch.float8_e4m3fn
float8_e5m2 = torch.float8_e5m2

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


def _empty_pair(x: Tensor, dtype: str, dynamic: bool) -> tuple[Tensor, Tensor]:
    return _empty(x, dtype), x.new_empty(x.shape[:-1] if dynamic else (0,), dtype=torch.float32)


def _empty_blocks(
    x: Tensor, dtype: str, scale_dtype: torch.dtype, axis: int, size: int | None
) -> tuple[Tensor, Tensor]:
    shape = list(x.shape)
    if size is None:
        del shape[axis]
    else:
        shape[axis] = (shape[axis] + size - 1) // size
    return _empty(x, dtype), x.new_empty(shape, dtype=scale_dtype)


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
    x: Tensor,
    dtype: str = "int8",
    rounding: str | None = None,
    axis: int = -1,
    group_size: int | None = None,
) -> tuple[Tensor, Tensor]:
    return _core.dynamic_quant(x, dtype, axis, group_size, rounding, None, "host", None)


def _mx_quant(
    x: Tensor,
    dtype: str = "float8_e4m3fn",
    axis: int = -1,
    block_size: int = 32,
    rounding: str | None = None,
    scale_rule: str = "floor",
) -> tuple[Tensor, Tensor]:
    return _core.mx_quant(x, dtype, axis, block_size, rounding, scale_rule, None, "host", None)


def _mx_dequantize(
    y: Tensor,
    scales: Tensor,
    axis: int = -1,
    block_size: int = 32,
    dtype: str = "float32",
    source: str | None = None,
) -> Tensor:
    return _core.mx_dequantize(y, scales, axis, block_size, dtype, source, None, "host", None)


def _dequantize(
    y: Tensor,
    scale: Tensor,
    zero_point: Tensor | None = None,
    axis: int | None = 1,
    dtype: str = "float32",
    source: str | None = None,
    group_size: int | None = None,
) -> Tensor:
    return _core.dequantize(y, scale, zero_point, axis, group_size, dtype, source, None)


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
    _dynamic_quant: lambda x, dtype="int8", rounding=None, axis=-1, size=None: _empty_blocks(
        x, dtype, torch.float32, axis, size
    ),
    _mx_quant: lambda x, dtype="float8_e4m3fn", axis=-1, size=32, *_: _empty_blocks(
        x, dtype, torch.float8_e8m0fnu, axis, size
    ),
    _mx_dequantize: lambda y, scales, axis=-1, size=32, dtype="float32", source=None: _empty(
        y, dtype, source
    ),
    _dequantize: lambda y, scale, zero_point=None, axis=1, dtype="float32", source=None, *_: _empty(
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


def _require_whole_words(function: str, x: Tensor) -> None:
    if x.dim() == 0 or x.shape[-1] % 8:
        raise ValueError(
            f"{function}: int4 needs a last axis that is a multiple of 8; "
            f"the shape is {tuple(x.shape)}"
        )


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
    if is_packed:
        _require_whole_words("npu_quantize", input)
    name = _PACKED_INT4 if is_packed else name
    y = torch.ops.asctwin.ascend_quant(input, scales, zero_points, name, min(axis, -1))
    return y.view(torch.int32) if is_packed else y


def _smoothed(x: Tensor, scales: Tensor, group_index: Tensor | None, axis: int) -> Tensor:
    expected = (x.shape[axis],) if group_index is None else (len(group_index), x.shape[axis])
    if tuple(scales.shape) != expected:
        raise ValueError(
            f"npu_dynamic_quant: smooth_scales has shape {tuple(scales.shape)}; expected {expected}"
        )
    if group_index is not None:
        rows = torch.arange(x.shape[:-1].numel(), dtype=group_index.dtype)
        scales = scales[torch.searchsorted(group_index, rows, right=True)].reshape(x.shape)
    return x.float() * (scales if axis == -1 else scales[:, None]).float()


def npu_dynamic_quant(
    input: Tensor,
    *,
    smooth_scales: Tensor | None = None,
    group_index: Tensor | None = None,
    dst_type: torch.dtype | str | None = None,
    quant_mode: str = "pertoken",
) -> tuple[Tensor, Tensor]:
    """As torch_npu's. `group_index` has the row at which each expert's `smooth_scales` end, and
    int32 means eight int4 in each element.
    """
    name = _npu_dtype("npu_dynamic_quant", torch.int8 if dst_type is None else dst_type)
    if quant_mode not in ("pertoken", "perchannel", "pertensor"):
        raise ValueError(
            f"npu_dynamic_quant: quant_mode is {quant_mode!r}; "
            "expected pertoken, perchannel or pertensor"
        )
    if input.dim() < 2:
        raise ValueError(f"npu_dynamic_quant: the input has {input.dim()} axes; expected 2 or more")
    if group_index is not None and (smooth_scales is None or quant_mode != "pertoken"):
        raise ValueError("npu_dynamic_quant: group_index needs smooth_scales and mode pertoken")
    is_packed = name in ("int32", _PACKED_INT4)
    if is_packed:
        _require_whole_words("npu_dynamic_quant", input)
    axis = -2 if quant_mode == "perchannel" else -1
    x = input if smooth_scales is None else _smoothed(input, smooth_scales, group_index, axis)
    y, scale = torch.ops.asctwin.dynamic_quant(
        x.reshape(1, -1) if quant_mode == "pertensor" else x,
        _PACKED_INT4 if is_packed else name,
        None,
        axis,
    )
    y = y.reshape(*input.shape[:-1], input.shape[-1] // (2 if is_packed else 1))
    return y.view(torch.int32) if is_packed else y, scale


def npu_dynamic_mx_quant(
    input: Tensor,
    *,
    axis: int = -1,
    round_mode: str = "rint",
    dst_type: torch.dtype | str = "float4_e2m1fn",
    block_size: int = 32,
    scale_alg: int | None = 0,
) -> tuple[Tensor, Tensor]:
    """As torch_npu's. The scales are uint8, padded with 0 to an even number of blocks, and those of
    two consecutive blocks lie together on a new last axis.
    """
    if scale_alg not in (None, 0, 1):
        raise ValueError(f"npu_dynamic_mx_quant: scale_alg is {scale_alg}; expected 0 or 1")
    name = dst_type if isinstance(dst_type, str) else str(dst_type).removeprefix("torch.")
    y, scales = torch.ops.asctwin.mx_quant(
        input,
        name.removesuffix("_x2"),
        axis,
        block_size,
        round_mode,
        "ceil" if scale_alg else "floor",
    )
    codes = scales.view(torch.uint8).movedim(axis, -1)
    padded = torch.nn.functional.pad(codes, (0, codes.shape[-1] % 2))
    pairs = padded.unflatten(-1, (padded.shape[-1] // 2, 2))
    return y, pairs.movedim(-2, axis % input.dim()).contiguous()
