"""Which elements of a stored tensor share a scale, where that is not simply each row.

Version 1 of the stored format has only row scales. Version 2 adds this note.
"""

import json
from dataclasses import asdict, dataclass
from typing import Literal

from asctwin.files.tensor import Layout, one_line

FORMAT_VERSION = 2
# Followed by a tensor's name, this is the note in a safetensors file's metadata.
BLOCKS_KEY = "asctwin.blocks."
MX_BLOCK_SIZE = 32


@dataclass(frozen=True)
class Blocks:
    """`size` elements along `axis` share a scale. Without a size, the whole axis does."""

    kind: Literal["dynamic", "mx"] = "dynamic"
    axis: int = -1
    size: int | None = None

    def scales_of(self, shape: tuple[int, ...]) -> Layout:
        dtype = "float8_e8m0fnu" if self.kind == "mx" else "float32"
        if not -len(shape) <= self.axis < len(shape):
            raise ValueError(f"axis {self.axis} is out of range for shape {shape}")
        if self.size is not None and self.size < 1:
            raise ValueError(f"a block or group needs 1 or more elements, not {self.size}")
        axis = self.axis % len(shape)
        blocks = () if self.size is None else (-(-shape[axis] // self.size),)
        return Layout(dtype, (*shape[:axis], *blocks, *shape[axis + 1 :]))

    def note(self) -> str:
        return json.dumps({"version": FORMAT_VERSION, **asdict(self)})

    @classmethod
    def from_note(cls, where: str, note: str | bytes) -> "Blocks":
        try:
            fields = json.loads(note)
        except (ValueError, RecursionError):
            fields = None
        match fields:
            case {"version": int(version)} if version > FORMAT_VERSION:
                raise ValueError(
                    f"{where} has version {version} of the stored format, and this asctwin reads "
                    f"up to {FORMAT_VERSION}"
                )
            case {"kind": "mx", "axis": int(axis), "size": int(size)}:
                return cls("mx", axis, size)
            case {"kind": "dynamic", "axis": int(axis), "size": int() | None as group}:
                return cls("dynamic", axis, group)
        raise ValueError(f"{where} has a damaged note on its scales: {one_line(note)}")


ROWS = Blocks()
