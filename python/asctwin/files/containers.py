"""Tensors in .npy, .npz, .safetensors and raw .bin files. A file's suffix says which it is."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import BinaryIO, Literal

from asctwin._arrays import Array
from asctwin.files.npy import open_npy, write_npy
from asctwin.files.npz import NpzFile
from asctwin.files.raw import open_raw
from asctwin.files.safetensors_file import open_safetensors, read_as
from asctwin.files.tensor import Layout, TensorFile, as_bytes, known_dtype

Format = Literal["npy", "npz", "safetensors", "raw"]

FORMATS: dict[str, Format] = {
    ".npy": "npy",
    ".npz": "npz",
    ".safetensors": "safetensors",
    ".bin": "raw",
}


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        raise ValueError(f"{path}: unknown file type; expected one of {', '.join(FORMATS)}")
    return FORMATS[path.suffix.lower()]


def has_names(path: Path) -> bool:
    """Whether the file holds any number of tensors, each under a name."""
    return format_of(path) in ("npz", "safetensors")


def _matching(file: TensorFile, patterns: Sequence[str]) -> list[str]:
    chosen: set[str] = set()
    for pattern in patterns:
        names = {pattern} & file.tensors.keys() or {
            n for n in file.tensors if fnmatchcase(n, pattern)
        }
        if not names:
            raise ValueError(f"{file.path}: no tensor matches {pattern!r}; {describe_names(file)}")
        chosen |= names
    return [name for name in file.tensors if name in chosen or not patterns]


def describe_names(file: TensorFile) -> str:
    names = list(file.tensors)
    more = f" and {len(names) - 8} more" if len(names) > 8 else ""
    return f"it has {', '.join(map(repr, names[:8])) or 'none'}{more}"


def open_tensors(
    path: Path,
    patterns: Sequence[str] = (),
    dtype: str | None = None,
    shape: tuple[int, ...] | None = None,
) -> tuple[TensorFile, list[str]]:
    """The file, and the names that match a pattern, or all of them if there is none.

    `dtype` says what raw bytes or integer codes hold. `shape` is for a raw file, and must agree
    with any other.
    """
    dtype = None if dtype is None else known_dtype(dtype)
    match format_of(path):
        case "raw":
            file = open_raw(path, dtype, shape)
            return file, list(file.tensors)
        case "npy":
            file = open_npy(path, dtype)
            names = list(file.tensors)
        case "npz":
            archive = NpzFile(path)
            file = archive.tensors()
            names = _matching(file, patterns)
            if dtype is not None:
                file.tensors.update({name: archive.tensor(name, dtype) for name in names})
        case "safetensors":
            file = open_safetensors(path)
            names = _matching(file, patterns)
            if dtype is not None:
                file.tensors.update({name: read_as(file, name, dtype) for name in names})
    if shape is None:
        return file, names
    for name in names:
        found = file.layout(name).shape
        if len(found) != len(shape) or any(
            b not in (a, -1) for a, b in zip(found, shape, strict=True)
        ):
            raise ValueError(f"{path}: {name!r} has shape {found}, but --shape says {shape}")
    return file, names


def write_single(file: BinaryIO, path: Path, layout: Layout, array: Array) -> None:
    """Writes a .npy or raw file."""
    if format_of(path) == "npy":
        write_npy(file, layout, array)
    else:
        file.write(as_bytes(array))
