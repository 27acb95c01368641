"""Where a result's row scales are kept, and how one from an older result is told apart.

A result that is written without scales may land beside those of its predecessor. They are the
user's file and stay, so the result gets a note that they are not its own.
"""

import hashlib
import sys
from collections.abc import Iterable
from pathlib import Path

from asctwin.files.containers import has_names, open_tensors
from asctwin.files.tensor import Layout, StoredTensor, TensorFile

SCALE_SUFFIX = "_scale"
# Followed by a tensor's name, this is the note in a safetensors file's metadata.
NOTE_KEY = "asctwin.noscale."

# Copying a result and its scales may leave either a little older.
_SUSPICIOUS_AGE_SECONDS = 60


def scales_path(result: Path) -> Path:
    return result.with_stem(result.stem + SCALE_SUFFIX)


def note_path(result: Path) -> Path:
    return result.with_name(result.name + ".noscale")


def note_for(result: Path) -> bytes:
    """It names the scales by their content, so it lapses when they are replaced."""
    with scales_path(result).open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return f"The row scales with SHA-256 {digest} do not belong to this result.\n".encode()


def without_notes(metadata: dict[str, str], names: Iterable[str]) -> dict[str, str]:
    keys = {NOTE_KEY + name for name in names}
    return {key: text for key, text in metadata.items() if key not in keys}


def stored_scales(file: TensorFile, name: str) -> StoredTensor:
    path = Path(file.path)
    if not has_names(path):
        return _scales_beside(path, file.layout(name).shape[:-1])
    scales = name + SCALE_SUFFIX
    if scales not in file.tensors:
        raise ValueError(f"dequantize needs --scale, since there is no {scales!r}")
    if NOTE_KEY + name in file.metadata:
        raise ValueError(f"dequantize needs --scale, since {scales!r} is older than {name!r}")
    return file.tensors[scales]


def _scales_beside(result: Path, rows: tuple[int, ...]) -> StoredTensor:
    path = scales_path(result)
    if not path.exists():
        raise ValueError(f"dequantize needs --scale, since there is no {path}")
    if note_path(result).is_file() and note_path(result).read_bytes() == note_for(result):
        raise ValueError(
            f"dequantize needs --scale, since {path} is left over from before {result} was written"
        )
    file, (only,) = open_tensors(path, dtype="float32")
    layout = Layout("float32", rows)
    if file.layout(only).nbytes != layout.nbytes:
        raise ValueError(f"{path} is {file.layout(only)}, but {result} needs {layout}")
    if result.stat().st_mtime - path.stat().st_mtime > _SUSPICIOUS_AGE_SECONDS:
        print(f"asctwin dequantize: warning: {path} is older than {result}", file=sys.stderr)
    return StoredTensor(layout, lambda: file.tensors[only].load().reshape(rows))
