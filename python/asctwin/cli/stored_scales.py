"""Where a result's scales are kept, and how one from an older result is told apart.

A result that is written without scales may land beside those of its predecessor. They are the
user's file and stay, so the result gets a note that they are not its own.
"""

import hashlib
import sys
from collections.abc import Iterable
from pathlib import Path

from asctwin.files.blocks import BLOCKS_KEY, MX_BLOCK_SIZE, ROWS, Blocks
from asctwin.files.containers import has_names, open_tensors
from asctwin.files.tensor import DTYPE_BITS, Layout, StoredTensor, TensorFile

SCALE_SUFFIX = "_scale"
# compressed-tensors adds this to the name of a 4-bit weight, and not to that of its scales.
_PACKED_SUFFIX = "_packed"
# Other programs store these too. To go on without one would give wrong values.
_UNUSED_SUFFIXES = ("_zero_point", "_offset", "_global_scale")
# Followed by a tensor's name, this is the note in a safetensors file's metadata.
NOTE_KEY = "asctwin.noscale."

# Copying a result and its scales may leave either a little older.
_SUSPICIOUS_AGE_SECONDS = 60


def scales_path(result: Path) -> Path:
    return result.with_stem(result.stem + SCALE_SUFFIX)


def note_path(result: Path) -> Path:
    return result.with_name(result.name + ".noscale")


def blocks_path(result: Path) -> Path:
    return result.with_name(result.name + ".blocks")


def note_for(result: Path) -> bytes:
    """It names the scales by their content, so it lapses when they are replaced."""
    with scales_path(result).open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return f"The row scales with SHA-256 {digest} do not belong to this result.\n".encode()


def without_notes(metadata: dict[str, str], names: Iterable[str]) -> dict[str, str]:
    keys = {key + name for name in names for key in (NOTE_KEY, BLOCKS_KEY)}
    return {key: text for key, text in metadata.items() if key not in keys}


def restored_name(file: TensorFile, name: str) -> str:
    """The name that a quantized tensor had, which with a suffix is that of its scales."""
    short = name.removesuffix(_PACKED_SUFFIX)
    is_renamed = short not in file.tensors and name + SCALE_SUFFIX not in file.tensors
    return short if is_renamed and short + SCALE_SUFFIX in file.tensors else name


def quantized_names(file: TensorFile) -> list[str]:
    """The tensors of 8 bits or fewer that have scales of their own."""
    names = [
        name
        for name, tensor in file.tensors.items()
        if isinstance(tensor.layout, Layout)
        and DTYPE_BITS[tensor.layout.dtype] <= 8
        and restored_name(file, name) + SCALE_SUFFIX in file.tensors
        and NOTE_KEY + name not in file.metadata
    ]
    for name in names:
        for other in (restored_name(file, name) + end for end in _UNUSED_SUFFIXES):
            if other in file.tensors and file.tensors[other].load().any():
                raise ValueError(
                    f"{file.path}: {name!r} also has {other!r}; choose with --tensor, and give "
                    "what it needs as --scale and --zero-point"
                )
    return names


def stored_blocks(file: TensorFile, name: str) -> Blocks:
    path = Path(file.path)
    if not has_names(path):
        note = blocks_path(path)
        return Blocks.from_note(str(note), note.read_bytes()) if note.is_file() else ROWS
    if BLOCKS_KEY + name in file.metadata:
        return Blocks.from_note(f"{path}: {name!r}", file.metadata[BLOCKS_KEY + name])
    scales = file.tensors.get(restored_name(file, name) + SCALE_SUFFIX)
    is_mx = scales and getattr(scales.layout, "dtype", "") in ("float8_e8m0fnu", "uint8")
    return Blocks("mx", -1, MX_BLOCK_SIZE) if is_mx else ROWS


def scales_of(file: TensorFile, name: str, blocks: Blocks) -> StoredTensor:
    path = Path(file.path)
    if not has_names(path):
        shape = file.layout(name).shape
        return _scales_beside(path, blocks.scales_of(shape) if shape else Layout("float32", ()))
    scales = restored_name(file, name) + SCALE_SUFFIX
    if scales not in file.tensors:
        raise ValueError(f"dequantize needs --scale, since there is no {scales!r}")
    if NOTE_KEY + name in file.metadata:
        raise ValueError(f"dequantize needs --scale, since {scales!r} is older than {name!r}")
    return file.tensors[scales]


def _scales_beside(result: Path, layout: Layout) -> StoredTensor:
    path = scales_path(result)
    if not path.exists():
        raise ValueError(f"dequantize needs --scale, since there is no {path}")
    if note_path(result).is_file() and note_path(result).read_bytes() == note_for(result):
        raise ValueError(
            f"dequantize needs --scale, since {path} is left over from before {result} was written"
        )
    file, (only,) = open_tensors(path, dtype=layout.dtype)
    if file.layout(only).nbytes != layout.nbytes:
        raise ValueError(f"{path} is {file.layout(only)}, but {result} needs {layout}")
    if result.stat().st_mtime - path.stat().st_mtime > _SUSPICIOUS_AGE_SECONDS:
        print(f"asctwin dequantize: warning: {path} is older than {result}", file=sys.stderr)
    return StoredTensor(layout, lambda: file.tensors[only].load().reshape(layout.shape))
