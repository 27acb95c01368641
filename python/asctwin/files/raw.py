"""Bare little-endian, row-major elements, as Ascend C test scripts write them."""

import math
from pathlib import Path

import numpy as np

from asctwin._arrays import Array
from asctwin.files.tensor import DTYPE_BITS, Layout, StoredTensor, TensorFile, require_sane_shape


def open_raw(path: Path, dtype: str | None, shape: tuple[int, ...] | None) -> TensorFile:
    """One extent may be -1, and no shape means a vector."""
    with path.open("rb") as file:
        if file.read(len(np.lib.format.MAGIC_PREFIX)) == np.lib.format.MAGIC_PREFIX:
            raise ValueError(f"{path} was written by np.save, so its name must end in .npy")
        size = file.seek(0, 2)
    if dtype is None:
        raise ValueError(f"{path} is a raw file, so it needs --input-dtype")
    given = (-1,) if shape is None else shape
    others = math.prod(extent for extent in given if extent != -1)
    inferred = size * 8 // DTYPE_BITS[dtype] // max(others, 1)
    layout = Layout(dtype, tuple(inferred if extent == -1 else extent for extent in given))
    require_sane_shape(path, layout.shape)
    if layout.nbytes != size:
        need = "a multiple of the element or row size" if -1 in given else layout.nbytes
        raise ValueError(f"{path} holds {size} bytes, but {dtype} {given} needs {need}")

    def load() -> Array:
        return np.fromfile(path, layout.stored_dtype).reshape(layout.stored_shape)

    return TensorFile(str(path), {path.stem: StoredTensor(layout, load)})
