from asctwin.operators import Dtype, Tensor

class Plan:
    def __init__(self) -> None: ...
    @property
    def op(self) -> str: ...
    @property
    def strategy(self) -> str: ...
    @property
    def reason(self) -> str: ...
    @property
    def key(self) -> int: ...
    @property
    def blocks(self) -> int: ...
    @property
    def cores(self) -> int: ...
    @property
    def tile(self) -> tuple[int, ...]: ...
    @property
    def ub_bytes(self) -> int: ...
    @property
    def workspace_bytes(self) -> int: ...
    @property
    def fields(self) -> dict[str, int | tuple[int, ...]]: ...
    @property
    def tiling(self) -> bytes: ...

# With a Plan as its engine, an operator fills that in and computes nothing.
def cast(
    x: Tensor,
    dtype: Dtype,
    rounding: str | None,
    saturate: bool | None,
    source: Dtype | None,
    out: Tensor | None,
) -> Tensor: ...
def quantize(
    x: Tensor,
    scale: Tensor | float,
    zero_point: Tensor | float | None,
    dtype: Dtype,
    axis: int,
    out: Tensor | None,
    engine: str | Plan,
    platform: tuple[int, int] | None,
) -> Tensor: ...
def ascend_quant(
    x: Tensor,
    scale: Tensor | float,
    offset: Tensor | float | None,
    dtype: Dtype,
    axis: int,
    rounding: str | None,
    sqrt_mode: bool,
    out: Tensor | None,
    engine: str | Plan,
    platform: tuple[int, int] | None,
) -> Tensor: ...
def dequantize(
    y: Tensor,
    scale: Tensor | float,
    zero_point: Tensor | float | None,
    axis: int | None,
    group_size: int | None,
    dtype: Dtype,
    source: Dtype | None,
    out: Tensor | None,
) -> Tensor: ...
def gelu_quant(
    x: Tensor,
    scale: Tensor | float | None,
    offset: Tensor | float | None,
    mode: str,
    approximate: str,
    dtype: Dtype,
    rounding: str | None,
    out: tuple[Tensor | None, Tensor | None] | None,
    engine: str | Plan,
    platform: tuple[int, int] | None,
) -> tuple[Tensor, Tensor]: ...
def dynamic_quant(
    x: Tensor,
    dtype: Dtype,
    axis: int,
    group_size: int | None,
    rounding: str | None,
    out: tuple[Tensor | None, Tensor | None] | None,
    engine: str | Plan,
    platform: tuple[int, int] | None,
) -> tuple[Tensor, Tensor]: ...
def mx_quant(
    x: Tensor,
    dtype: Dtype,
    axis: int,
    block_size: int,
    rounding: str | None,
    scale_rule: str,
    out: tuple[Tensor | None, Tensor | None] | None,
    engine: str | Plan,
    platform: tuple[int, int] | None,
) -> tuple[Tensor, Tensor]: ...
def mx_dequantize(
    y: Tensor,
    scales: Tensor,
    axis: int,
    block_size: int,
    dtype: Dtype,
    source: Dtype | None,
    out: Tensor | None,
    engine: str | Plan,
    platform: tuple[int, int] | None,
) -> Tensor: ...
def floor(
    x: Tensor, out: Tensor | None, engine: str | Plan, platform: tuple[int, int] | None
) -> Tensor: ...
def clip_by_value(
    x: Tensor,
    lo: Tensor | float,
    hi: Tensor | float,
    out: Tensor | None,
    engine: str | Plan,
    platform: tuple[int, int] | None,
) -> Tensor: ...
def clamp(
    x: Tensor,
    lo: Tensor | float | None,
    hi: Tensor | float | None,
    out: Tensor | None,
    engine: str | Plan,
    platform: tuple[int, int] | None,
) -> Tensor: ...
def from_dlpack(where: str, value: Tensor, written: bool) -> Tensor: ...

# {operator: (input dtypes, {result dtype: roundings})}
def support_table() -> dict[str, tuple[list[str], dict[str, list[str]]]]: ...
def dtype_bits() -> dict[str, int]: ...

# (the vendor's name, code, bits, name, C++ type)
def kernel_types() -> list[tuple[str, int, int, str, str]]: ...
def num_threads() -> int: ...
def set_num_threads(n: int) -> None: ...
def simd_target() -> str: ...
def simd_targets() -> list[str]: ...
def set_simd_target(name: str) -> None: ...
