"""NumPy's .npy. It has no name for bfloat16 or the 8-bit floats, and stores them as void."""

import io
import math
import tokenize
from pathlib import Path
from typing import BinaryIO

import numpy as np

from asctwin._arrays import Array, in_native_order
from asctwin.files.tensor import (
    DTYPE_BITS,
    Layout,
    StoredTensor,
    TensorFile,
    as_bytes,
    relabel,
)

_MOST_HEADER_BYTES = 1 << 14
# What np.save writes for ml_dtypes' e5m2, and np.load then refuses.
_E5M2_DESCR = b"{'descr': '<f1'"


def open_npy(path: Path, dtype: str | None) -> TensorFile:
    with path.open("rb") as file:
        head = file.read(_MOST_HEADER_BYTES)
    if _E5M2_DESCR in head[:32]:
        head, dtype = head.replace(_E5M2_DESCR, b"{'descr': '|V1'", 1), dtype or "float8_e5m2"
    header = io.BytesIO(head)
    try:
        if np.lib.format.read_magic(header) == (1, 0):
            shape, fortran_order, stored = np.lib.format.read_array_header_1_0(header)
        else:
            shape, fortran_order, stored = np.lib.format.read_array_header_2_0(header)
    except (ValueError, SyntaxError, tokenize.TokenError) as error:
        raise ValueError(f"{path} is truncated or not a .npy file: {error}") from None

    start = header.tell()
    claimed, present = math.prod(shape) * stored.itemsize, path.stat().st_size - start
    if min(shape, default=0) < 0 or claimed > present:
        raise ValueError(
            f"{path} is truncated or damaged: its header claims {claimed} bytes for shape {shape}, "
            f"and it holds {present}"
        )
    if dtype is None and stored.name not in DTYPE_BITS:
        hint = "; give --input-dtype" if stored.kind == "V" and stored.names is None else ""
        raise TypeError(f"{path} holds {stored.name}, which is not a supported dtype{hint}")
    layout = relabel(path, dtype or stored.name, stored, shape)
    # ml_dtypes and en-dtypes give each 4-bit element a byte of its own.
    is_unpacked = stored.kind == "V" and DTYPE_BITS[layout.dtype] == 4
    if is_unpacked:
        layout = Layout(layout.dtype, shape)

    def load() -> Array:
        items = np.fromfile(path, stored, math.prod(shape), offset=start)
        native = items if stored.isnative else in_native_order(items)
        array = native.view(layout.stored_dtype).reshape(shape, order="F" if fortran_order else "C")
        return array[..., ::2] & 0xF | array[..., 1::2] << 4 if is_unpacked else array

    return TensorFile(str(path), {path.stem: StoredTensor(layout, load)})


def write_npy(file: BinaryIO, layout: Layout, array: Array) -> None:
    stored = layout.stored_dtype
    is_numpys_own = stored.type.__module__ == "numpy"
    descr = stored.str if is_numpys_own else f"|V{stored.itemsize}"
    header = {"descr": descr, "fortran_order": False, "shape": layout.stored_shape}
    np.lib.format.write_array_header_1_0(file, header)
    file.write(as_bytes(array))
