"""The ways to quantize a weight. The activations are the loader's to quantize, as it runs."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from asctwin import operators
from asctwin._arrays import Array, Codes
from asctwin.files.blocks import MX_BLOCK_SIZE, Blocks
from asctwin.files.tensor import Layout

_E8M0_NAN = 0xFF


@dataclass(frozen=True)
class Scheme:
    """`axis` is that of the layer's inputs, along which a product sums."""

    name: str
    dtype: str
    is_mx: bool
    scale_rule: Literal["floor", "ceil"] = "floor"

    def blocks(self, axis: int) -> Blocks:
        return Blocks("mx", axis, MX_BLOCK_SIZE) if self.is_mx else Blocks("dynamic", axis)

    def scale_layout(self, shape: tuple[int, ...], axis: int) -> Layout:
        """Loaders want a matrix, and MX scales as plain bytes."""
        extents = list(shape)
        extents[axis] = -(-shape[axis] // MX_BLOCK_SIZE) if self.is_mx else 1
        return Layout("uint8" if self.is_mx else "float32", tuple(extents))

    def quantize(self, weight: Codes, axis: int, codes: Array) -> Array:
        """Fills `codes`, which are bytes, and returns the scales."""
        layout = self.scale_layout(weight.array.shape, axis)
        scales: Array = np.empty(layout.shape, layout.dtype)
        y = Codes(codes, self.dtype)
        if self.is_mx:
            out = y, Codes(scales, "float8_e8m0fnu")
            operators.mx_quant(
                weight, dtype=self.dtype, axis=axis, scale_rule=self.scale_rule, out=out
            )
            is_finite = scales.max() != _E8M0_NAN
        else:
            operators.dynamic_quant(
                weight, dtype=self.dtype, axis=axis, out=(y, scales.reshape(-1))
            )
            scales[scales == 0] = 1  # A loader may divide by the scale of a row of zeros.
            is_finite = np.isfinite(scales).all()
        if not is_finite:
            raise ValueError("it holds NaN or infinity")
        return scales

    def restore(self, codes: Array, scales: Array, axis: int) -> Array:
        restored: Array = (
            operators.mx_dequantize(codes, scales, axis=axis, source=self.dtype)
            if self.is_mx
            else operators.dequantize(codes, scales, axis=1 - axis, source=self.dtype)
        )
        return restored


SCHEMES = {
    scheme.name: scheme
    for scheme in (
        Scheme("w8a8-int8", "int8", is_mx=False),
        Scheme("w8a8-fp8", "float8_e4m3fn", is_mx=False),
        Scheme("mxfp8", "float8_e4m3fn", is_mx=True),
        Scheme("mxfp4", "float4_e2m1fn", is_mx=True),
    )
}
