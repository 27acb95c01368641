"""safetensors files, a tensor at a time.

The library checks a file. Its NumPy loader lacks the 8-bit floats and its writer needs all tensors
at once, so the data is read and written here, at the header's offsets.

The format's list of dtypes is closed. HiFloat8 and the 4-bit types are stored as U8, with a
metadata entry that says what the bytes hold.
"""

import json
import math
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import safetensors

from asctwin._arrays import Array
from asctwin.files.tensor import (
    DTYPE_BITS,
    ForeignLayout,
    Layout,
    StoredTensor,
    TensorFile,
    as_bytes,
    is_stored_as_codes,
    one_line,
    relabel,
    require_sane_shape,
)

_TAGS = {
    "float64": "F64",
    "float32": "F32",
    "float16": "F16",
    "bfloat16": "BF16",
    "float8_e4m3fn": "F8_E4M3",
    "float8_e5m2": "F8_E5M2",
    "float8_e8m0fnu": "F8_E8M0",
    **{
        f"{kind}int{bits}": f"{tag}{bits}"
        for kind, tag in (("", "I"), ("u", "U"))
        for bits in (8, 16, 32, 64)
    },
}
_DTYPES = {tag: dtype for dtype, tag in _TAGS.items()} | {"F4": "float4_e2m1fn"}
_FORMAT_KEY = "asctwin.format."
_LENGTH_BYTES = 8


def _format_note(layout: Layout) -> dict[str, Any]:
    note = {"format": layout.dtype, "shape": list(layout.shape)}
    return note | {"nibble_order": "low_first"} if DTYPE_BITS[layout.dtype] == 4 else note


def _layout_of(where: str, entry: Mapping[str, Any], note: str | None) -> Layout | ForeignLayout:
    tag, shape, (begin, end) = entry["dtype"], tuple(entry["shape"]), entry["data_offsets"]
    require_sane_shape(where, shape)
    if note is None:
        if tag not in _DTYPES or (tag == "F4" and shape[-1] % 2):
            return ForeignLayout(tag, shape, end - begin)
        return Layout(_DTYPES[tag], shape)
    try:
        described = json.loads(note)
        layout = Layout.of_codes(described["format"], shape)
        if tag == "U8" and is_stored_as_codes(layout.dtype) and described == _format_note(layout):
            return layout
    except (ValueError, TypeError, KeyError, RecursionError):
        pass
    raise ValueError(
        f"{where} is {tag} {shape}, which does not fit its format note {one_line(note)}"
    )


def _load(path: Path, offset: int, layout: Layout | ForeignLayout) -> Array:
    data = np.fromfile(path, np.uint8, layout.nbytes, offset=offset)
    if isinstance(layout, ForeignLayout):
        return data
    return data.view(layout.stored_dtype).reshape(layout.stored_shape)


def open_safetensors(path: Path) -> TensorFile:
    with path.open("rb") as file:
        try:
            with safetensors.safe_open(path, "numpy"):
                length = int.from_bytes(file.read(_LENGTH_BYTES), "little")
        except safetensors.SafetensorError as error:
            raise ValueError(
                f"{path} is truncated or not a safetensors file: {one_line(error)}"
            ) from None
        header = json.loads(file.read(length))

    metadata = header.pop("__metadata__", None) or {}
    tensors = {}
    for name, entry in header.items():
        layout = _layout_of(f"{path}: {name!r}", entry, metadata.pop(_FORMAT_KEY + name, None))
        offset = _LENGTH_BYTES + length + entry["data_offsets"][0]
        tensors[name] = StoredTensor(layout, partial(_load, path, offset, layout), offset)
    return TensorFile(str(path), tensors, metadata)


def read_as(file: TensorFile, name: str, dtype: str) -> StoredTensor:
    """A tensor whose integers the user says are codes of `dtype`."""
    found = file.layout(name)
    if found.dtype == dtype:
        return file.tensors[name]
    if is_stored_as_codes(found.dtype):
        raise TypeError(f"{file.path}: {name!r} holds {found.dtype}, not {dtype}")
    layout = relabel(f"{file.path}: {name!r}", dtype, found.stored_dtype, found.shape)
    return StoredTensor(layout, lambda: file.tensors[name].load().view(layout.stored_dtype))


def write_header(
    file: BinaryIO, layouts: Mapping[str, Layout | ForeignLayout], metadata: Mapping[str, str]
) -> dict[str, int]:
    """Returns where in the file each tensor's bytes belong."""
    header: dict[str, Any] = {}
    notes = {}
    end = 0
    # The widest items go first, which keeps every tensor aligned.
    for name in sorted(
        layouts, key=lambda n: -layouts[n].nbytes // max(math.prod(layouts[n].shape), 1)
    ):
        layout = layouts[name]
        if isinstance(layout, ForeignLayout):
            tag, shape = layout.tag, layout.shape
        else:
            tag, shape = _TAGS[layout.stored_dtype_name], layout.stored_shape
            if is_stored_as_codes(layout.dtype):
                notes[_FORMAT_KEY + name] = json.dumps(_format_note(layout))
        header[name] = {"dtype": tag, "shape": shape, "data_offsets": (end, end + layout.nbytes)}
        end += layout.nbytes

    leading = {"__metadata__": {**metadata, **notes}} if metadata or notes else {}
    text = json.dumps(leading | header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % _LENGTH_BYTES)
    file.write(len(text).to_bytes(_LENGTH_BYTES, "little") + text)
    return {name: _LENGTH_BYTES + len(text) + header[name]["data_offsets"][0] for name in header}


def write_safetensors(
    file: BinaryIO,
    layouts: Mapping[str, Layout | ForeignLayout],
    metadata: Mapping[str, str],
    arrays: Iterable[tuple[str, Array]],
) -> None:
    """`arrays` may come in any order, and only one needs to exist at a time."""
    offsets = write_header(file, layouts, metadata)
    for name, array in arrays:
        file.seek(offsets[name])
        file.write(as_bytes(array))
        del array
