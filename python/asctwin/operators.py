"""The operators, on NumPy and ml_dtypes arrays, torch tensors or DLPack objects, without a copy.

Results are arrays, or tensors if the first argument is one. HiFloat8 comes back as uint8 codes, and
so do the 4-bit types, packed low nibble first with the last axis halved; `source` reads such codes.
`out` may be exactly an input of the same item size. Both engines give identical bits.
"""

from typing import Any, Literal, NamedTuple, TypeAlias

from asctwin import _core
from asctwin.arch import default_generation

Tensor: TypeAlias = Any
"""A NumPy array, a torch tensor, or anything else with `__dlpack__`."""

Dtype: TypeAlias = Any
"""A name such as "bfloat16" or "hifloat8", or a dtype object."""

Rounding: TypeAlias = Literal["rint", "round", "floor", "ceil", "trunc", "odd", "hybrid"]
Engine: TypeAlias = Literal["host", "device"]


class Platform(NamedTuple):
    """The modelled device. The defaults are the Ascend 950's."""

    cores: int = default_generation().parts[0].vector_cores
    ub_bytes: int = default_generation().ub_bytes


def cast(
    x: Tensor,
    dtype: Dtype,
    *,
    rounding: Rounding | None = None,
    saturate: bool | None = None,
    source: Dtype | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Converts between any two dtypes, rounding exactly once. The same dtype copies.

    The default rounding is "rint"; for HiFloat8 it is "round", and for e8m0 "trunc". By default
    integers saturate and floats do not. Saturation turns NaN into 0.
    """
    return _core.cast(x, dtype, rounding, saturate, source, out)


def quantize(
    x: Tensor,
    scale: Tensor | float,
    zero_point: Tensor | float | None = None,
    *,
    dtype: Dtype = "int8",
    axis: int = 1,
    out: Tensor | None = None,
    engine: Engine = "host",
    platform: Platform | None = None,
) -> Tensor:
    """round(x / scale + zero_point) in f32, saturating. NaN gives 0.

    The scale has one element, or one per index of `axis`.
    """
    return _core.quantize(x, scale, zero_point, dtype, axis, out, engine, platform)


def ascend_quant(
    x: Tensor,
    scale: Tensor | float,
    offset: Tensor | float | None = None,
    *,
    dtype: Dtype = "int8",
    axis: int = -1,
    rounding: Rounding | None = None,
    sqrt_mode: bool = False,
    out: Tensor | None = None,
    engine: Engine = "host",
    platform: Platform | None = None,
) -> Tensor:
    """round(x * scale + offset) in f32, saturating. NaN gives 0.

    The scale has one element, or one per index of `axis`. `sqrt_mode` multiplies by its square.
    """
    return _core.ascend_quant(
        x, scale, offset, dtype, axis, rounding, sqrt_mode, out, engine, platform
    )


def gelu_quant(
    x: Tensor,
    scale: Tensor | float | None = None,
    offset: Tensor | float | None = None,
    *,
    mode: Literal["dynamic", "static"] = "dynamic",
    approximate: Literal["none", "tanh"] = "none",
    dtype: Dtype = "int8",
    rounding: Rounding | None = None,
    out: tuple[Tensor | None, Tensor | None] | None = None,
    engine: Engine = "host",
    platform: Platform | None = None,
) -> tuple[Tensor, Tensor]:
    """GELU in f32, then quantization. Returns (y, out_scale).

    Dynamic mode is `dynamic_quant` of gelu(x) * scale. Static mode is round(gelu(x) * scale +
    offset), and its out_scale is None. The scale has one element, or one per column.
    """
    return _core.gelu_quant(
        x, scale, offset, mode, approximate, dtype, rounding, out, engine, platform
    )


def dynamic_quant(
    x: Tensor,
    *,
    dtype: Dtype = "int8",
    axis: int = -1,
    group_size: int | None = None,
    rounding: Rounding | None = None,
    out: tuple[Tensor | None, Tensor | None] | None = None,
    engine: Engine = "host",
    platform: Platform | None = None,
) -> tuple[Tensor, Tensor]:
    """Scales each row so that its peak is the dtype's largest value. Returns (y, scale).

    A row runs along `axis`, and `scale` has x's shape without that axis. `group_size` cuts rows
    into groups, and `scale` then has their number along it. There is no epsilon: a row of zeros
    gets scale 0.
    """
    return _core.dynamic_quant(x, dtype, axis, group_size, rounding, out, engine, platform)


def mx_quant(
    x: Tensor,
    *,
    dtype: Dtype = "float8_e4m3fn",
    axis: int = -1,
    block_size: int = 32,
    rounding: Rounding | None = None,
    scale_rule: Literal["floor", "ceil"] = "floor",
    out: tuple[Tensor | None, Tensor | None] | None = None,
    engine: Engine = "host",
    platform: Platform | None = None,
) -> tuple[Tensor, Tensor]:
    """Gives each block along `axis` a power-of-two scale, and rounds. Returns (y, scales).

    `scales` is e8m0, with x's shape but for the number of blocks along `axis`. "floor" is OCP's
    rule, under which a block's peak may saturate; "ceil" takes the least scale that avoids that.
    A block with NaN or infinity has the scale NaN, and y is 0 there.
    """
    return _core.mx_quant(x, dtype, axis, block_size, rounding, scale_rule, out, engine, platform)


def mx_dequantize(
    y: Tensor,
    scales: Tensor,
    *,
    axis: int = -1,
    block_size: int = 32,
    dtype: Dtype = "float32",
    source: Dtype | None = None,
    out: Tensor | None = None,
    engine: Engine = "host",
    platform: Platform | None = None,
) -> Tensor:
    """y * its block's scale in f32, then one rounding to `dtype`. `scales` may be uint8 codes."""
    return _core.mx_dequantize(y, scales, axis, block_size, dtype, source, out, engine, platform)


def dequantize(
    y: Tensor,
    scale: Tensor | float,
    zero_point: Tensor | float | None = None,
    *,
    axis: int | None = 1,
    group_size: int | None = None,
    dtype: Dtype = "float32",
    source: Dtype | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """(y - zero_point) * scale in f32, then one rounding to `dtype`.

    With `axis=None` it takes one scale per row, as the dynamic operators return it. With a
    `group_size` it takes one for each group along `axis`, as `dynamic_quant` returns them.
    """
    return _core.dequantize(y, scale, zero_point, axis, group_size, dtype, source, out)


def floor(
    x: Tensor,
    *,
    out: Tensor | None = None,
    engine: Engine = "host",
    platform: Platform | None = None,
) -> Tensor:
    """Rounds toward -infinity. The result has the input's sign bit, for zero and NaN too."""
    return _core.floor(x, out, engine, platform)


def clip_by_value(
    x: Tensor,
    lo: Tensor | float,
    hi: Tensor | float,
    *,
    out: Tensor | None = None,
    engine: Engine = "host",
    platform: Platform | None = None,
) -> Tensor:
    """max(min(x, hi), lo), broadcasting all three: lo wins where lo > hi. Any NaN gives NaN.

    A bound that is a number rounds to x's dtype; one that is an array must have it.
    """
    return _core.clip_by_value(x, lo, hi, out, engine, platform)


def clamp(
    x: Tensor,
    lo: Tensor | float | None = None,
    hi: Tensor | float | None = None,
    *,
    out: Tensor | None = None,
    engine: Engine = "host",
    platform: Platform | None = None,
) -> Tensor:
    """As `clip_by_value`, but hi wins, as in PyTorch, and one bound may be missing."""
    return _core.clamp(x, lo, hi, out, engine, platform)
