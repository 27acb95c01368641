"""NumPy's .npy. It has no name for bfloat16 or the 8-bit floats, and stores them as void."""

import io
import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import ml_dtypes  # noqa: F401 (registers bfloat16 and the 8-bit floats with NumPy)
import numpy as np

from asctwin._arrays import Array, in_native_order
from asctwin.files.tensor import (
    DTYPE_BITS,
    Layout,
    StoredTensor,
    TensorFile,
    as_bytes,
    one_line,
    relabel,
    require_sane_shape,
)

MOST_HEADER_BYTES = 1 << 14
# What np.save writes for ml_dtypes' e5m2, and np.load then refuses.
_E5M2_DESCR = b"{'descr': '<f1'"
# Version 3 differs from 2 only in the encoding of a record's field names.
_HEADER_READERS = {
    (1, 0): np.lib.format.read_array_header_1_0,
    (2, 0): np.lib.format.read_array_header_2_0,
    (3, 0): np.lib.format.read_array_header_2_0,
}


@dataclass(frozen=True)
class Header:
    shape: tuple[int, ...]
    fortran_order: bool
    stored: np.dtype[Any]
    start: int
    implied_dtype: str | None

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self.stored.itemsize

    def tensor(
        self, where: str, file_bytes: int, dtype: str | None, read_items: Callable[[], Array]
    ) -> StoredTensor:
        stored, dtype = self.stored, dtype or self.implied_dtype
        if dtype is None and stored.name not in DTYPE_BITS:
            hint = "; give --input-dtype" if stored.kind == "V" and stored.names is None else ""
            raise TypeError(f"{where} holds {stored.name}, which is not a supported dtype{hint}")
        layout = relabel(where, dtype or stored.name, stored, self.shape)
        if self.nbytes > file_bytes - self.start:
            raise ValueError(
                f"{where} is truncated or damaged: its header claims {self.nbytes} bytes for shape "
                f"{self.shape}, and it holds {file_bytes - self.start}"
            )
        # ml_dtypes and en-dtypes give each 4-bit element a byte of its own.
        is_unpacked = stored.kind == "V" and DTYPE_BITS[layout.dtype] == 4
        if is_unpacked:
            layout = Layout(layout.dtype, self.shape)

        def load() -> Array:
            items = read_items()
            codes = (items if stored.isnative else in_native_order(items)).view(layout.stored_dtype)
            array = codes.reshape(self.shape, order="F" if self.fortran_order else "C")
            return array[..., ::2] & 0xF | array[..., 1::2] << 4 if is_unpacked else array

        return StoredTensor(layout, load)


def parse_header(where: str, head: bytes) -> Header:
    """`head` is the file's first MOST_HEADER_BYTES."""
    is_e5m2 = _E5M2_DESCR in head[:32]
    stream = io.BytesIO(head.replace(_E5M2_DESCR, b"{'descr': '|V1'", 1) if is_e5m2 else head)
    try:
        with warnings.catch_warnings(action="ignore"):  # about files from Python 2
            version = np.lib.format.read_magic(stream)
            if version not in _HEADER_READERS:
                raise ValueError(f"its format version is {version[0]}.{version[1]}")
            shape, fortran_order, stored = _HEADER_READERS[version](stream)
        if stored.shape:
            raise ValueError(f"its items are arrays, of dtype {stored}")
    except Exception as error:  # NumPy evaluates the header as Python, which fails in many ways
        raise ValueError(f"{where} is truncated or not a .npy file: {one_line(error)}") from None
    require_sane_shape(where, shape)
    stored = np.dtype("uint8") if stored.kind == "b" else stored
    return Header(shape, fortran_order, stored, stream.tell(), "float8_e5m2" if is_e5m2 else None)


def open_npy(path: Path, dtype: str | None) -> TensorFile:
    with path.open("rb") as file:
        header = parse_header(str(path), file.read(MOST_HEADER_BYTES))

    def read_items() -> Array:
        return np.fromfile(path, header.stored, math.prod(header.shape), offset=header.start)

    tensor = header.tensor(str(path), path.stat().st_size, dtype, read_items)
    return TensorFile(str(path), {path.stem: tensor})


def write_npy(file: BinaryIO, layout: Layout, array: Array) -> None:
    stored = layout.stored_dtype
    is_numpys_own = stored.type.__module__ == "numpy"
    descr = stored.str if is_numpys_own else f"|V{stored.itemsize}"
    header = {"descr": descr, "fortran_order": False, "shape": layout.stored_shape}
    np.lib.format.write_array_header_1_0(file, header)
    file.write(as_bytes(array))
