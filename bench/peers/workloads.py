"""Each operator as asctwin and as its peers would write it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import en_dtypes
import ml_dtypes
import numpy as np
import torch
from onnx import TensorProto, helper

import asctwin
from asctwin._arrays import Array

Function = Callable[..., Any]


@dataclass(frozen=True)
class Workload:
    name: str
    inputs: str  # Names from make_inputs(), in the order that each function takes them.
    ours: Function
    torch: Function | None = None  # Run eagerly and compiled.
    torch_builtin: Function | None = None  # One eager call, where `torch` takes several.
    numpy: Function | None = None
    onnx: tuple[Any, ...] = ()  # Nodes from the inputs' names to "y", and perhaps "s".
    off_by: int = 0  # Codes by which a peer may differ: most round at other points.


def make_inputs(shape: tuple[int, int]) -> dict[str, Array]:
    rng = np.random.default_rng(0)
    x = 2 * rng.standard_normal(shape, np.float32)
    rows, columns = (np.float32(rng.uniform(0.04, 0.06, extent)) for extent in shape)
    return {
        "x": x,
        "x_bf16": x.astype(ml_dtypes.bfloat16),
        "x_f16": x.astype(np.float16),
        "codes": np.rint(x * 8).astype(np.int8),
        "rows": rows,
        "columns": columns,
        "gains": 1 / columns,
        "lo": -20 * columns,
        "hi": 20 * columns,
    }


def _node(op: str, inputs: str, output: str = "y", **attributes: Any) -> Any:
    return helper.make_node(op, inputs.split(), [output], **attributes)


def _constant(name: str, value: float) -> Any:
    return _node("Constant", "", name, value_float=value)


def _quantize_linear(inputs: str, **attributes: Any) -> Any:
    return _node("QuantizeLinear", inputs, output_dtype=TensorProto.INT8, **attributes)


def _torch_int8(values: torch.Tensor) -> torch.Tensor:
    return values.round().clamp(-128, 127).to(torch.int8)


def _numpy_int8(values: Array) -> Array:
    return np.clip(np.rint(values, out=values), -128, 127, out=values).astype(np.int8)


def _torch_dynamic(values: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    scale = values.abs().amax(dim=1) * (1 / 127)
    return (values / scale[:, None]).round().to(torch.int8), scale


def _onnx_dynamic(values: str) -> tuple[Any, ...]:
    return (
        _node("Abs", values, "size"),
        _node("Constant", "", "axes", value_ints=[1]),
        _node("ReduceMax", "size axes", "peak", keepdims=0),
        _constant("step", 1 / 127),
        _node("Mul", "peak step", "s"),
        _quantize_linear(f"{values} s", axis=0),
    )


def _gelu_quant(source: str, form: Any) -> Workload:
    x = "x" if source == "f32" else f"x_{source}"
    gelu = (
        _node("Cast", x, "wide", to=TensorProto.FLOAT),
        _node("Gelu", "wide", "g", approximate=form),
    )
    return Workload(
        f"gelu_quant {source}, {'erf' if form == 'none' else form}",
        x,
        lambda x: asctwin.gelu_quant(x, approximate=form),
        lambda x: _torch_dynamic(torch.nn.functional.gelu(x.float(), approximate=form)),
        # ONNX Runtime takes no bf16 array.
        onnx=() if source == "bf16" else (*gelu, *_onnx_dynamic("g")),
        off_by=1,
    )


def _torch_mx(x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """For finite values. The exponents move as bits, which is the quickest form that we found."""
    blocks = x.float().unflatten(1, (-1, min(x.shape[1], 32)))
    codes = ((blocks.abs().amax(dim=2).view(torch.int32) >> 23) - 8).clamp(min=0)
    inverse = ((254 - codes) << 23).view(torch.float32)
    y = (blocks * inverse[..., None]).clamp(-448, 448).to(torch.float8_e4m3fn)
    return y.flatten(1), codes.to(torch.uint8)


def _mx_quant(source: str) -> Workload:
    def ours(x: Array) -> tuple[Array, Array]:
        y, scales = asctwin.mx_quant(x)
        return y, scales.view(np.uint8)

    return Workload(
        f"mx_quant {source}", "x" if source == "f32" else f"x_{source}", ours, _torch_mx
    )


def _quantize_along(axis: int, scales: str) -> Workload:
    spread = np.s_[:, None] if axis == 0 else np.s_[None, :]
    return Workload(
        f"quantize, axis {axis}",
        f"x {scales}",
        lambda x, s: asctwin.quantize(x, s, axis=axis),
        lambda x, s: _torch_int8(x / s[spread]),
        numpy=lambda x, s: _numpy_int8(x / s[spread]),
        onnx=(_quantize_linear(f"x {scales}", axis=axis),),
        off_by=1,
    )


def _cast(name: str, onnx_type: int | None = None) -> Workload:
    torch_type, numpy_type = getattr(torch, name), np.dtype(name)
    return Workload(
        f"cast to {name.removeprefix('float8_')}",
        "x",
        lambda x: asctwin.cast(x, name),
        lambda x: x.to(torch_type),
        numpy=lambda x: x.astype(numpy_type),
        onnx=() if onnx_type is None else (_node("Cast", "x", to=onnx_type),),
    )


def _cast_to_hifloat8(rounding: Any) -> Workload:
    return Workload(
        f"cast to hifloat8, {rounding}",
        "x",
        lambda x: asctwin.cast(x, "hifloat8", rounding=rounding).view(en_dtypes.hifloat8),
        numpy=lambda x: x.astype(en_dtypes.hifloat8),
        off_by=1 if rounding == "hybrid" else 0,
    )


WORKLOADS = [
    Workload("floor", "x", asctwin.floor, torch.floor, numpy=np.floor, onnx=(_node("Floor", "x"),)),
    Workload(
        "clamp",
        "x",
        lambda x: asctwin.clamp(x, -1.0, 1.0),
        lambda x: torch.clamp(x, -1.0, 1.0),
        numpy=lambda x: np.clip(x, -1.0, 1.0),
        onnx=(_constant("lo", -1.0), _constant("hi", 1.0), _node("Clip", "x lo hi")),
    ),
    Workload(
        "clip_by_value, per column",
        "x lo hi",
        asctwin.clip_by_value,
        torch.clamp,
        numpy=np.clip,
        onnx=(_node("Min", "x hi", "capped"), _node("Max", "capped lo")),
    ),
    Workload(
        "quantize, per tensor",
        "x",
        lambda x: asctwin.quantize(x, 0.05),
        lambda x: _torch_int8(x / 0.05),
        lambda x: torch.quantize_per_tensor(x, 0.05, 0, torch.qint8),
        lambda x: _numpy_int8(x / np.float32(0.05)),
        (_constant("scale", 0.05), _quantize_linear("x scale")),
        off_by=1,
    ),
    _quantize_along(1, "columns"),
    _quantize_along(0, "rows"),
    Workload(
        "ascend_quant, axis 1",
        "x gains hi",
        asctwin.ascend_quant,
        lambda x, s, o: _torch_int8(x * s + o),
        numpy=lambda x, s, o: _numpy_int8(x * s + o),
        onnx=(
            _node("Mul", "x gains", "product"),
            _node("Add", "product hi", "sum"),
            _constant("one", 1.0),
            _quantize_linear("sum one"),
        ),
        off_by=1,
    ),
    *(_gelu_quant(source, form) for source in ("bf16", "f16", "f32") for form in ("none", "tanh")),
    Workload(
        "dynamic_quant",
        "x",
        asctwin.dynamic_quant,
        _torch_dynamic,
        onnx=_onnx_dynamic("x"),
        off_by=1,
    ),
    *map(_mx_quant, ("bf16", "f32")),
    Workload(
        "dequantize, per row",
        "codes rows",
        lambda y, s: asctwin.dequantize(y, s, axis=None),
        lambda y, s: y * s[:, None],
        numpy=lambda y, s: y * s[:, None],
        onnx=(_node("DequantizeLinear", "codes rows", axis=0),),
    ),
    _cast("float16", TensorProto.FLOAT16),
    _cast("bfloat16"),
    _cast("float8_e4m3fn"),
    _cast("float8_e5m2"),
    _cast_to_hifloat8("round"),
    _cast_to_hifloat8("hybrid"),
]
